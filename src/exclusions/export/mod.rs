//! The list in the formats of other crawlers and proxies.

mod paths;

use std::{collections::HashSet, fmt::Write};

use jiff::Timestamp;
use serde::Deserialize;

use super::{Effect, Entry, Listed, Scope, Target};
use crate::names::Host;

/// Only a mirror's file of vanished entries has the last two columns.
pub const CSV_HEADER: [&str; 8] = [
    "target", "scope", "bots", "effect", "until", "delay", "source", "purge",
];

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Domains,
    Csv,
    Squid,
    Nutch,
    StormCrawler,
    Heritrix,
}

impl Format {
    fn can_express(self, scope: Scope) -> bool {
        match self {
            Self::Domains => scope == Scope::Domain,
            Self::Squid => matches!(scope, Scope::Domain | Scope::Host),
            Self::Csv | Self::Nutch | Self::StormCrawler | Self::Heritrix => true,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::StormCrawler => "json",
            _ => "txt",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::StormCrawler => "application/json",
            _ => "text/plain; charset=utf-8",
        }
    }
}

#[derive(Debug, Default)]
pub struct Export {
    pub text: String,
    /// Blocked targets that the format cannot express: with any, the text blocks less than the list.
    pub left_out: Vec<Target>,
    /// Slow-downs, which only CSV can carry.
    pub slowed: usize,
}

/// Apart from CSV, the formats know neither bots nor dates: a running pause is written as a block.
pub fn export(entries: impl Iterator<Item = Entry>, format: Format, now: Timestamp) -> Export {
    let mut entries: Vec<_> = entries
        .filter(|entry| entry.effect.until().is_none_or(|end| end > now))
        .collect();
    entries.sort_unstable();
    entries.dedup();
    if format == Format::Csv {
        return Export {
            text: csv(&entries),
            ..Export::default()
        };
    }
    let (slowed, blocks): (Vec<_>, Vec<_>) = entries
        .iter()
        .partition(|entry| matches!(entry.effect, Effect::Slowed { .. }));
    let (targets, left_out): (Vec<_>, Vec<_>) = widest(&blocks)
        .into_iter()
        .partition(|target| format.can_express(target.scope));
    let lines =
        |line: fn(&Target) -> String| targets.iter().map(|target| line(target) + "\n").collect();
    Export {
        text: match format {
            Format::Domains | Format::Csv => lines(|target| target.host.to_string()),
            Format::Squid => lines(squid),
            Format::Heritrix => lines(surt_prefix),
            Format::Nutch => nutch(&targets),
            Format::StormCrawler => storm_crawler(&targets),
        },
        left_out: left_out.into_iter().cloned().collect(),
        slowed: slowed.len(),
    }
}

/// Drops what a domain or host covers already. Squid refuses a list whose entries overlap.
fn widest<'a>(sorted: &[&'a Entry]) -> Vec<&'a Target> {
    let mut targets: Vec<_> = sorted.iter().map(|entry| &entry.target).collect();
    targets.dedup();
    let names = |scope| -> HashSet<&str> {
        targets
            .iter()
            .filter(|target| target.scope == scope)
            .map(|target| target.host.as_str())
            .collect()
    };
    let (domains, hosts) = (names(Scope::Domain), names(Scope::Host));
    targets.retain(|target| {
        let host = target.host.as_str();
        let is_covered = host
            .match_indices('.')
            .any(|(dot, _)| domains.contains(&host[dot + 1..]))
            || target.scope != Scope::Domain && domains.contains(host)
            || target.path.is_some() && hosts.contains(host);
        !is_covered
    });
    targets
}

/// An entry's CSV cells. They hold the whole entry, so the row can be imported again.
fn cells(
    Entry {
        target,
        bots,
        effect,
    }: &Entry,
) -> Vec<String> {
    let text = |value: Option<String>| value.unwrap_or_default();
    vec![
        as_spreadsheet_text(target.to_string()),
        target.scope.to_string(),
        as_spreadsheet_text(bots.join(" ")),
        effect.name().to_owned(),
        text(effect.until().map(|until| until.to_string())),
        text(effect.delay().map(|delay| delay.to_string())),
    ]
}

pub fn csv(entries: &[Entry]) -> String {
    table(&CSV_HEADER[..6], entries.iter().map(cells))
}

/// CSV with the `source` and `purge` columns, so that an import restores each entry with its provenance.
pub fn csv_with_provenance(entries: &[Listed]) -> String {
    let row = |listed: &Listed| {
        let Listed { entry, provenance } = &listed.clone().into_asked();
        let purge = if provenance.is_purged { "yes" } else { "no" };
        [
            cells(entry),
            vec![provenance.source.to_string(), purge.into()],
        ]
        .concat()
    };
    table(&CSV_HEADER, entries.iter().map(row))
}

fn table(header: &[&str], mut rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    (writer.write_record(header))
        .and_then(|()| rows.try_for_each(|row| writer.write_record(row)))
        .expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Keeps a spreadsheet from reading the cell as a formula.
/// Of the characters that start a formula, only `-` can start the name of a host or a bot.
fn as_spreadsheet_text(cell: String) -> String {
    if cell.starts_with('-') {
        format!("'{cell}")
    } else {
        cell
    }
}

fn squid(Target { scope, host, .. }: &Target) -> String {
    match host.as_str().trim_matches(['[', ']']) {
        // Versions of Squid differ on whether an IPv6 address has brackets, so both forms are written.
        address if address.contains(':') => format!("{host}\n{address}"),
        name if *scope == Scope::Domain && !host.is_ip_address() => format!(".{name}"),
        name => name.to_owned(),
    }
}

/// The target as Heritrix's SURT prefixes.
/// These compare plain text, so `/cart` also blocks `/cartoons`, which the list itself does not.
fn surt_prefix(target: &Target) -> String {
    let is_address = target.host.is_ip_address();
    let host: String = if is_address {
        target.host.to_string()
    } else {
        target.host.reversed().replace('.', ",")
    };
    let close = if target.scope == Scope::Domain && !is_address {
        ""
    } else {
        ")"
    };
    let lines = paths::prefixes(target.path())
        .into_iter()
        .map(|path| format!("+http://({host}{close}{}", path.to_ascii_lowercase()));
    lines.collect::<Vec<_>>().join("\n")
}

/// Each domain or host once, with its rules: in StormCrawler a repeated scope overwrites the first.
fn by_scope<'a>(sorted: &'a [&Target]) -> impl Iterator<Item = (bool, &'a Host, Vec<String>)> {
    sorted.chunk_by(|a, b| a.host == b.host).map(|same_host| {
        let rules = same_host.iter().map(|target| match target.scope {
            Scope::Domain | Scope::Host => "DenyPath .*".to_owned(),
            Scope::Prefix => format!("DenyPath ^{}(/|$)", paths::regex(target.path())),
            Scope::Url => format!("DenyPathQuery ^{}$", paths::regex(target.path())),
        });
        (
            same_host[0].scope == Scope::Domain,
            &same_host[0].host,
            rules.collect(),
        )
    })
}

fn nutch(targets: &[&Target]) -> String {
    let mut text = String::new();
    for (is_domain, host, rules) in by_scope(targets) {
        let kind = if is_domain { "Domain" } else { "Host" };
        _ = writeln!(text, "{kind} {host}\n  {}", rules.join("\n  "));
    }
    text
}

fn storm_crawler(targets: &[&Target]) -> String {
    let rules = by_scope(targets).map(|(is_domain, host, patterns)| {
        let kind = if is_domain { "domain" } else { "host" };
        serde_json::json!({"scope": format!("{kind}:{host}"), "patterns": patterns}).to_string()
    });
    format!(
        "{{\"rules\": [\n{}\n]}}\n",
        rules.collect::<Vec<_>>().join(",\n")
    )
}

//! One line of a list, or one cell of a table.

use std::net::IpAddr;

use super::{SkipReason, rules};
use crate::{
    exclusions::{
        Scope, Target,
        typed::{Mistake, TargetReader, is_robots_line},
    },
    names::trim_pasted,
};

pub type Found = Result<Target, SkipReason>;

/// Words by which other list formats mark a name as allowed instead of blocked.
const EXCEPTIONS: [&str; 20] = [
    "accept",
    "allow",
    "allowed",
    "allowlist",
    "ausnahmen",
    "bypass",
    "direct",
    "dunno",
    "erlauben",
    "erlaubt",
    "exceptions",
    "exempt",
    "noop",
    "pass",
    "passthru",
    "permit",
    "unblock",
    "whitelist",
    "whitelisted",
    "-block",
];

pub fn is_exception(word: &str) -> bool {
    EXCEPTIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// For a heading such as `allow:`, `[whitelist]` or `{-block}`: whether exceptions follow it.
pub fn starts_exceptions(line: &str) -> Option<bool> {
    let line = line.trim();
    let is_heading =
        line.ends_with(':') || line.starts_with(['[', '{']) && line.ends_with([']', '}']);
    is_heading.then(|| {
        line.split([' ', ':', '[', ']', '{', '}', '"'])
            .any(is_exception)
    })
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['#', '!', ';']) || line.starts_with("// ") || line.starts_with("[Adblock")
}

pub fn has_target(text: &str) -> bool {
    // A wildcard or `#` address counts too. Otherwise its row would pass for a heading, and be dropped unreported.
    let is_address = |found: &Found| match found {
        Err(SkipReason::Pattern) => text.contains('.'),
        found => matches!(found, Ok(_) | Err(SkipReason::Fragment)),
    };
    targets(text, None).iter().any(is_address)
}

/// The targets in one line. See [`Options::scope`](super::Options::scope) for the meaning of `scope`.
pub fn targets(line: &str, scope: Option<Scope>) -> Vec<Found> {
    // Old DOS programs end a file with this character.
    let line = trim_pasted(line.trim_end_matches('\u{1A}'));
    if line.is_empty() || is_comment(line) {
        return Vec::new();
    }
    if is_robots_line(line) {
        return vec![Err(SkipReason::Pattern)];
    }
    if let Some(found) = rules::read(line) {
        return found;
    }
    let words = line
        .split_whitespace()
        .take_while(|word| !word.starts_with('#'));
    let words: Vec<_> = words
        .flat_map(split_names)
        .filter(|word| !matches!(*word, "" | "-" | "*" | "•"))
        .collect();
    let read = |words: &[&str]| {
        words
            .iter()
            .map(|word| target(word, scope))
            .collect::<Vec<_>>()
    };
    match words[..] {
        [] => Vec::new(),
        [_] => read(&words),
        [first, ..] if is_hosts_address(first) => {
            let is_local = |name: &str| {
                !name.contains('.') || name.ends_with(".localdomain") || is_hosts_address(name)
            };
            let name = |name: &&str| {
                if is_local(name) {
                    Err(SkipReason::LocalName)
                } else if !is_sinkhole(first) {
                    Err(SkipReason::DnsRule)
                } else {
                    target(name, scope)
                }
            };
            words[1..].iter().map(name).collect()
        }
        [first, ..] => {
            let mut found = read(&words);
            match found
                .iter()
                .filter(|target| **target != Err(SkipReason::NoAddress))
                .count()
            {
                0 => found.truncate(1),
                count if count == found.len() => {}
                // A name followed by a note. This does not apply to a path, since the words could be part of the path.
                1 if found[0].is_ok()
                    && has_note(line)
                    && !first.trim_end_matches('/').replace("//", "").contains('/') =>
                {
                    found.truncate(1)
                }
                _ => return vec![Err(SkipReason::Ambiguous)],
            }
            found
        }
    }
}

/// Whether a bullet, bracket or dash marks the words after a name as a person's note.
/// Unmarked words may be another program's syntax for allowing the name.
fn has_note(line: &str) -> bool {
    let second = line.split_whitespace().nth(1).unwrap_or_default();
    ["- ", "* ", "• "]
        .iter()
        .any(|bullet| line.starts_with(bullet))
        && !line
            .split_whitespace()
            .skip(1)
            .any(|word| word == "*" || is_exception(word))
        || second.starts_with(['(', ';'])
        || matches!(second, "//" | "-" | "–" | "—")
}

/// A comma or semicolon separates names, but may belong to a path.
fn split_names(word: &str) -> impl Iterator<Item = &str> {
    let parts = if word.contains('/') { 1 } else { usize::MAX };
    word.trim_end_matches([',', ';']).splitn(parts, [',', ';'])
}

/// Whether a hosts file blocks a name by giving it this address. A public address blocks nothing: the site is there.
fn is_sinkhole(address: &str) -> bool {
    match address.parse() {
        Ok(IpAddr::V4(address)) => {
            address.is_unspecified()
                || address.is_loopback()
                || address.is_private()
                || address.is_broadcast()
        }
        Ok(IpAddr::V6(address)) => {
            address.is_unspecified() || address.is_loopback() || address.is_unique_local()
        }
        Err(_) => false,
    }
}

fn is_hosts_address(word: &str) -> bool {
    word.split('%')
        .next()
        .is_some_and(|address| address.parse::<IpAddr>().is_ok())
}

pub fn target(word: &str, scope: Option<Scope>) -> Found {
    if word.contains(char::REPLACEMENT_CHARACTER) {
        return Err(SkipReason::NotUtf8);
    }
    if word.len() > crate::names::MAX_URL_BYTES {
        return Err(SkipReason::TooLong);
    }
    let word = word
        .trim_start_matches(['"', '\'', '<'])
        .trim_end_matches(['"', '>']);
    let word = if word.contains('/') {
        word
    } else {
        word.trim_end_matches('\'')
    };
    // For a whole file, `host` and `domain` speak only of the names that have no path.
    let reader = TargetReader {
        scope: scope.filter(|scope| matches!(scope, Scope::Prefix | Scope::Url)),
        site: None,
    };
    let reading = reader.one(word).map_err(|mistake| match mistake {
        Mistake::Pattern => SkipReason::Pattern,
        Mistake::Fragment => SkipReason::Fragment,
        _ => SkipReason::NoAddress,
    });
    let mut target = reading?.target;
    let names_subdomains = word.starts_with(['*', '.']);
    if target.path.is_none() && !names_subdomains && scope == Some(Scope::Host) {
        target.scope = Scope::Host;
    }
    if target.host.parent().is_none() && !target.host.is_ip_address() {
        Err(SkipReason::NoAddress)
    } else if target.covers_public_suffix() {
        Err(SkipReason::PublicSuffix)
    } else {
        Ok(target)
    }
}

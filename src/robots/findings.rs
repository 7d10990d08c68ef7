//! What an owner should know about a file: mistakes, and lines that do less than they seem to.

use std::collections::HashMap;

use serde::Serialize;

use super::{
    RobotsFile,
    directive::{Directive, Key, Slip, next_key},
    groups::{Group, Outline},
};
use crate::names::has_scheme;

/// More of one kind tell the owner nothing new.
const MOST_PER_CODE: usize = 20;

/// Keys that other crawlers define. They are no mistake, though they mean nothing here.
const EXTENSIONS: [&str; 9] = [
    "contentsignal",
    "contentusage",
    "host",
    "cleanparam",
    "requestrate",
    "visittime",
    "license",
    "llms",
    "schemamap",
];

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FindingCode {
    /// The server answered 401 or 403.
    BotRefused,
    HtmlPage,
    Utf16,
    NotUtf8,
    TooLarge,
    /// `\n` or `<br>` stands where a line should end.
    EscapedLineBreaks,
    GroupOnOneLine,
    GroupRunsOn,
    SimilarName,
    /// Misspelt, but understood.
    MisspeltKey,
    /// Misspelt beyond what parsers accept.
    UnreadableKey,
    MissingColon,
    OutsideGroup,
    PathWithoutSlash,
    FullUrl,
    SeveralPaths,
    InvalidDelay,
    RelativeSitemap,
    Noindex,
    UnknownLine,
    SignalMisspelt,
    /// Its value does not parse.
    SignalUnreadable,
    /// It counts only in another place, such as a header.
    SignalMisplaced,
    SignalContradiction,
    SignalOutsideGroup,
    /// It stands under `*`, and a bot has a group of its own.
    SignalLostByGroup,
    LicenseNotEvaluated,
    /// The page has a `noindex` for a bot that may not fetch it.
    NoindexHidden,
    TdmFileUnreadable,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    /// The file does not do what it seems to.
    Problem,
    /// It works here, and may not with other crawlers.
    Warning,
    Note,
}

impl FindingCode {
    pub fn severity(self) -> Severity {
        match self {
            Self::Utf16
            | Self::NotUtf8
            | Self::GroupOnOneLine
            | Self::MisspeltKey
            | Self::MissingColon
            | Self::SignalContradiction
            | Self::SignalOutsideGroup
            | Self::SignalLostByGroup => Severity::Warning,
            Self::UnknownLine | Self::LicenseNotEvaluated => Severity::Note,
            _ => Severity::Problem,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Finding {
    pub code: FindingCode,
    pub severity: Severity,
    pub line: Option<u32>,
    /// Lines to write in place of this one, where the intent is plain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// The header or tag, if the finding is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Finding {
    pub fn new(code: FindingCode, line: Option<u32>) -> Self {
        Self {
            code,
            severity: code.severity(),
            line,
            fix: None,
            text: None,
        }
    }
}

/// The findings in line order. `names` are the bots whose misspelt names are worth pointing out.
pub fn findings(file: &RobotsFile<'_>, names: &[impl AsRef<str>]) -> Vec<Finding> {
    if file.is_web_page() {
        return vec![Finding::new(FindingCode::HtmlPage, None)];
    }
    let mut report = Report::default();
    if file.is_utf16 {
        report.found.push(Finding::new(FindingCode::Utf16, None));
    }
    if file.is_cut {
        report.add(FindingCode::TooLarge, file.lines().count() as u32 + 1, None);
    }
    let outline = Outline::of(file);
    for directive in &outline.before_groups {
        if directive.key.is_rule() || directive.key == Key::CrawlDelay {
            report.add(FindingCode::OutsideGroup, directive.line, None);
        }
    }
    let directives: Vec<_> = outline.directives().collect();
    for line in directives.chunk_by(|a, b| a.line == b.line) {
        report.check_line(line);
    }
    for group in &outline.groups {
        report.check_group(group);
    }
    report.check_names(&outline, names);
    report.found.sort_by_key(|finding| finding.line);
    report.found
}

#[derive(Default)]
struct Report {
    found: Vec<Finding>,
    counts: HashMap<FindingCode, usize>,
}

impl Report {
    fn add(&mut self, code: FindingCode, line: u32, fix: Option<String>) {
        let count = self.counts.entry(code).or_default();
        *count += 1;
        if *count <= MOST_PER_CODE {
            let finding = Finding::new(code, Some(line));
            self.found.push(Finding { fix, ..finding });
        }
    }

    fn check_line(&mut self, directives: &[&Directive<'_>]) {
        let first = directives[0];
        if let Some(lines) = with_real_breaks(first.written) {
            return self.add(FindingCode::EscapedLineBreaks, first.line, Some(lines));
        }
        if let Some(slip) = first.slip {
            let code = match slip {
                Slip::SharesLine => FindingCode::GroupOnOneLine,
                Slip::Misspelt => FindingCode::MisspeltKey,
                Slip::NoColon => FindingCode::MissingColon,
            };
            let tidy: Vec<_> = directives.iter().map(|one| one.tidy()).collect();
            self.add(code, first.line, Some(tidy.join("\n")));
        }
        for directive in directives {
            if let Some((code, fix)) = fault_of(directive) {
                self.add(code, directive.line, fix);
            }
        }
    }

    /// Reports a `User-agent` line that follows a line such as `Crawl-delay`.
    /// It looks like the start of a new group, but only a rule ends a group's list of agents.
    fn check_group(&mut self, group: &Group<'_>) {
        if group.rules().all(|rule| rule.value.is_empty()) {
            return;
        }
        for pair in group.directives.windows(2) {
            if pair[1].key == Key::UserAgent && pair[0].key != Key::UserAgent {
                let fix = format!("Disallow:\n\n{}", pair[1].tidy());
                self.add(FindingCode::GroupRunsOn, pair[1].line, Some(fix));
            }
        }
    }

    fn check_names(&mut self, outline: &Outline<'_>, names: &[impl AsRef<str>]) {
        let agents = || outline.groups.iter().flat_map(Group::agents);
        let is_addressed = |name: &&str| agents().any(|agent| agent.is_for(name));
        let unaddressed = names.iter().map(AsRef::as_ref);
        let unaddressed: Vec<_> = unaddressed.filter(|name| !is_addressed(name)).collect();
        for agent in agents() {
            let names_one_of_ours = agent.rank_in(names).is_some_and(|rank| rank < names.len());
            let meant = unaddressed.iter().find(|name| {
                mentions(agent.value, name) || !names_one_of_ours && resembles(agent.value, name)
            });
            if let Some(name) = meant {
                let fix = format!("User-agent: {name}");
                self.add(FindingCode::SimilarName, agent.line, Some(fix));
            }
        }
    }
}

type Fault = (FindingCode, Option<String>);

fn fault_of(directive: &Directive<'_>) -> Option<Fault> {
    match directive.key {
        Key::Other => fault_of_unknown(directive.written),
        Key::CrawlDelay if directive.delay().is_none() => Some((FindingCode::InvalidDelay, None)),
        Key::Allow | Key::Disallow => fault_of_rule(directive),
        Key::Sitemap
            if !directive.value.is_empty()
                && !has_scheme(&String::from_utf8_lossy(directive.value)) =>
        {
            Some((FindingCode::RelativeSitemap, None))
        }
        _ => None,
    }
}

/// The lines that were meant, if a program has written their breaks as text.
fn with_real_breaks(written: &[u8]) -> Option<String> {
    if !written.contains(&b'\\') && !written.contains(&b'<') {
        return None;
    }
    let breaks = ["\\r\\n", "\\n", "<br>", "<br/>", "<br />"];
    let text = (breaks.iter()).fold(
        String::from_utf8_lossy(written).into_owned(),
        |text, escaped| text.replace(escaped, "\n"),
    );
    let (_, later) = text.split_once('\n')?;
    next_key(format!("\n{later}").as_bytes()).map(|_| text.trim_end().to_owned())
}

fn fault_of_rule(rule: &Directive<'_>) -> Option<Fault> {
    let Ok(value) = str::from_utf8(rule.value) else {
        return Some((FindingCode::NotUtf8, None));
    };
    let with_path = |path: &str| format!("{}: {path}", rule.key.spelling());
    let url = url::Url::parse(value).ok().filter(url::Url::has_host);
    let words: Vec<_> = value.split_ascii_whitespace().collect();
    if let Some(url) = url {
        let path = crate::names::path_and_query(&url);
        Some((FindingCode::FullUrl, Some(with_path(path))))
    } else if !value.is_empty() && !value.starts_with(['/', '*']) {
        let fix = (words.len() == 1).then(|| with_path(&format!("/{value}")));
        Some((FindingCode::PathWithoutSlash, fix))
    } else if next_key(rule.value).is_some() {
        Some((FindingCode::SeveralPaths, None))
    } else if words.len() > 1 && words.iter().all(|word| word.starts_with('/')) {
        let paths = words.iter().map(|word| word.trim_end_matches([',', ';']));
        let lines: Vec<_> = paths.map(with_path).collect();
        Some((FindingCode::SeveralPaths, Some(lines.join("\n"))))
    } else {
        None
    }
}

fn fault_of_unknown(written: &[u8]) -> Option<Fault> {
    let written = String::from_utf8_lossy(written);
    let (key, value) = written.split_once(':').unwrap_or((&written, ""));
    let key = letters(key);
    let known = [
        Key::Disallow,
        Key::Allow,
        Key::UserAgent,
        Key::CrawlDelay,
        Key::Sitemap,
    ];
    let meant = known.into_iter().find(|known| {
        let spelling = letters(known.spelling());
        is_within_edits(&key, &spelling, spelling.len() / 4)
    });
    if EXTENSIONS.contains(&key.as_str()) {
        None
    } else if key == "noindex" {
        Some((FindingCode::Noindex, None))
    } else if let Some(meant) = meant {
        let fix = format!("{}: {}", meant.spelling(), value.trim());
        Some((FindingCode::UnreadableKey, Some(fix)))
    } else {
        Some((FindingCode::UnknownLine, None))
    }
}

/// Whether the name stands somewhere in the value, as in a whole user agent or a list of names.
fn mentions(value: &[u8], name: &str) -> bool {
    let mut words = value.split(|byte| !super::directive::is_token_byte(*byte));
    words.any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
}

fn resembles(value: &[u8], name: &str) -> bool {
    let value = String::from_utf8_lossy(value);
    let written = letters(value.split('/').next().unwrap_or_default());
    let name = letters(name);
    name.strip_suffix("bot")
        .is_some_and(|stem| !stem.is_empty() && stem == written)
        || is_within_edits(&written, &name, usize::from(name.len() > 6))
}

pub fn is_within_edits(written: &str, meant: &str, edits: usize) -> bool {
    // The lengths are compared first, so that the costly edit distance is never computed for a long line.
    written.len().abs_diff(meant.len()) <= edits && strsim::osa_distance(written, meant) <= edits
}

fn letters(text: &str) -> String {
    let letters = text.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

//! What an owner should know about a site's signals: those that are misspelt, misplaced, contradictory or lost.

use super::{
    Family, FileSignals, PageSignals, Preferences, SIGNALS, TDM, Uses, excerpt,
    robots_tag::{self, Directive, HARMLESS},
    robots_txt::{SignalLine, family_of, lines},
    tdm::is_reserved,
};
use crate::robots::{Finding, FindingCode, OtherLine, Robots, RobotsFile, is_within_edits};

const MOST_FINDINGS: usize = 40;
const MOST_TAGS: usize = 1000;

fn resembling<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_ascii_lowercase();
    known
        .into_iter()
        .find(|known| is_within_edits(&written, known, known.len().div_ceil(6)))
}

#[derive(Default)]
struct Report(Vec<Finding>);

impl Report {
    fn add(&mut self, finding: Finding) {
        if self.0.len() < MOST_FINDINGS && !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }
}

/// `chains` has each of our bots' names.
pub fn file_findings(served: &[u8], chains: &[&[String]]) -> Vec<Finding> {
    let (file, mut report) = (RobotsFile::new(served), Report::default());
    if file.is_web_page() {
        return Vec::new();
    }
    let for_all = lines(&file, &[""; 0]);
    for line in &for_all {
        if let Some((code, fix)) = fault_of_line(line) {
            report.add(Finding {
                fix,
                ..Finding::new(code, Some(line.number))
            });
        }
    }
    for chain in chains {
        let own_lines = lines(&file, chain);
        let mut said = std::collections::HashMap::<_, (Uses, Uses)>::new();
        for (line, signal) in own_lines
            .iter()
            .filter_map(|line| Some((line, SignalLine::read(line)?)))
        {
            let (Some(rank), Some(new)) = (line.rank, signal.said) else {
                continue;
            };
            let (allows, denies) = said.entry((rank, signal.path)).or_default();
            let before = *allows & *denies;
            (*allows, *denies) = (*allows | new.allows, *denies | new.denies);
            if *allows & *denies != before {
                report.add(Finding::new(
                    FindingCode::SignalContradiction,
                    Some(line.number),
                ));
            }
        }
        // Other crawlers read only the bot's own group, so they miss a no that we take from `*`.
        if Robots::parse(served, chain)
            .group()
            .is_some_and(|group| group != "*")
        {
            let for_star = own_lines
                .iter()
                .filter(|line| line.rank == Some(chain.len()));
            let signals = FileSignals::of(served, chain);
            for line in for_star.take(MOST_FINDINGS) {
                let path = SignalLine::read(line)
                    .map(|signal| String::from_utf8_lossy(signal.path).into_owned());
                let path = format!(
                    "/{}",
                    path.unwrap_or_default()
                        .trim_start_matches('/')
                        .trim_end_matches('$')
                );
                let causes = signals.causes(&crate::names::canonical_path(&path), Uses::ALL);
                if causes.iter().any(|cause| cause.line == Some(line.number)) {
                    report.add(Finding::new(
                        FindingCode::SignalLostByGroup,
                        Some(line.number),
                    ));
                }
            }
        }
    }
    report.0
}

fn fault_of_line(line: &OtherLine<'_>) -> Option<(FindingCode, Option<String>)> {
    let key = String::from_utf8_lossy(line.key).to_ascii_lowercase();
    if let Some(SignalLine { family, said, .. }) = SignalLine::read(line) {
        let is_outside = line.rank == Some(1);
        let code = fault_of_preferences(family, said)
            .or(is_outside.then_some(FindingCode::SignalOutsideGroup));
        return Some((code?, None));
    }
    if let Some(meant) = ["Content-Signal", "Content-Usage"]
        .into_iter()
        .find(|meant| resembling(&key, [&*meant.to_lowercase()]).is_some())
    {
        return Some((
            FindingCode::SignalMisspelt,
            Some(format!("{meant}: {}", String::from_utf8_lossy(line.value))),
        ));
    }
    match key.as_str() {
        "license" => Some((FindingCode::LicenseNotEvaluated, None)),
        "x-robots-tag" | "tdm-reservation" | "noai" | "nosnippet" => {
            Some((FindingCode::SignalMisplaced, None))
        }
        _ => None,
    }
}

/// An unknown key may be a later standard's, so only one that is close to a known key counts as a mistake.
fn fault_of_preferences(family: Family, said: Option<Preferences>) -> Option<FindingCode> {
    let Some(said) = said.filter(|said| *said != Preferences::default()) else {
        return Some(FindingCode::SignalUnreadable);
    };
    let keys = || {
        SIGNALS
            .iter()
            .filter(|signal| signal.family != Family::RobotsTag)
            .map(|signal| signal.word)
    };
    let is_mistake =
        |key: &String| family == Family::ContentSignal || resembling(key, keys()).is_some();
    said.ignored
        .iter()
        .any(is_mistake)
        .then_some(FindingCode::SignalMisspelt)
}

/// `page` was read with all its tags.
pub fn page_findings(page: &PageSignals, chain: &[String]) -> Vec<Finding> {
    let mut report = Report::default();
    let mut add = |code, written: &str| {
        report.add(Finding {
            text: Some(excerpt(written)),
            ..Finding::new(code, None)
        })
    };
    if let Some(value) = page.content_usage() {
        let fault = fault_of_preferences(
            Family::ContentUsage,
            Preferences::read(Family::ContentUsage, &value),
        );
        fault
            .into_iter()
            .for_each(|code| add(code, &format!("Content-Usage: {value}")));
    }
    for value in page.header_lines("content-signal") {
        add(
            FindingCode::SignalMisplaced,
            &format!("Content-Signal: {value}"),
        );
    }
    for value in page
        .header_lines(TDM.word)
        .filter(|value| is_reserved(value).is_none())
    {
        add(
            FindingCode::SignalUnreadable,
            &format!("{}: {value}", TDM.word),
        );
    }
    for tag in page.tags.iter().take(MOST_TAGS) {
        let (name, names) = (
            tag.name.trim(),
            Vec::from_iter(chain.iter().map(|name| name.to_ascii_lowercase())),
        );
        let known = || {
            ["robots", TDM.word]
                .into_iter()
                .chain(names.iter().map(String::as_str))
        };
        if family_of(name.as_bytes()).is_some() || tag.has_name("x-robots-tag") {
            add(FindingCode::SignalMisplaced, &tag.written());
        } else if tag.has_name(TDM.word) && is_reserved(&tag.content).is_none() {
            add(FindingCode::SignalUnreadable, &tag.written());
        } else if !known().any(|known| tag.has_name(known)) && resembling(name, known()).is_some() {
            add(FindingCode::SignalMisspelt, &tag.written());
        }
    }
    let (tags, mut seen) = (page.robots_tags(chain), std::collections::HashSet::new());
    for tag in tags.iter().take(MOST_FINDINGS) {
        for Directive { word, value } in robots_tag::directives(&tag.value, chain, tag.source)
            .into_iter()
            .take(MOST_FINDINGS)
        {
            let words = Family::RobotsTag
                .signals()
                .map(|signal| signal.word)
                .chain(HARMLESS);
            let is_unreadable = word == "unavailable_after" && robots_tag::date(value).is_none()
                || word.starts_with("max-snippet") && value.parse::<i64>().is_err();
            let opposite = word
                .strip_prefix("no")
                .map_or_else(|| format!("no{word}"), str::to_owned);
            if is_unreadable {
                add(FindingCode::SignalUnreadable, &tag.written);
            } else if !robots_tag::is_known(word)
                && (word == "no" || resembling(word, words).is_some())
            {
                add(FindingCode::SignalMisspelt, &tag.written);
            } else if seen.contains(opposite.as_str()) {
                add(FindingCode::SignalContradiction, &tag.written);
            }
            seen.insert(word);
        }
    }
    report.0
}

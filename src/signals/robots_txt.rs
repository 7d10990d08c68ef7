//! The `Content-Signal` and `Content-Usage` lines of a robots.txt.

use std::cmp::Reverse;

use super::{Cause, Family, Preferences, Source, Uses};
use crate::robots::{OtherLine, PathRule, RobotsFile, other_lines};

/// One such line, as it stands.
pub(super) struct SignalLine<'a> {
    pub family: Family,
    /// Empty for the whole site.
    pub path: &'a [u8],
    /// None if the value does not parse.
    pub said: Option<Preferences>,
}

pub(super) fn family_of(key: &[u8]) -> Option<Family> {
    let keys = [
        ("content-signal", Family::ContentSignal),
        ("content-usage", Family::ContentUsage),
    ];
    keys.into_iter()
        .find(|(name, _)| key.eq_ignore_ascii_case(name.as_bytes()))
        .map(|(_, family)| family)
}

impl<'a> SignalLine<'a> {
    pub fn read(line: &OtherLine<'a>) -> Option<Self> {
        let family = family_of(line.key)?;
        let path_length = match line.value {
            [b'/' | b'*', ..] => line
                .value
                .iter()
                .take_while(|byte| !byte.is_ascii_whitespace())
                .count(),
            _ => 0,
        };
        let (path, value) = line.value.split_at(path_length);
        let said = Preferences::read(family, String::from_utf8_lossy(value).trim());
        Some(Self { family, path, said })
    }
}

/// Every line besides the standard's own, each with the rank of its group in the chain.
pub(super) fn lines<'a>(file: &'a RobotsFile<'_>, chain: &[impl AsRef<str>]) -> Vec<OtherLine<'a>> {
    other_lines(file, chain, |key| family_of(key).is_some())
}

#[derive(Debug)]
struct Rule {
    family: Family,
    /// The bot's own group has 0, and lines outside any group have the most.
    rank: usize,
    path: PathRule,
    mentions: Uses,
    denies: Uses,
    line: u32,
    text: Box<str>,
}

/// What a robots.txt tells one bot about uses.
#[derive(Debug, Default)]
pub struct FileSignals(Box<[Rule]>);

impl FileSignals {
    pub fn of(served: &[u8], chain: &[impl AsRef<str>]) -> Self {
        let file = RobotsFile::new(served);
        let rule = |line: OtherLine<'_>| {
            let SignalLine { family, path, said } = SignalLine::read(&line)?;
            let said = said.filter(|said| !said.mentions().is_empty())?;
            Some(Rule {
                family,
                rank: line.rank?,
                // A line for `/` and one without a path are equals, so that no wins between them.
                path: PathRule::new(if path.is_empty() { b"/" } else { path }),
                mentions: said.mentions(),
                denies: said.denies,
                line: line.number,
                text: super::excerpt(&String::from_utf8_lossy(line.written)).into(),
            })
        };
        Self(lines(&file, chain).into_iter().filter_map(rule).collect())
    }

    /// The lines that deny any of these uses. `path` is canonical.
    pub(super) fn causes(&self, path: &str, uses: Uses) -> Vec<Cause> {
        let mut matching = Vec::from_iter(self.0.iter().filter(|rule| rule.path.matches(path)));
        matching.sort_by_key(|rule| (rule.rank, Reverse(rule.path.length())));
        let mut causes = Vec::new();
        // The two families are two sources, so a yes in one never lifts a no in the other.
        for family in [Family::ContentSignal, Family::ContentUsage] {
            let mut undecided = uses;
            for equals in
                matching.chunk_by(|a, b| (a.rank, a.path.length()) == (b.rank, b.path.length()))
            {
                let equals = equals.iter().filter(|rule| rule.family == family);
                for rule in equals.clone() {
                    let denies = rule.denies & undecided;
                    let cause = || Cause {
                        line: Some(rule.line),
                        ..Cause::new(Source::RobotsTxt, &rule.text, denies)
                    };
                    causes.extend((!denies.is_empty()).then(cause));
                    undecided = undecided - denies;
                }
                undecided = equals.fold(undecided, |uses, rule| uses - rule.mentions);
            }
        }
        causes
    }

    pub fn memory_bytes(&self) -> usize {
        let held = |rule: &Rule| size_of::<Rule>() + rule.path.length() + rule.text.len();
        self.0.iter().map(held).sum()
    }
}

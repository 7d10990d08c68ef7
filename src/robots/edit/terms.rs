//! All that a file tells one bot, and which rules it lacks to block some paths.

use std::{collections::HashSet, time::Duration};

use super::glob::Glob;
use crate::robots::{
    Robots, RobotsFile,
    directive::{Directive, Key},
    groups::Outline,
};

/// With more `Allow` rules in the way, one padded rule is easier to read than a rule against each.
const MOST_NARROW_RULES: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    pub allows: bool,
    pub glob: Glob,
}

impl Rule {
    /// None for another kind of line, and for an empty rule, which has no effect.
    pub fn of(directive: &Directive<'_>) -> Option<Self> {
        (directive.key.is_rule() && !directive.value.is_empty()).then(|| Self {
            allows: directive.key == Key::Allow,
            glob: Glob::new(directive.value),
        })
    }

    pub fn disallow(glob: Glob) -> Self {
        Self {
            allows: false,
            glob,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Terms {
    pub rules: HashSet<Rule>,
    pub delay: Option<Duration>,
    pub extensions: HashSet<Vec<u8>>,
}

impl Terms {
    pub fn of(text: &str, chain: &[String]) -> Self {
        let file = RobotsFile::new(text.as_bytes());
        let outline = Outline::of(&file);
        let groups = outline.applying(chain);
        let lines = || groups.iter().flat_map(|group| &group.directives);
        Self {
            rules: lines().filter_map(Rule::of).collect(),
            delay: Robots::of(&file, chain).crawl_delay(),
            extensions: lines()
                .filter(|line| line.is_extension())
                .map(|line| line.written.to_vec())
                .collect(),
        }
    }
}

/// The `Disallow` patterns that these rules lack to block all of `block`. They match nothing outside it.
///
/// None if no pattern can win against some `Allow`.
pub fn missing_for(block: &Glob, rules: &HashSet<Rule>) -> Option<Vec<Glob>> {
    let covering = rules
        .iter()
        .filter(|rule| !rule.allows && rule.glob.contains(block));
    let longest = covering.map(|rule| rule.glob.length()).max();
    let narrow = |allow: &Glob| {
        block
            .intersection(allow)
            .filter(|narrow| narrow.length() > allow.length())
    };
    // The `Allow` rules that would win somewhere in the block against a rule of this length.
    let rivals_of = |length: usize| {
        let is_outdone = |allow: &Glob| {
            narrow(allow).is_some_and(|narrow| rules.contains(&Rule::disallow(narrow)))
        };
        let allows = rules
            .iter()
            .filter(|rule| rule.allows)
            .map(|rule| &rule.glob);
        Vec::from_iter(allows.filter(|allow| {
            allow.length() >= length && allow.overlaps(block) && !is_outdone(allow)
        }))
    };
    if longest.is_some_and(|length| rivals_of(length).is_empty()) {
        return Some(Vec::new());
    }
    let is_needed = longest.is_none_or(|length| length < block.length());
    let rivals = rivals_of(longest.unwrap_or_default().max(block.length()));
    match rivals
        .iter()
        .copied()
        .map(narrow)
        .collect::<Option<Vec<_>>>()
    {
        Some(mut narrow) if narrow.len() <= MOST_NARROW_RULES => {
            narrow.sort_by_key(Glob::text);
            Some(
                is_needed
                    .then(|| block.clone())
                    .into_iter()
                    .chain(narrow)
                    .collect(),
            )
        }
        _ => {
            let longest_rival = rivals.iter().map(|allow| allow.length()).max()?;
            Some(vec![block.padded_to(longest_rival + 1)?])
        }
    }
}

//! A file with line numbers and marks, and a change to it as a diff.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use similar::{ChangeTag, TextDiff};

use super::{Report, report::Reading};
use crate::{
    portal::platform::input::shortened,
    robots::{RobotsFile, applying_lines},
};

/// After this line number, only the lines around a mark are listed. The editor holds the whole text.
const ALWAYS_LISTED: u32 = 300;
const CONTEXT: u32 = 2;
const MAX_LINE_CHARACTERS: usize = 400;

pub struct ListedLine {
    pub number: u32,
    pub text: String,
    pub follows_gap: bool,
    pub is_in_applying_group: bool,
    pub has_finding: bool,
    /// Whether the rule allows, and the bots for which it decided.
    pub decides: Option<(bool, Vec<String>)>,
}

pub fn listing(
    report: &Report,
    index: usize,
    reading: &Reading,
    file: &RobotsFile<'_>,
) -> Vec<ListedLine> {
    let mut deciding = BTreeMap::<u32, (bool, Vec<String>)>::new();
    for result in report
        .results
        .iter()
        .filter(|result| result.reading == index)
    {
        if let Some(line) = result.line {
            let (_, bots) = deciding
                .entry(line)
                .or_insert((result.reason.allows(), Vec::new()));
            let name = &report.bots[result.bot].chain[0];
            if !bots.contains(name) {
                bots.push(name.clone());
            }
        }
    }
    let flagged: BTreeSet<_> = reading
        .findings
        .iter()
        .filter_map(|finding| finding.line)
        .collect();
    let marked: BTreeSet<_> = deciding.keys().chain(&flagged).copied().collect();
    let readers = report
        .bots
        .iter()
        .zip(&reading.robots)
        .filter(|(_, robots)| robots.is_some());
    let applying: BTreeSet<_> = readers
        .flat_map(|(bot, _)| applying_lines(file, &bot.chain))
        .flatten()
        .collect();

    let is_listed = |number: u32| {
        number <= ALWAYS_LISTED
            || marked
                .range(number - CONTEXT..=number + CONTEXT)
                .next()
                .is_some()
    };
    let text = file.to_text();
    let lines = (1..)
        .zip(RobotsFile::lines_of(&text))
        .filter(|(number, _)| is_listed(*number));
    let listed = lines.map(|(number, line)| ListedLine {
        number,
        text: shortened(
            String::from_utf8_lossy(line).trim_end(),
            MAX_LINE_CHARACTERS,
        ),
        follows_gap: !is_listed(number - 1),
        is_in_applying_group: applying.contains(&number),
        has_finding: flagged.contains(&number),
        decides: deciding.remove(&number),
    });
    listed.collect()
}

pub struct DiffLine {
    pub change: ChangeTag,
    pub text: String,
    pub follows_gap: bool,
}

pub fn diff(old: &str, new: &str) -> Vec<DiffLine> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_slices(&old, &new);
    let mut lines = Vec::new();
    for (number, hunk) in diff.grouped_ops(CONTEXT as usize + 1).iter().enumerate() {
        let changes = hunk
            .iter()
            .flat_map(|operation| diff.iter_changes(operation));
        lines.extend(changes.enumerate().map(|(position, change)| DiffLine {
            change: change.tag(),
            text: shortened(change.value(), MAX_LINE_CHARACTERS),
            follows_gap: number > 0 && position == 0,
        }));
    }
    lines
}

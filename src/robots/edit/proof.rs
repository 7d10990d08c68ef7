//! Reads the file before and after a change, and accepts only one that does just what was asked.

use super::{
    glob::Glob,
    terms::{Terms, missing_for},
};
use crate::robots::{
    Reason, Robots, RobotsFile,
    directive::{Directive, Key},
    groups::Outline,
};

/// Whether a chosen bot is now kept from the blocks, and has all else as before.
pub fn is_blocked_exactly(before: &str, after: &str, chain: &[String], blocks: &[Glob]) -> bool {
    let (old, new) = (Terms::of(before, chain), Terms::of(after, chain));
    // A rule that matches only inside the blocks changes no verdict outside them.
    let mut changed = old.rules.symmetric_difference(&new.rules);
    let robots = Robots::parse(after.as_bytes(), chain);
    let is_enforced = |block: &Glob| {
        let reason = robots.verdict(&block.example()).reason;
        matches!(reason, Reason::DisallowRule | Reason::RobotsTxtItself)
            && missing_for(block, &new.rules).is_some_and(|missing| missing.is_empty())
    };
    (old.delay, &old.extensions) == (new.delay, &new.extensions)
        && changed.all(|rule| blocks.iter().any(|block| block.contains(&rule.glob)))
        && blocks.iter().all(is_enforced)
}

/// Whether every crawler but those with these names reads the same lines in the same groups.
pub fn spares_others(before: &str, after: &str, names: &[&String]) -> bool {
    let [old, new] = [before, after].map(|text| RobotsFile::new(text.as_bytes()));
    lines_for_others(&Outline::of(&old), names) == lines_for_others(&Outline::of(&new), names)
}

/// The lines that other crawlers read. The first list holds the lines above the first group and the sitemaps, which
/// count for all. Each further list holds one group.
fn lines_for_others<'a>(outline: &Outline<'a>, names: &[&String]) -> Vec<Vec<&'a [u8]>> {
    let is_ours = |line: &Directive<'_>| {
        line.key == Key::UserAgent && names.iter().any(|name| line.is_for(name))
    };
    let sitemaps = outline.directives().filter(|line| line.key == Key::Sitemap);
    let for_all = outline.before_groups.iter().chain(sitemaps);
    let mut lines = vec![for_all.map(|line| line.written).collect()];
    for group in outline
        .groups
        .iter()
        .filter(|group| !group.agents().all(is_ours))
    {
        let for_others = group.directives.iter().filter(|line| !is_ours(line));
        lines.push(for_others.map(|line| line.written).collect());
    }
    lines
}

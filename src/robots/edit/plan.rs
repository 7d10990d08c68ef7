//! Which lines to change for one bot.

use std::collections::HashSet;

use super::{
    glob::Glob,
    splice::{Edits, edit},
    terms::{Rule, Terms, missing_for},
};
use crate::robots::{
    directive::{Directive, Key},
    groups::Group,
};

/// How a bot that gets a group of its own keeps the lines that it obeyed before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// The lines are copied into the bot's new group, and an `Allow` that contradicts the block is dropped.
    Copy,
    /// The bot's name is added to the groups that hold the lines. This is used where copying fails, as in a large file.
    Join,
}

/// None if some block cannot be written.
pub fn block_for(text: &str, chain: &[String], blocks: &[Glob], style: Style) -> Option<String> {
    let (name, terms) = (&chain[0], Terms::of(text, chain));
    if disallow_lines(terms.rules.clone(), blocks).is_some_and(|lines| lines.is_empty()) {
        return Some(text.to_owned());
    }
    let is_contradicting = |line: &Directive<'_>| {
        Rule::of(line).is_some_and(|rule| {
            rule.allows && blocks.iter().any(|block| block.contains(&rule.glob))
        })
    };
    edit(text, |outline, edits| {
        let groups = outline.applying(chain);
        let is_named = groups
            .iter()
            .any(|group| group.agents().any(|agent| agent.is_for(name)));
        if !is_named && style == Style::Copy {
            let blocks_everything = blocks.iter().any(Glob::matches_everything);
            let mut kept = effective_lines(&groups, &terms);
            kept.retain(|line| {
                !(is_contradicting(line) || blocks_everything && line.key.is_rule())
            });
            let added = disallow_lines(kept.iter().filter_map(Rule::of).collect(), blocks)?;
            edits.add_group(outline, name, kept.iter().map(Directive::tidy).chain(added));
            return Some(());
        }
        if !is_named {
            join(edits, &groups, chain);
        }
        let is_own = |group: &Group<'_>| {
            style == Style::Copy && group.agents().all(|agent| agent.is_for(name))
        };
        let mut rules = HashSet::new();
        for group in &groups {
            let is_own = is_own(group);
            for mut line in group.rules().copied() {
                if is_own && is_contradicting(&line) {
                    line.key = Key::Disallow;
                    edits.replace(&line, line.tidy());
                }
                rules.extend(Rule::of(&line));
            }
        }
        let added = disallow_lines(rules, blocks)?;
        match groups.iter().find(|group| is_own(group)) {
            _ if added.is_empty() => {}
            Some(own) => add_to(edits, own, added.join("\n")),
            None => edits.add_group(outline, name, added),
        }
        Some(())
    })
}

/// Gives a bot what it obeys now under its own name, so that it no longer follows another bot's changes.
pub fn pin(text: &str, chain: &[String], style: Style) -> Option<String> {
    edit(text, |outline, edits| {
        let (groups, terms) = (outline.applying(chain), Terms::of(text, chain));
        if style == Style::Join && !groups.is_empty() {
            join(edits, &groups, chain);
        } else {
            // A group without a rule would run on into the next.
            let closing = terms.rules.is_empty().then(|| "Disallow:".to_owned());
            let lines = effective_lines(&groups, &terms);
            edits.add_group(
                outline,
                &chain[0],
                lines.iter().map(Directive::tidy).chain(closing),
            );
        }
        Some(())
    })
}

fn disallow_lines(mut rules: HashSet<Rule>, blocks: &[Glob]) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    for block in blocks {
        for glob in missing_for(block, &rules)? {
            lines.push(format!("Disallow: {}", glob.text()));
            rules.insert(Rule::disallow(glob));
        }
    }
    Some(lines)
}

/// The lines of these groups that affect the bot.
/// A `Crawl-delay` is kept only if it is the bot's own delay, since it may be meant for another bot in the group.
fn effective_lines<'a>(groups: &[&Group<'a>], terms: &Terms) -> Vec<Directive<'a>> {
    let mut delay = terms.delay;
    let is_effective = |line: &Directive<'_>| match line.key {
        Key::Allow | Key::Disallow => !line.value.is_empty(),
        Key::CrawlDelay => delay
            .take_if(|delay| line.delay() == Some(*delay))
            .is_some(),
        _ => line.is_extension(),
    };
    groups
        .iter()
        .flat_map(|group| &group.directives)
        .copied()
        .filter(is_effective)
        .collect()
}

/// The name goes right above each line that addresses the bot now, so that the same delay applies.
fn join(edits: &mut Edits<'_>, groups: &[&Group<'_>], chain: &[String]) {
    let agents = || groups.iter().flat_map(|group| group.agents());
    let best = agents().filter_map(|agent| agent.rank_in(chain)).min();
    for agent in agents().filter(|agent| agent.rank_in(chain) == best) {
        edits.insert_above(agent, &format!("User-agent: {}", chain[0]));
    }
}

fn add_to(edits: &mut Edits<'_>, own: &Group<'_>, lines: String) {
    let is_empty = |rule: &&Directive<'_>| {
        rule.key == Key::Disallow && rule.value.is_empty() && rule.slip.is_none()
    };
    match (
        own.rules().find(is_empty),
        own.rules().last().or(own.agents().last()),
    ) {
        // Some parsers let an empty rule win over a later one.
        (Some(empty), _) => edits.replace(empty, lines),
        (None, Some(last)) => edits.insert_below(last, &lines),
        (None, None) => {}
    }
}

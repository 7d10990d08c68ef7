//! The letter that confirms what a conversation has excluded.
//! A draft holds at most one such letter, which is updated to list what is excluded now.

use crate::{
    i18n::{Language, Message},
    portal::{
        entries::{self, StoredEntry},
        platform::{Portal, Result},
    },
};

pub struct Confirmation<'a> {
    portal: &'a Portal,
    /// Lifted ones too.
    entries: Vec<StoredEntry>,
}

fn coverage_of(stored: &StoredEntry, language: Language) -> String {
    language.say(&entries::coverage(&stored.entry.target))
}

/// Whether a line of a draft holds this description of a target. Staff may have added words around the description.
fn names(line: &str, coverage: &str) -> bool {
    line.match_indices(coverage).any(|(at, _)| {
        let after = line[at + coverage.len()..].trim_start_matches(['.', ',', ';', ':']);
        (at == 0 || line[..at].ends_with(' '))
            && (after.is_empty() || after.starts_with([' ', '\r']))
    })
}

impl<'a> Confirmation<'a> {
    pub async fn of(portal: &'a Portal, conversation: i64) -> Result<Self> {
        let entries = entries::of_conversation(portal, conversation).await?;
        Ok(Self { portal, entries })
    }

    fn current(&self, language: Language) -> Vec<String> {
        let standing = self
            .entries
            .iter()
            .filter(|stored| stored.lifted_at.is_none());
        standing
            .map(|stored| coverage_of(stored, language))
            .collect()
    }

    /// What a line confirms, if anything.
    fn confirmed_by(&self, line: &str, language: Language) -> Option<String> {
        let mut all = self
            .entries
            .iter()
            .map(|stored| coverage_of(stored, language));
        all.find(|coverage| names(line, coverage))
    }

    /// The language of the letter in a draft, and what it confirms.
    fn found_in(&self, draft: &str) -> Option<(Language, Vec<String>)> {
        Language::all().find_map(|language| {
            let confirmed = Vec::from_iter(
                draft
                    .lines()
                    .filter_map(|line| self.confirmed_by(line, language)),
            );
            (!confirmed.is_empty()).then_some((language, confirmed))
        })
    }

    /// The confirmation's text. It says that pages will be deleted, because the purge may not have run yet.
    fn letter(&self, covered: &[String], language: Language) -> String {
        if covered.is_empty() {
            return String::new();
        }
        let profile = self.portal.profile();
        let message = Message::new("reply-excluded")
            .with("covered", format!("- {}", covered.join("\n- ")))
            .with("index", self.portal.index())
            .with("operator", &profile.operator.name);
        language.say(&message)
    }

    pub fn is_in(&self, draft: &str) -> bool {
        self.found_in(draft).is_some()
    }

    /// Whether a draft confirms something that has been undone or lifted.
    pub fn is_outdated_in(&self, draft: &str) -> bool {
        self.found_in(draft).is_some_and(|(language, confirmed)| {
            let current = self.current(language);
            confirmed.iter().any(|coverage| !current.contains(coverage))
        })
    }

    /// Brings the letter in a draft up to date. With `wanted`, a draft without one gets one in that language.
    pub fn update(&self, draft: &str, wanted: Option<Language>) -> String {
        let new_letter = |language| self.letter(&self.current(language), language);
        let updated = match self.found_in(draft) {
            None => format!("{}\n\n{draft}", wanted.map(new_letter).unwrap_or_default()),
            Some((language, confirmed)) => match self.letter(&confirmed, language) {
                old if draft.contains(&old) => {
                    draft.replacen(&old, &new_letter(wanted.unwrap_or(language)), 1)
                }
                _ => self.update_reworded(draft, language, &confirmed),
            },
        };
        updated.trim().to_owned()
    }

    /// Updates the list of targets in a letter that staff have reworded, and keeps their words.
    /// If nothing is left to confirm, the letter's standard lines are removed too.
    fn update_reworded(&self, draft: &str, language: Language, confirmed: &[String]) -> String {
        let (current, ours) = (self.current(language), self.letter(confirmed, language));
        let missing = current
            .iter()
            .filter(|coverage| !confirmed.contains(coverage));
        let (mut missing, mut lines) = (
            Vec::from_iter(missing.map(|coverage| format!("- {coverage}"))),
            Vec::new(),
        );
        for line in draft.lines() {
            let coverage = self.confirmed_by(line, language);
            let is_kept = match &coverage {
                Some(coverage) => current.contains(coverage),
                None if line.is_empty() => {
                    lines.last().is_some_and(|last: &String| !last.is_empty())
                }
                None => !current.is_empty() || ours.lines().all(|our| our != line),
            };
            lines.extend(is_kept.then(|| line.to_owned()));
            if coverage.is_some() {
                lines.append(&mut missing);
            }
        }
        lines.join("\n")
    }
}

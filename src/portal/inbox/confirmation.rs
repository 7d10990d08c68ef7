//! The letter that confirms what a conversation has excluded. A draft holds one at most, and it lists what is excluded now.

use crate::portal::{
    entries::{self, StoredEntry},
    platform::{
        Portal, Result,
        i18n::{Language, Message},
    },
};

pub struct Confirmation<'a> {
    portal: &'a Portal,
    /// Lifted ones too.
    entries: Vec<StoredEntry>,
}

fn line_of(stored: &StoredEntry, language: Language) -> String {
    format!(
        "- {}",
        language.say(&entries::coverage(&stored.entry.target))
    )
}

impl<'a> Confirmation<'a> {
    pub async fn of(portal: &'a Portal, conversation: i64) -> Result<Self> {
        let entries = entries::of_conversation(portal, conversation).await?;
        Ok(Self { portal, entries })
    }

    fn current_lines(&self, language: Language) -> Vec<String> {
        let standing = self
            .entries
            .iter()
            .filter(|stored| stored.lifted_at.is_none());
        standing.map(|stored| line_of(stored, language)).collect()
    }

    /// The lines of a draft that confirm something.
    fn lines_in(&self, draft: &str, language: Language) -> Vec<String> {
        let ours: Vec<_> = self
            .entries
            .iter()
            .map(|stored| line_of(stored, language))
            .collect();
        let lines = draft.lines().map(|line| line.trim().to_owned());
        lines.filter(|line| ours.contains(line)).collect()
    }

    /// It promises the purge, and does not report it.
    fn letter(&self, lines: &[String], language: Language) -> String {
        if lines.is_empty() {
            return String::new();
        }
        let profile = self.portal.profile();
        let message = Message::new("reply-excluded")
            .with("covered", lines.join("\n"))
            .with("index", self.portal.index())
            .with("operator", &profile.operator.name);
        language.say(&message)
    }

    /// Whether a draft confirms something that has been undone or lifted.
    pub fn is_outdated_in(&self, draft: &str) -> bool {
        Language::all().any(|language| {
            let current = self.current_lines(language);
            self.lines_in(draft, language)
                .iter()
                .any(|line| !current.contains(line))
        })
    }

    /// Brings the letter in a draft up to date. With `wanted`, a draft without one gets one in that language.
    pub fn update(&self, draft: &str, wanted: Option<Language>) -> String {
        let mut found = Language::all().map(|language| (language, self.lines_in(draft, language)));
        let new_letter = |language| self.letter(&self.current_lines(language), language);
        let Some((language, old_lines)) = found.find(|(_, lines)| !lines.is_empty()) else {
            return format!("{}\n\n{draft}", wanted.map(new_letter).unwrap_or_default())
                .trim()
                .to_owned();
        };
        let old_letter = self.letter(&old_lines, language);
        if draft.contains(&old_letter) {
            let updated = draft.replacen(&old_letter, &new_letter(wanted.unwrap_or(language)), 1);
            return updated.trim().to_owned();
        }
        // Staff have reworded the letter, so only its list changes.
        let mut current = self.current_lines(language);
        let lines =
            draft.lines().flat_map(
                |line| match old_lines.iter().any(|old| old == line.trim()) {
                    true => std::mem::take(&mut current),
                    false => vec![line.to_owned()],
                },
            );
        Vec::from_iter(lines).join("\n")
    }
}

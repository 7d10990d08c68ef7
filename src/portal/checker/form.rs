//! What the checker's form sends.

use serde::{Deserialize, Serialize};

use super::question::MAX_URLS;
use crate::{
    exclusions::typed::{Mistake, TargetReader},
    names::trim_pasted,
    portal::platform::sha256_hex,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Checks the site's live file, unless a text was pasted into the first form.
    #[default]
    Check,
    /// The editor's text counts, even if it is empty.
    Test,
    Suggest,
    /// Like `Suggest`, with `no_ai`.
    NoAi,
    Download,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CheckForm {
    /// The question whose answer the page shows.
    pub asked: Option<Action>,
    pub url: String,
    pub robots_txt: String,
    #[serde(rename = "bot")]
    pub bots: Vec<String>,
    pub paths: String,
    /// Whether the suggestion is "search yes, AI no", and not a block.
    pub no_ai: bool,
    /// Whether the form showed checkboxes for the bots. If it did not, `bots` is ignored and all bots count as chosen.
    pub offers_bots: bool,
    /// Whether the question is about the site's live file, and not about `robots_txt`.
    pub is_live: bool,
    /// The hash of the text that the editor began with, to detect edits. Only a page with a result sends it.
    pub shown_hash: Option<String>,
    /// The pasted text as it was before a suggested rule was written into it.
    pub before_rule: String,
}

impl CheckForm {
    /// A button was pressed.
    pub fn ask(&mut self, mut action: Action) {
        self.no_ai = action == Action::NoAi;
        if self.no_ai {
            action = Action::Suggest;
        }
        // Bare paths name no site whose live file could be fetched, so the editor's text is tested instead.
        let has_site = addresses_in(&self.url)
            .iter()
            .any(|address| !address.starts_with('/'));
        if action == Action::Check && self.shown_hash.is_some() && !has_site {
            action = Action::Test;
        }
        if action == Action::Check && self.shown_hash.take().is_some() {
            self.robots_txt.clear();
        }
        if action == Action::Check {
            self.is_live = self.robots_txt.trim().is_empty();
        }
        if action == Action::Suggest && self.asked != Some(Action::Suggest) {
            self.before_rule.clone_from(&self.robots_txt);
        }
        self.asked = Some(action);
        self.choose_text();
    }

    /// Works out which text is meant. If the visitor has not changed the editor's text, its source is used instead: the
    /// live file, or the pasted text from before a rule was added.
    ///
    /// So entering another site fetches that site's file, and a second suggested rule replaces the first.
    pub fn choose_text(&mut self) {
        let Some(shown) = self.shown_hash.take() else {
            return;
        };
        let is_untouched = shown == text_hash(&self.robots_txt);
        let before_rule = std::mem::take(&mut self.before_rule);
        self.is_live &= is_untouched && self.asked != Some(Action::Test);
        match self.asked {
            _ if self.is_live => self.robots_txt.clear(),
            Some(Action::Suggest) if is_untouched => self.robots_txt = before_rule,
            Some(Action::Check) => self.asked = Some(Action::Test),
            _ => {}
        }
    }

    pub fn is_chosen(&self, bot: &str) -> bool {
        !self.offers_bots || self.bots.iter().any(|chosen| chosen == bot)
    }
}

/// A hash that ignores the kind of line ends, because browsers change them when they send a form.
pub fn text_hash(text: &str) -> String {
    sha256_hex(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// One per line, or side by side as a spreadsheet or a mail gives them. Stops once the list is too long.
pub fn addresses_in(list: &str) -> Vec<&str> {
    let lines = list.split(['\n', '\r', '\t']).map(trim_pasted);
    let addresses = lines.flat_map(|line| match TargetReader::default().split(line) {
        Ok(items) => items,
        Err(Mistake::TooLong) => line.split_whitespace().take(MAX_URLS + 1).collect(),
        // A line that cannot be split is taken as one address, with its spaces as part of the path.
        Err(_) => vec![line],
    });
    addresses.take(MAX_URLS + 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_as_people_paste_it() {
        let list = "a.example, b.example\n\u{200B}\n\u{200B}https://a.example/x https://a.example/y\ta.example/my file.pdf\n/a,b\n\
            example.org/a,example.org/b\n/c, /d";
        let expected = [
            "a.example",
            "b.example",
            "https://a.example/x",
            "https://a.example/y",
            "a.example/my file.pdf",
            "/a,b",
            "example.org/a",
            "example.org/b",
            "/c",
            "/d",
        ];
        assert_eq!(addresses_in(list), expected);
    }
}

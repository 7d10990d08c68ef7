//! The values of `Content-Signal` and `Content-Usage`.

use sfv::{Dictionary, ListEntry, Parser};

use super::{Family, Uses};

/// What one value says. A use that it both allows and denies is denied.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Preferences {
    pub allows: Uses,
    pub denies: Uses,
    /// The keys that are unknown, or have neither yes nor no.
    pub ignored: Vec<String>,
}

impl Preferences {
    /// None if the value does not parse.
    pub fn read(family: Family, value: &str) -> Option<Self> {
        let mut said = Self::default();
        let mut note = |key: &str, is_yes: Option<bool>| match (family.uses_of(key), is_yes) {
            (Some(uses), Some(true)) => said.allows = said.allows | uses,
            (Some(uses), Some(false)) => said.denies = said.denies | uses,
            _ => said.ignored.push(key.to_owned()),
        };
        if family == Family::ContentUsage {
            for (key, entry) in Parser::new(value).parse::<Dictionary>().ok()? {
                let token = match &entry {
                    ListEntry::Item(item) => item.bare_item.as_token().map(|token| token.as_str()),
                    ListEntry::InnerList(_) => None,
                };
                note(
                    key.as_str(),
                    token.and_then(|token| yes_or_no(token, ["y", "n"])),
                );
            }
        } else {
            let without_gaps = Vec::from_iter(value.split('=').map(str::trim))
                .join("=")
                .to_ascii_lowercase();
            for pair in super::words(&without_gaps) {
                let (key, answer) = pair.split_once('=').unwrap_or((pair, ""));
                note(key, yes_or_no(answer, ["yes", "no"]));
            }
        }
        Some(said)
    }

    pub fn mentions(&self) -> Uses {
        self.allows | self.denies
    }
}

fn yes_or_no(answer: &str, [yes, no]: [&str; 2]) -> Option<bool> {
    (answer == yes || answer == no).then_some(answer == yes)
}

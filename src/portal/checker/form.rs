//! What the checker's forms send.

use serde::{Deserialize, Serialize};

use super::question::MAX_URLS;
use crate::{
    names::{has_scheme, parse_url, path_and_query, trim_pasted},
    portal::platform::sha256_hex,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The first form: the live file, unless a text was pasted.
    #[default]
    Check,
    /// The editor: its text counts even if it is empty.
    Test,
    Suggest,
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
    /// Whether the ticks in `bots` were on offer.
    pub offers_bots: bool,
    /// From the editor of a live check: all its addresses, and the hash of the text that the editor began with.
    pub live_url: String,
    pub live_hash: String,
}

impl CheckForm {
    /// After a switch of language, a live check stays one unless its text was edited.
    pub fn resume_live(&mut self) {
        if self.live_hash == text_hash(&self.robots_txt) {
            self.asked = Some(Action::Check);
            self.url = std::mem::take(&mut self.live_url);
            self.robots_txt.clear();
        }
    }

    pub fn is_live(&self) -> bool {
        self.asked == Some(Action::Check) && self.robots_txt.trim().is_empty()
    }

    pub fn is_chosen(&self, bot: &str) -> bool {
        !self.offers_bots || self.bots.iter().any(|chosen| chosen == bot)
    }
}

/// The same for any line ends, which browsers change.
pub fn text_hash(text: &str) -> String {
    sha256_hex(text.replace(['\r', '\n'], ""))
}

/// One per line, or side by side as a spreadsheet or a mail gives them. A lone space may be in a path.
///
/// Stops once the list is too long.
pub fn addresses_in(list: &str) -> Vec<&str> {
    let is_address = |word: &str| {
        has_scheme(word)
            || word
                .split('/')
                .next()
                .is_some_and(|host| host.contains('.'))
    };
    let mut addresses = Vec::new();
    for line in list.split(['\n', '\r', '\t']).map(trim_pasted) {
        let words: Vec<_> = line
            .split_whitespace()
            .map(|word| trim_pasted(trim_pasted(word).trim_end_matches([',', ';'])))
            .take(MAX_URLS + 1)
            .collect();
        let starts_with_path = words
            .first()
            .is_some_and(|first| first.trim_end_matches('/').contains('/'));
        let is_list = words.iter().all(|word| {
            if starts_with_path {
                has_scheme(word)
            } else {
                is_address(word)
            }
        });
        if words.len() > 1 && is_list {
            addresses.extend(words);
        } else if !words.is_empty() {
            addresses.push(line);
        }
        if addresses.len() > MAX_URLS {
            break;
        }
    }
    addresses
}

/// Owners type a path with or without its first slash, or paste the whole address.
pub fn rule_path(typed: &str) -> String {
    let (first, rest) = typed.split_once('/').unwrap_or((typed, ""));
    let names_site =
        has_scheme(typed) || first.contains('.') && !first.contains('*') && !rest.is_empty();
    match parse_url(typed) {
        Ok(url) if names_site => path_and_query(&url).to_owned(),
        _ => format!(
            "/{}",
            typed.strip_prefix('/').unwrap_or(typed).replace(' ', "%20")
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_as_people_paste_it() {
        let list = "a.example, b.example\n\u{200B}\n\u{200B}https://a.example/x https://a.example/y\ta.example/my file.pdf\n/a,b";
        let expected = [
            "a.example",
            "b.example",
            "https://a.example/x",
            "https://a.example/y",
            "a.example/my file.pdf",
            "/a,b",
        ];
        assert_eq!(addresses_in(list), expected);
    }

    #[test]
    fn paths_for_a_rule_are_read_as_people_type_them() {
        for (typed, expected) in [
            ("shop/", "/shop/"),
            ("https://a.example/shop/", "/shop/"),
            ("a.example/shop/", "/shop/"),
            ("/my files", "/my%20files"),
            ("*.pdf$", "/*.pdf$"),
            ("page.html", "/page.html"),
        ] {
            assert_eq!(rule_path(typed), expected);
        }
    }
}

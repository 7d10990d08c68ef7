//! Guesses the language to answer a mail in.

use std::sync::LazyLock;

use lingua::{LanguageDetector, LanguageDetectorBuilder};

use super::quotes::without_history;
use crate::i18n::Language;

/// Only about this many opening words decide the language. Footers and logs come later, and are often in English.
const ENOUGH_WORDS: usize = 8;
const FEWEST_WORDS: usize = 2;
/// Lines that mail filters put on top, and the words with which a signature begins.
const BANNERS: [&str; 4] = ["CAUTION", "EXTERNAL", "WARNING", "ACHTUNG"];
const FAREWELLS: [&str; 3] = ["regards", "Regards", "Sent"];
/// After a few words, a line longer than this may start a footer.
const LONG_LINE_WORDS: usize = 10;

/// It knows the languages that Cargo.toml names as features of `lingua`.
static DETECTOR: LazyLock<LanguageDetector> =
    LazyLock::new(|| LanguageDetectorBuilder::from_all_languages().build());

/// Leaves out names of sites, addresses and numbers.
fn prose(text: &str) -> Vec<&str> {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()));
    let is_word = |word: &&str| {
        !word.is_empty()
            && word
                .chars()
                .all(|letter| letter.is_alphabetic() || "'’-".contains(letter))
    };
    words.filter(is_word).take(100).collect()
}

pub fn language_of(subject: &str, text: &str) -> Language {
    let own = without_history(subject, text).0;
    let (mut opening, mut has_said_something) = (Vec::new(), false);
    for line in own.split("\n--").next().unwrap_or(own).lines() {
        let (is_salutation, line) = (
            line.trim_end().ends_with(',') && opening.is_empty(),
            prose(line),
        );
        if line.first().is_some_and(|word| BANNERS.contains(word)) {
            continue;
        }
        let is_signature = line.iter().take(2).any(|word| FAREWELLS.contains(word));
        let may_be_footer = has_said_something && (is_signature || line.len() > LONG_LINE_WORDS);
        if opening.len() >= ENOUGH_WORDS || may_be_footer {
            break;
        }
        // Beyond its first words, a salutation holds names.
        has_said_something |= !is_salutation && line.len() >= FEWEST_WORDS;
        opening.extend(
            line.into_iter()
                .take(if is_salutation { 2 } else { usize::MAX }),
        );
    }
    if opening.len() < FEWEST_WORDS {
        opening.extend(prose(subject));
    }
    let detected = DETECTOR.detect_language_of(opening.join(" "));
    let known =
        detected.and_then(|language| Language::find(&language.iso_code_639_1().to_string()));
    known.unwrap_or_else(Language::english)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_senders_own_words_decide() {
        let footer = "This e-mail and any attachments are confidential and may be privileged. If you are not the intended recipient, please delete it and tell the sender.";
        let mut wrong = Vec::new();
        for (code, texts) in [
            (
                "de",
                "Guten Tag, example.org sofort aus dem Index löschen! Viele Grüße|Hallo,\n\nbitte example.org entfernen.\n\nDanke|\
                Euer Crawler legt unseren Shop lahm.|Sehr geehrte Damen und Herren,\n\nstoppen Sie den Bot.|Moin, nehmt mal bitte example.org raus|\
                Warum ignoriert ihr meine robots.txt?|Bitte nicht mehr crawlen.|Bitte löschen: example.org|Hi,\nbitte example.org löschen.\nBest regards\nSam Owner, Head of Sales|\
                CAUTION: This email originated from outside of the organization.\nBitte nicht mehr crawlen.",
            ),
            (
                "en",
                "Please stop crawling example.org.|Hi,\n\nremove example.org from your index.\n\nThanks|Your bot is hammering our server.|\
                Why does your crawler ignore robots.txt?|Please take shop.example.org out. You came from 192.0.2.5.|Stop. Delete my data under GDPR.|\
                Dear Sir or Madam,\n\nkindly delist our website.|Dear Mr Müller-Lüdenscheidt, Herr Schmidt,\nplease would you stop",
            ),
        ] {
            for text in texts.split('|') {
                for whole in [
                    text.to_owned(),
                    format!("{text}\n\n{footer}"),
                    format!("{text}\n{footer}"),
                ] {
                    wrong.extend(
                        (language_of("example.org", &whole).code() != code).then_some(whole),
                    );
                }
            }
        }
        assert_eq!(wrong, [""; 0]);
        assert_eq!(language_of("", "192.0.2.5").code(), "en");
    }
}

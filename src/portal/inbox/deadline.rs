//! When a request to remove single pages is due.

use jiff::{Timestamp, ToSpan, tz::Offset};

use super::{mentions::Mentions, quotes::without_history};
use crate::portal::platform::Portal;

/// Starts of words, in English and German.
const REMOVAL_WORDS: &str = "remov delet erase erasure delist deindex de-index take gdpr forgotten \
    lösch gelöscht loesch entfern herausnehm rausnehm nehmen nehmt dsgvo vergessen";

/// GDPR article 12(3).
pub fn one_month_after(time: Timestamp) -> Timestamp {
    let later = Offset::UTC.to_datetime(time).saturating_add(1.month());
    Offset::UTC.to_timestamp(later).unwrap_or(Timestamp::MAX)
}

/// A guess, which staff can correct: the message names a page and speaks of removing.
pub fn asks_to_remove_pages(portal: &Portal, subject: &str, text: &str) -> bool {
    let own = format!("{subject}\n{}", without_history(subject, text).0);
    let is_removal = |word: &str| {
        REMOVAL_WORDS
            .split(' ')
            .any(|start| word.starts_with(start))
    };
    own.to_lowercase().split([' ', '\n', '(']).any(is_removal)
        && !Mentions::in_text(portal, &own).pages.is_empty()
}

//! When a request to remove single pages is due.

use jiff::{Timestamp, ToSpan, tz::Offset};

use super::{Conversation, mentions::Mentions, quotes::without_history, store};
use crate::portal::platform::{Portal, Result, db::Tx};

/// Starts of words, in English and German.
const REMOVAL_WORDS: &str = "remov delet erase erasure delist deindex gdpr forgotten \
    lösch gelöscht loesch entfern herausnehm rausnehm nehmen nehmt dsgvo vergessen";

/// GDPR article 12(3).
pub fn one_month_after(time: Timestamp) -> Timestamp {
    let later = Offset::UTC.to_datetime(time).saturating_add(1.month());
    Offset::UTC.to_timestamp(later).unwrap_or(Timestamp::MAX)
}

/// A guess, which staff can correct: the pages that a message names, if it speaks of removing.
fn pages_to_remove(portal: &Portal, subject: &str, text: &str) -> Vec<url::Url> {
    let own = format!("{subject}\n{}", without_history(subject, text).0);
    let lower_case = own.to_lowercase().replace('-', "");
    let words: Vec<_> = lower_case
        .split(|letter: char| !letter.is_alphabetic())
        .collect();
    let is_removal = |word: &&str| {
        REMOVAL_WORDS
            .split(' ')
            .any(|start| word.starts_with(start))
    };
    let takes_out = words.contains(&"take")
        && ["out", "down", "off"]
            .iter()
            .any(|word| words.contains(word));
    match takes_out || words.iter().any(is_removal) {
        true => Mentions::in_text(portal, &own).pages,
        false => Vec::new(),
    }
}

/// For a message that is about to be added. A page that was asked for before is no new request.
pub async fn set_if_asked(
    portal: &Portal,
    tx: &mut Tx,
    conversation: &Conversation,
    subject: &str,
    text: &str,
) -> Result<()> {
    let mut pages = pages_to_remove(portal, subject, text);
    if pages.is_empty() {
        return Ok(());
    }
    for earlier in store::messages(&mut *tx, conversation.id).await? {
        let asked = pages_to_remove(portal, &earlier.subject.unwrap_or_default(), &earlier.text);
        pages.retain(|page| !asked.contains(page));
    }
    if !pages.is_empty() {
        let due_at = one_month_after(portal.clock.now());
        store::set_details(tx, conversation.id, conversation.language, Some(due_at)).await?;
    }
    Ok(())
}

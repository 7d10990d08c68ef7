//! Taking back what a conversation has excluded.

use crate::{
    i18n::Message,
    portal::{
        auth::staff::Staff,
        entries,
        fleet::evidence::Evidence,
        platform::{Error, Portal, Result},
    },
};

/// Lifts one of a conversation's entries, with those for the same page's other spellings.
///
/// This leaves no trace in the index, so it is possible only until a purge has run.
pub async fn undo(portal: &Portal, staff: &Staff, conversation: i64, id: i64) -> Result<()> {
    let made = entries::of_conversation(portal, conversation).await?;
    let chosen = made
        .iter()
        .find(|stored| stored.id == id)
        .ok_or(Error::NotFound)?;
    if chosen.lifted_at.is_some() {
        return Ok(());
    }
    let spellings = chosen.entry.target.clone().spellings();
    for stored in made.iter().filter(|stored| stored.lifted_at.is_none()) {
        if stored.id == id || spellings.contains(&stored.entry.target) {
            if Evidence::of(portal, stored).await?.has_purge_run() {
                return Err(Error::invalid("", Message::new("entry-purged-already")));
            }
            entries::lift_one(portal, staff, stored.id, "").await?;
        }
    }
    Ok(())
}

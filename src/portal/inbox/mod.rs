//! Conversations between the public and staff.

mod drafts;
mod enquiry;
pub mod incoming;
mod mentions;
pub mod notices;
pub mod pages;
pub mod privacy;
mod quotes;
pub mod replies;
pub mod saved_replies;
mod search;
mod store;
mod subject;

use self::store::NewMessage;
pub use self::store::{Conversation, ConversationState, Counts, InboxMessage, View};
use super::{
    auth::staff::Staff,
    platform::{Error, Portal, Result, db::Tx},
};

const MAX_TEXT_CHARACTERS: usize = 20_000;
const MAX_SUBJECT_CHARACTERS: usize = 200;
async fn add_message(
    portal: &Portal,
    tx: &mut Tx,
    conversation: &Conversation,
    message: NewMessage<'_>,
) -> Result<()> {
    search::index(
        &portal.db,
        tx,
        conversation,
        message.author,
        message.subject,
        message.text,
    )
    .await?;
    store::add_message(tx, conversation.id, message, portal.clock.now()).await
}

/// The view's conversations that come after `position` in its order.
pub async fn list(
    portal: &Portal,
    view: View,
    position: Option<i64>,
    count: i64,
) -> Result<Vec<Conversation>> {
    store::list(&portal.db, view, position, count).await
}

pub async fn counts(portal: &Portal, staff: Option<&Staff>) -> Result<Counts> {
    store::counts(&portal.db, staff.map(|staff| staff.id), portal.clock.now()).await
}

pub async fn read(portal: &Portal, id: i64) -> Result<(Conversation, Vec<InboxMessage>)> {
    let conversation = store::by_id(&portal.db, id).await?.ok_or(Error::NotFound)?;
    Ok((conversation, store::messages(&portal.db, id).await?))
}

/// What staff can do to one conversation or to many.
#[derive(Debug, Clone, Copy)]
enum Move {
    To(ConversationState),
    Assign(Option<i64>),
}

async fn apply(portal: &Portal, ids: &[i64], change: Move) -> Result<()> {
    let (mut tx, mut ids) = (portal.db.begin().await?, ids.to_vec());
    ids.sort_unstable();
    for id in ids {
        match change {
            Move::To(state) => _ = store::set_state(&mut tx, id, state, portal.clock.now()).await?,
            Move::Assign(staff) => store::assign(&mut tx, id, staff).await?,
        }
    }
    Ok(tx.commit().await?)
}

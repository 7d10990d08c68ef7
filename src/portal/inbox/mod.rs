//! Conversations between the public and staff.

mod confirmation;
mod deadline;
mod disguises;
mod drafts;
mod enquiry;
pub mod incoming;
mod language;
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

pub use self::store::{Conversation, ConversationState, Counts, InboxMessage, View};
use self::store::{MessageKind, NewMessage};
use super::{
    auth::staff::Staff,
    platform::{
        Error, Portal, Result,
        db::Tx,
        i18n::{Language, Message},
    },
};

const MAX_TEXT_CHARACTERS: usize = 20_000;
const MAX_SUBJECT_CHARACTERS: usize = 200;

async fn add_message(
    portal: &Portal,
    tx: &mut Tx,
    conversation: &Conversation,
    message: NewMessage<'_>,
) -> Result<()> {
    let subject = message.subject.unwrap_or_default();
    let people = [message.author, message.name, &message.copies.join(" ")].join(" ");
    search::index(
        &portal.db,
        tx,
        conversation,
        [&people, subject, message.text],
    )
    .await?;
    if message.kind == MessageKind::Received && conversation.due_at.is_none() {
        deadline::set_if_asked(portal, tx, conversation, subject, message.text).await?;
    }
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
#[derive(Clone, Copy)]
enum Move {
    /// `seen` is the newest message that staff can have seen. A later one is never closed unread.
    To {
        state: ConversationState,
        seen: Option<i64>,
    },
    Assign(Option<i64>),
    Details {
        language: Language,
        due_at: Option<jiff::Timestamp>,
    },
}

/// All of them or none.
async fn apply(portal: &Portal, ids: &[i64], change: Move) -> Result<()> {
    let (mut tx, mut ids) = (portal.db.begin().await?, ids.to_vec());
    ids.sort_unstable();
    for id in ids {
        match change {
            Move::To { state, seen } => {
                store::set_state(&mut tx, id, state, portal.clock.now()).await?;
                if state != ConversationState::Open
                    && store::has_mail_after(&mut tx, id, seen).await?
                {
                    return Err(Error::invalid(
                        "",
                        Message::new("inbox-new-mail").with("id", id.to_string()),
                    ));
                }
            }
            Move::Assign(staff) => store::assign(&mut tx, id, staff).await?,
            Move::Details { language, due_at } => {
                store::set_details(&mut tx, id, language, due_at).await?
            }
        }
    }
    Ok(tx.commit().await?)
}

//! Conversations between the public and staff.

mod area;
mod confirmation;
mod deadline;
mod disguises;
mod drafts;
mod enquiry;
pub(crate) mod incoming;
mod language;
pub(super) mod links;
mod mentions;
mod notices;
mod pages;
pub(crate) mod privacy;
mod quotes;
mod replies;
mod saved_replies;
mod search;
mod store;
mod subject;
mod undoing;

use self::store::{MessageKind, NewMessage};
pub use self::{
    area::AREA,
    store::{
        Conversation, ConversationState, Counts, InboxMessage, View, conversation_of_topic,
        conversations_per_day,
    },
};
use super::{
    auth::staff::{self, Staff},
    platform::{Error, Portal, Result, db::Tx, outbox},
};
use crate::i18n::{Language, Message};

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
    let mut messages = store::messages(&portal.db, id).await?;
    for (mail, state, error) in outbox::states(&portal.db, &conversation.topic()).await? {
        if let Some(reply) = messages
            .iter_mut()
            .find(|message| message.outbox_id == Some(mail))
        {
            (reply.mail_state, reply.mail_error) = (Some(state), error);
        }
    }
    Ok((conversation, messages))
}

/// What staff can do to one conversation or to many.
#[derive(Clone, Copy)]
enum Move {
    /// Changes the state. `seen` is the newest message that staff can have seen.
    /// If later mail has arrived, only a move to `Open` is allowed, so that no mail is put away unread.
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

/// Applies a change to these conversations in one transaction, so that either all of them change or none.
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
            Move::Assign(None) => store::assign(&mut tx, id, None).await?,
            Move::Assign(Some(chosen)) => {
                let known = staff::by_id(&mut tx, chosen).await?;
                store::assign(&mut tx, id, known.map(|staff| staff.id)).await?
            }
            Move::Details { language, due_at } => {
                store::set_details(&mut tx, id, language, due_at).await?
            }
        }
    }
    Ok(tx.commit().await?)
}

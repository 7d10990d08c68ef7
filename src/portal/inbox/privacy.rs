//! Finding and deleting what the inbox holds about a person.

use jiff::Timestamp;
use serde::Serialize;

use super::{Conversation, InboxMessage, drafts, search, store};
use crate::portal::platform::{
    Portal, Result,
    db::{Tx, sql},
    outbox,
};

/// A conversation, or in another person's, the messages from and to this one.
#[derive(Serialize)]
pub struct Holding {
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation: Option<Conversation>,
    pub messages: Vec<InboxMessage>,
    #[serde(skip)]
    id: i64,
}

pub async fn holdings(portal: &Portal, email: &str) -> Result<Vec<Holding>> {
    let ids = sql("SELECT id FROM conversations WHERE lower(sender) = lower($1)
                   UNION SELECT conversation_id FROM messages WHERE lower(author) = lower($1) AND kind IN ('received', 'automatic')
                   UNION SELECT conversation_id FROM messages WHERE lower(correspondent) = lower($1)");
    let mut holdings = Vec::new();
    for (id,) in ids.bind(email).all::<(i64,)>(&portal.db).await? {
        let (conversation, mut messages) = super::read(portal, id).await?;
        let is_theirs = |address: &str| address.eq_ignore_ascii_case(email);
        let started_it = is_theirs(&conversation.sender)
            || messages
                .first()
                .is_some_and(|first| is_theirs(&first.author));
        messages.retain(|message| {
            started_it
                || is_theirs(&message.author)
                || message.correspondent.as_deref().is_some_and(is_theirs)
        });
        holdings.push(Holding {
            conversation: started_it.then_some(conversation),
            messages,
            id,
        });
    }
    Ok(holdings)
}

pub async fn erase(portal: &Portal, tx: &mut Tx, holding: &Holding) -> Result<()> {
    if let Some(conversation) = &holding.conversation {
        return delete(tx, conversation).await;
    }
    let Some(conversation) = store::lock(tx, holding.id).await? else {
        return Ok(());
    };
    drafts::erase(tx, holding.id).await?;
    for message in &holding.messages {
        sql("UPDATE originals SET raw = NULL WHERE id = $1")
            .bind(message.original_id)
            .run(tx)
            .await?;
        sql("DELETE FROM messages WHERE id = $1")
            .bind(message.id)
            .run(tx)
            .await?;
    }
    sql("DELETE FROM search_words WHERE conversation_id = $1")
        .bind(holding.id)
        .run(tx)
        .await?;
    for message in store::messages(&mut *tx, holding.id).await? {
        search::index(
            &portal.db,
            tx,
            &conversation,
            &message.author,
            message.subject.as_deref(),
            &message.text,
        )
        .await?;
    }
    Ok(())
}

/// An original's hash stays, so that the mail is never imported again.
async fn delete(tx: &mut Tx, conversation: &Conversation) -> Result<()> {
    let originals = sql(
        "UPDATE originals SET raw = NULL WHERE id IN (SELECT original_id FROM messages WHERE conversation_id = $1)",
    );
    originals.bind(conversation.id).run(tx).await?;
    sql("DELETE FROM conversations WHERE id = $1")
        .bind(conversation.id)
        .run(tx)
        .await?;
    drafts::erase(tx, conversation.id).await?;
    outbox::erase(tx, &conversation.topic()).await
}

pub async fn delete_finished(portal: &Portal, before: Timestamp) -> Result<()> {
    loop {
        let mut tx = portal.db.begin().await?;
        let old = sql("UPDATE conversations SET state = state WHERE updated_at < $1 AND id IN (
                         SELECT id FROM conversations WHERE state IN ('closed', 'spam') AND updated_at < $1 LIMIT 50)
                       RETURNING *");
        let old: Vec<Conversation> = old.bind(before).all(&mut tx).await?;
        for conversation in &old {
            delete(&mut tx, conversation).await?;
        }
        tx.commit().await?;
        if old.is_empty() {
            return Ok(());
        }
    }
}

//! Finding and deleting what the inbox holds about a person.

use jiff::Timestamp;
use serde::Serialize;

use super::{
    Conversation, InboxMessage, drafts, incoming, notices, search,
    store::{self, MessageKind},
};
use crate::portal::platform::{
    Error, Portal, Result,
    computing::Asker,
    db::{Json, Time, Tx, sql},
    outbox,
};

/// What one conversation holds about a person.
#[derive(Serialize)]
pub struct Holding {
    #[serde(rename = "number")]
    pub id: i64,
    /// Set only if the person started the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation: Option<Conversation>,
    /// The messages from and to the person.
    pub messages: Vec<InboxMessage>,
    /// The time of each message that had the person in copy, with its text if staff wrote it.
    in_copy: Vec<(Time, Option<String>)>,
    /// How many notes and other people's messages are in a conversation that the person started.
    /// An erasure deletes these too, but the export leaves them out.
    #[serde(skip)]
    pub others: usize,
}

pub async fn holdings(portal: &Portal, email: &str) -> Result<Vec<Holding>> {
    // `LIKE` treats `_` in an address as a wildcard, so the query may find too much. The loop keeps only exact matches.
    let ids = sql("SELECT id FROM conversations WHERE lower(sender) = lower($1)
                   UNION SELECT conversation_id FROM messages WHERE lower(author) = lower($1) AND kind IN ('received', 'automatic')
                   UNION SELECT conversation_id FROM messages WHERE lower(correspondent) = lower($1)
                   UNION SELECT conversation_id FROM messages WHERE copies <> '[]' AND lower(copies) LIKE '%' || lower($1) || '%'");
    let (mut holdings, is_theirs) = (Vec::new(), |address: &String| {
        address.eq_ignore_ascii_case(email)
    });
    for (id,) in ids.bind(email).all::<(i64,)>(&portal.db).await? {
        let (conversation, all) = super::read(portal, id).await?;
        let started_it = is_theirs(&conversation.sender)
            || all.first().is_some_and(|first| is_theirs(&first.author));
        let (messages, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|message| {
            let is_by_staff = matches!(message.kind, MessageKind::Reply | MessageKind::Note);
            is_theirs(&message.author) && !is_by_staff
                || message.correspondent.iter().any(is_theirs)
        });
        let in_copy = others
            .iter()
            .filter(|message| message.copies.0.iter().any(is_theirs));
        let holding = Holding {
            in_copy: in_copy
                .map(|message| {
                    (
                        message.created_at,
                        (message.kind == MessageKind::Reply).then(|| message.text.clone()),
                    )
                })
                .collect(),
            others: if started_it { others.len() } else { 0 },
            conversation: started_it.then_some(conversation),
            messages,
            id,
        };
        if started_it || !holding.messages.is_empty() || !holding.in_copy.is_empty() {
            holdings.push(holding);
        }
    }
    Ok(holdings)
}

/// The originals of a person's mail and their attachments, each with a path for an archive.
pub async fn files(portal: &Portal, holding: &Holding) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for message in &holding.messages {
        let Some(raw) = incoming::original(portal, message.original_id.unwrap_or_default()).await?
        else {
            continue;
        };
        let read = move || (incoming::attachments(&raw), raw);
        let (attachments, raw) = portal.computing.run(Asker::Trusted, read).await?;
        files.push((format!("message-{}/original.eml", message.id), raw));
        for (number, (name, content)) in (1..).zip(attachments) {
            let name = name.replace(
                |letter: char| !letter.is_alphanumeric() && letter != '.',
                "_",
            );
            files.push((format!("message-{}/{number}-{name}", message.id), content));
        }
    }
    Ok(files)
}

/// An answer or a note, without whom it was for.
#[derive(Serialize, sqlx::FromRow)]
pub struct Written {
    conversation_id: i64,
    kind: MessageKind,
    created_at: Time,
    text: String,
}

pub async fn written_by_staff(portal: &Portal, email: &str) -> Result<Vec<Written>> {
    let written = sql(
        "SELECT * FROM messages WHERE lower(author) = lower($1) AND kind IN ('reply', 'note') ORDER BY id",
    );
    Ok(written.bind(email).all(&portal.db).await?)
}

pub async fn erase(portal: &Portal, tx: &mut Tx, holding: &Holding, email: &str) -> Result<()> {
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
    for InboxMessage {
        id,
        author,
        subject,
        text,
        outbox_id,
        copies: Json(mut copies),
        ..
    } in store::messages(&mut *tx, holding.id).await?
    {
        copies.retain(|copy| !copy.eq_ignore_ascii_case(email));
        let update = sql("UPDATE messages SET copies = $2 WHERE id = $1 AND copies <> $2");
        if update
            .bind(id)
            .bind(serde_json::to_string(&copies)?)
            .run(tx)
            .await?
            == 1
        {
            outbox::forget_refused_copies(tx, outbox_id).await?;
        }
        let people = format!("{author} {}", copies.join(" "));
        search::index(
            &portal.db,
            tx,
            &conversation,
            [&people, &subject.unwrap_or_default(), &text],
        )
        .await?;
    }
    Ok(())
}

/// Deletes a conversation. The fingerprints of its original mails stay, so that those mails are never imported again.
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

/// Replies stay in the outbox as long as their conversation, which shows their state.
pub(super) async fn apply_retention(portal: &Portal) -> Result<()> {
    let before = portal.retention_start();
    Error::any_of([
        delete_finished(portal, before).await,
        outbox::forget_old(portal, notices::TOPIC, before).await,
    ])
}

async fn delete_finished(portal: &Portal, before: Timestamp) -> Result<()> {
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

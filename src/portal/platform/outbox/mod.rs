//! Mail out. A mail is queued with the change that causes it, and sent by a job.

mod delivery;

use anyhow::Context;
use jiff::Timestamp;
use serde::Serialize;

pub use self::delivery::deliver;
use super::{
    Portal, Result,
    db::{On, Time, Tx, sql, stored_as_text},
    jobs::{self, Job, Lane},
    random_code,
};
use crate::i18n::{Language, Message};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MailState {
    Queued,
    Sent,
    Failed,
    /// The server took it, and a report of failure came back later.
    Bounced,
}

stored_as_text!(MailState);

/// The content of a mail, composed at the moment of sending.
#[derive(Debug, Default)]
pub struct Letter {
    pub subject: String,
    pub text: String,
    /// Marks the mail so that no responder answers it (RFC 3834).
    pub is_automatic: bool,
    /// The earlier messages of the thread, oldest first, without `<>`.
    pub references: Vec<String>,
    /// Addresses that get it too.
    pub copies: Vec<String>,
}

impl Letter {
    /// A message with a `subject` attribute, as a mail that no person wrote.
    pub fn automatic(language: Language, message: &Message) -> Self {
        Self {
            subject: language.attribute(message, "subject").unwrap_or_default(),
            text: language.say(message),
            is_automatic: true,
            ..Self::default()
        }
    }
}

/// Queues a mail and the job that will compose it. Returns the mail's id.
///
/// The topic is the caller's own label: a word, or a word and a number, such as `claim 7`.
pub async fn queue<J: Job>(
    portal: &Portal,
    tx: &mut Tx,
    recipient: &str,
    topic: &str,
    job: impl FnOnce(i64) -> J,
) -> Result<i64> {
    let sender = portal.settings.sender().context("mail.from")?;
    let now = portal.clock.now();
    let id = sql(
        "INSERT INTO outbox (message_id, recipient, state, queued_at, topic)
                  VALUES ($1, $2, $3, $4, $5) RETURNING id",
    )
    .bind(format!("{}@{}", random_code::<15>(), sender.email.domain()))
    .bind(recipient)
    .bind(MailState::Queued)
    .bind(now)
    .bind(topic)
    .number(&mut *tx)
    .await?;
    let job = job(id);
    sql("UPDATE outbox SET job = $2 WHERE id = $1")
        .bind(id)
        .bind(jobs::payload_of(&job)?)
        .run(tx)
        .await?;
    jobs::queue(tx, job, now).await?;
    Ok(id)
}

/// Deletes all mail on a topic, with its recipients' addresses. Mail that is still queued will not be sent.
pub async fn erase(tx: &mut Tx, topic: &str) -> Result<()> {
    sql("DELETE FROM outbox WHERE topic = $1")
        .bind(topic)
        .run(tx)
        .await?;
    Ok(())
}

/// Whether a mail has not been erased.
pub async fn holds(tx: &mut Tx, id: i64) -> Result<bool> {
    Ok(sql("SELECT count(*) FROM outbox WHERE id = $1")
        .bind(id)
        .number(tx)
        .await?
        == 1)
}

/// What became of a topic's last mail.
pub async fn latest_state(portal: &Portal, topic: &str) -> Result<Option<MailState>> {
    let latest =
        sql("SELECT state FROM outbox WHERE topic = $1 ORDER BY id DESC LIMIT 1").bind(topic);
    Ok(latest.optional(&portal.db).await?.map(|(state,)| state))
}

pub async fn erase_recipient(tx: &mut Tx, email: &str) -> Result<()> {
    sql("DELETE FROM outbox WHERE lower(recipient) = lower($1)")
        .bind(email)
        .run(tx)
        .await?;
    Ok(())
}

/// Clears a sent mail's error text, because that text names the addresses in copy that the server refused.
pub async fn forget_refused_copies(tx: &mut Tx, id: Option<i64>) -> Result<()> {
    let forget =
        sql("UPDATE outbox SET error = NULL WHERE id = $1 AND state IN ('sent', 'bounced')");
    forget.bind(id).run(tx).await?;
    Ok(())
}

/// Forgets the mail that was queued before then, and whose topic starts with this word.
pub async fn forget_old(portal: &Portal, word: &str, before: Timestamp) -> Result<()> {
    let old = sql("DELETE FROM outbox WHERE queued_at < $1 AND topic || ' ' LIKE $2 || ' %'");
    portal.db.write(old.bind(before).bind(word)).await?;
    Ok(())
}

/// The Message-ID that a queued mail is sent with.
pub async fn message_id(tx: &mut Tx, id: i64) -> Result<String> {
    let (message_id,) = sql("SELECT message_id FROM outbox WHERE id = $1")
        .bind(id)
        .one(tx)
        .await?;
    Ok(message_id)
}

/// Each mail of a topic: its id, its state and the last error.
pub async fn states(
    on: impl Into<On<'_>>,
    topic: &str,
) -> Result<Vec<(i64, MailState, Option<String>)>> {
    Ok(sql("SELECT id, state, error FROM outbox WHERE topic = $1")
        .bind(topic)
        .all(on)
        .await?)
}

#[derive(sqlx::FromRow)]
pub struct Ours {
    pub id: i64,
    pub topic: String,
    pub recipient: String,
}

/// The first of these Message-IDs that is one of ours.
pub async fn find(tx: &mut Tx, message_ids: &[String]) -> Result<Option<Ours>> {
    for message_id in message_ids {
        let found = sql("SELECT id, topic, recipient FROM outbox WHERE message_id = $1")
            .bind(message_id)
            .optional(&mut *tx)
            .await?;
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

pub async fn mark_bounced(tx: &mut Tx, id: i64) -> Result<()> {
    sql("UPDATE outbox SET state = $2 WHERE id = $1")
        .bind(id)
        .bind(MailState::Bounced)
        .run(tx)
        .await?;
    Ok(())
}

/// Queues a failed or bounced mail again, under the same Message-ID.
pub async fn retry(portal: &Portal, id: i64) -> Result<()> {
    let (mut tx, now) = (portal.db.begin().await?, portal.clock.now());
    let requeue = sql(
        "UPDATE outbox SET state = 'queued', error = NULL, queued_at = $2
                       WHERE id = $1 AND state IN ('failed', 'bounced') RETURNING job",
    );
    if let Some((payload,)) = requeue.bind(id).bind(now).optional(&mut tx).await? {
        jobs::insert(&mut tx, Lane::Mail, payload, false, now).await?;
    }
    Ok(tx.commit().await?)
}

#[derive(sqlx::FromRow)]
pub struct Troubled {
    pub id: i64,
    pub recipient: String,
    pub topic: String,
    pub state: MailState,
    pub error: Option<String>,
    pub queued_at: Time,
}

/// The last two weeks' mail that failed, bounced or is held up by an error, newest first.
pub async fn troubled(portal: &Portal, count: i64) -> Result<Vec<Troubled>> {
    let since = portal.clock.now() - std::time::Duration::from_secs(14 * 86_400);
    let troubled = sql("SELECT * FROM outbox WHERE state IN ('failed', 'bounced', 'queued') AND (state <> 'queued' OR error IS NOT NULL)
                          AND queued_at > $1 ORDER BY queued_at DESC LIMIT $2");
    Ok(troubled.bind(since).bind(count).all(&portal.db).await?)
}

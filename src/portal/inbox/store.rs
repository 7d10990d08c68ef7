use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    i18n::Language,
    names::Host,
    portal::platform::{
        Result,
        db::{Db, Json, On, Time, Tx, per_day, sql, stored_as_text},
        outbox::MailState,
    },
};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ConversationState {
    /// It is staff's turn.
    Open,
    /// It is the sender's turn.
    Waiting,
    Closed,
    Spam,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MessageKind {
    Received,
    /// Received, and written by a program.
    Automatic,
    Reply,
    /// For staff alone.
    Note,
}

stored_as_text!(ConversationState, MessageKind);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    In(ConversationState),
    /// Open or waiting, and assigned to this member of staff.
    Mine(i64),
    /// Open or waiting with a due date, soonest first.
    Due,
    All,
}

#[derive(Clone, Serialize, sqlx::FromRow)]
pub struct Conversation {
    pub id: i64,
    pub subject: String,
    /// Where answers go. Empty if the mail named no valid address.
    #[serde(rename = "from")]
    pub sender: String,
    #[serde(skip)]
    pub language: Language,
    pub domain: Option<Host>,
    pub state: ConversationState,
    #[serde(skip)]
    pub assignee_id: Option<i64>,
    pub due_at: Option<Time>,
    pub updated_at: Time,
}

impl Conversation {
    /// The conversation's sort key in a view, for paging: a time, followed by the id's last three digits to break ties.
    pub fn position(&self, view: View) -> i64 {
        let time = self
            .due_at
            .filter(|_| view == View::Due)
            .unwrap_or(self.updated_at);
        time.0.as_millisecond() * 1000 + self.id % 1000
    }

    /// Marks this conversation's mail in the outbox.
    pub fn topic(&self) -> String {
        format!("{TOPIC_START}{}", self.id)
    }
}

const TOPIC_START: &str = "conversation ";

pub fn conversation_of_topic(topic: &str) -> Option<i64> {
    topic.strip_prefix(TOPIC_START)?.parse().ok()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub bytes: usize,
}

#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
pub struct InboxMessage {
    pub id: i64,
    pub kind: MessageKind,
    #[serde(rename = "from")]
    pub author: String,
    /// Where a reply went, or where a mail asks for answers to go.
    pub correspondent: Option<String>,
    /// Who else got it.
    pub copies: Json<Vec<String>>,
    pub subject: Option<String>,
    pub text: String,
    pub attachments: Json<Vec<Attachment>>,
    pub created_at: Time,
    #[serde(skip)]
    pub original_id: Option<i64>,
    #[serde(skip)]
    pub outbox_id: Option<i64>,
    pub message_id: Option<String>,
    #[sqlx(skip)]
    pub mail_state: Option<MailState>,
    #[sqlx(skip)]
    pub mail_error: Option<String>,
}

impl InboxMessage {
    /// Its own text, and the history that it quotes.
    pub fn split(&self) -> (&str, &str) {
        super::quotes::without_history(self.subject.as_deref().unwrap_or_default(), &self.text)
    }
}

pub struct NewConversation<'a> {
    pub subject: &'a str,
    pub sender: &'a str,
    pub language: Language,
    pub domain: Option<&'a Host>,
    pub state: ConversationState,
    pub due_at: Option<Timestamp>,
    pub at: Timestamp,
}

pub async fn insert(tx: &mut Tx, new: NewConversation<'_>) -> Result<Conversation> {
    let insert = sql("INSERT INTO conversations (subject, sender, language, domain, state, due_at, created_at, updated_at)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $7) RETURNING *");
    let insert = insert
        .bind(new.subject)
        .bind(new.sender)
        .bind(new.language)
        .bind(new.domain);
    Ok(insert
        .bind(new.state)
        .bind(new.due_at)
        .bind(new.at)
        .one(tx)
        .await?)
}

pub struct NewMessage<'a> {
    pub kind: MessageKind,
    pub author: &'a str,
    /// The author's name, which is used only for the search.
    pub name: &'a str,
    pub text: &'a str,
    pub correspondent: Option<&'a str>,
    pub copies: &'a [String],
    pub subject: Option<&'a str>,
    pub attachments: &'a [Attachment],
    pub message_id: Option<&'a str>,
    pub original: Option<i64>,
    pub mail: Option<i64>,
}

impl<'a> NewMessage<'a> {
    pub fn new(kind: MessageKind, author: &'a str, text: &'a str) -> Self {
        Self {
            kind,
            author,
            text,
            name: "",
            correspondent: None,
            copies: &[],
            subject: None,
            attachments: &[],
            message_id: None,
            original: None,
            mail: None,
        }
    }
}

pub async fn add_message(
    tx: &mut Tx,
    conversation: i64,
    new: NewMessage<'_>,
    at: Timestamp,
) -> Result<()> {
    let insert = sql("INSERT INTO messages (conversation_id, kind, author, text, correspondent, subject, attachments,
                        message_id, original_id, outbox_id, created_at, copies)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)");
    let insert = insert
        .bind(conversation)
        .bind(new.kind)
        .bind(new.author)
        .bind(new.text)
        .bind(new.correspondent)
        .bind(new.subject);
    let insert = insert
        .bind(serde_json::to_string(new.attachments)?)
        .bind(new.message_id)
        .bind(new.original)
        .bind(new.mail);
    insert
        .bind(at)
        .bind(serde_json::to_string(new.copies)?)
        .run(tx)
        .await?;
    Ok(())
}

/// Locks the conversation too.
pub async fn set_state(
    tx: &mut Tx,
    id: i64,
    state: ConversationState,
    at: Timestamp,
) -> Result<Option<Conversation>> {
    let update =
        sql("UPDATE conversations SET state = $2, updated_at = $3 WHERE id = $1 RETURNING *");
    Ok(update.bind(id).bind(state).bind(at).optional(tx).await?)
}

pub async fn lock(tx: &mut Tx, id: i64) -> Result<Option<Conversation>> {
    Ok(
        sql("UPDATE conversations SET state = state WHERE id = $1 RETURNING *")
            .bind(id)
            .optional(tx)
            .await?,
    )
}

pub async fn assign(tx: &mut Tx, id: i64, staff: Option<i64>) -> Result<()> {
    let update = sql("UPDATE conversations SET assignee_id = $2 WHERE id = $1");
    update.bind(id).bind(staff).run(tx).await?;
    Ok(())
}

pub async fn set_details(
    tx: &mut Tx,
    id: i64,
    language: Language,
    due_at: Option<Timestamp>,
) -> Result<()> {
    let update = sql("UPDATE conversations SET language = $2, due_at = $3 WHERE id = $1");
    update.bind(id).bind(language).bind(due_at).run(tx).await?;
    Ok(())
}

/// The id of the newest message across all conversations.
pub async fn newest_message(db: &Db) -> Result<i64> {
    Ok(sql("SELECT coalesce(max(id), 0) FROM messages")
        .number(db)
        .await?)
}

pub async fn has_mail_after(
    on: impl Into<On<'_>>,
    conversation: i64,
    seen: Option<i64>,
) -> Result<bool> {
    let later = sql(
        "SELECT count(*) FROM messages WHERE conversation_id = $1 AND id > $2 AND kind IN ('received', 'automatic')",
    );
    Ok(later.bind(conversation).bind(seen).number(on).await? > 0)
}

pub async fn by_id(on: impl Into<On<'_>>, id: i64) -> Result<Option<Conversation>> {
    Ok(sql("SELECT * FROM conversations WHERE id = $1")
        .bind(id)
        .optional(on)
        .await?)
}

const UNFINISHED: &str = "state IN ('open', 'waiting')";

pub async fn list(
    db: &Db,
    view: View,
    position: Option<i64>,
    count: i64,
) -> Result<Vec<Conversation>> {
    let filter = match view {
        View::In(state) => format!("state = '{state}'"),
        View::Mine(staff) => format!("assignee_id = {staff} AND {UNFINISHED}"),
        View::Due => format!("due_at IS NOT NULL AND {UNFINISHED}"),
        View::All => "true".into(),
    };
    let (order, start) = match view {
        View::Due => (
            "due_at >= $1 / 1000 AND due_at * 1000 + id % 1000 > $1 ORDER BY due_at, id % 1000",
            0,
        ),
        _ => (
            "updated_at <= $1 / 1000 AND updated_at * 1000 + id % 1000 < $1 ORDER BY updated_at DESC, id % 1000 DESC",
            i64::MAX,
        ),
    };
    let list = sql(format!(
        "SELECT * FROM conversations WHERE {filter} AND {order} LIMIT $2"
    ));
    Ok(list
        .bind(position.unwrap_or(start))
        .bind(count)
        .all(db)
        .await?)
}

#[derive(Debug, sqlx::FromRow)]
pub struct Counts {
    pub open: i64,
    pub waiting: i64,
    pub mine: i64,
    pub due: i64,
    pub overdue: i64,
}

pub async fn counts(db: &Db, staff: Option<i64>, now: Timestamp) -> Result<Counts> {
    let counts = sql(format!(
        "SELECT (SELECT count(*) FROM conversations WHERE state = 'open') AS open,
           (SELECT count(*) FROM conversations WHERE state = 'waiting') AS waiting,
           (SELECT count(*) FROM conversations WHERE assignee_id = $1 AND {UNFINISHED}) AS mine,
           (SELECT count(*) FROM conversations WHERE due_at IS NOT NULL AND {UNFINISHED}) AS due,
           (SELECT count(*) FROM conversations WHERE due_at IS NOT NULL AND due_at < $2 AND {UNFINISHED}) AS overdue"
    ));
    Ok(counts.bind(staff).bind(now).one(db).await?)
}

pub async fn messages(on: impl Into<On<'_>>, conversation: i64) -> Result<Vec<InboxMessage>> {
    let messages = sql("SELECT * FROM messages WHERE conversation_id = $1 ORDER BY id");
    Ok(messages.bind(conversation).all(on).await?)
}

pub async fn conversations_per_day(db: &Db, since: Timestamp) -> Result<Vec<(Time, i64)>> {
    Ok(per_day("conversations", since).all(db).await?)
}

pub async fn conversation_of_mail(on: impl Into<On<'_>>, mail: i64) -> Result<Option<i64>> {
    let found = sql("SELECT conversation_id FROM messages WHERE outbox_id = $1").bind(mail);
    Ok(found.optional::<(i64,)>(on).await?.map(|(id,)| id))
}

/// The conversation that holds the message with this Message-ID. Anyone may refer to one of our replies, because our
/// ids are random and so prove that the mail was seen. Any other message matches only if `author` wrote it.
pub async fn conversation_of_message_id(
    tx: &mut Tx,
    message_id: &str,
    author: &str,
) -> Result<Option<i64>> {
    let found = sql("SELECT conversation_id FROM messages
                     WHERE message_id = $1 AND (kind = 'reply' OR lower(author) = lower($2)) ORDER BY id LIMIT 1");
    Ok(found
        .bind(message_id)
        .bind(author)
        .optional::<(i64,)>(tx)
        .await?
        .map(|(id,)| id))
}

pub async fn copies_of_mail(tx: &mut Tx, mail: i64) -> Result<Vec<String>> {
    let copies = sql("SELECT copies FROM messages WHERE outbox_id = $1").bind(mail);
    let copies = copies.optional::<(Json<_>,)>(tx).await?;
    Ok(copies.map(|(Json(copies),)| copies).unwrap_or_default())
}

/// Whether this address started the conversation, or got an answer from it.
pub async fn is_party(tx: &mut Tx, id: i64, address: &str) -> Result<bool> {
    let sender = by_id(&mut *tx, id)
        .await?
        .map(|conversation| conversation.sender);
    let replies = messages(tx, id)
        .await?
        .into_iter()
        .filter(|message| message.kind == MessageKind::Reply);
    let answered = replies.flat_map(|reply| reply.correspondent.into_iter().chain(reply.copies.0));
    Ok(!address.is_empty()
        && answered
            .chain(sender)
            .any(|party| party.eq_ignore_ascii_case(address)))
}

//! Mail in. The original is stored first, and filed into a conversation in a second step.

mod automatic;
mod body;
mod bounds;
mod connection;
mod html;
pub(crate) mod mailbox;
mod parse;
mod signed;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::parse::Mail;
pub(super) use self::parse::attachments;
use super::{
    Conversation, ConversationState, add_message,
    notices::{self, notify_staff},
    store::{self, MessageKind, NewConversation, NewMessage},
    subject::{bare_subject, references_in},
};
use crate::portal::platform::{
    Portal, Result,
    computing::Asker,
    db::{Tx, sql},
    jobs::{self, Job, Lane, Next},
    outbox,
};

pub const MAX_MAIL_BYTES: usize = 50_000_000;

/// Returns false for a mail that was stored before, or erased since.
pub async fn ingest(portal: &Portal, raw: &[u8]) -> Result<bool> {
    let now = portal.clock.now();
    let mut tx = portal.db.begin().await?;
    let insert = sql(
        "INSERT INTO originals (fingerprint, raw) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id",
    );
    let Some((original,)) = insert
        .bind(parse::fingerprint(raw))
        .bind(raw)
        .optional::<(i64,)>(&mut tx)
        .await?
    else {
        return Ok(false);
    };
    // The job files the mail if this process ends before it can do so itself.
    jobs::queue(
        &mut tx,
        FileMail { original },
        now + Duration::from_secs(20),
    )
    .await?;
    tx.commit().await?;
    if let Err(error) = file(portal, original, Mail::parse).await {
        tracing::warn!(original, %error, "a mail is stored, and will be filed later");
    }
    Ok(true)
}

pub(super) async fn original(portal: &Portal, id: i64) -> Result<Option<Vec<u8>>> {
    let raw = sql("SELECT raw FROM originals WHERE id = $1 AND raw IS NOT NULL").bind(id);
    Ok(raw
        .optional::<(Vec<u8>,)>(&portal.db)
        .await?
        .map(|(raw,)| raw))
}

#[derive(Serialize, Deserialize)]
pub struct FileMail {
    original: i64,
}

impl Job for FileMail {
    const NAME: &str = "file_mail";
    const LANE: Lane = Lane::General;

    async fn run(self, portal: &Portal) -> Result<Next> {
        file_again(portal, self.original).await.map(|()| Next::Done)
    }
}

/// Files a mail whose filing was cut short.
/// After repeated failures the mail is filed unparsed, because the parser may be the cause.
async fn file_again(portal: &Portal, id: i64) -> Result<()> {
    let unfiled = sql("SELECT attempts FROM originals WHERE id = $1 AND filed_at IS NULL").bind(id);
    let Some((attempts,)) = unfiled.optional::<(i64,)>(&portal.db).await? else {
        return Ok(());
    };
    portal
        .db
        .write(sql("UPDATE originals SET attempts = attempts + 1 WHERE id = $1").bind(id))
        .await?;
    let parse = if attempts < 2 {
        Mail::parse
    } else {
        Mail::unreadable
    };
    file(portal, id, parse).await
}

async fn file(portal: &Portal, id: i64, parse: fn(&[u8]) -> Mail) -> Result<()> {
    let unfiled = sql("SELECT raw FROM originals WHERE id = $1 AND filed_at IS NULL").bind(id);
    let Some((raw,)) = unfiled.optional::<(Vec<u8>,)>(&portal.db).await? else {
        return Ok(());
    };
    let mail = portal
        .computing
        .run(Asker::Mail, move || parse(&raw))
        .await?;
    let mut tx = portal.db.begin().await?;
    let mark = sql("UPDATE originals SET filed_at = $2 WHERE id = $1 AND filed_at IS NULL");
    if mark.bind(id).bind(portal.clock.now()).run(&mut tx).await? == 1 {
        place(portal, &mut tx, id, &mail).await?;
    }
    Ok(tx.commit().await?)
}

async fn place(portal: &Portal, tx: &mut Tx, original: i64, mail: &Mail) -> Result<()> {
    let own = outbox::find(tx, mail.message_id.as_slice()).await?;
    let bounced = outbox::find(tx, &mail.bounced_ids).await?;
    let unreached = match &bounced {
        Some(ours) => Some(record_bounce(tx, ours, mail).await?),
        None => None,
    };
    let is_automatic = mail.is_automatic || own.is_some() || bounced.is_some();
    let bounced_conversation = match &bounced {
        Some(bounced) => store::conversation_of_mail(&mut *tx, bounced.id).await?,
        None => None,
    };
    let now = portal.clock.now();
    let conversation = match thread_of(tx, mail, bounced_conversation).await? {
        Some(known)
            if known.state == ConversationState::Spam || is_automatic && bounced.is_none() =>
        {
            known
        }
        Some(known) => store::set_state(tx, known.id, ConversationState::Open, now)
            .await?
            .unwrap_or(known),
        None => {
            // A new conversation for our own mail, or for its bounce, starts closed.
            // Staff already see bounces among the failed mail.
            let is_settled = bounced.is_some() || own.is_some();
            let new = NewConversation {
                subject: &mail.subject,
                sender: mail.answer_to.as_deref().unwrap_or_default(),
                language: mail.language,
                domain: None,
                state: if is_settled {
                    ConversationState::Closed
                } else {
                    ConversationState::Open
                },
                due_at: None,
                at: now,
            };
            store::insert(tx, new).await?
        }
    };
    let kind = if is_automatic {
        MessageKind::Automatic
    } else {
        MessageKind::Received
    };
    let copies = others_than_us(portal, mail);
    let message = NewMessage {
        // A bounce is stored under the address that our mail did not reach, so that erasing that person deletes the
        // bounce too.
        correspondent: unreached.as_deref().or(mail.answer_to.as_deref()),
        name: &mail.name,
        copies: &copies,
        subject: Some(&mail.subject),
        attachments: &mail.attachments,
        message_id: mail.message_id.as_deref(),
        original: Some(original),
        ..NewMessage::new(kind, &mail.from, &mail.text)
    };
    add_message(portal, tx, &conversation, message).await?;
    let answers_notice = outbox::find(tx, &mail.references)
        .await?
        .is_some_and(|ours| ours.topic == notices::TOPIC);
    if !is_automatic && !answers_notice {
        notify_staff(portal, tx, &conversation).await?;
    }
    Ok(())
}

/// Gives the address that our mail did not reach. If that was only in copy, the mail still counts as sent.
async fn record_bounce(tx: &mut Tx, ours: &outbox::Ours, mail: &Mail) -> Result<String> {
    let has_failed = |address: &String| mail.failed_recipients.contains(&address.to_lowercase());
    let mut copies = store::copies_of_mail(tx, ours.id).await?.into_iter();
    if let Some(copy) = copies
        .find(has_failed)
        .filter(|_| !has_failed(&ours.recipient))
    {
        return Ok(copy);
    }
    outbox::mark_bounced(tx, ours.id).await?;
    Ok(ours.recipient.clone())
}

/// The other recipients of a person's mail.
/// A single address in `To` is taken for an alias of ours, unless we are in `Cc`.
fn others_than_us(portal: &Portal, mail: &Mail) -> Vec<String> {
    let sender = portal
        .settings
        .sender()
        .map(|sender| sender.email.to_string())
        .unwrap_or_default();
    let known = [&sender, &portal.profile().operator.contact, &mail.from];
    let is_other = |address: &&String| {
        !known
            .iter()
            .any(|known| known.eq_ignore_ascii_case(address))
    };
    let is_to_us_alone = mail.to.len() == 1 && mail.cc.iter().all(|copy| is_other(&copy));
    let to = mail.to.iter().filter(|_| !is_to_us_alone);
    mail.cc
        .iter()
        .chain(to)
        .filter(is_other)
        .filter(|_| !mail.is_automatic)
        .cloned()
        .collect()
}

/// The conversation that a mail continues, locked.
async fn thread_of(tx: &mut Tx, mail: &Mail, mut id: Option<i64>) -> Result<Option<Conversation>> {
    let is_bounce = id.is_some();
    for reference in &mail.references {
        if id.is_none() {
            id = store::conversation_of_message_id(tx, reference, &mail.from).await?;
        }
    }
    // Anyone can type a number into a subject, so it counts only from someone whom the conversation knows.
    for named in references_in(&mail.subject) {
        for address in [&mail.from].into_iter().chain(&mail.answer_to) {
            if id.is_none() && store::is_party(tx, named, address).await? {
                id = Some(named);
            }
        }
    }
    let Some(id) = id else { return Ok(None) };
    // People answer an old mail to start a new matter.
    let is_new_matter = |known: &Conversation| {
        known.state == ConversationState::Closed
            && !is_bounce
            && !mail.is_automatic
            && !mail
                .subject
                .contains(&bare_subject(&known.subject, known.id))
            && references_in(&mail.subject).all(|named| named != known.id)
    };
    Ok(store::lock(tx, id)
        .await?
        .filter(|known| !is_new_matter(known)))
}

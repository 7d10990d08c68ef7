//! Staff's answers and notes.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{
    Conversation, ConversationState, InboxMessage, MAX_TEXT_CHARACTERS, add_message,
    quotes::forwarded_authors,
    store::{self, MessageKind, NewMessage},
    subject::bare_subject,
};
use crate::{
    i18n::Message,
    portal::{
        auth::staff::Staff,
        platform::{
            Error, Portal, Result,
            audit::Action,
            input,
            jobs::{Job, Lane, Next},
            outbox::{self, Letter},
        },
    },
};

/// Relays refuse a `References` that grows without end. The first id and the latest ones keep a thread together.
const MAX_REFERENCES: usize = 10;

pub(super) struct Reply<'a> {
    pub text: &'a str,
    /// Empty for whoever wrote last.
    pub recipient: &'a str,
    pub copies: &'a [String],
    /// The last message that the writer has seen.
    pub seen: Option<i64>,
    pub then: ConversationState,
}

/// Who can be answered: those who wrote, the latest first, then those in copy and the authors of forwarded mail.
pub(super) fn recipients(conversation: &Conversation, messages: &[InboxMessage]) -> Vec<String> {
    let received = || {
        messages
            .iter()
            .rev()
            .filter(|message| message.kind == MessageKind::Received)
    };
    let writers = received().filter_map(|message| message.correspondent.clone());
    let others = received().flat_map(|message| {
        let subject = message.subject.as_deref().unwrap_or_default();
        message
            .copies
            .0
            .iter()
            .cloned()
            .chain(forwarded_authors(subject, &message.text))
    });
    let mut seen = HashSet::from([String::new()]);
    let all = writers.chain([conversation.sender.clone()]).chain(others);
    all.filter(|address| seen.insert(address.to_lowercase()))
        .collect()
}

pub(super) async fn reply(portal: &Portal, staff: &Staff, id: i64, reply: Reply<'_>) -> Result<()> {
    let text = input::text(reply.text, MAX_TEXT_CHARACTERS)
        .map_err(|message| Error::invalid("reply", message))?;
    let mut tx = portal.db.begin().await?;
    let conversation = store::set_state(&mut tx, id, reply.then, portal.clock.now())
        .await?
        .ok_or(Error::NotFound)?;
    let messages = store::messages(&mut tx, id).await?;
    let is_unseen = |message: &&InboxMessage| {
        message.kind != MessageKind::Note && reply.seen.is_some_and(|seen| message.id > seen)
    };
    if let Some(unseen) = messages.iter().rfind(is_unseen) {
        return Err(Error::invalid(
            "reply",
            Message::new("reply-overtaken").with("author", crate::names::readable(&unseen.author)),
        ));
    }
    let known = recipients(&conversation, &messages);
    let is_chosen =
        |known: &&String| reply.recipient.is_empty() || known.eq_ignore_ascii_case(reply.recipient);
    let recipient = known
        .iter()
        .find(is_chosen)
        .ok_or_else(|| Error::invalid("reply", Message::new("reply-no-recipient")))?;
    let is_in_copy = |known: &&String| {
        *known != recipient
            && reply
                .copies
                .iter()
                .any(|copy| copy.eq_ignore_ascii_case(known))
    };
    let copies: Vec<_> = known.iter().filter(is_in_copy).cloned().collect();
    let mail = outbox::queue(portal, &mut tx, recipient, &conversation.topic(), |mail| {
        MailReply { mail }
    })
    .await?;
    let message_id = outbox::message_id(&mut tx, mail).await?;
    let message = NewMessage {
        mail: Some(mail),
        message_id: Some(&message_id),
        correspondent: Some(recipient),
        copies: &copies,
        ..NewMessage::new(MessageKind::Reply, &staff.email, &text)
    };
    add_message(portal, &mut tx, &conversation, message).await?;
    staff
        .actor()
        .did(portal, &mut tx, Action::ReplySent, &format!("#{id}"), "")
        .await?;
    Ok(tx.commit().await?)
}

pub(super) async fn note(portal: &Portal, staff: &Staff, id: i64, text: &str) -> Result<()> {
    let text = input::text(text, MAX_TEXT_CHARACTERS)
        .map_err(|message| Error::invalid("reply", message))?;
    let mut tx = portal.db.begin().await?;
    let conversation = store::lock(&mut tx, id).await?.ok_or(Error::NotFound)?;
    add_message(
        portal,
        &mut tx,
        &conversation,
        NewMessage::new(MessageKind::Note, &staff.email, &text),
    )
    .await?;
    Ok(tx.commit().await?)
}

#[derive(Serialize, Deserialize)]
pub struct MailReply {
    mail: i64,
}

impl Job for MailReply {
    const NAME: &str = "mail_reply";
    const LANE: Lane = Lane::Mail;

    async fn run(self, portal: &Portal) -> Result<Next> {
        outbox::deliver(portal, self.mail, letter(portal, self.mail)).await
    }
}

async fn letter(portal: &Portal, mail: i64) -> Result<Option<Letter>> {
    let Some(id) = store::conversation_of_mail(&portal.db, mail).await? else {
        return Ok(None);
    };
    let (conversation, mut earlier) = super::read(portal, id).await?;
    let Some(position) = earlier
        .iter()
        .position(|message| message.outbox_id == Some(mail))
    else {
        return Ok(None);
    };
    let InboxMessage {
        mut text,
        correspondent,
        copies,
        ..
    } = earlier.swap_remove(position);
    earlier.truncate(position);
    earlier.retain(|message| matches!(message.kind, MessageKind::Received | MessageKind::Reply));
    // Someone who used the form has no copy of what they wrote.
    if let Some(question) = earlier
        .last()
        .filter(|last| last.message_id.is_none() && Some(&last.author) == correspondent.as_ref())
    {
        let language = conversation.language;
        let intro =
            Message::new("mail-quote-intro").with("time", language.time(question.created_at.0));
        text += &format!("\n\n{}\n", language.say(&intro));
        text.extend(question.text.lines().map(|line| format!("> {line}\n")));
    }
    // The reply takes the recipient's latest subject that holds a digit.
    // A ticket system may add its number only in a later mail, and needs that number to file our answer.
    let theirs = earlier
        .iter()
        .rev()
        .filter(|message| message.correspondent == correspondent);
    let mut subjects =
        theirs.filter_map(|message| Some(bare_subject(message.subject.as_ref()?, id)));
    let subject = subjects.find(|subject| subject.contains(|letter: char| letter.is_ascii_digit()));
    let subject = subject.unwrap_or_else(|| bare_subject(&conversation.subject, id));
    let mut references: Vec<_> = earlier
        .into_iter()
        .filter_map(|message| message.message_id)
        .collect();
    if references.len() > MAX_REFERENCES {
        references.drain(1..=references.len() - MAX_REFERENCES);
    }
    Ok(Some(Letter {
        subject: format!("Re: {subject} [#{id}]"),
        text,
        is_automatic: false,
        references,
        copies: copies.0,
    }))
}

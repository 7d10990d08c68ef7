use std::time::Duration;

use anyhow::Context;
use lettre::{
    Address,
    message::header::{ContentType, HeaderName, HeaderValue},
};

use super::{Letter, MailState};
use crate::portal::platform::{
    Portal, Result,
    db::{Time, sql},
    input,
    jobs::Next,
};

/// RFC 5321 section 4.5.4.1 suggests four to five days.
const GIVE_UP_AFTER: Duration = Duration::from_secs(4 * 86_400);

#[derive(sqlx::FromRow)]
struct Queued {
    message_id: String,
    recipient: String,
    queued_at: Time,
}

/// Sends a queued mail. An error means "try again"; `compose` gives `None` if nothing is left to say.
pub async fn deliver(
    portal: &Portal,
    id: i64,
    compose: impl Future<Output = Result<Option<Letter>>>,
) -> Result<Next> {
    let smtp = portal.smtp.as_ref().context("mail.smtp_url is not set")?;
    let queued =
        sql("SELECT message_id, recipient, queued_at FROM outbox WHERE id = $1 AND state = $2");
    let Some(mail) = queued
        .bind(id)
        .bind(MailState::Queued)
        .optional::<Queued>(&portal.db)
        .await?
    else {
        return Ok(Next::Done);
    };
    let Some(letter) = compose.await? else {
        portal
            .db
            .write(sql("DELETE FROM outbox WHERE id = $1").bind(id))
            .await?;
        return Ok(Next::Done);
    };
    let sent = smtp.send(&message(portal, &mail, letter)?).await;
    let now = portal.clock.now();
    let state = match &sent {
        Ok(_) => MailState::Sent,
        Err(error) if error.is_final || now > mail.queued_at.0 + GIVE_UP_AFTER => MailState::Failed,
        Err(_) => MailState::Queued,
    };
    let trouble = match &sent {
        Ok(refused_copies) => (!refused_copies.is_empty()).then(|| refused_copies.join("; ")),
        Err(error) => Some(error.reason.clone()),
    };
    let record = sql(
        "UPDATE outbox SET state = $2, error = $3, sent_at = $4 WHERE id = $1 AND state = 'queued'",
    )
    .bind(id)
    .bind(state)
    .bind(trouble)
    .bind(sent.is_ok().then_some(now));
    portal.db.write(record).await?;
    if state == MailState::Queued {
        // The server's words may name the recipient, so they stay out of the log.
        return Err(anyhow::anyhow!(
            "the mail server did not take mail {id}; the admin view says why"
        )
        .into());
    }
    Ok(Next::Done)
}

fn message(portal: &Portal, mail: &Queued, letter: Letter) -> anyhow::Result<lettre::Message> {
    let bracketed = |id: &String| format!("<{id}>");
    let mut message = lettre::Message::builder()
        .from(portal.settings.sender()?)
        .to(mail.recipient.parse::<Address>()?.into())
        // Mail programs would decode `=?…?=` into text that staff never saw.
        .subject(input::one_line(&letter.subject).replace("=?", "= ?"))
        .message_id(Some(bracketed(&mail.message_id)))
        .header(ContentType::TEXT_PLAIN)
        .header(lettre::message::header::MIME_VERSION_1_0);
    for copy in &letter.copies {
        message = message.cc(copy.parse::<Address>()?.into());
    }
    if let Some(latest) = letter.references.last() {
        let references: Vec<_> = letter.references.iter().map(bracketed).collect();
        message = message
            .in_reply_to(bracketed(latest))
            .references(references.join(" "));
    }
    if letter.is_automatic {
        let name = HeaderName::new_from_ascii_str("Auto-Submitted");
        message = message.raw_header(HeaderValue::new(name, "auto-generated".into()));
    }
    Ok(message.body(letter.text)?)
}

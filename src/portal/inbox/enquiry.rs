//! Messages from the contact form.

use super::{
    ConversationState, MAX_SUBJECT_CHARACTERS, MAX_TEXT_CHARACTERS, add_message,
    deadline::one_month_after,
    notices::notify_staff,
    store::{self, MessageKind, NewConversation, NewMessage},
};
use crate::{
    i18n::{Language, Message},
    names::{Host, NameError, has_scheme, parse_url},
    portal::platform::{
        FieldErrors, Portal, Result, input,
        limits::{Activity, Visitor},
    },
};

pub struct Enquiry<'a> {
    pub email: &'a str,
    pub domain: &'a str,
    pub subject: &'a str,
    pub text: &'a str,
    /// Pages that the sender wants removed, and does not own.
    pub urls: &'a str,
    pub language: Language,
    /// A field that people never see was filled in.
    pub is_suspect: bool,
}

/// The lines stay as they were typed, since staff must see the very page that is meant. At least one must name a page.
fn url_list(typed: &str) -> Result<String, Message> {
    let text = input::text(typed, MAX_TEXT_CHARACTERS)?;
    let is_address = |word: &str| {
        let host = parse_url(word).and_then(|url| Host::of(&url));
        host.is_ok_and(|host| has_scheme(word) || host.parent().is_some())
    };
    match text.split_whitespace().any(is_address) {
        true => Ok(format!("\n{text}")),
        false => Err(input::url_error(
            NameError::Malformed,
            &input::one_line(&text),
        )),
    }
}

/// Stores a message from the contact form. A suspect one goes under spam, so that none is lost.
pub async fn receive(portal: &Portal, visitor: Visitor, enquiry: Enquiry<'_>) -> Result<()> {
    let mut errors = FieldErrors::default();
    let fields = (
        errors.check("email", input::email(enquiry.email)),
        errors.check("domain", input::optional(enquiry.domain, Host::parse)),
        errors.check(
            "subject",
            input::line(enquiry.subject, MAX_SUBJECT_CHARACTERS),
        ),
        errors.check("message", input::text(enquiry.text, MAX_TEXT_CHARACTERS)),
        errors.check("urls", input::optional(enquiry.urls, url_list)),
    );
    let (Some(email), Some(domain), Some(mut subject), Some(mut text), Some(urls)) = fields else {
        return Err(errors.into());
    };
    portal.limits.spend(Activity::Contact, visitor)?;
    if subject.is_empty() {
        subject = input::shortened(&input::one_line(&text), 60);
    }
    text.extend(urls.iter().map(|urls| format!("\n{urls}")));
    let (sender, at) = (email.as_ref(), portal.clock.now());
    let mut tx = portal.db.begin().await?;
    let new = NewConversation {
        subject: &subject,
        sender,
        language: enquiry.language,
        domain: domain.as_ref(),
        state: if enquiry.is_suspect {
            ConversationState::Spam
        } else {
            ConversationState::Open
        },
        due_at: urls.map(|_| one_month_after(at)),
        at,
    };
    let conversation = store::insert(&mut tx, new).await?;
    add_message(
        portal,
        &mut tx,
        &conversation,
        NewMessage::new(MessageKind::Received, sender, &text),
    )
    .await?;
    notify_staff(portal, &mut tx, &conversation).await?;
    Ok(tx.commit().await?)
}

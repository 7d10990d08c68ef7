use askama::Template;
use axum::{
    extract::Path,
    response::{IntoResponse, Redirect, Response},
};
use strum::VariantArray;
use tower_sessions::Session;

use super::side_panel::SidePanel;
use crate::{
    names::Host,
    portal::{
        auth::staff::{self, Staff},
        entries,
        inbox::{
            self, Conversation, ConversationState, InboxMessage, MAX_TEXT_CHARACTERS, Move,
            drafts::{self, Draft},
            quotes::without_history,
            replies::{self, Reply},
            saved_replies::{self, SavedReply},
            store::MessageKind,
            subject::bare_subject,
        },
        platform::{
            Error, Result,
            db::Time,
            i18n::Message,
            input,
            limits::{Activity, Visitor},
            outbox::{self, MailState},
        },
        web::{Desk, Fields, FormState, Frame},
    },
};

#[derive(Template)]
#[template(path = "inbox/conversation.html")]
struct ConversationPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    conversation: &'a Conversation,
    messages: &'a [InboxMessage],
    draft: &'a str,
    seen: Option<i64>,
    recipients: Vec<&'a str>,
    chosen_recipient: &'a str,
    saved: Vec<SavedReply>,
    colleagues: Vec<Staff>,
    side: SidePanel,
    now: Time,
}

impl ConversationPage<'_> {
    fn new_subject_of<'a>(&self, message: &'a InboxMessage) -> Option<&'a str> {
        message
            .subject
            .as_deref()
            .filter(|subject| bare_subject(subject) != bare_subject(&self.conversation.subject))
    }

    fn split<'a>(&self, message: &'a InboxMessage) -> (&'a str, &'a str) {
        without_history(&message.text)
    }
}

/// `saved` is a saved reply to add to the draft.
async fn conversation_page(
    page: &Frame,
    form: &FormState,
    id: i64,
    Draft { text: draft, seen }: Draft,
    fields: &Fields,
) -> Result<Response> {
    let portal = &page.web;
    let (conversation, messages) = inbox::read(portal, id).await?;
    let side = SidePanel::of(portal, &conversation, &messages).await?;
    let mut saved = saved_replies::list(portal).await?;
    saved.sort_by_key(|reply| reply.language != conversation.language);
    let chosen = saved.iter().find(|reply| {
        fields.get("action") == "insert" && reply.id.to_string() == fields.get("saved")
    });
    let domain = side.sites.first().map(|site| &site.domain);
    let inserted =
        chosen.map(|reply| saved_replies::fill(portal, &reply.text, reply.language, domain));
    form.render(&ConversationPage {
        seen: seen.or(messages.last().map(|last| last.id)),
        draft: &inserted.map_or(draft.clone(), |text| {
            format!("{draft}\n\n{text}").trim_start().to_owned()
        }),
        recipients: replies::recipients(&conversation, &messages),
        chosen_recipient: fields.get("recipient"),
        colleagues: staff::list(&portal.db).await?,
        now: Time(portal.clock.now()),
        conversation: &conversation,
        messages: &messages,
        page,
        form,
        saved,
        side,
    })
}

pub async fn show(
    Desk { page, .. }: Desk,
    session: Session,
    Path(id): Path<i64>,
) -> Result<Response> {
    let draft = drafts::load(&session, id).await?;
    conversation_page(&page, &FormState::default(), id, draft, &Fields::default()).await
}

pub(super) fn draft_in(fields: &Fields) -> Draft {
    Draft {
        text: input::shortened(fields.get("reply"), MAX_TEXT_CHARACTERS),
        seen: fields.get("seen").parse().ok(),
    }
}

pub async fn act(
    desk: Result<Desk, Response>,
    frame: Frame,
    visitor: Visitor,
    session: Session,
    Path(id): Path<i64>,
    fields: Fields,
) -> Result<Response> {
    let draft = draft_in(&fields);
    let Desk { page, staff } = match desk {
        Ok(desk) => desk,
        Err(to_sign_in) => {
            // The sign-in has expired, and the answer must not be lost with it.
            if frame.web.limits.spend(Activity::SignIn, visitor).is_ok() {
                drafts::keep(&session, id, &draft).await?;
            }
            return Ok(to_sign_in);
        }
    };
    if fields.get("action") == "insert" {
        return conversation_page(&page, &FormState::default(), id, draft, &fields).await;
    }
    match perform(&page, &staff, id, &fields).await {
        Ok(is_draft_used) => {
            // Sending the link to prove ownership has checked for news itself.
            let draft = Draft {
                seen: draft.seen.filter(|_| !fields.has("prove")),
                ..draft
            };
            drafts::keep(
                &session,
                id,
                &if is_draft_used {
                    Draft::default()
                } else {
                    draft
                },
            )
            .await?;
            let next = if fields.get("action") == "send_and_close" {
                "/bot/admin/inbox"
            } else {
                page.path()
            };
            Ok(Redirect::to(next).into_response())
        }
        Err(error) => {
            conversation_page(
                &page,
                &FormState::refused(error)?,
                id,
                Draft {
                    text: fields.get("reply").into(),
                    seen: None,
                },
                &fields,
            )
            .await
        }
    }
}

/// Says whether the text in the form was used up.
async fn perform(page: &Frame, staff: &Staff, id: i64, fields: &Fields) -> Result<bool> {
    let (portal, number) = (&page.web, |name| fields.get(name).parse::<i64>().ok());
    let reply = |text, then| Reply {
        text,
        then,
        recipient: fields.get("recipient"),
        seen: number("seen"),
    };
    if let Ok(state) = fields.get("state").parse() {
        inbox::apply(portal, &[id], Move::To(state)).await?;
    } else if let Some(mail) = number("retry") {
        outbox::retry(portal, mail).await?;
    } else if let Some(entry) = number("undo") {
        entries::undo(portal, staff, entry).await?;
    } else if let Ok(domain) = Host::parse(fields.get("prove")) {
        let language = inbox::read(portal, id).await?.0.language;
        let text = language.say(&Message::new("reply-prove").with("domain", &domain));
        let text = saved_replies::fill(portal, &text, language, Some(&domain));
        replies::reply(portal, staff, id, reply(&text, ConversationState::Waiting)).await?;
    } else {
        let text = fields.get("reply");
        match fields.get("action") {
            "assign" => {
                return inbox::apply(portal, &[id], Move::Assign(number("assignee")))
                    .await
                    .map(|()| false);
            }
            "note" => replies::note(portal, staff, id, text).await?,
            "send" => {
                replies::reply(portal, staff, id, reply(text, ConversationState::Waiting)).await?
            }
            "send_and_close" => {
                replies::reply(portal, staff, id, reply(text, ConversationState::Closed)).await?
            }
            _ => return Err(Error::invalid("", Message::new("error-bad-request"))),
        }
        return Ok(true);
    }
    Ok(false)
}

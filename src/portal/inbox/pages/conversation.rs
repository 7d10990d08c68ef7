use askama::Template;
use axum::{extract::Path, http::request::Parts, response::Response};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use tower_sessions::Session;

use super::{exclude, side_panel::SidePanel};
use crate::{
    names::Host,
    portal::{
        auth::staff::{self, Staff},
        entries,
        inbox::{
            self, Conversation, ConversationState, InboxMessage, Move,
            drafts::{self, Draft},
            quotes::without_history,
            replies::{self, Reply},
            saved_replies::{self, SavedReply},
            store::MessageKind,
            subject::bare_subject,
        },
        platform::{
            Result,
            db::Time,
            i18n::Message,
            outbox::{self, MailState},
        },
        web::{Desk, Form, FormState, Frame, Next, Web},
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
    form_mark: String,
    recipients: Vec<&'a str>,
    chosen_recipient: &'a str,
    chosen_assignee: Option<i64>,
    chosen_saved: Option<i64>,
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

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConversationForm {
    reply: String,
    /// The last message that the page showed.
    seen: Option<i64>,
    form_mark: String,
    recipient: String,
    saved: Option<i64>,
    assignee: Option<i64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    KeepDraft,
    Send,
    SendAndClose,
    Note,
    /// Adds the chosen saved reply to the draft.
    Insert,
    Assign,
    Move(ConversationState),
    Retry(i64),
    Undo(i64),
    Prove(Host),
}

impl Form for ConversationForm {
    type Context = (Desk, Session, Path<i64>);
    type Action = Action;

    fn is_repeatable(action: &Action) -> bool {
        matches!(action, Action::Insert)
    }

    async fn show(
        self,
        (desk, session, Path(id)): Self::Context,
        form: FormState,
    ) -> Result<Response> {
        let portal = &desk.page.web;
        let (conversation, messages) = inbox::read(portal, id).await?;
        let mut saved = saved_replies::list(portal).await?;
        saved.sort_by_key(|reply| reply.language != conversation.language);
        let (text, seen, chosen_assignee) = if form.is_filled {
            (self.reply, self.seen, self.assignee)
        } else {
            let draft = drafts::load(&session, id).await?;
            (draft.text, draft.seen, conversation.assignee_id)
        };
        // An error may say that someone has written meanwhile. Their message is in view now.
        let seen = seen.filter(|_| form.errors.is_empty());
        form.render(&ConversationPage {
            seen: seen.or(messages.last().map(|last| last.id)),
            draft: &text,
            form_mark: desk.staff.form_mark(),
            recipients: replies::recipients(&conversation, &messages),
            chosen_recipient: &self.recipient,
            colleagues: staff::list(&portal.db).await?,
            side: SidePanel::of(portal, &conversation, &messages).await?,
            now: Time(portal.clock.now()),
            conversation: &conversation,
            messages: &messages,
            page: &desk.page,
            form: &form,
            chosen_assignee,
            chosen_saved: self.saved,
            saved,
        })
    }

    async fn act(
        &mut self,
        (desk, session, Path(id)): &Self::Context,
        action: Action,
    ) -> Result<Next> {
        let (portal, staff, id) = (&desk.page.web, &desk.staff, *id);
        let send = async |text: &str, then| {
            let reply = Reply {
                text,
                then,
                recipient: &self.recipient,
                seen: self.seen,
            };
            replies::reply(portal, staff, id, reply).await
        };
        let (mut draft, mut next) = (Draft::new(&self.reply, self.seen), desk.page.path());
        match action {
            Action::KeepDraft => {}
            Action::Insert => {
                let text = saved_text(portal, id, self.saved).await?;
                self.reply = format!("{}\n\n{text}", self.reply).trim_start().to_owned();
                return Ok(Next::Stay);
            }
            Action::Assign => inbox::apply(portal, &[id], Move::Assign(self.assignee)).await?,
            Action::Move(state) => inbox::apply(portal, &[id], Move::To(state)).await?,
            Action::Retry(mail) => outbox::retry(portal, mail).await?,
            Action::Undo(entry) => entries::undo(portal, staff, entry).await?,
            Action::Prove(domain) => {
                let language = inbox::read(portal, id).await?.0.language;
                let text = language.say(&Message::new("reply-prove").with("domain", &domain));
                let text = saved_replies::fill(portal, &text, language, Some(&domain));
                send(&text, ConversationState::Waiting).await?;
                // Sending has checked for newer messages.
                draft.seen = None;
            }
            Action::Note => {
                replies::note(portal, staff, id, &self.reply).await?;
                draft = Draft::default();
            }
            Action::Send => {
                send(&self.reply, ConversationState::Waiting).await?;
                draft = Draft::default();
            }
            Action::SendAndClose => {
                send(&self.reply, ConversationState::Closed).await?;
                (draft, next) = (Draft::default(), "/bot/admin/inbox");
            }
        }
        drafts::keep(session, id, &draft).await?;
        Ok(Next::to(next))
    }

    async fn turned_away(&self, request: &mut Parts, web: &Web) -> Result<()> {
        drafts::rescue(
            request,
            web,
            &self.form_mark,
            &Draft::new(&self.reply, self.seen),
        )
        .await
    }
}

/// A saved reply, filled in for this conversation.
async fn saved_text(web: &Web, conversation: i64, saved: Option<i64>) -> Result<String> {
    let (conversation, messages) = inbox::read(web, conversation).await?;
    let side = SidePanel::of(web, &conversation, &messages).await?;
    let domain = side.sites.first().map(|site| &site.domain);
    let mut replies = saved_replies::list(web).await?.into_iter();
    let chosen = replies.find(|reply| Some(reply.id) == saved);
    let text = chosen.map(|reply| saved_replies::fill(web, &reply.text, reply.language, domain));
    Ok(text.unwrap_or_default())
}

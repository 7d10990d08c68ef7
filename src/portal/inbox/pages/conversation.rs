use askama::Template;
use axum::{extract::Path, http::request::Parts, response::Response};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use tower_sessions::Session;
use url::form_urlencoded::byte_serialize;

use super::side_panel::SidePanel;
use crate::{
    i18n::{Language, Message},
    names::Host,
    portal::{
        auth::staff::{self, Staff},
        inbox::{
            self, Conversation, ConversationState, InboxMessage, MAX_TEXT_CHARACTERS, Move,
            confirmation::Confirmation,
            drafts::{self, Draft},
            replies::{self, Reply},
            saved_replies::{self, SavedReply},
            store::MessageKind,
            subject::bare_subject,
            undoing,
        },
        links,
        platform::{
            Error, Result,
            db::Time,
            input,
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
    fields: &'a ConversationForm,
    form_mark: String,
    recipients: Vec<String>,
    saved: Vec<SavedReply>,
    colleagues: Vec<Staff>,
    side: SidePanel,
    now: Time,
}

impl ConversationPage<'_> {
    fn new_subject_of<'a>(&self, message: &'a InboxMessage) -> Option<&'a str> {
        let bare = |subject| bare_subject(subject, self.conversation.id);
        let subject = message.subject.as_deref();
        subject.filter(|subject| bare(subject) != bare(&self.conversation.subject))
    }

    /// Enough to show the whole draft, in a browser that does not size the box by itself.
    fn draft_rows(&self) -> usize {
        let rows = self
            .fields
            .reply
            .lines()
            .map(|line| 1 + line.chars().count() / 60);
        (rows.sum::<usize>() + 1).max(9)
    }

    fn proof_letter(&self, domain: &Host) -> String {
        proof_letter(&self.page.web, domain, self.conversation.language)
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
    #[serde(rename = "copy")]
    copies: Vec<String>,
    saved: Option<i64>,
    assignee: Option<i64>,
    reply_language: Option<Language>,
    due: String,
    /// The language and due date as the page showed them.
    /// Only a changed value is saved, so that changing one does not undo a colleague's change to the other.
    shown_language: Option<Language>,
    shown_due: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Saves the language and the due date.
    #[default]
    Details,
    Send,
    SendAndClose,
    Note,
    /// Adds the chosen saved reply to the draft.
    Insert,
    Assign,
    Move(ConversationState),
    Retry(i64),
    /// Opens the page for excluding a site, with this target filled in.
    Exclude(String),
    ExcludePages,
    Undo(i64),
    Prove(Host),
}

impl Form for ConversationForm {
    type Context = (Desk, Session, Path<i64>);
    type Action = Action;

    fn is_repeatable(action: &Action) -> bool {
        matches!(
            action,
            Action::Insert | Action::Exclude(_) | Action::ExcludePages
        )
    }

    async fn show(
        mut self,
        (desk, session, Path(id)): Self::Context,
        form: FormState,
    ) -> Result<Response> {
        let portal = &desk.page.web;
        let (conversation, messages) = inbox::read(portal, id).await?;
        let mut saved = saved_replies::list(portal).await?;
        saved.sort_by_key(|reply| reply.language != conversation.language);
        if !form.is_filled {
            self = Self::resumed(drafts::load(&session, id).await?, &conversation);
        }
        // The error may be that a new message arrived. The page now shows that message, so it counts as seen.
        let seen = self.seen.filter(|_| form.errors.is_empty());
        self.seen = seen.or(messages.last().map(|last| last.id));
        form.render(&ConversationPage {
            form_mark: desk.staff.form_mark(),
            recipients: replies::recipients(&conversation, &messages),
            colleagues: staff::list(&portal.db).await?,
            side: SidePanel::of(portal, &conversation, &messages).await?,
            now: Time(portal.clock.now()),
            conversation: &conversation,
            messages: &messages,
            page: &desk.page,
            form: &form,
            fields: &self,
            saved,
        })
    }

    async fn act(
        &mut self,
        (desk, session, Path(id)): &Self::Context,
        action: Action,
    ) -> Result<Next> {
        let (portal, staff, id) = (&desk.page.web, &desk.staff, *id);
        let (conversation, messages) = inbox::read(portal, id).await?;
        let (mut draft, mut next) = (self.draft(), desk.page.path().to_owned());
        // Until something is typed or chosen, the answer goes to whoever writes next.
        if draft.text.trim().is_empty()
            && replies::recipients(&conversation, &messages).first() == Some(&draft.recipient)
        {
            draft.recipient.clear();
        }
        let change = async |change| inbox::apply(portal, &[id], change).await;
        match action {
            Action::Insert => {
                let text = saved_text(portal, id, self.saved).await?;
                self.reply = format!("{}\n\n{text}", self.reply).trim_start().to_owned();
                return Ok(Next::Stay);
            }
            Action::Details => {
                let due_at = input::optional(&self.due, input::date)
                    .map_err(|message| Error::invalid("due", message))?;
                let chosen = self
                    .reply_language
                    .filter(|_| self.reply_language != self.shown_language);
                let language = chosen.unwrap_or(conversation.language);
                let due_at = match self.due == self.shown_due {
                    true => conversation.due_at.map(|at| at.0),
                    false => due_at,
                };
                change(Move::Details { language, due_at }).await?;
                let confirmation = Confirmation::of(portal, id).await?;
                if confirmation.is_in(&draft.text) {
                    draft.text = confirmation.update(&draft.text, chosen);
                }
            }
            Action::Assign => change(Move::Assign(self.assignee)).await?,
            Action::Move(state) => {
                change(Move::To {
                    state,
                    seen: self.seen,
                })
                .await?
            }
            Action::Retry(mail) => outbox::retry(portal, mail).await?,
            Action::Exclude(site) => {
                next += &format!(
                    "/exclude?targets={}",
                    String::from_iter(byte_serialize(site.as_bytes()))
                )
            }
            Action::ExcludePages => next += "/exclude?scope=url",
            Action::Undo(entry) => {
                undoing::undo(portal, staff, id, entry).await?;
                draft.text = Confirmation::of(portal, id)
                    .await?
                    .update(&draft.text, None);
            }
            Action::Prove(domain) => {
                let letter = proof_letter(portal, &domain, conversation.language);
                self.send(desk, id, &letter, ConversationState::Waiting)
                    .await?;
                // Sending has checked for newer messages.
                draft.seen = None;
            }
            Action::Note => {
                replies::note(portal, staff, id, &self.reply).await?;
                (draft.text, draft.seen) = (String::new(), None);
            }
            Action::Send => {
                self.send_draft(desk, id, ConversationState::Waiting)
                    .await?;
                draft = Draft::default();
            }
            Action::SendAndClose => {
                self.send_draft(desk, id, ConversationState::Closed).await?;
                (draft, next) = (Draft::default(), links::INBOX.to_string());
            }
        }
        drafts::keep(session, id, &draft).await?;
        Ok(Next::to(next))
    }

    async fn turned_away(&self, request: &mut Parts, web: &Web) -> Result<()> {
        drafts::rescue(request, web, &self.form_mark, &self.draft()).await
    }
}

impl ConversationForm {
    fn resumed(draft: Draft, conversation: &Conversation) -> Self {
        Self {
            reply: draft.text,
            seen: draft.seen,
            recipient: draft.recipient,
            copies: draft.copies,
            assignee: conversation.assignee_id,
            reply_language: Some(conversation.language),
            due: due_date(conversation),
            shown_language: Some(conversation.language),
            shown_due: due_date(conversation),
            ..Self::default()
        }
    }

    fn draft(&self) -> Draft {
        Draft {
            text: input::shortened(&self.reply, MAX_TEXT_CHARACTERS).replace("\r\n", "\n"),
            seen: self.seen,
            recipient: self.recipient.clone(),
            copies: self.copies.clone(),
        }
    }

    async fn send(&self, desk: &Desk, id: i64, text: &str, then: ConversationState) -> Result<()> {
        let reply = Reply {
            text,
            then,
            recipient: &self.recipient,
            copies: &self.copies,
            seen: self.seen,
        };
        replies::reply(&desk.page.web, &desk.staff, id, reply).await
    }

    /// Stops if a colleague has undone what the draft confirms.
    async fn send_draft(&mut self, desk: &Desk, id: i64, then: ConversationState) -> Result<()> {
        let confirmation = Confirmation::of(&desk.page.web, id).await?;
        if confirmation.is_outdated_in(&self.reply) {
            self.reply = confirmation.update(&self.draft().text, None);
            return Err(Error::invalid("reply", Message::new("reply-outdated")));
        }
        self.send(desk, id, &self.reply, then).await
    }
}

fn due_date(conversation: &Conversation) -> String {
    conversation
        .due_at
        .map(|at| at.0.strftime("%F").to_string())
        .unwrap_or_default()
}

fn proof_letter(web: &Web, domain: &Host, language: Language) -> String {
    let text = language.say(&Message::new("reply-prove").with("domain", domain));
    saved_replies::fill(web, &text, language, Some(domain))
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

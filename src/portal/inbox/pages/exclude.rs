//! Settles a removal from a conversation: shows the scope, lists it, and drafts the confirmation.

use askama::Template;
use axum::{extract::Path, http::request::Parts, response::Response};
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use crate::{
    exclusions::{Entry, Scope, Target},
    portal::{
        entries::{self, Addition},
        inbox::{
            self, Conversation,
            drafts::{self, Draft},
            mentions::is_from,
        },
        platform::{
            Result,
            i18n::{Language, Message},
        },
        web::{Desk, Form, FormState, Frame, Next, Web},
    },
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ExcludeForm {
    targets: String,
    /// `Url` for each address alone, and not what lies below it.
    scope: Option<Scope>,
    /// The targets as they were when the page described them.
    shown: String,
    reason: String,
    draft_language: Option<Language>,
    now: bool,
    /// The conversation's form sends its draft along.
    #[serde(skip_serializing)]
    reply: String,
    #[serde(skip_serializing)]
    form_mark: String,
    #[serde(skip_serializing)]
    seen: Option<i64>,
}

/// The first two come from the conversation, with the targets to begin with.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Sites(String),
    Pages(String),
    #[default]
    Confirm,
}

#[derive(Template)]
#[template(path = "inbox/exclude.html")]
struct ExcludePage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    conversation: &'a Conversation,
    fields: &'a ExcludeForm,
    language: Language,
    targets: Vec<Target>,
    is_from_stranger: bool,
}

impl Form for ExcludeForm {
    type Context = (Desk, Session, Path<i64>);
    type Action = Action;

    fn is_repeatable(action: &Action) -> bool {
        !matches!(action, Action::Confirm)
    }

    async fn show(self, (desk, _, Path(id)): Self::Context, form: FormState) -> Result<Response> {
        let (conversation, messages) = inbox::read(&desk.page.web, id).await?;
        let targets = self.targets().unwrap_or_default();
        let is_senders = |target: &Target| is_from(&conversation, &messages, &target.host);
        form.render(&ExcludePage {
            is_from_stranger: !targets.iter().all(is_senders),
            language: self.draft_language.unwrap_or(conversation.language),
            page: &desk.page,
            form: &form,
            conversation: &conversation,
            fields: &self,
            targets,
        })
    }

    async fn act(
        &mut self,
        (desk, session, Path(id)): &Self::Context,
        action: Action,
    ) -> Result<Next> {
        if let Action::Pages(_) = action {
            self.scope = Some(Scope::Url);
        }
        if let Action::Sites(targets) | Action::Pages(targets) = action {
            drafts::keep(session, *id, &Draft::new(&self.reply, self.seen)).await?;
            self.targets = targets;
            return Ok(Next::Stay);
        }
        let targets = self.targets()?;
        // What staff confirm must be what they were shown.
        if self.shown != self.targets {
            return Ok(Next::Stay);
        }
        let confirmation = self.list(desk, *id, &targets).await?;
        let mut draft = drafts::load(session, *id).await?;
        draft.text = format!("{confirmation}\n\n{}", draft.text)
            .trim_end()
            .into();
        drafts::keep(session, *id, &draft).await?;
        Ok(Next::to(format!("/bot/admin/inbox/{id}#reply")))
    }

    async fn turned_away(&self, request: &mut Parts, web: &Web) -> Result<()> {
        match self.reply.is_empty() {
            true => Ok(()),
            false => {
                drafts::rescue(
                    request,
                    web,
                    &self.form_mark,
                    &Draft::new(&self.reply, self.seen),
                )
                .await
            }
        }
    }
}

impl ExcludeForm {
    fn targets(&self) -> Result<Vec<Target>> {
        entries::read_targets("targets", &self.targets, self.scope)
    }

    /// Returns the confirmation, which promises the purge and does not report it.
    async fn list(&self, desk: &Desk, id: i64, targets: &[Target]) -> Result<String> {
        let (portal, reason) = (&desk.page.web, format!("#{id} {}", self.reason));
        let (conversation, _) = inbox::read(portal, id).await?;
        let language = self.draft_language.unwrap_or(conversation.language);
        let addition = |target: &Target| Addition {
            reason: &reason,
            purges_now: self.now,
            conversation: Some(id),
            ..Addition::of(Entry::removal(target.clone()))
        };
        let additions = targets.iter().map(addition).collect();
        entries::add_all(portal, &desk.staff.actor(), additions).await?;
        entries::feed::catch_up(portal).await;
        let covered: Vec<_> = targets
            .iter()
            .map(|target| format!("- {}", language.say(&entries::coverage(target))))
            .collect();
        let message = Message::new("reply-excluded")
            .with("covered", covered.join("\n"))
            .with("index", desk.page.index());
        Ok(language.say(&message.with("operator", &portal.profile().operator.name)))
    }
}

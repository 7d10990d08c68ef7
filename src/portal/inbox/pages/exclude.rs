//! Settles a removal from a conversation: shows the scope, lists it, and drafts the confirmation.

use std::collections::HashSet;

use askama::Template;
use axum::{extract::Path, response::Response};
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use crate::{
    exclusions::{Entry, Scope, Target},
    i18n::Language,
    portal::{
        entries::{self, Addition},
        inbox::{
            self, Conversation,
            confirmation::Confirmation,
            drafts,
            mentions::{Mentions, is_from},
        },
        links,
        platform::Result,
        web::{Desk, Form, FormState, Frame, Next},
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
    type Action = ();

    const LINKED: &[&str] = &["targets", "scope"];

    async fn show(
        mut self,
        (desk, _, Path(id)): Self::Context,
        form: FormState,
    ) -> Result<Response> {
        let (conversation, messages) = inbox::read(&desk.page.web, id).await?;
        if self.scope == Some(Scope::Url) && !form.is_filled {
            let pages = Mentions::of(&desk.page.web, &conversation, &messages).pages;
            self.targets = Vec::from_iter(pages.iter().map(url::Url::as_str)).join("\n");
        }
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

    async fn act(&mut self, (desk, session, Path(id)): &Self::Context, (): ()) -> Result<Next> {
        let (portal, targets) = (&desk.page.web, self.targets()?);
        // What staff confirm must be what they were shown.
        if self.shown != self.targets {
            return Ok(Next::Stay);
        }
        let (conversation, _) = inbox::read(portal, *id).await?;
        let reason = format!("#{id} {}", self.reason);
        let addition = |target| Addition {
            reason: &reason,
            purges_now: self.now,
            conversation: Some(*id),
            ..Addition::of(Entry::removal(target))
        };
        let additions = targets.into_iter().map(addition).collect();
        entries::add_all(portal, &desk.staff.actor(), additions).await?;
        entries::feed::catch_up(portal).await;
        let mut draft = drafts::load(session, *id).await?;
        let language = self.draft_language.unwrap_or(conversation.language);
        draft.text = Confirmation::of(portal, *id)
            .await?
            .update(&draft.text, Some(language));
        drafts::keep(session, *id, &draft).await?;
        Ok(Next::to(format!(
            "{}#reply-form",
            links::CONVERSATION.of(id)
        )))
    }
}

impl ExcludeForm {
    fn targets(&self) -> Result<Vec<Target>> {
        let (typed, mut seen) = (
            entries::read_targets("targets", &self.targets, self.scope)?,
            HashSet::new(),
        );
        let all = typed.into_iter().flat_map(Target::spellings);
        Ok(all.filter(|target| seen.insert(target.clone())).collect())
    }
}

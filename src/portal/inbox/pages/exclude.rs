//! Settles a removal from a conversation: shows the scope, lists it, and drafts the confirmation.

use askama::Template;
use axum::{
    extract::Path,
    http::Method,
    response::{IntoResponse, Redirect, Response},
};
use tower_sessions::Session;

use crate::{
    exclusions::{Entry, Scope, Target},
    portal::{
        auth::staff::Staff,
        entries::{self, Addition},
        inbox::{self, Conversation, drafts, mentions::is_from},
        platform::{
            Result,
            i18n::{Language, Message},
        },
        web::{Desk, Fields, FormState, Frame},
    },
};

#[derive(Template)]
#[template(path = "inbox/exclude.html")]
struct ExcludePage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    conversation: &'a Conversation,
    messages: &'a [inbox::InboxMessage],
    fields: &'a Fields,
    typed: &'a str,
    /// Each address alone, and not what lies below it.
    is_single_pages: bool,
    targets: Vec<Target>,
}

impl ExcludePage<'_> {
    fn is_from_stranger(&self) -> bool {
        !self
            .targets
            .iter()
            .all(|target| is_from(self.conversation, self.messages, &target.host))
    }

    fn language(&self) -> Language {
        Language::find(self.fields.get("draft_language")).unwrap_or(self.conversation.language)
    }
}

fn targets(typed: &str, is_single_pages: bool) -> Result<Vec<Target>> {
    match typed.is_empty() {
        true => Ok(Vec::new()),
        false => entries::read_targets("targets", typed, is_single_pages.then_some(Scope::Url)),
    }
}

pub async fn exclude(
    Desk { page, staff }: Desk,
    session: Session,
    Path(id): Path<i64>,
    method: Method,
    fields: Fields,
) -> Result<Response> {
    let (conversation, messages) = inbox::read(&page.web, id).await?;
    if method == Method::POST && fields.has("reply") {
        drafts::keep(&session, id, &super::conversation::draft_in(&fields)).await?;
    }
    let (fresh, is_single_pages) = (
        FormState::default(),
        fields.has("pages") || fields.get("scope") == "url",
    );
    let typed = fields.get(if fields.has("pages") {
        "pages"
    } else {
        "targets"
    });
    let mut shown = ExcludePage {
        page: &page,
        form: &fresh,
        conversation: &conversation,
        messages: &messages,
        fields: &fields,
        typed,
        is_single_pages,
        targets: Vec::new(),
    };
    let attempt = async {
        shown.targets = targets(typed, is_single_pages)?;
        // What staff confirm must be what they were shown.
        let is_confirmed =
            method == Method::POST && fields.has("shown") && fields.get("shown") == typed;
        if !is_confirmed || shown.targets.is_empty() {
            return Ok(false);
        }
        let confirmation = list(&shown, &staff).await?;
        let mut draft = drafts::load(&session, id).await?;
        draft.text = format!("{confirmation}\n\n{}", draft.text)
            .trim_end()
            .into();
        drafts::keep(&session, id, &draft).await?;
        Ok(true)
    };
    match attempt.await {
        Ok(true) => Ok(Redirect::to(&format!("/bot/admin/inbox/{id}#reply")).into_response()),
        Ok(false) => fresh.render(&shown),
        Err(error) => {
            let form = FormState::refused(error)?;
            form.render(&ExcludePage {
                form: &form,
                ..shown
            })
        }
    }
}

/// Returns the confirmation, which promises the purge and does not report it.
async fn list(shown: &ExcludePage<'_>, staff: &Staff) -> Result<String> {
    let (portal, language, id) = (&shown.page.web, shown.language(), shown.conversation.id);
    let reason = format!("#{id} {}", shown.fields.get("reason"));
    let addition = |target: &Target| Addition {
        reason: &reason,
        purges_now: shown.fields.has("now"),
        conversation: Some(id),
        ..Addition::of(Entry::removal(target.clone()))
    };
    entries::add_all(
        portal,
        &staff.actor(),
        shown.targets.iter().map(addition).collect(),
    )
    .await?;
    entries::feed::catch_up(portal).await;
    let covered: Vec<_> = shown
        .targets
        .iter()
        .map(|target| format!("- {}", language.say(&entries::coverage(target))))
        .collect();
    let message = Message::new("reply-excluded")
        .with("covered", covered.join("\n"))
        .with("index", shown.page.index());
    Ok(language.say(&message.with("operator", &portal.profile().operator.name)))
}

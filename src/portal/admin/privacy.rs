//! Personal data across the inbox and claims: export, erasure and retention. Exclusions always stay.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use crate::portal::{
    claims::{self, Claim},
    inbox::{self, privacy::Holding},
    platform::{
        Error, Portal, Result,
        audit::{self, Actor},
        input, outbox,
    },
    web::{Admin, Form, FormState, Frame, Next, download},
};

#[derive(Serialize)]
struct PersonalData {
    email: String,
    conversations: Vec<Holding>,
    claims: Vec<Claim>,
}

impl PersonalData {
    async fn of(portal: &Portal, typed: &str) -> Result<Self> {
        let email = input::email(typed)
            .map_err(|message| Error::invalid("email", message))?
            .to_string();
        Ok(Self {
            conversations: inbox::privacy::holdings(portal, &email).await?,
            claims: claims::matching(portal, &email.to_lowercase(), i64::MAX).await?,
            email,
        })
    }

    /// The audit log notes that an erasure happened, and not whose.
    async fn erase(&self, portal: &Portal, actor: &Actor) -> Result<()> {
        let mut tx = portal.db.begin().await?;
        for claim in &self.claims {
            claims::delete(&mut tx, claim).await?;
        }
        for holding in &self.conversations {
            inbox::privacy::erase(portal, &mut tx, holding).await?;
        }
        outbox::erase_recipient(&mut tx, &self.email).await?;
        actor
            .did(portal, &mut tx, audit::Action::PersonErased, "", "")
            .await?;
        tx.commit().await?;
        Ok(portal.db.empty_log().await?)
    }
}

pub async fn apply_retention(portal: &Portal) -> Result<()> {
    let before = portal.clock.now()
        - Duration::from_secs(u64::from(portal.settings.retention.days) * 86_400);
    Error::any_of([
        inbox::privacy::delete_finished(portal, before).await,
        claims::forget_old_addresses(portal, before).await,
        outbox::forget_old(portal, before).await,
    ])
}

#[derive(Template)]
#[template(path = "admin/privacy.html")]
struct PrivacyPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    email: &'a str,
    found: Option<PersonalData>,
}

/// Even a search is a POST, which keeps the address out of logs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PrivacyForm {
    email: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Search,
    Export,
    Erase,
}

impl Form for PrivacyForm {
    type Context = Admin;
    type Action = Action;

    fn is_repeatable(action: &Action) -> bool {
        !matches!(action, Action::Erase)
    }

    async fn show(self, Admin(desk): Admin, form: FormState) -> Result<Response> {
        let found = match input::email(&self.email) {
            Ok(_) => Some(PersonalData::of(&desk.page.web, &self.email).await?),
            Err(_) => None,
        };
        form.render(&PrivacyPage {
            page: &desk.page,
            form: &form,
            email: &self.email,
            found,
        })
    }

    async fn act(&mut self, Admin(desk): &Admin, action: Action) -> Result<Next> {
        let found = PersonalData::of(&desk.page.web, &self.email).await?;
        match action {
            Action::Search => Ok(Next::Stay),
            Action::Export => {
                let file = download("personal-data.json", serde_json::to_vec_pretty(&found)?);
                Ok(Next::Download(file))
            }
            Action::Erase => found
                .erase(&desk.page.web, &desk.staff.actor())
                .await
                .map(|()| Next::Done),
        }
    }
}

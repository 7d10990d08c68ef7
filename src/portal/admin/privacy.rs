//! Personal data across the inbox and claims: export and erasure. Exclusions always stay.

use std::io::{Cursor, Write};

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::portal::{
    auth::staff,
    claims::{self, Claim},
    inbox::{
        self,
        privacy::{Holding, Written},
    },
    links,
    platform::{
        Error, Portal, Result,
        audit::{self, Actor},
        db::Time,
        input, outbox,
    },
    web::{Admin, Form, FormState, Frame, Next, download},
};

#[derive(Serialize)]
struct PersonalData {
    email: String,
    conversations: Vec<Holding>,
    claims: Vec<Claim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    account: Option<Account>,
}

/// What is stored about a member of staff. An erasure leaves it, since the audit log must name who acted.
#[derive(Serialize)]
struct Account {
    role: staff::StaffRole,
    has_second_factor: bool,
    disabled_at: Option<Time>,
    /// The time and kind of each action in the audit log.
    /// Their subjects are left out, because they may name other people.
    actions: Vec<(Time, &'static str)>,
    messages: Vec<Written>,
}

impl Account {
    async fn of(portal: &Portal, email: &str) -> Result<Option<Self>> {
        let Some(staff) = staff::by_email(&portal.db, email).await? else {
            return Ok(None);
        };
        let lines = audit::lines_by(portal, &staff.actor()).await?;
        Ok(Some(Self {
            role: staff.role,
            has_second_factor: staff.has_second_factor(),
            disabled_at: staff.disabled_at,
            actions: lines
                .iter()
                .map(|line| (line.at, line.action.into()))
                .collect(),
            messages: inbox::privacy::written_by_staff(portal, email).await?,
        }))
    }
}

impl PersonalData {
    async fn of(portal: &Portal, typed: &str) -> Result<Self> {
        let email = input::email(typed)
            .map_err(|message| Error::invalid("email", message))?
            .to_string();
        Ok(Self {
            conversations: inbox::privacy::holdings(portal, &email).await?,
            claims: claims::matching(portal, &email.to_lowercase(), i64::MAX).await?,
            account: Account::of(portal, &email).await?,
            email,
        })
    }

    fn has_erasable(&self) -> bool {
        !self.conversations.is_empty() || !self.claims.is_empty()
    }

    fn own_messages(&self) -> usize {
        self.conversations
            .iter()
            .map(|holding| holding.messages.len())
            .sum()
    }

    fn other_messages(&self) -> usize {
        self.conversations
            .iter()
            .map(|holding| holding.others)
            .sum()
    }

    /// A ZIP file with this as JSON, and each mail's original and attachments.
    async fn archive(&self, portal: &Portal) -> anyhow::Result<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let mut files = vec![(
            "personal-data.json".to_owned(),
            serde_json::to_vec_pretty(self)?,
        )];
        for holding in &self.conversations {
            files.extend(inbox::privacy::files(portal, holding).await?);
        }
        for (path, content) in files {
            archive.start_file(path, SimpleFileOptions::default())?;
            archive.write_all(&content)?;
        }
        Ok(archive.finish()?.into_inner())
    }

    /// The audit log notes that an erasure happened, and not whose.
    async fn erase(&self, portal: &Portal, actor: &Actor) -> Result<()> {
        let mut tx = portal.db.begin().await?;
        for claim in &self.claims {
            claims::delete(&mut tx, claim).await?;
        }
        for holding in &self.conversations {
            inbox::privacy::erase(portal, &mut tx, holding, &self.email).await?;
        }
        outbox::erase_recipient(&mut tx, &self.email).await?;
        actor
            .did(portal, &mut tx, audit::Action::PersonErased, "", "")
            .await?;
        tx.commit().await?;
        Ok(portal.db.empty_log().await?)
    }
}

#[derive(Template)]
#[template(path = "admin/privacy.html")]
struct PrivacyPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    email: &'a str,
    found: Option<PersonalData>,
    is_confirming: bool,
}

/// Even a search is a POST, which keeps the address out of logs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PrivacyForm {
    email: String,
    /// The page asks whether to erase.
    is_confirming: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Search,
    Export,
    AskToErase,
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
            is_confirming: self.is_confirming,
            found,
        })
    }

    async fn act(&mut self, Admin(desk): &Admin, action: Action) -> Result<Next> {
        let found = PersonalData::of(&desk.page.web, &self.email).await?;
        self.is_confirming = matches!(action, Action::AskToErase);
        match action {
            Action::Search | Action::AskToErase => Ok(Next::Stay),
            Action::Export => {
                let archive = found.archive(&desk.page.web).await?;
                Ok(Next::Download(download(
                    &format!("{}.zip", found.email),
                    archive,
                )))
            }
            Action::Erase => found
                .erase(&desk.page.web, &desk.staff.actor())
                .await
                .map(|()| Next::Done),
        }
    }
}

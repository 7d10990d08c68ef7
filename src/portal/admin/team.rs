//! Who has access: staff and API tokens.

use askama::Template;
use axum::response::Response;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::portal::{
    auth::{
        invitations,
        staff::{self, Staff, StaffChange, StaffRole},
        tokens::{self, Token, TokenRole},
    },
    fleet::stores::{self, Store},
    links,
    platform::Result,
    web::{Admin, Form, FormState, Frame, Next},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StaffForm {
    email: String,
    role: StaffRole,
}

/// The strings name the member of staff whom the action concerns.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StaffAction {
    #[default]
    None,
    Invite,
    Reset(String),
    Change(String, StaffChange),
}

#[derive(Template)]
#[template(path = "admin/staff.html")]
struct StaffPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: StaffForm,
    members: Vec<Staff>,
}

impl Form for StaffForm {
    type Context = Admin;
    type Action = StaffAction;

    async fn show(self, Admin(desk): Admin, form: FormState) -> Result<Response> {
        form.render(&StaffPage {
            members: staff::list(&desk.page.web.db).await?,
            page: &desk.page,
            form: &form,
            fields: self,
        })
    }

    async fn act(&mut self, Admin(desk): &Admin, action: StaffAction) -> Result<Next> {
        let (portal, actor) = (&desk.page.web, desk.staff.actor());
        let link = match &action {
            StaffAction::None => return Ok(Next::Stay),
            StaffAction::Invite => {
                invitations::invite(portal, &actor, &self.email, self.role).await?
            }
            StaffAction::Reset(email) => invitations::reset(portal, &actor, email).await?,
            StaffAction::Change(email, change) => {
                staff::change(portal, &actor, email, *change).await?;
                return Ok(Next::to(desk.page.path()));
            }
        };
        Ok(Next::Reveal(link.into()))
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TokenForm {
    name: String,
    role: TokenRole,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TokenAction {
    #[default]
    Create,
    Rotate(String),
    Revoke(String),
    RetireStore(String),
}

#[derive(Template)]
#[template(path = "admin/tokens.html")]
struct TokensPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: TokenForm,
    tokens: Vec<Token>,
    stores: Vec<Store>,
}

impl Form for TokenForm {
    type Context = Admin;
    type Action = TokenAction;

    async fn show(self, Admin(desk): Admin, form: FormState) -> Result<Response> {
        form.render(&TokensPage {
            stores: stores::list(&desk.page.web).await?,
            tokens: tokens::list(&desk.page.web).await?,
            page: &desk.page,
            form: &form,
            fields: self,
        })
    }

    async fn act(&mut self, Admin(desk): &Admin, action: TokenAction) -> Result<Next> {
        let (portal, actor) = (&desk.page.web, desk.staff.actor());
        Ok(match action {
            TokenAction::Create => {
                let secret = stores::create_token(portal, &actor, &self.name, self.role).await?;
                Next::Reveal(secret.reveal().to_owned())
            }
            TokenAction::Rotate(name) => {
                let secret = tokens::rotate(portal, &actor, &name, false).await?;
                Next::Reveal(secret.reveal().to_owned())
            }
            TokenAction::RetireStore(name) => {
                stores::retire(portal, &actor, &name).await?;
                Next::to(desk.page.path())
            }
            TokenAction::Revoke(name) => {
                tokens::revoke(portal, &actor, &name).await?;
                Next::to(desk.page.path())
            }
        })
    }
}

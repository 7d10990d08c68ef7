//! Who has access: staff and API tokens.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use clap::ValueEnum;

use crate::portal::{
    auth::{
        invitations,
        staff::{self, Staff, StaffChange, StaffRole},
        tokens::{self, Token, TokenRole},
    },
    platform::{Error, Result},
    web::{Admin, Desk, Fields, FormState, Frame},
};

#[derive(Template)]
#[template(path = "admin/staff.html")]
struct StaffPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a Fields,
    members: Vec<Staff>,
    /// Shown this once.
    link: Option<String>,
}

async fn staff_page(
    page: &Frame,
    form: &FormState,
    fields: &Fields,
    link: Option<String>,
) -> Result<Response> {
    form.render(&StaffPage {
        members: staff::list(&page.web.db).await?,
        page,
        form,
        fields,
        link,
    })
}

pub async fn staff(Admin(Desk { page, .. }): Admin) -> Result<Response> {
    staff_page(&page, &FormState::default(), &Fields::default(), None).await
}

pub async fn change_staff(
    Admin(Desk { page, staff: admin }): Admin,
    fields: Fields,
) -> Result<Response> {
    let (portal, actor, email) = (&page.web, admin.actor(), fields.get("email"));
    let role = fields.get("role").parse().unwrap_or(StaffRole::Agent);
    let change = async |change| {
        staff::change(portal, &actor, email, change)
            .await
            .map(|()| None)
    };
    let done = match fields.get("action") {
        "disable" => change(StaffChange::Disable).await,
        "enable" => change(StaffChange::Enable).await,
        "" if fields.has("role") => change(StaffChange::Role(role)).await,
        _ => invitations::invite(portal, &actor, email, role)
            .await
            .map(|link| Some(link.into())),
    };
    match done {
        Ok(None) => Ok(Redirect::to(page.path()).into_response()),
        Ok(link) => staff_page(&page, &FormState::default(), &Fields::default(), link).await,
        Err(error) => staff_page(&page, &FormState::refused(error)?, &fields, None).await,
    }
}

#[derive(Template)]
#[template(path = "admin/tokens.html")]
struct TokensPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    typed_name: &'a str,
    tokens: Vec<Token>,
    /// Shown this once.
    secret: Option<&'a str>,
}

async fn tokens_page(
    page: &Frame,
    form: &FormState,
    name: &str,
    secret: Option<&str>,
) -> Result<Response> {
    form.render(&TokensPage {
        tokens: tokens::list(&page.web).await?,
        page,
        form,
        typed_name: name,
        secret,
    })
}

pub async fn tokens(Admin(Desk { page, .. }): Admin) -> Result<Response> {
    tokens_page(&page, &FormState::default(), "", None).await
}

pub async fn change_tokens(Admin(Desk { page, staff }): Admin, fields: Fields) -> Result<Response> {
    let (portal, actor) = (&page.web, staff.actor());
    let done = match fields.get("role").parse() {
        _ if fields.has("revoke") => tokens::revoke(portal, &actor, fields.get("revoke"))
            .await
            .map(|()| None),
        Ok(role) => tokens::create(portal, &actor, fields.get("name"), role)
            .await
            .map(Some),
        Err(_) => Err(Error::NotFound),
    };
    match done {
        Ok(None) => Ok(Redirect::to(page.path()).into_response()),
        Ok(Some(secret)) => {
            tokens_page(&page, &FormState::default(), "", Some(secret.reveal())).await
        }
        Err(error) => {
            tokens_page(&page, &FormState::refused(error)?, fields.get("name"), None).await
        }
    }
}

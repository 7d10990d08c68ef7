//! Signing in and out, and setting a password through a one-time link.

use askama::Template;
use axum::{
    Form,
    extract::{Path, Query},
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;
use tower_sessions::Session;

use crate::portal::{
    auth::{
        credentials,
        invitations::{self, Invitation},
        sessions,
    },
    platform::{Result, Secret, limits::Visitor},
    web::{FormState, Frame, SIGN_IN_PATH},
};

const HOME: &str = "/bot/admin";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Credentials {
    email: String,
    password: String,
    code: String,
}

#[derive(Deserialize)]
pub struct Destination {
    next: Option<String>,
}

impl Destination {
    /// Only a page of the desk, so that a link to our sign-in cannot lead elsewhere.
    fn path(&self) -> &str {
        let is_ours = |next: &&str| {
            next.starts_with(HOME) && next.bytes().all(|byte| byte.is_ascii_graphic())
        };
        self.next.as_deref().filter(is_ours).unwrap_or(HOME)
    }
}

#[derive(Template)]
#[template(path = "admin/sign_in.html")]
struct SignInPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    email: &'a str,
}

fn sign_in_page(page: &Frame, form: &FormState, email: &str) -> Result<Response> {
    form.render(&SignInPage { page, form, email })
}

pub async fn form(page: Frame) -> Result<Response> {
    sign_in_page(&page, &FormState::default(), "")
}

pub async fn sign_in(
    page: Frame,
    visitor: Visitor,
    session: Session,
    Query(destination): Query<Destination>,
    Form(typed): Form<Credentials>,
) -> Result<Response> {
    match credentials::sign_in(
        &page.web,
        visitor,
        &typed.email,
        &typed.password,
        &typed.code,
    )
    .await
    {
        Ok(staff) => {
            sessions::start(&session, &staff).await?;
            Ok(Redirect::to(destination.path()).into_response())
        }
        Err(error) => sign_in_page(&page, &FormState::refused(error)?, &typed.email),
    }
}

pub async fn sign_out(session: Session) -> Result<Redirect> {
    sessions::end(&session).await?;
    Ok(Redirect::to(SIGN_IN_PATH))
}

#[derive(Template)]
#[template(path = "admin/password.html")]
struct PasswordPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    invitation: Invitation,
    email: &'a str,
}

async fn password_page(
    page: &Frame,
    form: &FormState,
    secret: &Secret,
    email: &str,
) -> Result<Response> {
    let invitation = invitations::invitation(&page.web, secret).await?;
    form.render(&PasswordPage {
        page,
        form,
        invitation,
        email,
    })
}

pub async fn password_form(page: Frame, Path(secret): Path<String>) -> Result<Response> {
    password_page(
        &page,
        &FormState::default(),
        &Secret::presented(&secret),
        "",
    )
    .await
}

pub async fn set_password(
    page: Frame,
    session: Session,
    Path(secret): Path<String>,
    Form(typed): Form<Credentials>,
) -> Result<Response> {
    let secret = Secret::presented(&secret);
    match invitations::set_password(&page.web, &secret, &typed.email, &typed.password).await {
        Ok(staff) => {
            sessions::start(&session, &staff).await?;
            Ok(Redirect::to(HOME).into_response())
        }
        Err(error) => {
            password_page(&page, &FormState::refused(error)?, &secret, &typed.email).await
        }
    }
}

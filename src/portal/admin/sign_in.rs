//! Signing in and out, and setting a password through a one-time link.

use askama::Template;
use axum::{
    extract::{Path, Query},
    response::{Redirect, Response},
};
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use crate::portal::{
    auth::{
        credentials,
        invitations::{self, Invitation},
        sessions,
    },
    links,
    platform::{Result, Secret, limits::Visitor, link::DESK},
    web::{Form, FormState, Frame, Next},
};

#[derive(Deserialize)]
pub struct Destination {
    next: Option<String>,
}

impl Destination {
    /// Only a page of the desk, so that a link to our sign-in cannot lead elsewhere.
    fn path(&self) -> &str {
        let is_ours = |next: &&str| {
            next.starts_with(DESK) && next.bytes().all(|byte| byte.is_ascii_graphic())
        };
        self.next.as_deref().filter(is_ours).unwrap_or(DESK)
    }
}

#[derive(Template)]
#[template(path = "admin/sign_in.html")]
struct SignInPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    email: &'a str,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SignInForm {
    email: String,
    #[serde(skip_serializing)]
    password: String,
    #[serde(skip_serializing)]
    code: String,
}

impl Form for SignInForm {
    type Context = (Frame, Visitor, Query<Destination>);
    type Action = ();

    async fn show(self, (page, ..): Self::Context, form: FormState) -> Result<Response> {
        form.render(&SignInPage {
            page: &page,
            form: &form,
            email: &self.email,
        })
    }

    async fn act(&mut self, (page, visitor, destination): &Self::Context, (): ()) -> Result<Next> {
        let staff =
            credentials::sign_in(&page.web, *visitor, &self.email, &self.password, &self.code);
        Ok(Next::signed_in(destination.path(), &staff.await?))
    }
}

pub async fn sign_out(session: Session) -> Result<Redirect> {
    sessions::end(&session).await?;
    Ok(Redirect::to(&links::SIGN_IN.to_string()))
}

#[derive(Template)]
#[template(path = "admin/password.html")]
struct PasswordPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    invitation: Invitation,
    email: &'a str,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PasswordForm {
    email: String,
    #[serde(skip_serializing)]
    password: String,
}

impl Form for PasswordForm {
    type Context = (Frame, Path<Secret>);
    type Action = ();

    async fn show(self, (page, secret): Self::Context, form: FormState) -> Result<Response> {
        form.render(&PasswordPage {
            invitation: invitations::invitation(&page.web, &secret).await?,
            page: &page,
            form: &form,
            email: &self.email,
        })
    }

    async fn act(&mut self, (page, secret): &Self::Context, (): ()) -> Result<Next> {
        let staff = invitations::set_password(&page.web, secret, &self.email, &self.password);
        Ok(Next::signed_in(links::HOME, &staff.await?))
    }
}

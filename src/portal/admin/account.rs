//! A member of staff's own settings.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use tower_sessions::Session;

use crate::portal::{
    auth::{
        credentials,
        second_factor::{self, Enrolment},
        sessions,
        staff::{self, Staff},
    },
    platform::{Error, Result, limits::Visitor},
    web::{Desk, Fields, FormState, Frame},
};

#[derive(Template)]
#[template(path = "admin/account.html")]
struct AccountPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    staff: &'a Staff,
    enrolment: Enrolment,
    is_saved: bool,
}

fn account_page(
    page: &Frame,
    form: &FormState,
    staff: &Staff,
    secret: Option<&str>,
    is_saved: bool,
) -> Result<Response> {
    form.render(&AccountPage {
        enrolment: Enrolment::new(&page.web, staff, secret)?,
        page,
        form,
        staff,
        is_saved,
    })
}

pub async fn show(Desk { page, staff }: Desk, fields: Fields) -> Result<Response> {
    account_page(
        &page,
        &FormState::default(),
        &staff,
        None,
        fields.has("saved"),
    )
}

pub async fn change(
    Desk { page, staff }: Desk,
    visitor: Visitor,
    session: Session,
    fields: Fields,
) -> Result<Response> {
    let portal = &page.web;
    let attempt = async {
        let action = fields.get("action");
        if action == "notices" {
            return staff::set_notices(
                portal,
                &staff,
                fields.has("notices").then_some(page.language),
            )
            .await;
        }
        let field = if action == "password" {
            "current"
        } else {
            "confirm"
        };
        credentials::confirm_password(portal, visitor, &staff, field, fields.get(field)).await?;
        match action {
            "password" => {
                sessions::start(
                    &session,
                    &staff::change_password(portal, &staff, fields.get("password")).await?,
                )
                .await
            }
            "enrol" => {
                second_factor::enable(portal, &staff, fields.get("secret"), fields.get("code"))
                    .await
            }
            "unenrol" => second_factor::disable(portal, &staff).await,
            _ => Err(Error::NotFound),
        }
    };
    match attempt.await {
        Ok(()) => Ok(Redirect::to(&format!("{}?saved", page.path())).into_response()),
        Err(error) => account_page(
            &page,
            &FormState::refused(error)?,
            &staff,
            fields.has("secret").then(|| fields.get("secret")),
            false,
        ),
    }
}

//! A further request on a claim. Its proof may be in place already, so the owner confirms a preview first.

use askama::Template;
use axum::{
    extract::Path,
    response::{IntoResponse, Redirect, Response},
};

use super::wish_form::WishForm;
use crate::{
    exclusions::Scope,
    portal::{
        claims::{self, Claim, Wish, requests, wish::Kind},
        platform::{Result, Secret, limits::Visitor},
        web::{Fields, FormState, Frame, render},
    },
};

#[derive(Template)]
#[template(path = "claims/request.html")]
struct RequestPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    claim: &'a Claim,
    wish: WishForm,
}

#[derive(Template)]
#[template(path = "claims/preview.html")]
struct PreviewPage<'a> {
    page: &'a Frame,
    private_page: String,
    wish: &'a Wish,
    fields: &'a Fields,
}

pub(super) fn preview(
    page: &Frame,
    secret: &Secret,
    wish: &Wish,
    fields: &Fields,
) -> Result<Response> {
    render(&PreviewPage {
        private_page: super::private_page(page, secret),
        page,
        wish,
        fields,
    })
}

fn request_page(
    page: &Frame,
    form: &FormState,
    claim: &Claim,
    fields: &Fields,
) -> Result<Response> {
    form.render(&RequestPage {
        page,
        form,
        claim,
        wish: WishForm::of(fields),
    })
}

pub async fn form(page: Frame, Path(secret): Path<String>, fields: Fields) -> Result<Response> {
    let (claim, _) = claims::open(&page.web, &Secret::presented(&secret)).await?;
    request_page(&page, &FormState::default(), &claim, &fields)
}

pub async fn send(
    page: Frame,
    visitor: Visitor,
    Path(secret): Path<String>,
    fields: Fields,
) -> Result<Response> {
    let secret = Secret::presented(&secret);
    let (claim, _) = claims::open(&page.web, &secret).await?;
    let attempt = async {
        let wish = WishForm::of(&fields)
            .input(&claim.reach())
            .parse(&page.web, &claim.reach())?;
        match fields.get("step") {
            "change" => request_page(&page, &FormState::default(), &claim, &fields),
            "confirm" => {
                requests::ask(&page.web, visitor, &claim, &wish).await?;
                Ok(Redirect::to(page.path().trim_end_matches("/request")).into_response())
            }
            _ => preview(&page, &secret, &wish, &fields),
        }
    };
    attempt
        .await
        .or_else(|error| request_page(&page, &FormState::refused(error)?, &claim, &fields))
}

//! The first form: one field, and more for those who want it.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};

use super::{remembered::Remembered, request, wish_form::WishForm};
use crate::{
    exclusions::Scope,
    portal::{
        claims::{self, Applicant, Application, Claim, Method, claimable, requests, wish::Kind},
        platform::{Result, Secret, limits::Visitor},
        web::{Fields, FormState, Frame},
    },
};

#[derive(Template)]
#[template(path = "claims/remove.html")]
struct RemovalPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a Fields,
    wish: WishForm,
    www_choices: Option<[String; 2]>,
    remembered: Vec<(Claim, Secret)>,
}

/// The whole domain and the typed name, if that starts with `www.`.
fn www_choices(typed: &str) -> Option<[String; 2]> {
    let typed = claimable(typed).ok()?;
    let whole = claimable(typed.as_str().strip_prefix("www.")?).ok()?;
    (!whole.is_public_suffix()).then(|| [whole.to_string(), typed.to_string()])
}

async fn removal_page(
    page: &Frame,
    form: &FormState,
    fields: &Fields,
    remembered: &Remembered,
) -> Result<Response> {
    form.render(&RemovalPage {
        wish: WishForm::of(fields),
        www_choices: www_choices(fields.get("domain")),
        remembered: remembered.claims(&page.web).await?,
        page,
        form,
        fields,
    })
}

pub async fn form(page: Frame, remembered: Remembered, fields: Fields) -> Result<Response> {
    removal_page(&page, &FormState::default(), &fields, &remembered).await
}

pub async fn create(
    page: Frame,
    visitor: Visitor,
    remembered: Remembered,
    fields: Fields,
) -> Result<Response> {
    let domain = match www_choices(fields.get("domain")) {
        None => fields.get("domain"),
        Some(choices) if choices.iter().any(|choice| choice == fields.get("chosen")) => {
            fields.get("chosen")
        }
        Some(_) => return removal_page(&page, &FormState::default(), &fields, &remembered).await,
    };
    match apply(&page, visitor, &remembered, &fields, domain).await {
        Err(error) => removal_page(&page, &FormState::refused(error)?, &fields, &remembered).await,
        done => done,
    }
}

async fn apply(
    page: &Frame,
    visitor: Visitor,
    remembered: &Remembered,
    fields: &Fields,
    domain: &str,
) -> Result<Response> {
    let (portal, applicant) = (&page.web, Applicant::Visitor(visitor));
    let input = claimable(domain)
        .ok()
        .map(|domain| WishForm::of(fields).input(&Method::Dns.reach(&domain)));
    let application = Application {
        domain,
        email: fields.get("email"),
        method: Method::Dns,
        wish: input.as_ref(),
        language: page.language,
    };
    let (domain, email, wish) = application.parse(portal)?;
    let is_same =
        |(claim, _): &(Claim, Secret)| claim.domain == domain && claim.method == Method::Dns;
    let private_page = |secret: &Secret| Redirect::to(&super::private_page(page, secret));

    let Some(((claim, secret), wish)) = remembered
        .claims(portal)
        .await?
        .into_iter()
        .find(is_same)
        .zip(wish)
    else {
        let (_, secret) = claims::create(portal, applicant, &application).await?;
        return Ok((remembered.with(portal, &secret), private_page(&secret)).into_response());
    };
    requests::apply_again(portal, visitor, &claim, &wish, email.as_deref()).await?;
    match claim.proved_at {
        None => Ok(private_page(&secret).into_response()),
        Some(_) => request::preview(page, &secret, &wish, fields),
    }
}

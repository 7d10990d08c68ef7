//! The page behind the private link. Mail scanners open links, so only its buttons change anything.

use askama::Template;
use axum::{
    extract::Path,
    response::{IntoResponse, Redirect, Response},
};

use crate::portal::{
    claims::{
        self, Claim, Finding, Method, ProofRecord, looking, mail,
        progress::Progress,
        requests,
        store::{self, RequestState},
        wish::Kind,
    },
    platform::{Error, Result, Secret, limits::Visitor, sha256_hex},
    web::{Fields, FormState, Frame, Text, done},
};

#[derive(Template)]
#[template(path = "claims/claim.html")]
struct ClaimPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    claim: &'a Claim,
    is_mailed_link: bool,
    record: ProofRecord,
    /// Newest first.
    requests: Vec<Progress>,
    instructions: String,
    private_page: String,
}

impl ClaimPage<'_> {
    fn explain(&self, finding: &Finding) -> Text {
        let record = &self.record;
        let text = self
            .page
            .variant("proof", finding)
            .with("domain", &record.domain)
            .with("zone", record.zone());
        text.with("name", record.name())
            .with("short", record.short_name())
    }

    /// The headline of a claim that waits for no proof, and whether it is good news.
    fn headline(&self) -> (Text, bool) {
        let latest = self
            .requests
            .iter()
            .find(|progress| progress.request.state != RequestState::Cancelled);
        let (key, is_good) = match latest
            .map(|latest| (latest.request.state, latest.request.wish.0.kind, latest))
        {
            Some((RequestState::Held, ..)) => ("claim-held-title", false),
            Some((RequestState::Done, _, latest)) if latest.lifted_at.is_some() => {
                ("claim-title", false)
            }
            Some((RequestState::Done, Kind::Remove, latest))
                if latest.request.wish.0.is_total(&self.claim.domain) =>
            {
                ("claim-done-title", true)
            }
            Some((RequestState::Done, _, latest)) if latest.is_hindered() => ("claim-title", false),
            Some((RequestState::Done, ..)) => ("claim-request-done-title", true),
            Some(_) => ("claim-title", false),
            None => ("claim-proved-title", true),
        };
        (
            self.page
                .t(key)
                .with("domain", self.claim.domain.to_unicode()),
            is_good,
        )
    }

    /// Changes when the page should be reloaded; none once nothing more is expected.
    fn live_state(&self) -> Option<String> {
        let is_open = self.claim.is_waiting() || self.requests.iter().any(Progress::is_open);
        let state = serde_json::to_string(&(self.claim.is_waiting(), &self.requests))
            .ok()
            .filter(|_| is_open)?;
        Some(sha256_hex(state)[..12].to_owned())
    }
}

async fn claim_page(page: &Frame, form: &FormState, secret: &Secret) -> Result<Response> {
    let (claim, is_mailed_link) = claims::open(&page.web, secret).await?;
    let mut requests = Progress::of_claim(&page.web, &claim).await?;
    let plain: Vec<_> = requests
        .iter()
        .map(|progress| progress.request.clone())
        .collect();
    requests.reverse();
    form.render(&ClaimPage {
        record: claim.record(&page.web),
        instructions: mail::instructions(&page.web, &claim, page.language, &plain),
        private_page: super::private_page(page, secret),
        claim: &claim,
        page,
        form,
        is_mailed_link,
        requests,
    })
}

pub async fn show(page: Frame, Path(secret): Path<String>) -> Result<Response> {
    claim_page(&page, &FormState::default(), &Secret::presented(&secret)).await
}

pub async fn act(
    page: Frame,
    visitor: Visitor,
    Path(secret): Path<String>,
    fields: Fields,
) -> Result<Response> {
    let secret = Secret::presented(&secret);
    match perform(&page, visitor, &secret, &fields).await {
        Ok(true) if fields.has("action") || fields.has("cancel") => {
            Ok(Redirect::to(page.path()).into_response())
        }
        Ok(true) => Ok(Redirect::to(&format!("{}#status", page.path())).into_response()),
        Ok(false) => done(&page, "erased-title", "erased-text"),
        Err(error) => claim_page(&page, &FormState::refused(error)?, &secret).await,
    }
}

/// Says whether the claim still exists.
async fn perform(page: &Frame, visitor: Visitor, secret: &Secret, fields: &Fields) -> Result<bool> {
    let portal = &page.web;
    let (claim, is_mailed_link) = claims::open(portal, secret).await?;
    if let Ok(request) = fields.get("cancel").parse() {
        return requests::cancel(portal, &claim, request).await;
    }
    match fields.get("action") {
        "" => _ = looking::verify(portal, visitor, claim).await?,
        "use_file" => requests::switch_method(portal, visitor, &claim, Method::File).await?,
        "use_dns" => requests::switch_method(portal, visitor, &claim, Method::Dns).await?,
        "confirm_email" if is_mailed_link => {
            store::confirm_email(&portal.db, claim.id, portal.clock.now()).await?
        }
        "erase_email" => claims::erase_email(portal, &claim).await?,
        "erase" => {
            return claims::erase(portal, &claim.actor(), &claim)
                .await
                .map(|()| false);
        }
        _ => return Err(Error::Forbidden),
    }
    Ok(true)
}

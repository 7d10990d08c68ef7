//! The page behind the private link. Mail scanners open links, so only its buttons change anything.

use askama::Template;
use axum::{extract::Path, response::Response};
use serde::{Deserialize, Serialize};

use super::private_page::PrivatePage;
use crate::portal::{
    claims::{
        self, Applicant, Claim, address, erasing, looking, other_claims, requests,
        store::{self, Link},
        waiting::{self, Proof},
    },
    links,
    platform::{Error, Result, Secret, input, limits::Visitor},
    web::{Form, FormState, Frame, Next, done},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClaimForm {
    email: String,
    /// Set while the page asks the owner to confirm that cancelling this request will delete the claim.
    cancelling: Option<i64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Look,
    UseDns,
    UseFile,
    UseFileOnWww,
    ProveAgain,
    StopLooking,
    AskAgain(i64),
    Cancel(i64),
    ConfirmCancel(i64),
    RetireOthers,
    ConfirmEmail,
    ChangeEmail,
    EraseEmail,
    EndStrayLinks,
    Erase,
}

#[derive(Template)]
#[template(path = "claims/cancel.html")]
struct CancelPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    claim: Claim,
    request: i64,
}

impl Form for ClaimForm {
    type Context = (Frame, Visitor, Path<Secret>);
    type Action = Action;

    fn is_repeatable(action: &Action) -> bool {
        matches!(action, Action::Look)
    }

    async fn show(self, (page, _, secret): Self::Context, form: FormState) -> Result<Response> {
        let (page, form) = (&page, &form);
        let (claim, link) = claims::open(&page.web, &secret).await?;
        match self.cancelling.filter(|_| claim.proved_at.is_none()) {
            Some(request) => form.render(&CancelPage {
                page,
                form,
                claim,
                request,
            }),
            None => form.render(&PrivatePage::load(page, form, claim, link, &self.email).await?),
        }
    }

    async fn act(
        &mut self,
        (page, visitor, secret): &Self::Context,
        action: Action,
    ) -> Result<Next> {
        let (portal, visitor) = (&page.web, *visitor);
        let (claim, link) = claims::open(portal, secret).await?;
        let erased = Next::to(page.link(links::ERASED));
        let switch_to = |proof| waiting::switch_proof(portal, visitor, &claim, proof);
        match action {
            Action::Look => {
                // While the proof is missing, the page jumps to the status.
                // Once the proof is found, the page opens at the top.
                if looking::look_now(portal, visitor, claim)
                    .await?
                    .is_waiting()
                {
                    return Ok(Next::to(format!("{}#status", page.path())));
                }
            }
            Action::UseDns => _ = switch_to(Proof::Dns).await?,
            Action::UseFile => _ = switch_to(Proof::File).await?,
            Action::UseFileOnWww => {
                looking::look_now(portal, visitor, switch_to(Proof::FileOnWww).await?).await?;
            }
            Action::ProveAgain => _ = waiting::prove_again(portal, visitor, &claim).await?,
            Action::StopLooking => waiting::stop_looking(portal, &claim).await?,
            Action::AskAgain(request) => {
                requests::ask_again(portal, visitor, &claim, request).await?
            }
            Action::Cancel(request)
                if requests::is_only_request(portal, &claim, request).await? =>
            {
                self.cancelling = Some(request);
                return Ok(Next::Stay);
            }
            Action::Cancel(request) | Action::ConfirmCancel(request) => {
                if !requests::cancel(portal, &claim, request).await? {
                    return Ok(erased);
                }
            }
            Action::RetireOthers => other_claims::retire_all(portal, visitor, &claim).await?,
            Action::ConfirmEmail if link == Link::Mailed => {
                store::confirm_email(&portal.db, claim.id, portal.clock.now()).await?
            }
            Action::EndStrayLinks if link == Link::First => {
                store::end_stray_links(&portal.db, claim.id).await?
            }
            Action::ConfirmEmail | Action::EndStrayLinks => return Err(Error::Forbidden),
            Action::ChangeEmail | Action::EraseEmail => {
                let email =
                    matches!(action, Action::ChangeEmail).then(|| input::email(&self.email));
                let email = email
                    .transpose()
                    .map_err(|why| Error::invalid("email", why))?;
                let (applicant, email) = (
                    Applicant::Visitor(visitor),
                    email.as_ref().map(AsRef::as_ref),
                );
                if let Some(new) =
                    address::change(portal, applicant, (&claim, secret), email).await?
                {
                    return Ok(Next::to(super::private_path(page, &new)));
                }
            }
            Action::Erase => {
                erasing::erase(portal, &claim.actor(), &claim).await?;
                return Ok(erased);
            }
        }
        Ok(Next::to(page.path()))
    }
}

pub async fn erased(page: Frame) -> Result<Response> {
    done(&page, "erased-title", "erased-text")
}

//! The page on which an owner checks their answers before anything happens.

use askama::Template;

use super::{Action, RequestForm, Step, answers::Waiting, situation::Situation};
use crate::portal::{
    claims::{
        Claim, RequestTerms,
        in_force::InForce,
        outcome::Fate,
        store::{self, Request, RequestState},
        terms::{Examples, Kind},
    },
    links,
    platform::Result,
    web::{FormState, Frame},
};

#[derive(Template)]
#[template(path = "claims/check.html")]
pub struct CheckPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a RequestForm,
    situation: &'a Situation,
    terms: &'a RequestTerms,
    examples: Examples,
    /// The entries that it lifts or replaces, and those that remain in its way, in words.
    ending: Vec<String>,
    remaining: Vec<String>,
    ends_removal: bool,
}

impl<'a> CheckPage<'a> {
    pub async fn load(
        page: &'a Frame,
        form: &'a FormState,
        fields: &'a RequestForm,
        situation: &'a Situation,
        terms: &'a RequestTerms,
    ) -> Result<Self> {
        let mut check = Self {
            examples: terms.examples(),
            ending: Vec::new(),
            remaining: Vec::new(),
            ends_removal: false,
            page,
            form,
            fields,
            situation,
            terms,
        };
        let Some((claim, _)) = &situation.claim else {
            return Ok(check);
        };
        let requests = store::requests(&page.web.db, claim.id).await?;
        let now = InForce::of(&page.web, claim, &requests).await?;
        let (confirmed, profile) = (terms.confirmed(), page.web.profile());
        for (applying, fate) in now.fates(profile, &confirmed, claim.proof_for(terms)) {
            match fate {
                Fate::Untouched => {}
                Fate::Ends => check.ending.push(applying.text(page.language)),
                Fate::Remains(_) => check.remaining.push(applying.text(page.language)),
            }
            check.ends_removal |=
                fate == Fate::Ends && terms.would_end_removal(profile, &applying.entry);
        }
        let stays_open = |state| match state {
            RequestState::Pending => fields.waiting != Some(Waiting::Replace),
            state => state == RequestState::Held,
        };
        let mut open = requests.iter().filter(|request| stays_open(request.state));
        check.ends_removal |=
            open.any(|request| terms.would_end_removal_in(profile, &request.terms.0));
        Ok(check)
    }

    fn is_own(&self, other: &Claim) -> bool {
        (self.situation.claim.as_ref()).is_some_and(|(claim, _)| claim.id == other.id)
    }

    fn cancels(&self, claim: &Claim, request: &Request) -> bool {
        self.fields.waiting == Some(Waiting::Replace)
            || self.is_own(claim)
                && self
                    .terms
                    .supersedes(self.page.web.profile(), &request.terms.0)
    }

    /// An empty field keeps the address that the claim has.
    fn email(&self) -> Option<String> {
        let known = self
            .situation
            .claim
            .as_ref()
            .and_then(|(claim, _)| claim.email.as_ref());
        let typed = Some(&self.fields.email).filter(|typed| !typed.trim().is_empty());
        typed.or(known).map(|email| self.page.readable(email))
    }

    /// The step that asks where the request applies.
    fn place_step(&self) -> Step {
        match self.fields.page_scope() {
            Some(_) => Step::Extent,
            None => Step::Scope,
        }
    }
}

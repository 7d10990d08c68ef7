//! What a new request meets: the claim that it would join, and the requests that wait already.

use super::{RequestForm, answers::Pages};
use crate::{
    exclusions::{Scope, Target},
    names::Host,
    portal::{
        claims::{
            self, Claim, RequestTerms,
            pages::remembered::Remembered,
            store::{self, Request, RequestState},
        },
        platform::{Portal, Result, Secret},
    },
};

#[derive(Default)]
pub struct Situation {
    /// Whether the form was opened from a private page, which settles the domain.
    pub is_private: bool,
    pub claim: Option<(Claim, Secret)>,
    /// All that the request may cover. Unset until the domain is valid.
    pub reach: Option<Target>,
    /// Unset until all answers are valid.
    pub terms: Option<RequestTerms>,
    /// Other requests that wait for a proof: on this claim, and on this browser's claims above and below it.
    pub waiting: Vec<(Claim, Request)>,
    /// Whether the same request waits on this claim already.
    pub is_repeat: bool,
}

/// The host that the claim has proved with a file. Requests cannot go beyond this host without a DNS proof.
/// Choosing the file method sets no such limit until the file is found.
pub fn file_host(claim: &Claim) -> Option<Host> {
    let reach = claim.widest_reach();
    (claim.proved_at.is_some() && reach.scope == Scope::Host).then_some(reach.host)
}

impl Situation {
    pub async fn of(
        portal: &Portal,
        form: &RequestForm,
        remembered: &Remembered,
        secret: Option<&Secret>,
    ) -> Result<Self> {
        let (reach, related) = match (secret, form.domain()) {
            (Some(secret), _) => {
                let (claim, _) = claims::open(portal, secret).await?;
                let reach = match file_host(&claim) {
                    Some(host) if form.scope != Some(Pages::Domain) => Target::host(host),
                    _ => Target::domain(claim.domain.clone()),
                };
                (reach, vec![(claim, secret.clone())])
            }
            (None, Some(domain)) => {
                let (reach, mut related) =
                    (Target::domain(domain), remembered.claims(portal).await?);
                related.retain(|(claim, _)| reach.overlaps(&Target::domain(claim.domain.clone())));
                (reach, related)
            }
            (None, None) => return Ok(Self::default()),
        };
        let is_same =
            |(claim, _): &&(Claim, Secret)| secret.is_some() || claim.domain == reach.host;
        let claim = related.iter().find(is_same).cloned();
        let (terms, mut waiting) = (form.input(&reach).parse(portal, &reach).ok(), Vec::new());
        let repeats = |request: &Request| {
            terms
                .as_ref()
                .is_some_and(|terms| terms.repeats(&request.terms.0))
        };
        let mut is_repeat = false;
        for (other, _) in &related {
            let is_own = claim
                .as_ref()
                .is_some_and(|(claim, _)| claim.id == other.id);
            for request in store::requests(&portal.db, other.id).await? {
                match request.state {
                    RequestState::Pending if is_own && repeats(&request) => is_repeat = true,
                    RequestState::Pending => waiting.push((other.clone(), request)),
                    _ => {}
                }
            }
        }
        Ok(Self {
            is_private: secret.is_some(),
            reach: Some(reach),
            claim,
            terms,
            waiting,
            is_repeat,
        })
    }

    pub fn is_proved(&self) -> bool {
        (self.claim.as_ref()).is_some_and(|(claim, _)| claim.proved_at.is_some())
    }
}

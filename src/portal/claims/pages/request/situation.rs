//! What a new request meets: the claim that it would join, and the requests that wait already.

use super::RequestForm;
use crate::{
    exclusions::Target,
    portal::{
        claims::{
            self, Claim, Wish,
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
    pub wish: Option<Wish>,
    /// Other requests that wait for a proof: on this claim, and on this browser's claims above and below it.
    pub waiting: Vec<(Claim, Request)>,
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
                // A look at the file method narrows nothing.
                let reach = match claim.proved_at {
                    Some(_) => claim.widest_reach(),
                    None => claim.site(),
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
        let (wish, mut waiting) = (form.input(&reach).parse(portal, &reach).ok(), Vec::new());
        for (other, _) in &related {
            let is_own = claim
                .as_ref()
                .is_some_and(|(claim, _)| claim.id == other.id);
            for request in store::requests(&portal.db, other.id).await? {
                let is_repeat = is_own
                    && wish
                        .as_ref()
                        .is_some_and(|wish| wish.repeats(&request.wish.0));
                if request.state == RequestState::Pending && !is_repeat {
                    waiting.push((other.clone(), request));
                }
            }
        }
        Ok(Self {
            is_private: secret.is_some(),
            reach: Some(reach),
            claim,
            wish,
            waiting,
        })
    }

    pub fn is_proved(&self) -> bool {
        (self.claim.as_ref()).is_some_and(|(claim, _)| claim.proved_at.is_some())
    }
}

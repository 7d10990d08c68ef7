//! Looks for a claim's proof, when the owner presses the button and in a background job.

use std::time::Duration;

use super::{
    Claim, Method, Observation, ProofFinding, carrying_out, dns_proof, erasing, file_proof,
    mail::{self, Occasion},
    other_claims,
    rounds::{LookForProof, next_look, spend_look},
    store::{self, RequestState},
};
use crate::portal::{
    entries::{self, Writer},
    platform::{
        Error, Portal, Result,
        audit::Action,
        jobs::{Job, Lane, Next},
        limits::Visitor,
    },
};

/// How long an expired claim that was never proved is kept.
/// During this time, its private link says that it has expired.
const KEPT_AFTER_EXPIRY: Duration = Duration::from_secs(30 * 86_400);

/// For the button "Check now".
pub(super) async fn look_now(portal: &Portal, visitor: Visitor, claim: Claim) -> Result<Claim> {
    if !claim.is_waiting() {
        return Ok(claim);
    }
    spend_look(portal, visitor, &claim)?;
    look(portal, &claim).await
}

impl Job for LookForProof {
    const NAME: &str = "look_for_proof";
    const LANE: Lane = Lane::General;

    async fn run(self, portal: &Portal) -> Result<Next> {
        keep_looking(portal, self.claim, self.round).await
    }
}

/// The job ends when the proof is found, a later round has begun, or the claim has expired and is deleted.
async fn keep_looking(portal: &Portal, id: i64, round: i64) -> Result<Next> {
    let claim = store::by_id(&portal.db, id).await?;
    let Some(claim) = claim.filter(|claim| claim.round == round) else {
        return Ok(Next::Done);
    };
    let now = portal.clock.now();
    let Some(since) = claim.waiting_since.filter(|_| now < claim.looking_until()) else {
        return wind_up(portal, &claim).await;
    };
    let next = next_look(since.0, now);
    // Looks for a file are six times as far apart, because each sends a request to a site whose owner may not have made
    // the claim.
    let next = match claim.method {
        Method::File => next + next.duration_since(now) * 5,
        Method::Dns => next,
    };
    Ok(
        match look_if_allowed(portal, claim.clone()).await?.is_waiting() {
            true => Next::Again(next.min(claim.looking_until())),
            false => Next::Done,
        },
    )
}

/// Gives up a search whose time is over, and later deletes the claim if it was never proved.
async fn wind_up(portal: &Portal, seen: &Claim) -> Result<Next> {
    let (mut tx, now) = (portal.db.begin().await?, portal.clock.now());
    let current = store::lock(&mut tx, seen.id).await?;
    let Some(claim) = current.filter(|claim| claim.round == seen.round) else {
        return Ok(Next::Done);
    };
    let is_unproved = claim.proved_at.is_none();
    let next = match claim.expired_at {
        Some(at) if now < at.0 + KEPT_AFTER_EXPIRY => Next::Again(at.0 + KEPT_AFTER_EXPIRY),
        Some(_) => erasing::delete(&mut tx, &claim)
            .await
            .map(|()| Next::Done)?,
        None if claim.is_waiting() => {
            store::end_round(&mut tx, claim.id).await?;
            if store::close_pending(&mut tx, claim.id, RequestState::Expired, now).await?
                || is_unproved
            {
                mail::tell(portal, &mut tx, &claim, Occasion::Expired).await?;
            }
            if is_unproved {
                store::mark_expired(&mut tx, claim.id, now).await?;
                Next::Again(now + KEPT_AFTER_EXPIRY)
            } else {
                Next::Done
            }
        }
        None => Next::Done,
    };
    tx.commit().await?;
    Ok(next)
}

/// What was seen, and by which method.
///
/// The DNS record is checked even if the owner chose the file, because they may have passed the DNS instructions on to
/// whoever runs the zone.
async fn observe(portal: &Portal, claim: &Claim) -> Result<(Observation, Method)> {
    let record = claim.record(portal);
    let in_dns = dns_proof::look(&portal.http, &record);
    if claim.method == Method::Dns {
        return Ok((in_dns.await, Method::Dns));
    }
    match tokio::join!(in_dns, file_proof::look(portal, &record)) {
        (in_dns, _) if in_dns.finding == ProofFinding::Found => Ok((in_dns, Method::Dns)),
        (_, in_file) => Ok((in_file?, Method::File)),
    }
}

/// Looks for the proof now. If the site's rate limit is used up, the background job looks later instead.
pub(super) async fn look_if_allowed(portal: &Portal, claim: Claim) -> Result<Claim> {
    match look(portal, &claim).await {
        Err(Error::TooMany { .. }) => Ok(claim),
        looked => looked,
    }
}

async fn look(portal: &Portal, claim: &Claim) -> Result<Claim> {
    let ((observation, method), actor) = (observe(portal, claim).await?, claim.actor());
    let is_found = observation.finding == ProofFinding::Found;
    let others = match is_found && method == Method::Dns {
        true => other_claims::find_records(portal, claim).await?,
        false => Vec::new(),
    };
    let mut tx = portal.db.begin().await?;
    if is_found {
        Writer::lock(portal, &mut tx, &actor).await?;
    }
    // The result counts only if no new round began during the look, so that a later request gets a look of its own.
    let current = store::record_look(&mut tx, claim, &observation, portal.clock.now()).await?;
    if let Some(mut claim) = current.filter(|_| is_found) {
        if method != claim.method {
            claim = store::set_proof(&mut tx, claim.id, None).await?;
        }
        store::mark_proved(&mut tx, &claim, &others, portal.clock.now()).await?;
        let proved = claim.reach().host;
        actor
            .did(
                portal,
                &mut tx,
                Action::ClaimProved,
                proved.as_str(),
                method.into(),
            )
            .await?;
        carrying_out::release(portal, &mut tx, &claim).await?;
    }
    tx.commit().await?;
    if is_found {
        entries::feed::catch_up(portal).await;
    }
    store::by_id(&portal.db, claim.id)
        .await?
        .ok_or(Error::NotFound)
}

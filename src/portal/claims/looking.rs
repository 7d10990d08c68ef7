//! Looking for the proof, on a button press and unasked.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    Claim, Finding, Method, Observation, carrying_out, dns_proof, file_proof, mail, other_claims,
    store::{self, RequestState},
};
use crate::portal::{
    entries::{self, Writer},
    platform::{
        Error, Portal, Result,
        audit::Action,
        jobs::{Next, Occasion},
        limits::{Activity, Visitor},
    },
};

pub(super) const PATIENCE: Duration = Duration::from_secs(14 * 86_400);
/// For so long, the link of a claim that was never proved says that it has expired.
const KEPT_AFTER_EXPIRY: Duration = Duration::from_secs(30 * 86_400);

pub(super) fn spend_look(portal: &Portal, visitor: Visitor, claim: &Claim) -> Result<()> {
    match claim.is_scripted() {
        true => Ok(()),
        false => portal.limits.spend(Activity::LookForProof, visitor),
    }
}

pub(super) async fn verify(portal: &Portal, visitor: Visitor, claim: Claim) -> Result<Claim> {
    if !claim.is_waiting() {
        return Ok(claim);
    }
    spend_look(portal, visitor, &claim)?;
    look(portal, &claim).await
}

/// The job. It ends when the proof is found, a later round has begun, or the claim has expired and is deleted.
pub async fn keep_looking(portal: &Portal, id: i64, round: i64) -> Result<Next> {
    let claim = store::by_id(&portal.db, id).await?;
    let Some(claim) = claim.filter(|claim| claim.round == round) else {
        return Ok(Next::Done);
    };
    let now = portal.clock.now();
    let Some(since) = claim.waiting_since.filter(|_| now < claim.looking_until()) else {
        return wind_up(portal, &claim).await;
    };
    let next = next_look(since.0, now);
    // Each look for a file is a request to a site, which may not have asked for it.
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

/// Often at first, then less.
pub(super) fn next_look(since: Timestamp, now: Timestamp) -> Timestamp {
    let age = now.duration_since(since).unsigned_abs();
    now + (age / 20).clamp(Duration::from_secs(5), Duration::from_secs(3600))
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
        Some(_) => super::delete(&mut tx, &claim).await.map(|()| Next::Done)?,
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
/// The DNS record counts beside a file too, since its instructions may be on their way to whoever runs the zone.
async fn observe(portal: &Portal, claim: &Claim) -> Result<(Observation, Method)> {
    let record = claim.record(portal);
    let in_dns = dns_proof::look(&portal.http, &record);
    if claim.method == Method::Dns {
        return Ok((in_dns.await, Method::Dns));
    }
    match tokio::join!(in_dns, file_proof::look(portal, &record)) {
        (in_dns, _) if in_dns.finding == Finding::Found => Ok((in_dns, Method::Dns)),
        (_, in_file) => Ok((in_file?, Method::File)),
    }
}

/// Leaves the look to the job if the site has had its share of requests.
pub(super) async fn look_if_allowed(portal: &Portal, claim: Claim) -> Result<Claim> {
    match look(portal, &claim).await {
        Err(Error::TooMany { .. }) => Ok(claim),
        looked => looked,
    }
}

async fn look(portal: &Portal, claim: &Claim) -> Result<Claim> {
    let ((observation, method), actor) = (observe(portal, claim).await?, claim.actor());
    let is_found = observation.finding == Finding::Found;
    let others = match is_found && method == Method::Dns {
        true => other_claims::find_records(portal, claim).await?,
        false => Vec::new(),
    };
    let mut tx = portal.db.begin().await?;
    if is_found {
        Writer::lock(portal, &mut tx, &actor).await?;
    }
    // Counts only for the round that it began in, so a later request gets a look of its own.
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

//! A round is one wait of a claim for its proof. This starts a round, and says how often to look.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Claim, store};
use crate::portal::platform::{
    Error, Portal, Result,
    db::Tx,
    jobs,
    limits::{Activity, Visitor},
    random_code,
};

/// The job that looks for a proof throughout one round.
#[derive(Serialize, Deserialize)]
pub struct LookForProof {
    pub claim: i64,
    pub round: i64,
}

/// Makes the claim wait for its proof anew.
pub(super) async fn await_proof(portal: &Portal, tx: &mut Tx, id: i64) -> Result<Claim> {
    let (claim, now) = (
        store::lock(tx, id).await?.ok_or(Error::NotFound)?,
        portal.clock.now(),
    );
    if !claim.has_fresh_code(now) {
        store::set_code(tx, id, &random_code::<16>(), now).await?;
    }
    let claim = store::start_round(tx, id, now).await?;
    let job = LookForProof {
        claim: id,
        round: claim.round,
    };
    jobs::queue(tx, job, next_look(now, now)).await?;
    Ok(claim)
}

/// When to look next. The pause grows with the time already waited, from five seconds to an hour.
pub(super) fn next_look(since: Timestamp, now: Timestamp) -> Timestamp {
    let age = now.duration_since(since).unsigned_abs();
    now + (age / 20).clamp(Duration::from_secs(5), Duration::from_secs(3600))
}

pub(super) fn spend_look(portal: &Portal, visitor: Visitor, claim: &Claim) -> Result<()> {
    match claim.is_scripted() {
        true => Ok(()),
        false => portal.limits.spend(Activity::LookForProof, visitor),
    }
}

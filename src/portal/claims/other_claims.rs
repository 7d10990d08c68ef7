//! A former owner's record can stay in the zone, and would let them make requests. Retiring their code ends that.

use std::{collections::BTreeSet, time::Duration};

use futures_util::future::join_all;

use super::{
    Claim, ProofFinding, ProofRecord, dns_proof,
    mail::{self, Occasion},
    rounds,
    store::{self, OtherRecord, PATIENCE},
    terms::is_tenant,
};
use crate::{
    i18n::Message,
    portal::{
        entries::Writer,
        platform::{Error, Portal, Result, audit::Action, db::Tx, limits::Visitor, random_code},
    },
};

/// How many names are asked for records: the domain's, and those of claims below it.
const MOST_NAMES: usize = 20;
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// The other claims on or below the domain whose records stand in DNS and still count.
pub(super) async fn find_records(portal: &Portal, claim: &Claim) -> Result<Vec<OtherRecord>> {
    let now = portal.clock.now();
    let oldest = now - store::CODE_LIFETIME - PATIENCE;
    let mut others = store::others_within(&portal.db, claim, oldest).await?;
    others.retain(|other| {
        other.domain.is_within(&claim.domain)
            && !is_tenant(&other.domain, &claim.domain)
            && other.has_live_code(now)
    });
    let records: Vec<_> = others
        .iter()
        .map(|other| (other.id, other.record(portal)))
        .collect();
    let names: BTreeSet<_> = (records.iter())
        .map(|(_, record)| (record.name().len(), record.name()))
        .collect();
    let texts_at = async |(_, name): (usize, String)| {
        let answer = tokio::time::timeout(TIME_LIMIT, portal.http.dns().txt(&name)).await;
        Some((name, answer.ok()?.ok()?.texts))
    };
    let answers = join_all(names.into_iter().take(MOST_NAMES).map(texts_at)).await;
    let is_published = |record: &ProofRecord| {
        answers.iter().flatten().any(|(name, texts)| {
            *name == record.name() && texts.iter().any(|text| record.is_in(text))
        })
    };
    let published = records.iter().filter(|(_, record)| is_published(record));
    Ok(published
        .map(|(id, record)| OtherRecord {
            claim: *id,
            code: record.code().to_owned(),
        })
        .collect())
}

/// The other claims whose records were in DNS at this claim's last proof, and whose published code is still valid.
pub(super) async fn with_records(portal: &Portal, claim: &Claim) -> Result<Vec<Claim>> {
    let mut others = Vec::new();
    for OtherRecord { claim: id, code } in &claim.other_records.0 {
        let counts = |other: &Claim| {
            other.record(portal).code() == code && other.has_live_code(portal.clock.now())
        };
        others.extend(store::by_id(&portal.db, *id).await?.filter(counts));
    }
    Ok(others)
}

/// Like a request, this needs the claim's own record to be in place.
pub(super) async fn retire_all(portal: &Portal, visitor: Visitor, claim: &Claim) -> Result<()> {
    let others = with_records(portal, claim).await?;
    if others.is_empty() {
        return Ok(());
    }
    rounds::spend_look(portal, visitor, claim)?;
    let (record, actor) = (claim.record(portal), claim.actor());
    let is_proved = claim.has_fresh_code(portal.clock.now())
        && dns_proof::look(&portal.http, &record).await.finding == ProofFinding::Found;
    let mut tx = portal.db.begin().await?;
    Writer::lock(portal, &mut tx, &actor).await?;
    let current = store::lock(&mut tx, claim.id).await?;
    if !is_proved || current.is_none_or(|claim| claim.record(portal).code() != record.code()) {
        return Err(Error::invalid("", Message::new("others-need-proof")));
    }
    for other in others {
        retire(portal, &mut tx, claim, other.id, Occasion::Retired).await?;
    }
    Ok(tx.commit().await?)
}

/// Retires the code of each other claim whose entries a lift has ended.
pub(super) async fn retire_lifted(
    portal: &Portal,
    tx: &mut Tx,
    lifter: &Claim,
    ended_requests: &[i64],
) -> Result<()> {
    let mut claims = BTreeSet::new();
    for id in ended_requests {
        claims.extend(
            store::request(&mut *tx, *id)
                .await?
                .map(|request| request.claim_id),
        );
    }
    for id in claims.into_iter().filter(|id| *id != lifter.id) {
        retire(portal, tx, lifter, id, Occasion::LiftedByOther).await?;
    }
    Ok(())
}

/// Gives a claim a new code, so that its published record proves nothing any more.
/// Its open requests then wait for a proof with the new code. The caller must hold the list's lock.
async fn retire(
    portal: &Portal,
    tx: &mut Tx,
    by: &Claim,
    id: i64,
    occasion: Occasion,
) -> Result<()> {
    let Some(claim) = store::lock(tx, id).await? else {
        return Ok(());
    };
    store::retire(tx, id, &random_code::<16>(), portal.clock.now()).await?;
    if store::reopen_held(tx, id).await? || claim.is_waiting() {
        rounds::await_proof(portal, tx, id).await?;
    }
    (by.actor())
        .did(
            portal,
            tx,
            Action::CodeRetired,
            claim.domain.as_str(),
            &claim.reference,
        )
        .await?;
    mail::tell(portal, tx, &claim, occasion).await
}

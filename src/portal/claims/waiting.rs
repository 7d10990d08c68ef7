//! What an owner can do about the wait for a proof: start it anew, end it, or switch to another proof.

use super::{
    Claim, Method, looking, rounds,
    store::{self, Request, RequestState},
};
use crate::{
    i18n::Message,
    names::Host,
    portal::platform::{
        Error, Portal, Result,
        limits::{Activity, Visitor},
    },
};

/// Looks for the proof with no request, so that the claim shows all that applies again.
pub(super) async fn prove_again(portal: &Portal, visitor: Visitor, claim: &Claim) -> Result<Claim> {
    rounds::spend_look(portal, visitor, claim)?;
    let mut tx = portal.db.begin().await?;
    let claim = rounds::await_proof(portal, &mut tx, claim.id).await?;
    tx.commit().await?;
    looking::look_if_allowed(portal, claim).await
}

/// Ends a wait for the proof that no request depends on.
pub(super) async fn stop_looking(portal: &Portal, claim: &Claim) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    let claim = store::lock(&mut tx, claim.id)
        .await?
        .ok_or(Error::NotFound)?;
    let requests = store::requests(&mut tx, claim.id).await?;
    if claim.proved_at.is_some()
        && requests
            .iter()
            .all(|request| request.state != RequestState::Pending)
    {
        store::end_round(&mut tx, claim.id).await?;
    }
    Ok(tx.commit().await?)
}

#[derive(Clone, Copy)]
pub(super) enum Proof {
    Dns,
    File,
    FileOnWww,
}

/// Whether a file on this host would carry out something of each request.
pub(super) fn can_prove(claim: &Claim, host: &Host, requests: &[Request]) -> bool {
    let reach = Method::File.reach(host);
    requests
        .iter()
        .all(|request| request.terms.0.provable(&claim.domain, &reach).is_some())
}

/// Switches between the DNS record and the file.
/// The requests stay unchanged for now: they are narrowed to the file's host only when the file is found.
pub(super) async fn switch_proof(
    portal: &Portal,
    visitor: Visitor,
    claim: &Claim,
    proof: Proof,
) -> Result<Claim> {
    portal.limits.spend(Activity::Claim, visitor)?;
    let mut tx = portal.db.begin().await?;
    let claim = store::lock(&mut tx, claim.id)
        .await?
        .ok_or(Error::NotFound)?;
    // The proof was found while the page was open.
    if !claim.is_waiting() {
        return Ok(claim);
    }
    let mut waiting = store::requests(&mut tx, claim.id).await?;
    waiting.retain(|request| request.state == RequestState::Pending);
    let named = waiting.iter().flat_map(|request| &request.terms.0.targets);
    let hosts: Vec<_> = match proof {
        Proof::Dns => Vec::new(),
        Proof::File => [&claim.domain]
            .into_iter()
            .chain(named.map(|target| &target.host))
            .cloned()
            .collect(),
        Proof::FileOnWww => claim.www().into_iter().collect(),
    };
    let file_host = hosts.iter().find(|host| can_prove(&claim, host, &waiting));
    if let (Some(first), None) = (hosts.first(), file_host) {
        return Err(Error::invalid(
            "",
            Message::new("file-too-narrow").with("domain", first),
        ));
    }
    store::set_proof(&mut tx, claim.id, file_host).await?;
    let claim = rounds::await_proof(portal, &mut tx, claim.id).await?;
    tx.commit().await?;
    Ok(claim)
}

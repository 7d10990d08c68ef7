//! Deleting a claim, and what is personal about it.

use super::{Claim, store};
use crate::portal::platform::{
    Error, Portal, Result,
    audit::{Action, Actor},
    db::Tx,
    outbox,
};

/// Deletes the claim with its links, requests and mail. Its entries stay on the list.
pub async fn delete(tx: &mut Tx, claim: &Claim) -> Result<()> {
    store::delete(tx, claim.id).await?;
    outbox::erase(tx, &claim.topic()).await
}

/// Forgets old mail, and the addresses of claims that were proved long ago. The claims stay, as their owners' receipts.
pub async fn apply_retention(portal: &Portal) -> Result<()> {
    let before = portal.retention_start();
    Error::any_of([
        store::forget_emails(&portal.db, before).await,
        outbox::forget_old(portal, store::TOPIC, before).await,
    ])
}

pub async fn erase(portal: &Portal, actor: &Actor, claim: &Claim) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    delete(&mut tx, claim).await?;
    if claim.proved_at.is_some() {
        actor
            .did(
                portal,
                &mut tx,
                Action::ClaimErased,
                claim.domain.as_str(),
                "",
            )
            .await?;
    }
    Ok(tx.commit().await?)
}

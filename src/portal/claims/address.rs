//! The owner's email address. Private links are mailed to it, so those links stop working when it is changed or erased.

use super::{
    Applicant, Claim, mail,
    store::{self, Link},
};
use crate::portal::platform::{
    Error, Portal, Result, Secret,
    db::Tx,
    outbox::{self, MailState},
};

/// Sets or erases the address, and mails a link to the new one.
pub(super) async fn set(
    portal: &Portal,
    tx: &mut Tx,
    applicant: Applicant,
    claim: &Claim,
    email: Option<&str>,
) -> Result<()> {
    if email.is_none() || email != claim.email.as_deref() {
        store::set_email(tx, claim.id, email).await?;
        store::end_mailed_links(tx, claim.id).await?;
        outbox::erase(tx, &claim.topic()).await?;
    }
    match email {
        Some(email) => mail::send_link(portal, tx, applicant, claim, email).await,
        None => Ok(()),
    }
}

/// Sets or erases the address for the holder of a private link. If the change ends that link, a new link is returned.
pub(super) async fn change(
    portal: &Portal,
    applicant: Applicant,
    (claim, secret): (&Claim, &Secret),
    email: Option<&str>,
) -> Result<Option<Secret>> {
    let mut tx = portal.db.begin().await?;
    let claim = store::lock(&mut tx, claim.id)
        .await?
        .ok_or(Error::NotFound)?;
    // Another change may have ended the link since it was opened.
    store::link(&mut tx, secret).await?.ok_or(Error::NotFound)?;
    set(portal, &mut tx, applicant, &claim, email).await?;
    let successor = match store::link(&mut tx, secret).await? {
        Some(_) => None,
        None => Some(store::add_link(&mut tx, claim.id, Link::Exchanged).await?),
    };
    tx.commit().await?;
    Ok(successor)
}

/// Whether the last mail to the address was refused, or came back.
pub(super) async fn has_bounced(portal: &Portal, claim: &Claim) -> Result<bool> {
    let state = outbox::latest_state(portal, &claim.topic()).await?;
    Ok(matches!(
        state,
        Some(MailState::Failed | MailState::Bounced)
    ))
}

//! Proved requests change the list, at once or when staff have approved them.

use super::{
    Claim, Method,
    mail::{self, Occasion},
    other_claims,
    outcome::{Fate, Met},
    store::{self, Request, RequestState},
    terms::Kind,
};
use crate::{
    exclusions::Entry,
    i18n::Message,
    portal::{
        entries::{self, Origin, Writer, vanished},
        platform::{
            Error, Portal, Result,
            audit::{Action, Actor},
            db::Tx,
        },
    },
};

/// The proof is in place: carries out the pending requests, or holds them for staff.
pub(super) async fn release(portal: &Portal, tx: &mut Tx, claim: &Claim) -> Result<()> {
    let (requests, now) = (
        store::requests(&mut *tx, claim.id).await?,
        portal.clock.now(),
    );
    for mut request in requests
        .into_iter()
        .filter(|request| request.state == RequestState::Pending)
    {
        if !request.terms.0.is_within(&claim.reach()) {
            let Some(proved) = request.terms.0.provable(&claim.domain, &claim.reach()) else {
                store::close_request(tx, request.id, RequestState::Expired, None, now).await?;
                continue;
            };
            store::narrow(tx, request.id, &proved).await?;
            request.terms.0 = proved;
        }
        store::mark_request_proved(tx, request.id, claim.method, now).await?;
        if !request.terms.0.concerns_tenants(&claim.domain) {
            carry_out(portal, tx, &claim.actor(), claim, &request).await?;
        }
    }
    Ok(())
}

async fn carry_out(
    portal: &Portal,
    tx: &mut Tx,
    actor: &Actor,
    claim: &Claim,
    request: &Request,
) -> Result<()> {
    let (terms, now) = (&request.terms.0, portal.clock.now());
    let all = store::requests(&mut *tx, claim.id).await?;
    let earlier: Vec<_> = all
        .iter()
        .map(|other| other.id)
        .filter(|id| *id < request.id)
        .collect();
    let mut writer = Writer::lock(portal, tx, actor).await?;
    let mut standing = writer.standing_around(&claim.domain).await?;
    let is_lifted = |entry: &Entry, source| {
        let met = Met {
            entry,
            source,
            is_own: false,
        };
        terms.fate_of(portal.profile(), claim.method, met) == Fate::Ends
    };
    standing.extend(vanished::put_back_to_lift(&mut writer, &claim.domain, is_lifted).await?);
    let origin = Origin::Request {
        id: request.id,
        by_file: claim.method == Method::File,
    };
    // Additions first: a mirror that has applied only some changes must not block less.
    for entry in terms.entries() {
        writer.add(&entry, origin, "").await?;
    }
    let (outcome, ended) = terms
        .settle(&mut writer, &standing, claim.method, &earlier, now)
        .await?;
    if terms.kind == Kind::Lift {
        other_claims::retire_lifted(portal, tx, claim, &ended).await?;
    }
    store::close_request(tx, request.id, RequestState::Done, Some(&outcome), now).await?;
    mail::tell(
        portal,
        tx,
        claim,
        Occasion::Closed {
            request: request.id,
        },
    )
    .await
}

/// Requests that would reach other people's sites, oldest first.
pub async fn held(portal: &Portal) -> Result<Vec<(Claim, Request)>> {
    let mut held = Vec::new();
    for request in store::held(&portal.db).await? {
        held.extend(
            store::by_id(&portal.db, request.claim_id)
                .await?
                .map(|claim| (claim, request)),
        );
    }
    Ok(held)
}

pub(super) async fn decide(
    portal: &Portal,
    actor: &Actor,
    request: i64,
    is_approved: bool,
) -> Result<()> {
    let found = store::request(&portal.db, request)
        .await?
        .ok_or(Error::NotFound)?;
    let mut tx = portal.db.begin().await?;
    Writer::lock(portal, &mut tx, actor).await?;
    let mut claim = store::lock(&mut tx, found.claim_id)
        .await?
        .ok_or(Error::NotFound)?;
    let held = store::request(&mut tx, request)
        .await?
        .filter(|request| request.state == RequestState::Held);
    let request = held.ok_or_else(|| Error::invalid("", Message::new("wish-not-pending")))?;
    // What counts is how this request was proved, whatever the owner has switched to since.
    claim.method = request.proved_by.unwrap_or(claim.method);
    let action = if is_approved {
        carry_out(portal, &mut tx, actor, &claim, &request).await?;
        Action::RequestApproved
    } else {
        store::close_request(
            &mut tx,
            request.id,
            RequestState::Refused,
            None,
            portal.clock.now(),
        )
        .await?;
        mail::tell(
            portal,
            &mut tx,
            &claim,
            Occasion::Closed {
                request: request.id,
            },
        )
        .await?;
        Action::RequestRefused
    };
    actor
        .did(portal, &mut tx, action, claim.domain.as_str(), "")
        .await?;
    tx.commit().await?;
    entries::feed::catch_up(portal).await;
    Ok(())
}

//! Adding a request to a claim, repeating one, and cancelling one.

use super::{
    Applicant, Claim, RequestTerms, address, erasing, looking, mail,
    outcome::{Fate, Met},
    rounds::{self, await_proof},
    store::{self, Request, RequestState},
};
use crate::{
    exclusions::Target,
    i18n::Message,
    portal::{
        entries::{self, StoredEntry},
        platform::{Error, Portal, Result, db::Tx, limits::Visitor},
    },
};

const MAX_REQUESTS: usize = 200;
/// Limits the total size of the targets in a claim's requests. The second limit applies once the claim is proved.
const UNPROVED_KIBIBYTES: usize = 32;
const PROVED_KIBIBYTES: usize = 1024;
/// On a proved claim, a request with targets up to this size passes the size limit, so that the owner can still lift.
const SMALL_BYTES: usize = 300;

/// Limits the size of a claim's requests. Anyone can start a claim, and every answer about it lists its requests.
pub(super) fn check_room(is_proved: bool, earlier: &[Request], terms: &RequestTerms) -> Result<()> {
    let bytes = |terms: &RequestTerms| terms.targets.iter().map(Target::text_length).sum::<usize>();
    let total = bytes(terms)
        + earlier
            .iter()
            .map(|request| bytes(&request.terms.0))
            .sum::<usize>();
    let (limit, key) = match is_proved {
        true if bytes(terms) <= SMALL_BYTES => return Ok(()),
        true => (PROVED_KIBIBYTES, "wish-too-large"),
        false => (UNPROVED_KIBIBYTES, "wish-too-large-unproved"),
    };
    if total > limit << 10 {
        return Err(Error::invalid(
            "targets",
            Message::new(key).with("limit", limit),
        ));
    }
    Ok(())
}

/// A further request on a claim.
pub(super) struct Asking<'a> {
    pub terms: RequestTerms,
    /// Whether it takes the place of the requests that wait for the proof.
    pub replaces_waiting: bool,
    /// Unset to keep the claim's address.
    pub email: Option<&'a str>,
}

impl Asking<'_> {
    pub fn for_terms(terms: RequestTerms) -> Self {
        Self {
            terms,
            replaces_waiting: false,
            email: None,
        }
    }
}

/// Every request needs the proof to be in place, so this looks for it at once.
pub(super) async fn ask(
    portal: &Portal,
    visitor: Visitor,
    claim: &Claim,
    asking: Asking<'_>,
) -> Result<Claim> {
    rounds::spend_look(portal, visitor, claim)?;
    let (mut tx, now) = (portal.db.begin().await?, portal.clock.now());
    let mut claim = store::lock(&mut tx, claim.id)
        .await?
        .ok_or(Error::NotFound)?;
    if asking.replaces_waiting {
        store::close_pending(&mut tx, claim.id, RequestState::Cancelled, now).await?;
    }
    let is_new = add(portal, &mut tx, &claim, &asking.terms).await?;
    if is_new && claim.proof_for(&asking.terms) != claim.method {
        claim = store::set_proof(&mut tx, claim.id, None).await?;
    }
    match asking
        .email
        .filter(|email| claim.email.as_deref() != Some(email))
    {
        None if is_new => mail::correct_instructions(portal, &mut tx, &claim).await?,
        None => {}
        email => address::set(portal, &mut tx, Applicant::Visitor(visitor), &claim, email).await?,
    }
    let claim = await_proof(portal, &mut tx, claim.id).await?;
    tx.commit().await?;
    looking::look_if_allowed(portal, claim).await
}

/// Adds a request to the claim. Returns false, and adds nothing, if the newest pending request is identical.
async fn add(portal: &Portal, tx: &mut Tx, claim: &Claim, terms: &RequestTerms) -> Result<bool> {
    let earlier = store::requests(&mut *tx, claim.id).await?;
    let last_waiting = earlier
        .iter()
        .rfind(|request| request.state == RequestState::Pending);
    if last_waiting.is_some_and(|request| request.terms.0 == *terms) {
        return Ok(false);
    }
    if earlier.len() >= MAX_REQUESTS {
        let message = Message::new("wish-too-many").with("limit", MAX_REQUESTS);
        return Err(Error::invalid("", message));
    }
    check_room(claim.proved_at.is_some(), &earlier, terms)?;
    if !terms.replace && ends_removal(portal, tx, claim, terms, &earlier).await? {
        return Err(Error::invalid(
            "replace",
            Message::new("wish-replace-needed"),
        ));
    }
    let now = portal.clock.now();
    for request in &earlier {
        if request.state == RequestState::Pending
            && terms.supersedes(portal.profile(), &request.terms.0)
        {
            store::close_request(tx, request.id, RequestState::Cancelled, None, now).await?;
        }
    }
    store::add_request(tx, claim.id, terms, now).await?;
    Ok(true)
}

/// Whether the request would end a removal that the claim has on the list, or has asked for.
async fn ends_removal(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
    terms: &RequestTerms,
    earlier: &[Request],
) -> Result<bool> {
    let (confirmed, proof, profile) = (terms.confirmed(), claim.proof_for(terms), portal.profile());
    let ends = |StoredEntry { entry, source, .. }: &StoredEntry| {
        let met = Met {
            entry,
            source: *source,
            is_own: true,
        };
        terms.would_end_removal(profile, entry)
            && confirmed.fate_of(profile, proof, met) == Fate::Ends
    };
    let ids: Vec<_> = earlier.iter().map(|request| request.id).collect();
    let mut open = earlier.iter().filter(|request| request.state.is_open());
    Ok(
        open.any(|request| terms.would_end_removal_in(profile, &request.terms.0))
            || entries::standing_of_requests(tx, &ids)
                .await?
                .iter()
                .any(ends),
    )
}

/// Repeats one of the claim's requests, as it was first sent.
pub(super) async fn ask_again(
    portal: &Portal,
    visitor: Visitor,
    claim: &Claim,
    request: i64,
) -> Result<()> {
    let request = store::request(&portal.db, request).await?;
    let request = request
        .filter(|request| request.claim_id == claim.id)
        .ok_or(Error::NotFound)?;
    let terms = RequestTerms {
        replace: false,
        ..request.whole_terms.unwrap_or(request.terms).0
    };
    entries::check_effect(portal, terms.effect())?;
    ask(portal, visitor, claim, Asking::for_terms(terms))
        .await
        .map(drop)
}

/// Whether this is all that an unproved claim waits for, so that cancelling it deletes the claim.
pub(super) async fn is_only_request(portal: &Portal, claim: &Claim, request: i64) -> Result<bool> {
    let requests = store::requests(&portal.db, claim.id).await?;
    let waiting = requests
        .iter()
        .filter(|request| request.state == RequestState::Pending);
    Ok(claim.proved_at.is_none() && waiting.map(|request| request.id).eq([request]))
}

/// Cancels a request.
/// Returns false if the claim was deleted too, because it was never proved and had no other pending request.
pub(super) async fn cancel(portal: &Portal, claim: &Claim, request: i64) -> Result<bool> {
    let mut tx = portal.db.begin().await?;
    let claim = store::lock(&mut tx, claim.id)
        .await?
        .ok_or(Error::NotFound)?;
    let requests = store::requests(&mut tx, claim.id).await?;
    let cancelled = requests
        .iter()
        .find(|candidate| candidate.id == request)
        .ok_or(Error::NotFound)?;
    if !cancelled.state.is_open() {
        return Err(Error::invalid("", Message::new("wish-not-pending")));
    }
    store::close_request(
        &mut tx,
        request,
        RequestState::Cancelled,
        None,
        portal.clock.now(),
    )
    .await?;
    let is_last = !requests
        .iter()
        .any(|other| other.id != request && other.state == RequestState::Pending);
    if is_last {
        store::end_round(&mut tx, claim.id).await?;
    } else {
        mail::correct_instructions(portal, &mut tx, &claim).await?;
    }
    tx.commit().await?;
    let is_over = is_last && claim.proved_at.is_none();
    if is_over {
        erasing::erase(portal, &claim.actor(), &claim).await?;
    }
    Ok(!is_over)
}

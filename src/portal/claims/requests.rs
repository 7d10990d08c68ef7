//! Adding a request to a claim, repeating one, and cancelling one.

use super::{
    Applicant, Claim, Wish, address, looking, mail,
    outcome::{Fate, Met},
    store::{self, Request, RequestState},
    waiting::await_proof,
};
use crate::{
    exclusions::Target,
    portal::{
        entries::{self, StoredEntry},
        platform::{Error, Portal, Result, db::Tx, i18n::Message, limits::Visitor},
    },
};

const MAX_REQUESTS: usize = 200;
/// For the addresses in all of a claim's requests, before and after its first proof.
const UNPROVED_KIBIBYTES: usize = 32;
const PROVED_KIBIBYTES: usize = 1024;
/// An owner can always ask for so little, and so can always lift.
const SMALL_BYTES: usize = 300;

/// Keeps a claim, and so each answer about it, small. Anyone can start one.
pub(super) fn check_room(is_proved: bool, earlier: &[Request], wish: &Wish) -> Result<()> {
    let bytes = |wish: &Wish| wish.targets.iter().map(Target::text_length).sum::<usize>();
    let total = bytes(wish)
        + earlier
            .iter()
            .map(|request| bytes(&request.wish.0))
            .sum::<usize>();
    let (limit, key) = match is_proved {
        true if bytes(wish) <= SMALL_BYTES => return Ok(()),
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
    pub wish: Wish,
    /// Whether it takes the place of the requests that wait for the proof.
    pub replaces_waiting: bool,
    /// Unset to keep the claim's address.
    pub email: Option<&'a str>,
}

impl Asking<'_> {
    pub fn for_wish(wish: Wish) -> Self {
        Self {
            wish,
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
    looking::spend_look(portal, visitor, claim)?;
    let (mut tx, now) = (portal.db.begin().await?, portal.clock.now());
    let mut claim = store::lock(&mut tx, claim.id)
        .await?
        .ok_or(Error::NotFound)?;
    if asking.replaces_waiting {
        store::close_pending(&mut tx, claim.id, RequestState::Cancelled, now).await?;
    }
    let is_new = add(portal, &mut tx, &claim, &asking.wish).await?;
    if is_new && claim.proof_for(&asking.wish) != claim.method {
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

/// Returns false if the same request is the last that waits already.
async fn add(portal: &Portal, tx: &mut Tx, claim: &Claim, wish: &Wish) -> Result<bool> {
    let earlier = store::requests(&mut *tx, claim.id).await?;
    let last_waiting = earlier
        .iter()
        .rfind(|request| request.state == RequestState::Pending);
    if last_waiting.is_some_and(|request| request.wish.0 == *wish) {
        return Ok(false);
    }
    if earlier.len() >= MAX_REQUESTS {
        let message = Message::new("wish-too-many").with("limit", MAX_REQUESTS);
        return Err(Error::invalid("", message));
    }
    check_room(claim.proved_at.is_some(), &earlier, wish)?;
    if !wish.replace && ends_removal(portal, tx, claim, wish, &earlier).await? {
        return Err(Error::invalid(
            "replace",
            Message::new("wish-replace-needed"),
        ));
    }
    let now = portal.clock.now();
    for request in &earlier {
        if request.state == RequestState::Pending
            && wish.supersedes(portal.profile(), &request.wish.0)
        {
            store::close_request(tx, request.id, RequestState::Cancelled, None, now).await?;
        }
    }
    store::add_request(tx, claim.id, wish, now).await?;
    Ok(true)
}

/// Whether the wish would end a removal that the claim has on the list, or has asked for.
async fn ends_removal(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
    wish: &Wish,
    earlier: &[Request],
) -> Result<bool> {
    let (confirmed, proof, profile) = (wish.confirmed(), claim.proof_for(wish), portal.profile());
    let ends = |StoredEntry { entry, source, .. }: &StoredEntry| {
        let met = Met {
            entry,
            source: *source,
            is_own: true,
        };
        wish.would_end_removal(profile, entry)
            && confirmed.fate_of(profile, proof, met) == Fate::Ends
    };
    let ids: Vec<_> = earlier.iter().map(|request| request.id).collect();
    let mut open = earlier.iter().filter(|request| request.state.is_open());
    Ok(
        open.any(|request| wish.would_end_removal_in(profile, &request.wish.0))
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
    let wish = Wish {
        replace: false,
        ..request.whole_wish.unwrap_or(request.wish).0
    };
    entries::check_effect(portal, wish.effect())?;
    ask(portal, visitor, claim, Asking::for_wish(wish))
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

/// Returns false if that was the end of a claim that was never proved.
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
        super::erase(portal, &claim.actor(), &claim).await?;
    }
    Ok(!is_over)
}

//! A request's life: it waits for proof, perhaps for staff, and is carried out or dropped.

use super::{
    Applicant, Claim, Method, Wish, address, looking, mail, other_claims,
    outcome::{Fate, Met},
    store::{self, Request, RequestState},
    wish::Kind,
};
use crate::names::Host;
use crate::portal::{
    entries::{self, Origin, StoredEntry, Writer},
    platform::{
        Error, Portal, Result,
        audit::{Action, Actor},
        db::Tx,
        i18n::Message,
        jobs::{self, Job, Occasion},
        limits::{Activity, Visitor},
        random_code,
    },
};

const MAX_REQUESTS: usize = 200;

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
    let job = Job::LookForProof {
        claim: id,
        round: claim.round,
    };
    jobs::queue(tx, &job, looking::next_look(now, now)).await?;
    Ok(claim)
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
    if !wish.replace && ends_removal(tx, claim, wish, &earlier).await? {
        return Err(Error::invalid(
            "replace",
            Message::new("wish-replace-needed"),
        ));
    }
    let now = portal.clock.now();
    for request in &earlier {
        if request.state == RequestState::Pending && wish.supersedes(&request.wish.0) {
            store::close_request(tx, request.id, RequestState::Cancelled, None, now).await?;
        }
    }
    store::add_request(tx, claim.id, wish, now).await?;
    Ok(true)
}

/// Whether the wish would end a removal that the claim has on the list, or has asked for.
async fn ends_removal(
    tx: &mut Tx,
    claim: &Claim,
    wish: &Wish,
    earlier: &[Request],
) -> Result<bool> {
    let confirmed = Wish {
        replace: true,
        ..wish.clone()
    };
    let ends = |StoredEntry { entry, source, .. }: &StoredEntry| {
        let met = Met {
            entry,
            source: *source,
            is_own: true,
        };
        wish.would_end_removal(entry) && confirmed.fate_of(claim.proof_for(wish), met) == Fate::Ends
    };
    let ids: Vec<_> = earlier.iter().map(|request| request.id).collect();
    let mut open = earlier.iter().filter(|request| request.state.is_open());
    Ok(
        open.any(|request| wish.would_end_removal_in(&request.wish.0))
            || entries::standing_of_requests(tx, &ids)
                .await?
                .iter()
                .any(ends),
    )
}

/// Looks for the proof with no request, so that the claim shows all that applies again.
pub(super) async fn prove_again(portal: &Portal, visitor: Visitor, claim: &Claim) -> Result<Claim> {
    looking::spend_look(portal, visitor, claim)?;
    let mut tx = portal.db.begin().await?;
    let claim = await_proof(portal, &mut tx, claim.id).await?;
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
        .all(|request| request.wish.0.provable(&claim.domain, &reach).is_some())
}

/// The requests stay whole. A file narrows them only when it is found.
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
    let named = waiting.iter().flat_map(|request| &request.wish.0.targets);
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
    let claim = await_proof(portal, &mut tx, claim.id).await?;
    tx.commit().await?;
    Ok(claim)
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
        if !request.wish.0.is_within(&claim.reach()) {
            let Some(proved) = request.wish.0.provable(&claim.domain, &claim.reach()) else {
                store::close_request(tx, request.id, RequestState::Expired, None, now).await?;
                continue;
            };
            store::narrow(tx, request.id, &proved).await?;
            request.wish.0 = proved;
        }
        store::mark_request_proved(tx, request.id, claim.method, now).await?;
        if !request.wish.0.concerns_tenants(&claim.domain) {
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
    let (wish, now) = (&request.wish.0, portal.clock.now());
    let all = store::requests(&mut *tx, claim.id).await?;
    let earlier: Vec<_> = all
        .iter()
        .map(|other| other.id)
        .filter(|id| *id < request.id)
        .collect();
    let mut writer = Writer::lock(portal, tx, actor).await?;
    let standing = writer.standing_around(&claim.domain).await?;
    let origin = Origin::Request {
        id: request.id,
        by_file: claim.method == Method::File,
    };
    // Additions first: a mirror that has applied only some changes must not block less.
    for entry in wish.entries() {
        writer.add(&entry, origin, "").await?;
    }
    let (outcome, ended) = wish
        .settle(&mut writer, &standing, claim.method, &earlier, now)
        .await?;
    if wish.kind == Kind::Lift {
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

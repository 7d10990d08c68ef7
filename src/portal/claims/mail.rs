//! Mail to owners. Each mints its own link as it is sent.
//!
//! Anyone can type anyone's address. Until it is confirmed, an address gets the link and one report.

use std::collections::BTreeSet;

use super::{
    Applicant, Claim, Method,
    store::{self, RequestState},
};
use crate::portal::platform::{
    Error, Portal, Result, allowance,
    db::Tx,
    i18n::{Language, Message},
    jobs::{Job, Occasion},
    outbox::{self, Letter},
};

const DAILY_LINKS_PER_ADDRESS: i64 = 25;
const DAILY_LINKS_PER_VISITOR: i64 = 50;

async fn queue(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
    email: &str,
    occasion: Occasion,
) -> Result<()> {
    let job = |mail| Job::MailOwner {
        mail,
        claim: claim.id,
        occasion,
    };
    outbox::queue(portal, tx, email, &claim.topic(), job)
        .await
        .map(drop)
}

pub(super) async fn send_link(
    portal: &Portal,
    tx: &mut Tx,
    applicant: Applicant,
    claim: &Claim,
    email: &str,
) -> Result<()> {
    let is_allowed = match applicant {
        Applicant::Visitor(visitor) => {
            allowance::spend(
                portal,
                tx,
                &format!("mail from {visitor}"),
                DAILY_LINKS_PER_VISITOR,
            )
            .await?
        }
        Applicant::TokenHolder => true,
    };
    if !is_allowed
        || !allowance::spend(
            portal,
            tx,
            &format!("mail to {email}"),
            DAILY_LINKS_PER_ADDRESS,
        )
        .await?
    {
        return Err(Error::invalid("email", Message::new("claim-email-cap")));
    }
    store::set_email(tx, claim.id, Some(email)).await?;
    queue(portal, tx, claim, email, Occasion::Link).await
}

/// Says that a request was carried out or refused.
pub(super) async fn report(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
    request: i64,
) -> Result<()> {
    let is_reported = |state| matches!(state, RequestState::Done | RequestState::Refused);
    let reported = store::requests(&mut *tx, claim.id)
        .await?
        .iter()
        .filter(|request| is_reported(request.state))
        .count();
    match &claim.email {
        Some(email) if claim.email_confirmed_at.is_some() || reported == 1 => {
            queue(portal, tx, claim, email, Occasion::Closed { request }).await
        }
        _ => Ok(()),
    }
}

pub(super) async fn tell_earlier_owners(
    portal: &Portal,
    tx: &mut Tx,
    lifter: &Claim,
    undone: &[i64],
) -> Result<()> {
    let mut claims = BTreeSet::new();
    for request in undone.iter().collect::<BTreeSet<_>>() {
        claims.extend(
            store::request(&mut *tx, *request)
                .await?
                .map(|request| request.claim_id),
        );
    }
    for id in claims.into_iter().filter(|id| *id != lifter.id) {
        if let Some(claim) = store::by_id(&mut *tx, id)
            .await?
            .filter(|claim| claim.email_confirmed_at.is_some())
            && let Some(email) = &claim.email
        {
            queue(portal, tx, &claim, email, Occasion::LiftedByOther).await?;
        }
    }
    Ok(())
}

/// What to publish, in words that can be passed on: it holds no private link.
pub(super) fn instructions(
    portal: &Portal,
    claim: &Claim,
    language: Language,
    requests: &[store::Request],
) -> String {
    let record = claim.record(portal);
    let pending = requests
        .iter()
        .filter(|request| request.state == RequestState::Pending);
    let effects: Vec<_> = pending
        .map(|request| request.wish.0.text(portal, language))
        .collect();
    let message = match claim.method {
        Method::Dns => Message::new("instructions-dns")
            .with("name", record.name())
            .with("value", record.value()),
        Method::File => Message::new("instructions-file")
            .with("url", record.file_url())
            .with("value", record.code()),
    };
    let message = message
        .with("domain", &claim.domain)
        .with("operator", &portal.profile().operator.name);
    let effects = Message::new("instructions-effects")
        .with("effects", effects.join("\n\n"))
        .with("count", effects.len());
    format!("{}\n\n{}", language.say(&message), language.say(&effects))
}

pub async fn letter(portal: &Portal, claim: i64, occasion: Occasion) -> Result<Option<Letter>> {
    let Some(claim) = store::by_id(&portal.db, claim).await? else {
        return Ok(None);
    };
    let (requests, language) = (store::requests(&portal.db, claim.id).await?, claim.language);
    let message = match occasion {
        Occasion::Link if claim.is_waiting() => Message::new("mail-claim-link")
            .with(
                "instructions",
                instructions(portal, &claim, language, &requests),
            )
            .with("until", language.date(claim.looking_until())),
        Occasion::Link => Message::new("mail-claim-link-only"),
        Occasion::LiftedByOther => Message::new("mail-lifted-by-other"),
        Occasion::Closed { request } => {
            let Some(request) = requests.iter().find(|candidate| candidate.id == request) else {
                return Ok(None);
            };
            let mut text = request.wish.0.text(portal, language);
            for obstacle in request
                .outcome
                .iter()
                .flat_map(|outcome| &outcome.0.still_applies)
            {
                text += &format!(
                    "\n\n{}",
                    language.say(&Message::variant("still-applies", obstacle))
                );
            }
            let key = if request.state == RequestState::Done {
                "mail-request-done"
            } else {
                "mail-request-refused"
            };
            let time = request
                .closed_at
                .map(|at| language.time(at.0))
                .unwrap_or_default();
            Message::new(key).with("request", text).with("time", time)
        }
    };
    let mut tx = portal.db.begin().await?;
    let secret = store::add_link(&mut tx, claim.id, true).await?;
    tx.commit().await?;
    let message = message
        .with("operator", &portal.profile().operator.name)
        .with("domain", &claim.domain)
        .with("reference", &claim.reference)
        .with("link", portal.link(&claim.path(&secret)));
    Ok(Some(Letter::automatic(language, &message)))
}

//! Mail to owners. Each mints its own link as it is sent.
//!
//! Anyone can type anyone's address.
//! So an unconfirmed address gets only the instructions, and one mail that says how the first request ended.

use serde::{Deserialize, Serialize};

use super::{
    Applicant, Claim, Method,
    in_force::InForce,
    store::{self, Link, Request, RequestState},
};
use crate::{
    i18n::{Language, Message},
    portal::platform::{
        Error, Portal, Result, allowance,
        db::Tx,
        jobs::{Job, Lane, Next},
        outbox::{self, Letter},
    },
};

const DAILY_LINKS_PER_ADDRESS: i64 = 25;
const DAILY_LINKS_PER_VISITOR: i64 = 50;
/// How many entries a mail lists. The private page lists the rest.
const MOST_ENTRIES: usize = 20;

/// Why an owner gets mail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Link,
    /// What the proof will cause has changed since the first mail.
    Changed,
    Closed {
        request: i64,
    },
    Expired,
    LiftedByOther,
    Retired,
}

#[derive(Serialize, Deserialize)]
pub struct MailOwner {
    mail: i64,
    claim: i64,
    occasion: Occasion,
}

impl Job for MailOwner {
    const NAME: &str = "mail_owner";
    const LANE: Lane = Lane::Mail;

    async fn run(self, portal: &Portal) -> Result<Next> {
        let letter = letter(portal, self.mail, self.claim, self.occasion);
        outbox::deliver(portal, self.mail, letter).await
    }
}

async fn queue(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
    email: &str,
    occasion: Occasion,
) -> Result<()> {
    let job = |mail| MailOwner {
        mail,
        claim: claim.id,
        occasion,
    };
    outbox::queue(portal, tx, email, &claim.topic(), job)
        .await
        .map(drop)
}

async fn may_send_to(portal: &Portal, tx: &mut Tx, email: &str) -> Result<bool> {
    allowance::spend(
        portal,
        tx,
        &format!("mail to {email}"),
        DAILY_LINKS_PER_ADDRESS,
    )
    .await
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
            let key = format!("mail from {visitor}");
            allowance::spend(portal, tx, &key, DAILY_LINKS_PER_VISITOR).await?
        }
        Applicant::TokenHolder => true,
    };
    if !is_allowed || !may_send_to(portal, tx, email).await? {
        return Err(Error::invalid("email", Message::new("claim-email-cap")));
    }
    queue(portal, tx, claim, email, Occasion::Link).await
}

/// Mails new instructions after the requests of an unproved claim have changed, because the earlier mail no longer says
/// what publishing the proof will cause.
pub(super) async fn correct_instructions(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
) -> Result<()> {
    match &claim.email {
        Some(email) if claim.proved_at.is_none() && may_send_to(portal, tx, email).await? => {
            queue(portal, tx, claim, email, Occasion::Changed).await
        }
        _ => Ok(()),
    }
}

/// Mails a confirmed address. An unconfirmed one hears only how its first request ended.
pub(super) async fn tell(
    portal: &Portal,
    tx: &mut Tx,
    claim: &Claim,
    occasion: Occasion,
) -> Result<()> {
    let is_first_end = match occasion {
        Occasion::Closed { .. } => {
            let requests = store::requests(&mut *tx, claim.id).await?;
            let is_reported = |state| matches!(state, RequestState::Done | RequestState::Refused);
            requests
                .iter()
                .filter(|request| is_reported(request.state))
                .count()
                == 1
        }
        Occasion::Expired => claim.proved_at.is_none(),
        _ => false,
    };
    match &claim.email {
        Some(email) if claim.email_confirmed_at.is_some() || is_first_end => {
            queue(portal, tx, claim, email, occasion).await
        }
        _ => Ok(()),
    }
}

/// What to publish, in words that can be passed on: it holds no private link.
pub(super) fn instructions(
    portal: &Portal,
    claim: &Claim,
    language: Language,
    requests: &[Request],
) -> String {
    let record = claim.record(portal);
    let effects: Vec<_> = (requests.iter())
        .filter(|request| request.state == RequestState::Pending)
        .filter_map(|request| request.terms.0.provable(&claim.domain, &claim.reach()))
        .map(|terms| terms.text(portal, language))
        .collect();
    let message = match claim.method {
        Method::Dns => Message::new("instructions-dns")
            .with("domain", &claim.domain)
            .with("short", record.short_name())
            .with("name", record.name())
            .with("zone", crate::names::readable(record.zone()))
            .with("value", record.value()),
        Method::File => Message::new("instructions-file")
            .with("domain", &record.file_host)
            .with("url", record.file_url())
            .with("value", record.code()),
    };
    let message = message.with("operator", &portal.profile().operator.name);
    let effects = Message::new("instructions-effects")
        .with("effects", effects.join("\n\n"))
        .with("count", effects.len());
    format!("{}\n\n{}", language.say(&message), language.say(&effects))
}

/// The mail that reports a finished request.
/// If other entries apply to the site too, the mail lists what applies at the time of sending.
async fn report(
    portal: &Portal,
    claim: &Claim,
    requests: &[Request],
    request: &Request,
) -> Result<Message> {
    let (now, language) = (InForce::of(portal, claim, requests).await?, claim.language);
    let mut caveats = Vec::from_iter(request.narrowing(&claim.domain));
    caveats.extend((!now.holds(request)).then(|| Message::new("mail-overtaken")));
    caveats.extend(
        request
            .terms
            .0
            .has_star()
            .then(|| Message::new("entry-star")),
    );
    let obstacles = now.obstacles(portal.profile(), request).into_iter();
    caveats.extend(obstacles.map(|obstacle| Message::variant("still-applies", obstacle)));
    let mut paragraphs = vec![request.terms.0.text(portal, language)];
    paragraphs.extend(caveats.iter().map(|caveat| language.say(caveat)));
    if now
        .entries
        .iter()
        .any(|applying| applying.request != Some(request.id))
    {
        let mut list = language.say(&Message::new("mail-now"));
        let shown = now.entries.iter().take(MOST_ENTRIES);
        list.extend(shown.map(|applying| format!("\n- {}", applying.text(language))));
        list.extend((now.entries.len() > MOST_ENTRIES).then_some("\n- …"));
        paragraphs.push(list);
    }
    let time = request.closed_at.map(|at| language.time(at.0));
    Ok(Message::new("mail-request-done")
        .with("request", paragraphs.join("\n\n"))
        .with("caveats", caveats.len())
        .with("time", time.unwrap_or_default()))
}

async fn letter(
    portal: &Portal,
    mail: i64,
    claim: i64,
    occasion: Occasion,
) -> Result<Option<Letter>> {
    let Some(claim) = store::by_id(&portal.db, claim).await? else {
        return Ok(None);
    };
    let (requests, language) = (store::requests(&portal.db, claim.id).await?, claim.language);
    let message = match occasion {
        Occasion::Link | Occasion::Changed if claim.is_waiting() => Message::new("mail-claim-link")
            .with(
                "changed",
                if occasion == Occasion::Changed {
                    "yes"
                } else {
                    "no"
                },
            )
            .with(
                "instructions",
                instructions(portal, &claim, language, &requests),
            )
            .with("until", language.date(claim.looking_until())),
        Occasion::Link => Message::new("mail-claim-link-only"),
        Occasion::Changed => return Ok(None),
        Occasion::Expired => Message::new("mail-expired"),
        Occasion::LiftedByOther => Message::new("mail-lifted-by-other"),
        Occasion::Retired => Message::new("mail-retired"),
        Occasion::Closed { request } => match requests.iter().find(|other| other.id == request) {
            Some(request) if request.state == RequestState::Done => {
                report(portal, &claim, &requests, request).await?
            }
            Some(_) => Message::new("mail-request-refused"),
            None => return Ok(None),
        },
    };
    let mut tx = portal.db.begin().await?;
    // A change of address erases the queued mail. A link made after that would outlive the address.
    if store::lock(&mut tx, claim.id).await?.is_none() || !outbox::holds(&mut tx, mail).await? {
        return Ok(None);
    }
    let secret = store::add_link(&mut tx, claim.id, Link::Mailed).await?;
    tx.commit().await?;
    let message = message
        .with("operator", &portal.profile().operator.name)
        .with("domain", &claim.domain)
        .with("reference", &claim.reference)
        .with("link", portal.link(claim.path(&secret)));
    Ok(Some(Letter::automatic(language, &message)))
}

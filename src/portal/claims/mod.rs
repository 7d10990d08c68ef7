//! An owner names a domain and a request, and gets one DNS record and one private link.
//! The request is carried out when the record appears.

pub mod api;
mod dns_proof;
mod file_proof;
mod finding;
mod lift;
pub mod looking;
pub mod mail;
pub mod pages;
mod progress;
mod record;
pub mod requests;
mod store;
mod wish;

pub use self::store::Claim;
use self::{
    finding::{Finding, Observation},
    record::ProofRecord,
    store::{Method, NewClaim},
    wish::{Wish, WishInput},
};
use super::platform::{
    Error, FieldErrors, Portal, Result, Secret,
    audit::{Action, Actor},
    db::Tx,
    i18n::{Language, Message},
    input,
    limits::{Activity, Visitor},
    outbox,
};
use crate::names::{Host, NameError};

/// Who makes a claim.
#[derive(Clone, Copy)]
enum Applicant {
    Visitor(Visitor),
    /// Such as a hoster who scripts many domains. Has no rate limit.
    TokenHolder,
}

struct Application<'a> {
    domain: &'a str,
    email: &'a str,
    method: Method,
    wish: Option<&'a WishInput>,
    language: Language,
}

fn claimable(typed: &str) -> Result<Host, Message> {
    let domain =
        Host::parse(typed.trim().trim_start_matches("*.")).map_err(|error| match error {
            NameError::Empty => Message::new("claim-domain-empty"),
            _ => Message::new("claim-domain-malformed"),
        })?;
    if domain.is_ip_address() {
        Err(Message::new("claim-domain-address"))
    } else if domain.is_registry_suffix() {
        Err(Message::new("claim-domain-suffix").with("domain", domain))
    } else if domain.parent().is_none() {
        Err(Message::new("claim-domain-malformed"))
    } else {
        Ok(domain)
    }
}

impl Application<'_> {
    fn parse(&self, portal: &Portal) -> Result<(Host, Option<String>, Option<Wish>)> {
        let mut errors = FieldErrors::default();
        let domain = errors.check("domain", claimable(self.domain));
        let email = errors.check("email", input::optional(self.email, input::email));
        let (Some(domain), Some(email)) = (domain, email) else {
            return Err(errors.into());
        };
        let wish = self
            .wish
            .map(|wish| wish.parse(portal, &self.method.reach(&domain)))
            .transpose()?;
        Ok((domain, email.map(|email| email.to_string()), wish))
    }
}

async fn create(
    portal: &Portal,
    applicant: Applicant,
    application: &Application<'_>,
) -> Result<(Claim, Secret)> {
    let (domain, email, wish) = application.parse(portal)?;
    if let Applicant::Visitor(visitor) = applicant {
        portal.limits.spend(Activity::Claim, visitor)?;
    }
    let mut tx = portal.db.begin().await?;
    let new = NewClaim {
        domain: &domain,
        method: application.method,
        language: application.language,
        is_scripted: matches!(applicant, Applicant::TokenHolder),
        at: portal.clock.now(),
    };
    let claim = store::insert(&mut tx, new).await?;
    let secret = store::add_link(&mut tx, claim.id, false).await?;
    let claim = requests::await_proof(portal, &mut tx, claim.id, wish.as_ref()).await?;
    if let Some(email) = &email {
        mail::send_link(portal, &mut tx, applicant, &claim, email).await?;
    }
    tx.commit().await?;
    Ok((claim, secret))
}

/// The claim, and whether this link reached its holder by mail.
async fn open(portal: &Portal, secret: &Secret) -> Result<(Claim, bool)> {
    store::by_secret(&portal.db, secret)
        .await?
        .ok_or(Error::NotFound)
}

/// Takes the address out of the claim and of the outbox.
async fn erase_email(portal: &Portal, claim: &Claim) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    store::set_email(&mut tx, claim.id, None).await?;
    outbox::erase(&mut tx, &claim.topic()).await?;
    Ok(tx.commit().await?)
}

/// Deletes the claim with its links, requests and mail. Its entries stay on the list.
pub async fn delete(tx: &mut Tx, claim: &Claim) -> Result<()> {
    store::delete(tx, claim.id).await?;
    outbox::erase(tx, &claim.topic()).await
}

/// The newest claims for a domain, or of an address in lower case.
pub async fn matching(portal: &Portal, domain_or_email: &str, count: i64) -> Result<Vec<Claim>> {
    store::newest(&portal.db, Some(domain_or_email), i64::MAX, count).await
}

/// Of claims that were last proved before then. The claims stay, as their owners' receipts.
pub async fn forget_old_addresses(portal: &Portal, before: jiff::Timestamp) -> Result<()> {
    store::forget_emails(&portal.db, before).await
}

async fn erase(portal: &Portal, actor: &Actor, claim: &Claim) -> Result<()> {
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

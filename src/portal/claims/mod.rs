//! An owner names a domain and a request, and gets one DNS record and one private link.
//! The request is carried out when the record appears.

mod address;
pub mod api;
pub mod carrying_out;
mod dns_proof;
mod file_proof;
mod finding;
mod in_force;
pub mod looking;
pub mod mail;
mod other_claims;
mod outcome;
pub mod pages;
mod progress;
mod record;
mod requests;
mod store;
mod waiting;
mod wish;

pub use self::store::Claim;
use self::{
    finding::{Finding, Observation},
    record::ProofRecord,
    store::{Link, Method, NewClaim},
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
use crate::{
    exclusions::typed::is_file_name,
    names::{Host, NameError, parse_url, trim_pasted},
};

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
        Host::parse(trim_pasted(typed).trim_start_matches("*.")).map_err(|error| match error {
            NameError::Empty => Message::new("claim-domain-empty"),
            _ => Message::new("claim-domain-malformed"),
        })?;
    if domain.is_ip_address() {
        Err(Message::new("claim-domain-address"))
    } else if domain.is_registry_suffix() {
        Err(Message::new("claim-domain-suffix").with("domain", domain))
    } else if domain.parent().is_none() || is_file_name(domain.as_str()) {
        Err(Message::new("claim-domain-malformed"))
    } else {
        Ok(domain)
    }
}

/// Whether the text holds more than a site's name.
fn names_page(typed: &str) -> bool {
    let fragment = trim_pasted(typed).split_once('#');
    fragment.is_some_and(|(_, fragment)| !fragment.is_empty())
        || parse_url(typed).is_ok_and(|url| url.path() != "/" || url.query().is_some())
}

/// The domain and the optional address, with the errors of both.
fn applicant_details(domain: &str, email: &str) -> Result<(Host, Option<String>)> {
    let mut errors = FieldErrors::default();
    let domain = errors.check("domain", claimable(domain));
    let email = errors.check("email", input::optional(email, input::email));
    match (domain, email) {
        (Some(domain), Some(email)) => Ok((domain, email.map(|email| email.to_string()))),
        _ => Err(errors.into()),
    }
}

async fn create(
    portal: &Portal,
    applicant: Applicant,
    application: &Application<'_>,
) -> Result<(Claim, Secret)> {
    let (domain, email) = applicant_details(application.domain, application.email)?;
    if names_page(application.domain) {
        return Err(Error::invalid("domain", Message::new("claim-domain-page")));
    }
    let reach = application.method.reach(&domain);
    let wish = application
        .wish
        .map(|wish| wish.parse(portal, &reach))
        .transpose()?;
    if let Some(wish) = &wish {
        requests::check_room(false, &[], wish)?;
    }
    if let Applicant::Visitor(visitor) = applicant {
        portal.limits.spend(Activity::Claim, visitor)?;
    }
    let zone = dns_proof::find_zone(&portal.http, portal.profile(), &domain).await;
    let mut tx = portal.db.begin().await?;
    let new = NewClaim {
        domain: &domain,
        label: &ProofRecord::label(portal.profile()),
        zone: zone.as_ref(),
        method: application.method,
        language: application.language,
        is_scripted: matches!(applicant, Applicant::TokenHolder),
        at: portal.clock.now(),
    };
    let claim = store::insert(&mut tx, new).await?;
    let secret = store::add_link(&mut tx, claim.id, Link::First).await?;
    if let Some(wish) = &wish {
        store::add_request(&mut tx, claim.id, wish, portal.clock.now()).await?;
    }
    let claim = waiting::await_proof(portal, &mut tx, claim.id).await?;
    if email.is_some() {
        address::set(portal, &mut tx, applicant, &claim, email.as_deref()).await?;
    }
    tx.commit().await?;
    Ok((claim, secret))
}

/// The claim, and how this link reached its holder.
async fn open(portal: &Portal, secret: &Secret) -> Result<(Claim, Link)> {
    store::by_secret(&portal.db, secret)
        .await?
        .ok_or(Error::NotFound)
}

/// Fixes the record names of claims that have none stored, so that a later change to the profile leaves them alone.
pub async fn keep_record_names(portal: &Portal) -> Result<()> {
    store::fill_in_labels(&portal.db, &ProofRecord::label(portal.profile())).await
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

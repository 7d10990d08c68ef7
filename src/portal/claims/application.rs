//! Starting a claim.

use super::{
    Applicant, Claim, Method, ProofRecord, RequestInput, address, dns_proof, requests, rounds,
    store::{self, Link, NewClaim},
};
use crate::{
    exclusions::typed::is_file_name,
    i18n::{Language, Message},
    names::{Host, NameError, parse_url, trim_pasted},
    portal::platform::{Error, FieldErrors, Portal, Result, Secret, input, limits::Activity},
};

pub struct Application<'a> {
    pub domain: &'a str,
    pub email: &'a str,
    pub method: Method,
    pub terms: Option<&'a RequestInput>,
    pub language: Language,
}

pub fn claimable(typed: &str) -> Result<Host, Message> {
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
pub fn names_page(typed: &str) -> bool {
    let fragment = trim_pasted(typed).split_once('#');
    fragment.is_some_and(|(_, fragment)| !fragment.is_empty())
        || parse_url(typed).is_ok_and(|url| url.path() != "/" || url.query().is_some())
}

/// The domain and the optional address, with the errors of both.
pub fn applicant_details(domain: &str, email: &str) -> Result<(Host, Option<String>)> {
    let mut errors = FieldErrors::default();
    let domain = errors.check("domain", claimable(domain));
    let email = errors.check("email", input::optional(email, input::email));
    match (domain, email) {
        (Some(domain), Some(email)) => Ok((domain, email.map(|email| email.to_string()))),
        _ => Err(errors.into()),
    }
}

pub async fn create(
    portal: &Portal,
    applicant: Applicant,
    application: &Application<'_>,
) -> Result<(Claim, Secret)> {
    let (domain, email) = applicant_details(application.domain, application.email)?;
    if names_page(application.domain) {
        return Err(Error::invalid("domain", Message::new("claim-domain-page")));
    }
    let reach = application.method.reach(&domain);
    let terms = application
        .terms
        .map(|terms| terms.parse(portal, &reach))
        .transpose()?;
    if let Some(terms) = &terms {
        requests::check_room(false, &[], terms)?;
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
    if let Some(terms) = &terms {
        store::add_request(&mut tx, claim.id, terms, portal.clock.now()).await?;
    }
    let claim = rounds::await_proof(portal, &mut tx, claim.id).await?;
    if email.is_some() {
        address::set(portal, &mut tx, applicant, &claim, email.as_deref()).await?;
    }
    tx.commit().await?;
    Ok((claim, secret))
}

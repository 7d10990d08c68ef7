//! An owner names a domain and a request, and gets one DNS record and one private link.
//! The request is carried out when the record appears.

mod address;
mod api;
mod applicant;
mod application;
mod area;
mod carrying_out;
mod dns_proof;
mod erasing;
mod file_proof;
mod finding;
mod in_force;
pub(super) mod links;
mod looking;
mod mail;
mod method;
mod other_claims;
mod outcome;
mod pages;
mod progress;
mod record;
mod requests;
mod rounds;
mod store;
mod terms;
mod waiting;

use self::{
    applicant::Applicant,
    finding::{Observation, ProofFinding},
    method::Method,
    record::ProofRecord,
    store::Link,
    terms::{RequestInput, RequestTerms},
};
pub use self::{
    area::AREA,
    carrying_out::held,
    erasing::delete,
    store::{Claim, requests_per_day},
};
use super::platform::{Error, Portal, Result, Secret};

/// The claim, and how this link reached its holder.
async fn open(portal: &Portal, secret: &Secret) -> Result<(Claim, Link)> {
    store::by_secret(&portal.db, secret)
        .await?
        .ok_or(Error::NotFound)
}

/// Stores the current record label in claims that have none, so that a later change to the profile does not rename
/// their records.
async fn keep_record_names(portal: &Portal) -> Result<()> {
    store::fill_in_labels(&portal.db, &ProofRecord::label(portal.profile())).await
}

/// The newest claims for a domain, or of an address in lower case.
pub async fn matching(portal: &Portal, domain_or_email: &str, count: i64) -> Result<Vec<Claim>> {
    store::newest(&portal.db, Some(domain_or_email), i64::MAX, count).await
}

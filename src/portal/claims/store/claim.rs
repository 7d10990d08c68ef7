//! A claim, and what its proof covers.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    exclusions::Target,
    i18n::Language,
    names::Host,
    portal::{
        claims::{Method, ProofFinding, ProofRecord, RequestTerms},
        links,
        platform::{
            Portal, Secret,
            audit::Actor,
            db::{Json, Time},
        },
    },
};

/// The first word of the topic of owners' mail.
pub const TOPIC: &str = "claim";
/// How long a claim waits for its proof.
pub const PATIENCE: Duration = Duration::from_secs(14 * 86_400);
/// After this, a record that a former owner left in the zone proves nothing any more.
pub const CODE_LIFETIME: Duration = Duration::from_secs(30 * 86_400);

#[derive(Clone, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Claim {
    #[serde(skip)]
    pub id: i64,
    /// The id that owners, staff and the API use. It grants nothing.
    #[serde(rename = "id")]
    pub reference: String,
    pub domain: Host,
    pub method: Method,
    #[serde(skip)]
    proof_code: String,
    /// Unset only for a claim of version 0.1.0, until the portal has started.
    #[serde(skip)]
    label: Option<String>,
    #[serde(skip)]
    pub code_issued_at: Time,
    #[serde(skip)]
    pub language: Language,
    pub email: Option<String>,
    pub email_confirmed_at: Option<Time>,
    #[serde(skip)]
    is_scripted: i64,
    pub created_at: Time,
    /// Counts the times that the claim began to wait for its proof.
    #[serde(skip)]
    pub round: i64,
    pub waiting_since: Option<Time>,
    /// When the proof was last found.
    pub proved_at: Option<Time>,
    pub looked_at: Option<Time>,
    pub finding: Option<ProofFinding>,
    #[serde(rename = "asked")]
    pub finding_server: Option<String>,
    /// When another claim retired this one's code. Unset again by the next proof.
    pub retired_at: Option<Time>,
    /// When the search for a first proof was given up.
    pub expired_at: Option<Time>,
    #[serde(skip)]
    file_host: Option<Host>,
    /// Unset if DNS gave the last proof.
    #[serde(skip)]
    proved_host: Option<Host>,
    #[serde(skip)]
    zone: Option<Host>,
    /// Those that stood in DNS at the last proof.
    #[serde(skip)]
    pub other_records: Json<Vec<OtherRecord>>,
}

/// The published record of another claim.
#[derive(Clone, Serialize, Deserialize)]
pub struct OtherRecord {
    pub claim: i64,
    pub code: String,
}

impl Claim {
    pub fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    pub fn is_scripted(&self) -> bool {
        self.is_scripted != 0
    }

    pub fn looking_until(&self) -> Timestamp {
        self.waiting_since.unwrap_or(self.created_at).0 + PATIENCE
    }

    pub fn has_fresh_code(&self, now: Timestamp) -> bool {
        now < self.code_issued_at.0 + CODE_LIFETIME
    }

    /// Whether the claim's code can still prove anything.
    /// While the claim waits for its proof, even an old code is valid.
    pub fn has_live_code(&self, now: Timestamp) -> bool {
        self.is_waiting() || self.has_fresh_code(now)
    }

    /// Everything that the claim's currently chosen proof would cover.
    pub fn reach(&self) -> Target {
        self.method
            .reach(self.file_host.as_ref().unwrap_or(&self.domain))
    }

    /// All that the last proof covered. Before the first, it is the whole domain.
    pub fn site(&self) -> Target {
        let whole = || Target::domain(self.domain.clone());
        self.proved_host.clone().map_or_else(whole, Target::host)
    }

    /// The proof that a new request needs: DNS, if it reaches beyond the claim's file.
    pub fn proof_for(&self, terms: &RequestTerms) -> Method {
        match terms.is_within(&self.reach()) {
            true => self.method,
            false => Method::Dns,
        }
    }

    /// All that a new request may cover.
    pub fn widest_reach(&self) -> Target {
        match (self.proved_at, &self.proved_host) {
            (Some(_), None) => self.site(),
            _ => self.reach(),
        }
    }

    /// The domain's `www` host, unless the domain is one itself.
    pub fn www(&self) -> Option<Host> {
        let is_bare = !self.domain.as_str().starts_with("www.");
        self.domain.child("www").filter(|_| is_bare)
    }

    pub fn record(&self, portal: &Portal) -> ProofRecord {
        let label = (self.label.clone()).unwrap_or_else(|| ProofRecord::label(portal.profile()));
        let mut record = ProofRecord::new(label, &self.domain, &self.proof_code);
        record.file_host = self.reach().host;
        record.in_zone(self.zone.as_ref())
    }

    pub fn path(&self, secret: &Secret) -> String {
        links::CLAIM.of(secret.reveal()).in_language(self.language)
    }

    pub fn actor(&self) -> Actor {
        Actor::Owner(self.reference.clone())
    }

    /// Marks this claim's mail in the outbox.
    pub fn topic(&self) -> String {
        format!("{TOPIC} {}", self.id)
    }
}

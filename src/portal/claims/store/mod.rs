//! Claims and their private links, as stored.

mod links;
mod requests;

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::{links::*, requests::*};
use super::{Finding, Observation, ProofRecord, Wish, looking::PATIENCE};
use crate::{
    exclusions::Target,
    names::Host,
    portal::platform::{
        Portal, Result, Secret,
        audit::Actor,
        db::{Db, Json, On, Time, Tx, sql, stored_as_text},
        i18n::Language,
        random_code,
    },
};

/// After this, a record that a former owner left in the zone proves nothing any more.
pub const CODE_LIFETIME: Duration = Duration::from_secs(30 * 86_400);

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    #[default]
    Dns,
    File,
}

impl Method {
    /// All that such a proof covers.
    pub fn reach(self, domain: &Host) -> Target {
        match self {
            Self::Dns => Target::domain(domain.clone()),
            Self::File => Target::host(domain.clone()),
        }
    }
}

stored_as_text!(Method);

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
    pub finding: Option<Finding>,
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

    /// Whether its code can still prove anything. One that is being waited for counts until that wait ends.
    pub fn has_live_code(&self, now: Timestamp) -> bool {
        self.is_waiting() || self.has_fresh_code(now)
    }

    /// All that the proof covers which the claim asks for now.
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
    pub fn proof_for(&self, wish: &Wish) -> Method {
        match wish.is_within(&self.reach()) {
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
        format!("/bot/{}/claim/{}", self.language, secret.reveal())
    }

    pub fn actor(&self) -> Actor {
        Actor::Owner(self.reference.clone())
    }

    /// Marks this claim's mail in the outbox.
    pub fn topic(&self) -> String {
        format!("claim {}", self.id)
    }
}

pub struct NewClaim<'a> {
    pub domain: &'a Host,
    pub label: &'a str,
    pub zone: Option<&'a Host>,
    pub method: Method,
    pub language: Language,
    pub is_scripted: bool,
    pub at: Timestamp,
}

pub async fn insert(tx: &mut Tx, new: NewClaim<'_>) -> Result<Claim> {
    let insert = sql("INSERT INTO claims (reference, domain, method, proof_code, language, is_scripted, created_at, code_issued_at, zone, label)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $7, $8, $9) RETURNING *")
    .bind(random_code::<7>())
    .bind(new.domain)
    .bind(new.method)
    .bind(random_code::<16>())
    .bind(new.language)
    .bind(i64::from(new.is_scripted))
    .bind(new.at)
    .bind(new.zone)
    .bind(new.label);
    Ok(insert.one(tx).await?)
}

pub async fn fill_in_labels(db: &Db, label: &str) -> Result<()> {
    db.write(sql("UPDATE claims SET label = $1 WHERE label IS NULL").bind(label))
        .await?;
    Ok(())
}

pub async fn by_id(on: impl Into<On<'_>>, id: i64) -> Result<Option<Claim>> {
    Ok(sql("SELECT * FROM claims WHERE id = $1")
        .bind(id)
        .optional(on)
        .await?)
}

/// Other claims with a code issued since then: those on this domain, and proved ones that may lie below it.
pub async fn others_within(db: &Db, claim: &Claim, since: Timestamp) -> Result<Vec<Claim>> {
    let others = sql("SELECT * FROM claims WHERE code_issued_at > $3 AND id <> $1
                        AND (domain = $2 OR proved_at IS NOT NULL AND domain LIKE '%.' || $2)
                      ORDER BY proved_at IS NULL, length(domain), id DESC LIMIT 200");
    Ok(others
        .bind(claim.id)
        .bind(&claim.domain)
        .bind(since)
        .all(db)
        .await?)
}

/// The newest claims below `before`: all, or those for one domain or of one address.
pub async fn newest(
    db: &Db,
    matching: Option<&str>,
    before: i64,
    count: i64,
) -> Result<Vec<Claim>> {
    let claims = sql(match matching {
        // `+ 0` keeps PostgreSQL from walking all claims in order to find a few.
        Some(_) => {
            "SELECT * FROM claims WHERE (domain = $1 OR lower(email) = $1) AND id + 0 < $2 ORDER BY id + 0 DESC LIMIT $3"
        }
        None => {
            "SELECT * FROM claims WHERE CAST($1 AS TEXT) IS NULL AND id < $2 ORDER BY id DESC LIMIT $3"
        }
    });
    Ok(claims
        .bind(matching)
        .bind(before)
        .bind(count)
        .all(db)
        .await?)
}

/// Every change to a claim or its requests begins here.
///
/// Whoever also needs the list, or a second claim, takes the list's lock first. So no two wait for each other.
pub async fn lock(tx: &mut Tx, id: i64) -> Result<Option<Claim>> {
    Ok(
        sql("UPDATE claims SET round = round WHERE id = $1 RETURNING *")
            .bind(id)
            .optional(tx)
            .await?,
    )
}

pub async fn delete(tx: &mut Tx, id: i64) -> Result<()> {
    sql("DELETE FROM claims WHERE id = $1")
        .bind(id)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn set_code(tx: &mut Tx, id: i64, code: &str, at: Timestamp) -> Result<()> {
    sql("UPDATE claims SET proof_code = $2, code_issued_at = $3 WHERE id = $1")
        .bind(id)
        .bind(code)
        .bind(at)
        .run(tx)
        .await?;
    Ok(())
}

/// Also starts a new round, so that a look for the old code that is under way counts for nothing.
pub async fn retire(tx: &mut Tx, id: i64, code: &str, at: Timestamp) -> Result<()> {
    set_code(tx, id, code, at).await?;
    let retire = sql(
        "UPDATE claims SET retired_at = $2, other_records = '[]', round = round + 1 WHERE id = $1",
    );
    retire.bind(id).bind(at).run(tx).await?;
    Ok(())
}

/// With a host, the proof is a file on it. Without, it is the DNS record.
pub async fn set_proof(tx: &mut Tx, id: i64, file_host: Option<&Host>) -> Result<Claim> {
    let update = sql("UPDATE claims SET method = $2, file_host = $3 WHERE id = $1 RETURNING *");
    let method = file_host.map_or(Method::Dns, |_| Method::File);
    Ok(update.bind(id).bind(method).bind(file_host).one(tx).await?)
}

pub async fn set_email(tx: &mut Tx, id: i64, email: Option<&str>) -> Result<()> {
    sql("UPDATE claims SET email = $2, email_confirmed_at = NULL WHERE id = $1")
        .bind(id)
        .bind(email)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn forget_emails(db: &Db, proved_before: Timestamp) -> Result<()> {
    let update = sql("UPDATE claims SET email = NULL, email_confirmed_at = NULL
                      WHERE email IS NOT NULL AND proved_at < $1 AND waiting_since IS NULL");
    db.write(update.bind(proved_before)).await?;
    Ok(())
}

pub async fn confirm_email(db: &Db, id: i64, at: Timestamp) -> Result<()> {
    db.write(
        sql("UPDATE claims SET email_confirmed_at = $2 WHERE id = $1 AND email IS NOT NULL")
            .bind(id)
            .bind(at),
    )
    .await?;
    Ok(())
}

pub async fn start_round(tx: &mut Tx, id: i64, at: Timestamp) -> Result<Claim> {
    let update = sql("UPDATE claims SET round = round + 1, waiting_since = $2, finding = NULL, finding_server = NULL, expired_at = NULL
                      WHERE id = $1 RETURNING *");
    Ok(update.bind(id).bind(at).one(tx).await?)
}

pub async fn end_round(tx: &mut Tx, id: i64) -> Result<()> {
    sql("UPDATE claims SET waiting_since = NULL WHERE id = $1")
        .bind(id)
        .run(tx)
        .await?;
    Ok(())
}

/// Also ages the code, so that a record which appears late can never carry out a later request.
pub async fn mark_expired(tx: &mut Tx, id: i64, at: Timestamp) -> Result<()> {
    let expire = sql("UPDATE claims SET expired_at = $2, code_issued_at = 0 WHERE id = $1");
    expire.bind(id).bind(at).run(tx).await?;
    Ok(())
}

pub async fn mark_proved(
    tx: &mut Tx,
    claim: &Claim,
    others: &[OtherRecord],
    at: Timestamp,
) -> Result<()> {
    sql("UPDATE claims SET waiting_since = NULL, retired_at = NULL, proved_at = $2, proved_host = $3, other_records = $4
         WHERE id = $1")
        .bind(claim.id)
        .bind(at)
        .bind((claim.method == Method::File).then(|| claim.reach().host))
        .bind(serde_json::to_string(others)?)
        .run(tx)
        .await?;
    Ok(())
}

/// Locks the claim. None if its round has ended meanwhile.
pub async fn record_look(
    tx: &mut Tx,
    claim: &Claim,
    seen: &Observation,
    at: Timestamp,
) -> Result<Option<Claim>> {
    let update = sql(
        "UPDATE claims SET looked_at = $3, finding = $4, finding_server = $5, zone = coalesce($6, zone)
                      WHERE id = $1 AND round = $2 AND waiting_since IS NOT NULL RETURNING *",
    );
    Ok(update
        .bind(claim.id)
        .bind(claim.round)
        .bind(at)
        .bind(seen.finding)
        .bind(&seen.server)
        .bind(&seen.zone)
        .optional(tx)
        .await?)
}

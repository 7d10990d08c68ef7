//! Claims and their private links, as stored.

mod requests;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::requests::*;
use super::{Finding, Observation, ProofRecord, looking::PATIENCE};
use crate::{
    exclusions::{Scope, Target},
    names::Host,
    portal::platform::{
        Portal, Result, Secret,
        audit::Actor,
        db::{Db, On, Time, Tx, sql, stored_as_text},
        i18n::Language,
        random_code,
    },
};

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
        let scope = match self {
            Self::Dns => Scope::Domain,
            Self::File => Scope::Host,
        };
        Target {
            scope,
            host: domain.clone(),
            path: None,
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

    pub fn reach(&self) -> Target {
        self.method.reach(&self.domain)
    }

    pub fn record(&self, portal: &Portal) -> ProofRecord {
        ProofRecord::new(portal.profile(), &self.domain, &self.proof_code)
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
    pub method: Method,
    pub language: Language,
    pub is_scripted: bool,
    pub at: Timestamp,
}

pub async fn insert(tx: &mut Tx, new: NewClaim<'_>) -> Result<Claim> {
    let insert = sql("INSERT INTO claims (reference, domain, method, proof_code, language, is_scripted, created_at, code_issued_at)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $7) RETURNING *")
    .bind(random_code::<7>())
    .bind(new.domain)
    .bind(new.method)
    .bind(random_code::<16>())
    .bind(new.language)
    .bind(i64::from(new.is_scripted))
    .bind(new.at);
    Ok(insert.one(tx).await?)
}

pub async fn add_link(tx: &mut Tx, claim: i64, is_mailed: bool) -> Result<Secret> {
    let secret = Secret::generate();
    let insert =
        sql("INSERT INTO claim_links (secret_hash, claim_id, is_mailed) VALUES ($1, $2, $3)");
    insert
        .bind(secret.hash())
        .bind(claim)
        .bind(i64::from(is_mailed))
        .run(tx)
        .await?;
    Ok(secret)
}

pub async fn by_id(on: impl Into<On<'_>>, id: i64) -> Result<Option<Claim>> {
    Ok(sql("SELECT * FROM claims WHERE id = $1")
        .bind(id)
        .optional(on)
        .await?)
}

pub async fn by_secret(db: &Db, secret: &Secret) -> Result<Option<(Claim, bool)>> {
    let link = sql("SELECT claim_id, is_mailed FROM claim_links WHERE secret_hash = $1")
        .bind(secret.hash());
    let Some((id, is_mailed)) = link.optional::<(i64, i64)>(db).await? else {
        return Ok(None);
    };
    Ok(by_id(db, id).await?.map(|claim| (claim, is_mailed != 0)))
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

/// Every change to a claim or its requests begins here, before the list's lock.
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

pub async fn set_method(tx: &mut Tx, id: i64, method: Method) -> Result<()> {
    sql("UPDATE claims SET method = $2 WHERE id = $1")
        .bind(id)
        .bind(method)
        .run(tx)
        .await?;
    Ok(())
}

/// Links that went to an earlier address confirm nothing about this one.
pub async fn set_email(tx: &mut Tx, id: i64, email: Option<&str>) -> Result<()> {
    sql("UPDATE claims SET email = $2, email_confirmed_at = NULL WHERE id = $1")
        .bind(id)
        .bind(email)
        .run(tx)
        .await?;
    sql("UPDATE claim_links SET is_mailed = 0 WHERE claim_id = $1")
        .bind(id)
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
    let update = sql("UPDATE claims SET round = round + 1, waiting_since = $2, finding = NULL, finding_server = NULL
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

pub async fn mark_proved(tx: &mut Tx, id: i64, at: Timestamp) -> Result<()> {
    sql("UPDATE claims SET waiting_since = NULL, proved_at = $2 WHERE id = $1")
        .bind(id)
        .bind(at)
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
        "UPDATE claims SET looked_at = $3, finding = $4, finding_server = $5
                      WHERE id = $1 AND round = $2 AND waiting_since IS NOT NULL RETURNING *",
    );
    Ok(update
        .bind(claim.id)
        .bind(claim.round)
        .bind(at)
        .bind(seen.finding)
        .bind(&seen.server)
        .optional(tx)
        .await?)
}

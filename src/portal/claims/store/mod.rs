//! Claims and their private links, as stored.

mod claim;
mod links;
mod requests;

use jiff::Timestamp;

pub use self::{claim::*, links::*, requests::*};
use super::{Method, Observation};
use crate::{
    i18n::Language,
    names::Host,
    portal::platform::{
        Result,
        db::{Db, On, Tx, sql},
        random_code,
    },
};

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
/// A caller that also needs the list or a second claim must lock the list first. This order prevents deadlocks.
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

/// Ends a wait with no proof. A claim that was proved before returns to that way of proof.
pub async fn end_round(tx: &mut Tx, id: i64) -> Result<()> {
    sql("UPDATE claims SET waiting_since = NULL,
             method = CASE WHEN proved_at IS NULL THEN method WHEN proved_host IS NULL THEN 'dns' ELSE 'file' END,
             file_host = CASE WHEN proved_at IS NULL THEN file_host ELSE proved_host END
         WHERE id = $1")
        .bind(id)
        .run(tx)
        .await?;
    Ok(())
}

/// Marks the claim as expired. Its code expires too, so that a record published late cannot prove a later request.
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

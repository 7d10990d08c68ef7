//! A claim's requests, as stored.

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    i18n::Message,
    names::Host,
    portal::{
        claims::{Method, RequestTerms, outcome::Outcome},
        platform::{
            Result,
            db::{Db, Json, On, Time, Tx, per_day, sql, stored_as_text},
        },
    },
};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RequestState {
    Pending,
    Held,
    Done,
    Refused,
    Cancelled,
    Expired,
}

stored_as_text!(RequestState);

impl RequestState {
    /// Whether the request may yet be carried out.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Held)
    }
}

#[derive(Debug, Clone, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Request {
    pub id: i64,
    #[serde(skip)]
    pub claim_id: i64,
    #[serde(flatten)]
    #[schema(value_type = RequestTerms)]
    #[sqlx(rename = "wish")]
    pub terms: Json<RequestTerms>,
    pub state: RequestState,
    pub created_at: Time,
    pub closed_at: Option<Time>,
    #[serde(flatten)]
    #[schema(value_type = Outcome)]
    pub outcome: Option<Json<Outcome>>,
    pub proved_at: Option<Time>,
    pub proved_by: Option<Method>,
    /// What was asked for, if a file proved only a part of it.
    #[serde(rename = "asked_for", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<RequestTerms>)]
    #[sqlx(rename = "whole_wish")]
    pub whole_terms: Option<Json<RequestTerms>>,
}

impl Request {
    /// Says that a file proved only a part of it, if so.
    pub fn narrowing(&self, domain: &Host) -> Option<Message> {
        let proved = self
            .whole_terms
            .as_ref()
            .and(self.terms.0.targets.first())?;
        let message = Message::new("request-narrowed").with("host", &proved.host);
        Some(message.with("domain", domain))
    }
}

pub async fn add_request(
    tx: &mut Tx,
    claim: i64,
    terms: &RequestTerms,
    at: Timestamp,
) -> Result<()> {
    let insert = sql(
        "INSERT INTO claim_requests (claim_id, wish, state, created_at) VALUES ($1, $2, 'pending', $3)",
    );
    insert
        .bind(claim)
        .bind(serde_json::to_string(terms)?)
        .bind(at)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn request(on: impl Into<On<'_>>, id: i64) -> Result<Option<Request>> {
    Ok(sql("SELECT * FROM claim_requests WHERE id = $1")
        .bind(id)
        .optional(on)
        .await?)
}

pub async fn requests(on: impl Into<On<'_>>, claim: i64) -> Result<Vec<Request>> {
    Ok(
        sql("SELECT * FROM claim_requests WHERE claim_id = $1 ORDER BY id")
            .bind(claim)
            .all(on)
            .await?,
    )
}

pub async fn held(db: &Db) -> Result<Vec<Request>> {
    Ok(
        sql("SELECT * FROM claim_requests WHERE state = 'held' ORDER BY id LIMIT 100")
            .all(db)
            .await?,
    )
}

pub async fn narrow(tx: &mut Tx, id: i64, terms: &RequestTerms) -> Result<()> {
    sql("UPDATE claim_requests SET whole_wish = wish, wish = $2 WHERE id = $1")
        .bind(id)
        .bind(serde_json::to_string(terms)?)
        .run(tx)
        .await?;
    Ok(())
}

/// Leaves the request held, until it is closed.
pub async fn mark_request_proved(
    tx: &mut Tx,
    id: i64,
    method: Method,
    at: Timestamp,
) -> Result<()> {
    let update = sql(
        "UPDATE claim_requests SET state = 'held', proved_by = $2, proved_at = $3 WHERE id = $1",
    );
    update.bind(id).bind(method).bind(at).run(tx).await?;
    Ok(())
}

pub async fn close_request(
    tx: &mut Tx,
    id: i64,
    state: RequestState,
    outcome: Option<&Outcome>,
    at: Timestamp,
) -> Result<()> {
    let update =
        sql("UPDATE claim_requests SET state = $2, outcome = $3, closed_at = $4 WHERE id = $1");
    update
        .bind(id)
        .bind(state)
        .bind(outcome.map(serde_json::to_string).transpose()?)
        .bind(at)
        .run(tx)
        .await?;
    Ok(())
}

/// Closes the claim's pending requests, and says whether there were any.
pub async fn close_pending(
    tx: &mut Tx,
    claim: i64,
    state: RequestState,
    at: Timestamp,
) -> Result<bool> {
    let update = sql(
        "UPDATE claim_requests SET state = $2, closed_at = $3 WHERE claim_id = $1 AND state = 'pending'",
    );
    Ok(update.bind(claim).bind(state).bind(at).run(tx).await? > 0)
}

/// Makes the claim's requests that wait for staff wait for a proof again, and says whether there were any.
pub async fn reopen_held(tx: &mut Tx, claim: i64) -> Result<bool> {
    let update = sql(
        "UPDATE claim_requests SET state = 'pending', proved_at = NULL, proved_by = NULL
                      WHERE claim_id = $1 AND state = 'held'",
    );
    Ok(update.bind(claim).run(tx).await? > 0)
}

pub async fn requests_per_day(db: &Db, since: Timestamp) -> Result<Vec<(Time, i64)>> {
    Ok(per_day("claim_requests", since).all(db).await?)
}

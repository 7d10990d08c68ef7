//! Turns for a crawler that sends its requests by itself.

use std::{collections::BTreeMap, time::Duration};

use axum::{Json, extract::State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{ApiResult, Body, Sidecar, checks::Clearance, up_to_one_past};
use crate::{
    crawler::{ForPage, Gate, MAX_BATCH, Patience, Refusal, Ticket, host_key},
    error::{Error, Result},
    i18n::Message,
    names::parse_url,
    pacing::{End, Key, Outcome, retry_after},
};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Deserialize, utoipa::ToSchema)]
pub struct TurnRequest {
    url: String,
    bot: String,
    /// How many seconds to wait for the turn, up to 60. By default it does not wait.
    #[serde(default)]
    wait: f64,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct TurnAnswer {
    #[serde(flatten)]
    clearance: Clearance,
    /// Report it to `POST fetches` as soon as the request is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<String>,
    /// After so many seconds the request must be given up.
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<f64>,
    /// The user agent, and the signature if there is one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(required = false)]
    headers: BTreeMap<&'static str, String>,
}

/// Asks for leave to send one request now. A redirect needs a turn of its own.
#[utoipa::path(
    post, path = "/turns",
    operation_id = "turns_take", tag = "worker",
    request_body = TurnRequest,
    responses((status = 200, body = TurnAnswer)),
    security(("bearer" = []))
)]
pub async fn take(
    State(sidecar): State<Sidecar>,
    Body(request): Body<TurnRequest>,
) -> ApiResult<Json<TurnAnswer>> {
    let (gate, _) = sidecar.parts()?;
    let url = parse_url(&request.url).map_err(|error| Error::invalid("url", error))?;
    let bot = gate.bot(Some(&request.bot))?;
    let wait = Duration::from_secs_f64(request.wait.clamp(0.0, LONGEST_WAIT.as_secs_f64()));
    let errand = ForPage::new(gate, &bot, Patience::Until(Instant::now() + wait), false);
    let (decision, turn) = match errand.clear(&url, false).await {
        Ok((assessed, turn)) => (assessed.decision, Some(turn)),
        Err(Refusal::No(decision)) => (decision, None),
        Err(Refusal::Unsure(error)) => return Err(error.into()),
    };
    let mut headers = BTreeMap::new();
    if let Some(turn) = &turn {
        headers.insert("User-Agent", bot.user_agent.clone());
        let signature = turn
            .signature
            .iter()
            .flat_map(|signature| signature.headers());
        headers.extend(signature.map(|(name, value)| (name, value.to_owned())));
    }
    Ok(Json(TurnAnswer {
        clearance: Clearance {
            decision,
            user_agent: bot.user_agent.clone(),
        },
        timeout: turn.is_some().then_some(bot.timeout.as_secs_f64()),
        turn: turn
            .and_then(|turn| turn.hand_over())
            .map(|ticket| ticket.to_string()),
        headers,
    }))
}

#[derive(Deserialize, utoipa::ToSchema)]
pub struct Fetches {
    #[serde(deserialize_with = "up_to_one_past::<MAX_BATCH, _, _>")]
    fetches: Vec<Fetch>,
}

#[derive(Deserialize, utoipa::ToSchema)]
pub struct Fetch {
    url: String,
    bot: String,
    /// When the request was sent.
    #[schema(value_type = String, format = DateTime)]
    at: Timestamp,
    turn: Option<String>,
    status: Option<u16>,
    /// The answer's `Retry-After`, as it came or in seconds.
    retry_after: Option<RetryAfter>,
    /// Any word, such as `timeout`, if the request got no whole answer.
    failure: Option<String>,
}

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(untagged)]
pub enum RetryAfter {
    Seconds(f64),
    Header(String),
}

impl Fetch {
    fn to_end(&self, gate: &Gate) -> Result<End> {
        let url = parse_url(&self.url).map_err(|error| Error::invalid("url", error))?;
        gate.bot(Some(&self.bot))?;
        let Ticket { turn, keys } = match &self.turn {
            Some(turn) => turn
                .parse()
                .map_err(|_| Error::invalid("turn", Message::new("turn-unknown")))?,
            // A report that is sent again gets the same number, and so counts once.
            None => Ticket {
                turn: Key::of(&[url.as_str(), &self.bot, &self.at.to_string()]).0,
                keys: Vec::new(),
            },
        };
        let asked = || match self.retry_after.as_ref()? {
            RetryAfter::Seconds(seconds) => {
                retry_after(&seconds.to_string(), None, gate.clock.now())
            }
            RetryAfter::Header(value) => retry_after(value, None, gate.clock.now()),
        };
        let outcome = match self.status.map(|status| Outcome::of_status(status, asked)) {
            None | Some(Outcome::Fine)
                if self.failure.as_ref().is_some_and(|word| !word.is_empty()) =>
            {
                Some(Outcome::Failed)
            }
            outcome => outcome,
        };
        Ok(End {
            turn,
            host: host_key(&url),
            keys,
            outcome,
        })
    }
}

/// Ends each request's turn, and makes all workers back off where a site asks for it. A report that is sent twice counts once.
///
/// A faulty report gives 400, and the others of its batch still count.
#[utoipa::path(
    post, path = "/fetches",
    operation_id = "turns_report", tag = "worker",
    request_body = Fetches,
    responses((status = 200, body = Object)),
    security(("bearer" = []))
)]
pub async fn report(
    State(sidecar): State<Sidecar>,
    Body(Fetches { fetches }): Body<Fetches, 32>,
) -> ApiResult<Json<serde_json::Value>> {
    let (gate, _) = sidecar.parts()?;
    if fetches.len() > MAX_BATCH {
        return Err(Error::invalid(
            "fetches",
            Message::new("batch-too-large").with("limit", MAX_BATCH),
        )
        .into());
    }
    let mut first_fault = Ok(());
    for fetch in &fetches {
        first_fault = first_fault.and(fetch.to_end(gate).map(|end| gate.turns.end(end)));
    }
    gate.turns.flush().await;
    first_fault?;
    Ok(Json(serde_json::json!({"noted": fetches.len()})))
}

//! Questions about URLs.

use std::borrow::Cow;

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};

use super::{ApiResult, JSON, Query, RawBody, Sidecar, up_to_one_past};
use crate::{
    crawler::{Decision, Listing},
    error::Error,
    exclusions::Status,
    i18n::Message,
    names::{LazyUrl, NameError, parse_url},
};

const MAX_URLS: usize = 10_000;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Question {
    url: String,
    bot: Option<String>,
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Detail {
    /// Adds what `turns/batch` needs to keep owners' slow-downs.
    #[serde(default)]
    gaps: bool,
}

fn invalid_url(error: NameError) -> Error {
    Error::invalid("url", error)
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Clearance {
    #[serde(flatten)]
    pub decision: Decision,
    /// What the bot must send, since the site's robots.txt was read as that.
    pub user_agent: String,
}

/// The whole engine: the list, then robots.txt. Without `bot`, every bot must be allowed.
#[utoipa::path(
    get, path = "/gate",
    operation_id = "gate", tag = "worker",
    params(Question),
    responses((status = 200, body = Clearance)),
    security(("bearer" = []))
)]
pub async fn gate(
    State(sidecar): State<Sidecar>,
    Query(question): Query<Question>,
) -> ApiResult<Json<Clearance>> {
    let (gate, _) = sidecar.parts()?;
    let url = parse_url(&question.url).map_err(invalid_url)?;
    let bot = gate.bot(question.bot.as_deref())?;
    let decision = match question.bot {
        Some(_) => gate.ask(&url, bot.name()).await?,
        None => gate.ask_for_all(&url).await?,
    };
    Ok(Json(Clearance {
        decision,
        user_agent: bot.user_agent.clone(),
    }))
}

/// Whether the list excludes a URL. Indexers may ask too.
#[utoipa::path(
    get, path = "/exclusions/check",
    operation_id = "entries_check_one", tag = "worker",
    params(Question, Detail),
    responses((status = 200, body = Listing)),
    security(("bearer" = []))
)]
pub async fn check_one(
    State(sidecar): State<Sidecar>,
    Query(question): Query<Question>,
    Query(detail): Query<Detail>,
) -> ApiResult<Json<Listing>> {
    let ((gate, mirror), name) = (sidecar.parts()?, question.bot.as_deref());
    let bot = gate.bot(name)?;
    let url = LazyUrl::parse(&question.url).map_err(invalid_url)?;
    Ok(Json(mirror.consult(|list| match detail.gaps {
        true => list.listing(&url, bot.name()),
        false => Listing {
            status: gate.status_in(list, &url, name),
            gaps: Vec::new(),
        },
    })?))
}

#[derive(Deserialize, utoipa::ToSchema)]
pub struct Questions<'a> {
    #[serde(borrow, deserialize_with = "up_to_one_past::<MAX_URLS, _, _>")]
    #[schema(value_type = Vec<String>, max_items = 10000)]
    urls: Vec<Borrowed<'a>>,
    bot: Option<String>,
}

#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

impl AsRef<str> for Borrowed<'_> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Answer {
    #[serde(flatten)]
    status: Status,
    /// Why the URL cannot be read. It then counts as excluded.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl From<Result<Status, NameError>> for Answer {
    fn from(checked: Result<Status, NameError>) -> Self {
        Self {
            status: checked.unwrap_or(Status {
                excluded: true,
                ..Status::default()
            }),
            error: checked.err().map(|error| error.to_string()),
        }
    }
}

#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it describes what `answer` writes")]
pub struct Answers {
    results: Vec<Answer>,
}

/// Whether the list excludes each of many URLs, in order. Indexers may ask too.
#[utoipa::path(
    post, path = "/exclusions/check",
    operation_id = "entries_check_many", tag = "worker",
    request_body = Questions,
    responses((status = 200, body = Answers)),
    security(("bearer" = []))
)]
pub async fn check_many(State(sidecar): State<Sidecar>, body: RawBody<80>) -> ApiResult<Response> {
    let json = match body.is_large() {
        true => tokio::task::spawn_blocking(move || answer(&sidecar, &body))
            .await
            .map_err(anyhow::Error::from)?,
        false => answer(&sidecar, &body),
    };
    Ok((JSON, json?).into_response())
}

fn answer(sidecar: &Sidecar, body: &RawBody<80>) -> ApiResult<Vec<u8>> {
    let Questions { urls, bot } = body.json()?;
    if urls.len() > MAX_URLS {
        return Err(Error::invalid(
            "urls",
            Message::new("check-too-many-urls").with("limit", MAX_URLS),
        )
        .into());
    }
    let (gate, mirror) = sidecar.parts()?;
    let statuses = gate.check_many(mirror, &urls, bot.as_deref())?;
    // Most answers are the same, and copying that one is several times as fast as encoding it.
    let (usual, mut json) = (
        serde_json::to_vec(&Answer::from(Ok(Status::default())))?,
        br#"{"results":["#.to_vec(),
    );
    json.reserve(statuses.len() * (usual.len() + 1));
    for status in statuses {
        match status == Ok(Status::default()) {
            true => json.extend_from_slice(&usual),
            false => serde_json::to_writer(&mut json, &Answer::from(status))?,
        }
        json.push(b',');
    }
    json.pop_if(|last| *last == b',');
    json.extend(b"]}");
    Ok(json)
}

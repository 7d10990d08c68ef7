//! Questions about URLs, answered from memory. The portal and a local mirror mount the same handlers.

use std::{borrow::Cow, sync::Arc};

use axum::{
    Json, Router,
    extract::{FromRequestParts, State},
    http::header,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::{Deserialize, Serialize};

use crate::{
    crawler::{Decision, Gate, Mirror},
    exclusions::Status,
    names::{LazyUrl, NameError, parse_url},
    portal::{
        platform::{Error, Result, i18n::Message},
        web::{
            Routes, Web,
            api::{ApiResult, Query, RawBody, up_to_one_past, wrong_method},
        },
    },
};

const MAX_URLS: usize = 10_000;

pub trait Engine: Clone + Send + Sync + 'static {
    /// An error while there is no list to answer from.
    fn parts(&self) -> Result<(&Arc<Gate>, &Arc<Mirror>)>;
}

impl Engine for Web {
    fn parts(&self) -> Result<(&Arc<Gate>, &Arc<Mirror>)> {
        Ok((&self.gate, &self.mirror))
    }
}

/// Adds these routes to the others. `Fetcher` is the extractor that guards the gate, and `Admitted` the one for the list.
pub fn routes<E, Fetcher, Admitted>(others: Router<E>, engine: E) -> Routes
where
    E: Engine,
    Fetcher: FromRequestParts<E> + Send + 'static,
    Admitted: FromRequestParts<E> + Send + 'static,
{
    const CHECK: &str = "/bot/api/v1/exclusions/check";
    let own = Router::new()
        .route("/bot/api/v1/gate", get(gate::<E, Fetcher>))
        .route(
            CHECK,
            get(check_one::<E, Admitted>).post(check_many::<E, Admitted>),
        )
        .method_not_allowed_fallback(wrong_method);
    Routes::new(others.merge(own).with_state(engine.clone())).with_shortcut(
        CHECK,
        check_one::<E, Admitted>,
        engine,
    )
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Question {
    url: String,
    bot: Option<String>,
}

fn invalid_url(error: NameError) -> Error {
    Error::invalid("url", error)
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Clearance {
    #[serde(flatten)]
    decision: Decision,
    /// What the bot must send, since the site's robots.txt was read as that.
    user_agent: String,
}

/// The whole engine: the list, then robots.txt. Without `bot`, every bot must be allowed.
#[utoipa::path(
    get, path = "/gate",
    operation_id = "gate", tag = "worker",
    params(Question),
    responses((status = 200, body = Clearance)),
    security(("bearer" = []))
)]
pub async fn gate<E: Engine, Admitted>(
    _: Admitted,
    State(engine): State<E>,
    Query(question): Query<Question>,
) -> ApiResult<Json<Clearance>> {
    let (gate, _) = engine.parts()?;
    let url = parse_url(&question.url).map_err(invalid_url)?;
    let (_, bot) = gate.bot(question.bot.as_deref())?;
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
    params(Question),
    responses((status = 200, body = Status)),
    security(("bearer" = []))
)]
pub async fn check_one<E: Engine, Admitted>(
    _: Admitted,
    State(engine): State<E>,
    Query(question): Query<Question>,
) -> ApiResult<Json<Status>> {
    let ((gate, mirror), bot) = (engine.parts()?, question.bot.as_deref());
    gate.bot(bot)?;
    let url = LazyUrl::parse(&question.url).map_err(invalid_url)?;
    Ok(Json(
        mirror.consult(|list| gate.status_in(list, &url, bot))?,
    ))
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

#[derive(Serialize, utoipa::ToSchema)]
pub struct Answer {
    #[serde(flatten)]
    status: Status,
    /// Why the URL cannot be read. It then counts as excluded.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Answers {
    results: Vec<Answer>,
}

/// The same for many URLs, in order.
#[utoipa::path(
    post, path = "/exclusions/check",
    operation_id = "entries_check_many", tag = "worker",
    request_body = Questions,
    responses((status = 200, body = Answers)),
    security(("bearer" = []))
)]
pub async fn check_many<E: Engine, Admitted>(
    _: Admitted,
    State(engine): State<E>,
    body: RawBody<80>,
) -> ApiResult<Response> {
    let json = match body.is_large() {
        true => tokio::task::spawn_blocking(move || answer(&engine, &body))
            .await
            .map_err(anyhow::Error::from)?,
        false => answer(&engine, &body),
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], json?).into_response())
}

fn answer(engine: &impl Engine, body: &RawBody<80>) -> ApiResult<Vec<u8>> {
    let Questions { urls, bot } = body.json()?;
    if urls.len() > MAX_URLS {
        return Err(Error::invalid(
            "urls",
            Message::new("check-too-many-urls").with("limit", MAX_URLS),
        )
        .into());
    }
    let ((gate, mirror), bot) = (engine.parts()?, bot.as_deref());
    gate.bot(bot)?;
    mirror.head()?;
    let mut results = Vec::with_capacity(urls.len());
    // In pieces, so that changes to the list wait only briefly.
    for urls in urls.chunks(256) {
        let parsed: Vec<_> = urls
            .iter()
            .map(|Borrowed(url)| LazyUrl::parse(url))
            .collect();
        mirror.consult(|list| {
            list.prefetch(parsed.iter().flatten());
            results.extend(parsed.iter().map(|url| match url {
                Ok(url) => Answer {
                    status: gate.status_in(list, url, bot),
                    error: None,
                },
                Err(error) => Answer {
                    status: Status {
                        excluded: true,
                        ..Status::default()
                    },
                    error: Some(error.to_string()),
                },
            }));
        })?;
    }
    Ok(serde_json::to_vec(&Answers { results })?)
}

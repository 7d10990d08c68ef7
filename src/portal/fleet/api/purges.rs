use axum::{Json, extract::State};
use serde::Deserialize;

use crate::{
    exclusions::DuePurges,
    portal::{
        fleet::{purges, workers},
        web::{Web, callers::Indexer},
    },
    sidecar::{ApiResult, Body, Path, Query},
};

const MOST_PER_ANSWER: u32 = 1000;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DueQuery {
    #[serde(default)]
    after: i64,
    limit: Option<u32>,
}

/// The purges that this indexer has yet to confirm.
#[utoipa::path(
    get, path = "/purges",
    operation_id = "entries_due", tag = "indexer",
    params(DueQuery),
    responses((status = 200, body = DuePurges)),
    security(("bearer" = []))
)]
pub async fn due(
    Indexer(caller): Indexer,
    State(web): State<Web>,
    Query(query): Query<DueQuery>,
) -> ApiResult<Json<DuePurges>> {
    let count = query.limit.unwrap_or(MOST_PER_ANSWER).min(MOST_PER_ANSWER);
    workers::settle(&web).await?;
    Ok(Json(DuePurges {
        purges: purges::due(&web, caller.store()?, query.after, count.into()).await?,
    }))
}

#[derive(Deserialize, utoipa::ToSchema)]
pub struct Done {
    pages: Option<u64>,
}

/// Confirms a purge.
#[utoipa::path(
    post, path = "/purges/{id}",
    operation_id = "entries_confirm", tag = "indexer",
    params(("id" = i64, Path)),
    request_body = Done,
    responses((status = 200, body = Object)),
    security(("bearer" = []))
)]
pub async fn confirm(
    Indexer(caller): Indexer,
    State(web): State<Web>,
    Path(id): Path<i64>,
    Body(done): Body<Done>,
) -> ApiResult<Json<serde_json::Value>> {
    purges::confirm(
        &web,
        caller.store()?,
        id,
        done.pages.and_then(|pages| pages.try_into().ok()),
    )
    .await?;
    Ok(Json(serde_json::json!({"confirmed": true})))
}

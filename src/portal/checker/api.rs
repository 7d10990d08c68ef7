use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};

use super::{
    json::ReportJson,
    question::MAX_URLS,
    writing::{MAX_PATHS, Order},
};
use crate::{
    i18n::Message,
    names::trim_pasted,
    portal::{
        platform::{Error, computing::Asker},
        web::{Web, callers::Limited},
    },
    sidecar::{ApiResult, Body, up_to_one_past},
};

#[derive(Deserialize, utoipa::ToSchema)]
pub struct CheckRequest {
    #[serde(deserialize_with = "up_to_one_past::<MAX_URLS, _, _>")]
    urls: Vec<String>,
    bot: Option<String>,
    robots_txt: Option<String>,
}

/// Tests URLs against the live robots.txt, or against a given text.
#[utoipa::path(
    post, path = "/robots/check",
    operation_id = "checker_check", tag = "anyone",
    request_body = CheckRequest,
    responses((status = 200, body = ReportJson))
)]
pub async fn check(
    State(web): State<Web>,
    Limited(visitor): Limited,
    Body(request): Body<CheckRequest, 24>,
) -> ApiResult<Response> {
    let pasted = request.robots_txt.map(String::into_bytes);
    let report = super::check(&web, visitor, &request.urls, request.bot.as_deref(), pasted).await?;
    Ok(Json(report.to_json()).into_response())
}

/// A field that is not understood is refused, since dropping it could widen the rule.
#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteRequest {
    /// Empty if the site has no file yet.
    robots_txt: String,
    /// Writes "search yes, AI no" for every crawler, in place of a block. Then leave out `bots`.
    #[serde(default)]
    no_ai: bool,
    #[serde(default, deserialize_with = "up_to_one_past::<1000, _, _>")]
    bots: Vec<String>,
    /// `/` for the whole site.
    #[serde(deserialize_with = "up_to_one_past::<MAX_PATHS, _, _>")]
    paths: Vec<String>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Written {
    robots_txt: String,
}

/// Changes a robots.txt so that it blocks these bots from these paths, and nothing else. 400 if that cannot be done.
#[utoipa::path(
    post, path = "/robots/write",
    operation_id = "checker_write", tag = "anyone",
    request_body = WriteRequest,
    responses((status = 200, body = Written))
)]
pub async fn write(
    State(web): State<Web>,
    Limited(visitor): Limited,
    Body(request): Body<WriteRequest, 24>,
) -> ApiResult<Json<Written>> {
    let paths = request.paths.join("\n");
    if trim_pasted(&paths).is_empty() {
        return Err(Error::invalid("paths", Message::new("suggest-no-path")).into());
    }
    if request.no_ai && !request.bots.is_empty() {
        return Err(Error::invalid("bots", Message::new("suggest-no-ai-bots")).into());
    }
    let order = Order {
        no_ai: request.no_ai,
        robots_txt: &request.robots_txt,
        bots: &request.bots,
        paths: &paths,
        site: None,
    };
    let written = order.write(&web, Asker::of(visitor)).await?;
    Ok(Json(Written {
        robots_txt: written.text,
    }))
}

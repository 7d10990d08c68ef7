use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::Deserialize;

use super::{json::ReportJson, question::MAX_URLS};
use crate::portal::web::{
    Web,
    api::{ApiResult, Body, Limited, up_to_one_past},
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

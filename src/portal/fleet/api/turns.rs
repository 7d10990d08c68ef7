use axum::{Json, extract::State};

use crate::{
    crawler::{Batch, MAX_BATCH, Reply},
    i18n::Message,
    portal::{
        fleet::turns,
        platform::Error,
        web::{Web, callers::Worker},
    },
    sidecar::{ApiResult, Body},
};

/// A host name with a port.
const MAX_AUTHORITY_BYTES: usize = 260;

/// How mirrors, proxies and Rust workers take their turns and get signatures. Other programs use `POST turns`.
#[utoipa::path(
    post, path = "/turns/batch",
    operation_id = "turns_batch", tag = "worker",
    request_body = Batch,
    responses((status = 200, body = Reply)),
    security(("bearer" = []))
)]
pub async fn batch(
    _: Worker,
    State(web): State<Web>,
    Body(batch): Body<Batch, 16>,
) -> ApiResult<Json<Reply>> {
    if batch
        .asks
        .len()
        .max(batch.ends.len())
        .max(batch.sign.len())
        .max(batch.held.len())
        > MAX_BATCH
    {
        return Err(
            Error::invalid("", Message::new("batch-too-large").with("limit", MAX_BATCH)).into(),
        );
    }
    // A line break would let a worker have any text signed.
    let is_authority = |site: &String| {
        site.len() <= MAX_AUTHORITY_BYTES && site.bytes().all(|byte| byte.is_ascii_graphic())
    };
    if !batch.sign.iter().all(is_authority) {
        return Err(Error::invalid("sign", Message::new("name-error-malformed")).into());
    }
    Ok(Json(turns::exchange(&web, &batch).await?))
}

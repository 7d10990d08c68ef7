//! Bounds the memory that visitors' uploads take, by refusing one before it is read.

use axum::{
    body::HttpBody,
    extract::{FromRequestParts, Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::{Web, api::Limited};
use crate::portal::platform::{Error, limits::Visitor, slots::Slots};

const LARGE_BYTES: u64 = 256 << 10;

pub(super) fn slots() -> Slots {
    Slots::new(4, 16)
}

/// `Refusal` is the form that the routes give their errors.
pub async fn admit<Refusal: From<Error> + IntoResponse>(
    State(web): State<Web>,
    visitor: Visitor,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let size = request.body().size_hint().upper();
    if size.is_some_and(|bytes| bytes < LARGE_BYTES) {
        return Ok(next.run(request).await);
    }
    let (mut parts, body) = request.into_parts();
    let _slot = match Limited::from_request_parts(&mut parts, &web).await {
        Ok(Limited(None)) => None,
        _ => Some(web.0.large_bodies.take(visitor)?),
    };
    Ok(next.run(Request::from_parts(parts, body)).await)
}

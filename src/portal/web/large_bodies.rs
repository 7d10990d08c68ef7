//! Bounds the memory that visitors' uploads take, by refusing one before it is read.

use axum::{
    body::{Body, HttpBody},
    extract::{FromRequestParts, Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tower_http::timeout::DeadlineBody;
use tower_sessions::Session;

use super::{Web, callers::Limited};
use crate::{
    portal::{
        auth::sessions,
        platform::{Error, limits::Visitor, slots::Slots},
    },
    sidecar::BODY_TIME,
};

const LARGE_BYTES: u64 = 256 << 10;

pub(super) fn slots() -> Slots {
    Slots::new(4, 16)
}

/// Limits how many large uploads visitors can have under way. `Refusal` is the error type of the guarded routes.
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
    let is_staff = match parts.extensions.get::<Session>() {
        Some(session) => sessions::signed_in(&web, session).await?.is_some(),
        None => false,
    };
    if is_staff
        || matches!(
            Limited::from_request_parts(&mut parts, &web).await,
            Ok(Limited(None))
        )
    {
        return Ok(next.run(Request::from_parts(parts, body)).await);
    }
    let _slot = web.0.large_bodies.take(visitor)?;
    let body = Body::new(DeadlineBody::new(BODY_TIME, body));
    Ok(next.run(Request::from_parts(parts, body)).await)
}

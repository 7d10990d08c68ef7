//! The answers that the proxy gives in place of a site's. A header says why, and the body says it in words.

use std::fmt::Display;

use axum::{
    http::{StatusCode, header},
    response::{AppendHeaders, IntoResponse, Response},
};

use super::body::BodyError;
use crate::crawler::{Decision, Failure, GateError, GateReason};

/// After how many seconds a crawler should try again while the proxy has no current list.
const STALE_RETRY: u64 = 5;

fn own_answer(
    status: StatusCode,
    why: (&'static str, &'static str),
    retry_after: Option<u64>,
    text: impl Display,
) -> Response {
    let retry_after = AppendHeaders(retry_after.map(|seconds| (header::RETRY_AFTER, seconds)));
    (
        status,
        [why, ("cache-control", "no-store")],
        retry_after,
        format!("botportal: {text}\n"),
    )
        .into_response()
}

fn forbidden(reason: &'static str, text: impl Display) -> Response {
    own_answer(
        StatusCode::FORBIDDEN,
        ("botportal-refused", reason),
        None,
        text,
    )
}

pub fn method() -> Response {
    forbidden("method", "only GET and HEAD are sent")
}

pub fn address(text: impl Display) -> Response {
    forbidden("address", text)
}

pub fn reserved(text: impl Display) -> Response {
    forbidden("reserved", text)
}

pub fn credentials(text: impl Display) -> Response {
    let challenge = ("proxy-authenticate", "Basic realm=\"botportal\"");
    own_answer(
        StatusCode::PROXY_AUTHENTICATION_REQUIRED,
        challenge,
        None,
        text,
    )
}

pub fn of_decision(decision: Decision) -> Response {
    match (decision.reason, decision.failure, decision.retry_after) {
        (GateReason::Excluded, ..) => forbidden("excluded", decision),
        (GateReason::Paused, ..) => forbidden("paused", decision),
        (GateReason::Reserved, ..) => reserved(decision),
        (_, Some(failure @ (Failure::NotPublic | Failure::Port)), _) => address(failure),
        (.., Some(wait)) => {
            let seconds = (wait.as_secs_f64().ceil() as u64).max(1);
            own_answer(
                StatusCode::TOO_MANY_REQUESTS,
                ("botportal-refused", "later"),
                Some(seconds),
                decision,
            )
        }
        (GateReason::Robots(_) | GateReason::Later, ..) => forbidden("robots", decision),
    }
}

pub fn of_gate_error(error: GateError) -> Response {
    match error {
        GateError::UnknownBot(_) => credentials(error),
        GateError::Stale(_) | GateError::Portal(_) => own_answer(
            StatusCode::SERVICE_UNAVAILABLE,
            ("botportal-refused", "stale"),
            Some(STALE_RETRY),
            error,
        ),
    }
}

pub fn of_failure(failure: Failure) -> Response {
    let status = match failure {
        Failure::NotPublic | Failure::Port => return address(failure),
        Failure::Timeout => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::BAD_GATEWAY,
    };
    own_answer(status, ("botportal-failure", failure.into()), None, failure)
}

/// For a body that could not be read.
pub fn of_body_error(error: BodyError) -> Response {
    match error {
        BodyError::Site(failure) => of_failure(failure),
        BodyError::TooLarge => own_answer(
            StatusCode::BAD_GATEWAY,
            ("botportal-failure", "too_large"),
            None,
            error,
        ),
    }
}

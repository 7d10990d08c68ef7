//! The routes that workers call, answered from memory. `botportal mirror` serves them, and the portal mounts the same.
//!
//! Nothing here knows of a database or of mail. The portal's other API routes use its extractors and errors too.

mod body;
mod checks;
mod listener;
mod problem;
pub(crate) mod proxy;
mod turns;
mod uses;

use std::sync::{Arc, OnceLock};

use axum::{
    Router,
    extract::{FromRequestParts, State},
    http::{HeaderName, header::CONTENT_TYPE},
    routing::get,
};
use utoipa_axum::{router::OpenApiRouter, routes};

pub use self::{
    body::{BODY_TIME, Body, RawBody, up_to_one_past},
    listener::serve_until,
    problem::{ApiResult, Problem, no_such_route, wrong_method},
};
use crate::crawler::{API_PATH, Gate, Mirror, Stale};

/// The header for JSON that is already encoded.
pub const JSON: [(HeaderName, &str); 1] = [(CONTENT_TYPE, "application/json")];

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Problem))]
pub struct Query<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Problem))]
pub struct Path<T>(pub T);

/// The routes for those who send requests to sites.
pub fn gate_routes() -> OpenApiRouter<Sidecar> {
    OpenApiRouter::new()
        .routes(routes!(checks::gate))
        .routes(routes!(turns::take))
        .routes(routes!(turns::report))
        .routes(routes!(uses::uses))
}

/// The routes that only read the list.
pub fn list_routes() -> OpenApiRouter<Sidecar> {
    OpenApiRouter::new().routes(routes!(checks::check_one, checks::check_many))
}

/// What the worker routes answer from. They give 503 until it is opened.
#[derive(Clone, Default)]
pub struct Sidecar(Arc<OnceLock<(Arc<Gate>, Arc<Mirror>)>>);

impl Sidecar {
    pub fn open(&self, gate: &Arc<Gate>, mirror: &Arc<Mirror>) {
        self.0.get_or_init(|| (gate.clone(), mirror.clone()));
    }

    fn parts(&self) -> Result<(&Gate, &Mirror), Stale> {
        let (gate, mirror) = self.0.get().ok_or(Stale)?;
        Ok((gate, mirror))
    }

    /// All that a mirror serves. It asks for no token.
    pub fn router(&self) -> Router {
        let api = Router::from(gate_routes().merge(list_routes()));
        Router::new()
            .nest(API_PATH, api.method_not_allowed_fallback(wrong_method))
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(readiness))
            .fallback(no_such_route)
            .with_state(self.clone())
    }
}

async fn readiness(State(sidecar): State<Sidecar>) -> ApiResult<&'static str> {
    sidecar.parts()?.1.head()?;
    Ok("ok\n")
}

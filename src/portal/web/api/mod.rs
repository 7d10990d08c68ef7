//! What API routes share.

mod body;
mod callers;
mod problem;

use axum::extract::FromRequestParts;

pub use self::{
    body::{BODY_TIME, Body, RawBody, up_to_one_past},
    callers::{Bearer, Indexer, Limited, ListReader, Provisioner, Worker},
    problem::{ApiResult, Problem, no_such_route, wrong_method},
};

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Problem))]
pub struct Query<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Problem))]
pub struct Path<T>(pub T);

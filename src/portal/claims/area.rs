use axum::routing::get;
use futures_util::FutureExt;
use utoipa_axum::routes;

use super::{
    api, erasing, keep_record_names, links,
    mail::MailOwner,
    pages::{
        claim::{self, ClaimForm},
        desk::DecisionForm,
        request::RequestForm,
    },
    rounds::LookForProof,
};
use crate::portal::{
    platform::jobs::Kind,
    web::{Area, Routes, Web, forms},
};

pub const AREA: Area = Area {
    routes,
    start: &[|portal| keep_record_names(portal).boxed()],
    jobs: &[Kind::of::<LookForProof>(), Kind::of::<MailOwner>()],
    tidy: &[|portal| erasing::apply_retention(portal).boxed()],
    ..Area::EMPTY
};

fn routes(_: &Web, routes: Routes) -> anyhow::Result<Routes> {
    Ok(routes
        .public(links::REMOVE, forms::route::<RequestForm>())
        .public(links::CLAIM, forms::route::<ClaimForm>())
        .public(links::NEW_REQUEST, forms::route::<RequestForm>())
        .public(links::ERASED, get(claim::erased))
        .desk(links::CLAIMS, forms::route::<DecisionForm>())
        .api(routes!(api::create))
        .api(routes!(api::show, api::erase))
        .api(routes!(api::look))
        .api(routes!(api::request))
        .api(routes!(api::cancel))
        .api(routes!(api::erase_email))
        .api(routes!(api::retire_others)))
}

use axum::{Extension, middleware::from_extractor_with_state};
use futures_util::FutureExt;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    api::{
        self,
        following::{self, FeedServer},
        purges,
    },
    links,
    pages::{entry::LiftForm, workers::WorkersForm},
    turns, workers,
};
use crate::{
    portal::web::{
        Area, Routes, Web,
        callers::{ListReader, Worker},
        forms,
    },
    sidecar::{self, Sidecar},
};

pub const AREA: Area = Area {
    routes,
    start: &[|portal| turns::start(portal).boxed()],
    tasks: &[
        |portal| turns::run(portal).boxed(),
        |portal| workers::keep_settling(portal).boxed(),
    ],
    tidy: &[
        |portal| turns::forget_idle(portal).boxed(),
        |portal| workers::forget_stopped(portal).boxed(),
    ],
    ..Area::EMPTY
};

fn routes(web: &Web, routes: Routes) -> anyhow::Result<Routes> {
    let api = OpenApiRouter::new()
        .routes(routes!(following::changes))
        .layer(Extension(FeedServer::new(web.portal().clone())))
        .routes(routes!(following::release))
        .routes(routes!(api::turns::batch))
        .routes(routes!(purges::due))
        .routes(routes!(purges::confirm));
    Ok(routes
        .desk(links::ENTRY, forms::route::<LiftForm>())
        .desk(links::WORKERS, forms::route::<WorkersForm>())
        .fleet_api(sidecar_routes(web))
        .fleet_api(api))
}

/// The routes that a mirror serves too. Here they need a token.
fn sidecar_routes(web: &Web) -> OpenApiRouter<Web> {
    let state = Sidecar::default();
    state.open(&web.gate, &web.mirror);
    let gate =
        sidecar::gate_routes().route_layer(from_extractor_with_state::<Worker, _>(web.clone()));
    let list =
        sidecar::list_routes().route_layer(from_extractor_with_state::<ListReader, _>(web.clone()));
    gate.merge(list).with_state(state)
}

use anyhow::Context;
use axum::{extract::DefaultBodyLimit, routing::get};
use futures_util::FutureExt;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    api,
    binding::{self, Fit},
    feed, imports, links,
    pages::{import, list},
    vanished,
};
use crate::portal::{
    platform::{Portal, Result},
    web::{Area, Routes, Web, forms},
};

pub const AREA: Area = Area {
    routes,
    start: &[|portal| load(portal).boxed()],
    tasks: &[
        |portal| feed::watch(portal).boxed(),
        |portal| feed::keep_whole(portal).boxed(),
    ],
    tidy: &[
        |portal| imports::delete_leftovers(portal).boxed(),
        |portal| vanished::forget_settled(portal).boxed(),
    ],
    ..Area::EMPTY
};

fn routes(_: &Web, routes: Routes) -> anyhow::Result<Routes> {
    let api = OpenApiRouter::new()
        .routes(routes!(api::whole))
        .routes(routes!(api::hand_back));
    Ok(routes
        .desk(links::ENTRIES, forms::route::<list::EntryForm>())
        .desk(links::EXPORT, get(list::export))
        .desk(
            links::IMPORTS,
            forms::route::<import::UploadForm>()
                .layer(DefaultBodyLimit::max(import::MAX_FORM_BYTES)),
        )
        .desk(links::UPLOAD, forms::route::<import::ImportForm>())
        .fleet_api(api))
}

async fn load(portal: &Portal) -> Result<()> {
    binding::rebind(portal, Fit::Exact).await?;
    Ok(feed::sync(portal)
        .await
        .context("cannot load the exclusion list")?)
}

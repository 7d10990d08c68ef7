use axum::extract::DefaultBodyLimit;
use utoipa_axum::routes;

use super::{api, form::CheckForm, links};
use crate::portal::web::{Area, Routes, Web, forms};

pub const AREA: Area = Area {
    routes,

    ..Area::EMPTY
};

fn routes(_: &Web, routes: Routes) -> anyhow::Result<Routes> {
    Ok(routes
        .public(
            links::CHECK,
            forms::route::<CheckForm>().layer(DefaultBodyLimit::max(32 << 20)),
        )
        .api(routes!(api::check))
        .api(routes!(api::write)))
}

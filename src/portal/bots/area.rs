use axum::{extract::DefaultBodyLimit, routing::get};
use futures_util::FutureExt;
use utoipa_axum::routes;

use super::{
    addresses, api, changes, links,
    pages::{address::AddressForm, bot, desk::RentalForm, legal},
    signing,
};
use crate::portal::web::{Area, Routes, Web, forms};

pub const AREA: Area = Area {
    routes,
    start: &[
        |portal| addresses::adopt_profile(portal).boxed(),
        |portal| changes::note_profile(portal).boxed(),
        |portal| signing::refresh(portal).boxed(),
    ],
    tasks: &[|portal| signing::keep_refreshing(portal).boxed()],
    ..Area::EMPTY
};

fn routes(web: &Web, routes: Routes) -> anyhow::Result<Routes> {
    Ok(routes
        .prepared(bot::routes(web)?.route(signing::directory::PATH, get(signing::directory::serve)))
        .public(
            links::ADDRESS_CHECK,
            forms::route::<AddressForm>().layer(DefaultBodyLimit::max(16 << 20)),
        )
        .public(links::IMPRINT, get(legal::imprint))
        .public(links::PRIVACY, get(legal::privacy))
        .fixed(links::IPS_JSON, get(api::list_as_json))
        .fixed(links::IPS_TEXT, get(api::list_as_text))
        .fixed(links::CHANGES, get(changes::feed))
        .desk(links::ADDRESSES, forms::route::<RentalForm>())
        .api(routes!(api::profile))
        .api(routes!(api::check, api::check_log))
        .api(routes!(api::history, api::add))
        .api(routes!(api::retire)))
}

use askama::Template;
use axum::{
    Form,
    extract::Query,
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use crate::portal::{
    entries::{
        StoredEntry, open_purges,
        purges::{self, Evidence},
        workers::{self, Worker},
    },
    platform::{Result, db::Time},
    web::{Desk, FormState, Frame, Paged, Paging},
};

#[derive(Template)]
#[template(path = "entries/workers.html")]
struct WorkersPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    now: Time,
    workers: Vec<Worker>,
    has_indexer: bool,
    purges: Paged<(StoredEntry, Evidence)>,
}

async fn workers_page(page: &Frame, form: &FormState, paging: Paging) -> Result<Response> {
    let (portal, mut open) = (&page.web, Vec::new());
    for stored in open_purges::list(portal, paging.before(), Paging::FETCH).await? {
        let evidence = Evidence::of(portal, &stored).await?;
        open.push((stored, evidence));
    }
    form.render(&WorkersPage {
        now: Time(portal.clock.now()),
        workers: workers::list(portal).await?,
        has_indexer: purges::has_indexer(portal).await?,
        purges: Paging::page(open, |(stored, _)| stored.id),
        page,
        form,
    })
}

pub async fn list(Desk { page, .. }: Desk, Query(paging): Query<Paging>) -> Result<Response> {
    workers_page(&page, &FormState::default(), paging).await
}

#[derive(Deserialize)]
pub struct Purged {
    entry: i64,
}

pub async fn confirm_purge(
    Desk { page, staff }: Desk,
    Query(paging): Query<Paging>,
    Form(purged): Form<Purged>,
) -> Result<Response> {
    match purges::confirm_by_hand(&page.web, &staff.actor(), purged.entry).await {
        Ok(()) => Ok(Redirect::to(page.path()).into_response()),
        Err(error) => workers_page(&page, &FormState::refused(error)?, paging).await,
    }
}

use askama::Template;
use axum::{extract::Query, response::Response};
use serde::{Deserialize, Serialize};

use crate::portal::{
    entries::{
        StoredEntry, open_purges,
        purges::{self, Evidence},
        workers::{self, Worker},
    },
    platform::{Result, db::Time},
    web::{Desk, Form, FormState, Frame, Next, Paged, Paging},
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

/// Confirms a purge by hand.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PurgeForm {
    entry: i64,
}

impl Form for PurgeForm {
    type Context = (Desk, Query<Paging>);
    type Action = ();

    async fn show(self, (desk, paging): Self::Context, form: FormState) -> Result<Response> {
        let (portal, mut open) = (&desk.page.web, Vec::new());
        for stored in open_purges::list(portal, paging.before(), Paging::FETCH).await? {
            let evidence = Evidence::of(portal, &stored).await?;
            open.push((stored, evidence));
        }
        form.render(&WorkersPage {
            now: Time(portal.clock.now()),
            workers: workers::list(portal).await?,
            has_indexer: purges::has_indexer(portal).await?,
            purges: Paging::page(open, |(stored, _)| stored.id),
            page: &desk.page,
            form: &form,
        })
    }

    async fn act(&mut self, (desk, _): &Self::Context, (): ()) -> Result<Next> {
        purges::confirm_by_hand(&desk.page.web, &desk.staff.actor(), self.entry).await?;
        Ok(Next::to(desk.page.path()))
    }
}

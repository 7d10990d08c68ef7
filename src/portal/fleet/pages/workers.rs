use askama::Template;
use axum::{extract::Query, response::Response};
use serde::{Deserialize, Serialize};

use crate::portal::{
    entries::StoredEntry,
    fleet::{
        evidence::Evidence,
        open_purges, purges,
        workers::{self, Worker},
    },
    links,
    platform::{Result, db::Time},
    web::{Desk, Form, FormState, Frame, Next, Paged, Paging},
};

#[derive(Template)]
#[template(path = "fleet/workers.html")]
struct WorkersPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    now: Time,
    workers: Vec<Worker>,
    has_indexer: bool,
    purges: Paged<(StoredEntry, Evidence)>,
}

/// This form has no fields, because each button carries what its action needs.
#[derive(Default, Serialize, Deserialize)]
pub struct WorkersForm {}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    None,
    ConfirmPurge(i64),
    /// With the worker's token and name.
    Release(i64, String),
}

impl Form for WorkersForm {
    type Context = (Desk, Query<Paging>);
    type Action = Action;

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

    async fn act(&mut self, (desk, _): &Self::Context, action: Action) -> Result<Next> {
        let (portal, actor) = (&desk.page.web, desk.staff.actor());
        match action {
            Action::None => {}
            Action::ConfirmPurge(entry) => purges::confirm_by_hand(portal, &actor, entry).await?,
            Action::Release(token, name) => {
                workers::release_by_hand(portal, &actor, token, &name).await?
            }
        }
        Ok(Next::to(desk.page.path()))
    }
}

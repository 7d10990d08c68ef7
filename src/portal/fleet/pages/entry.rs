//! One entry, with its evidence and the form that lifts it.

use askama::Template;
use axum::{extract::Path, response::Response};
use serde::{Deserialize, Serialize};

use crate::portal::{
    entries::{
        self, StoredEntry,
        imports::{self, Import},
    },
    fleet::evidence::Evidence,
    links,
    platform::{Error, Result},
    web::{Desk, Form, FormState, Frame, Next},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LiftForm {
    reason: String,
}

#[derive(Template)]
#[template(path = "fleet/entry.html")]
struct EntryPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    stored: StoredEntry,
    evidence: Evidence,
    import: Option<Import>,
    reason: &'a str,
}

impl Form for LiftForm {
    type Context = (Desk, Path<i64>);
    type Action = ();

    async fn show(self, (desk, Path(id)): Self::Context, form: FormState) -> Result<Response> {
        let portal = &desk.page.web;
        let stored = entries::by_id(&portal.db, id)
            .await?
            .ok_or(Error::NotFound)?;
        form.render(&EntryPage {
            evidence: Evidence::of(portal, &stored).await?,
            import: imports::of_batch(&portal.db, stored.batch_id).await?,
            page: &desk.page,
            form: &form,
            stored,
            reason: &self.reason,
        })
    }

    async fn act(&mut self, (desk, Path(id)): &Self::Context, (): ()) -> Result<Next> {
        entries::lift_one(&desk.page.web, &desk.staff, *id, &self.reason).await?;
        Ok(Next::to(desk.page.path()))
    }
}

//! Claims as staff see them.

use askama::Template;
use axum::{extract::Query, response::Response};
use serde::{Deserialize, Serialize};

use crate::{
    names::Host,
    portal::{
        claims::{
            Claim, carrying_out,
            store::{self, Request},
        },
        links,
        platform::{Result, input},
        web::{Desk, Form, FormState, Frame, Next, Paged, Paging, Search},
    },
};

#[derive(Template)]
#[template(path = "claims/desk.html")]
struct ClaimsPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    search: &'a str,
    held: Vec<(Claim, Request)>,
    claims: Paged<Claim>,
}

/// Decides a request that waits for staff.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DecisionForm {
    request: i64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    None,
    Approve,
    Refuse,
}

impl Form for DecisionForm {
    type Context = (Desk, Query<Search>, Query<Paging>);
    type Action = Action;

    async fn show(
        self,
        (desk, search, paging): Self::Context,
        form: FormState,
    ) -> Result<Response> {
        let (portal, search) = (&desk.page.web, search.text());
        let wanted = match (input::email(search), Host::parse(search)) {
            (Ok(email), _) => email.to_string().to_lowercase(),
            (_, Ok(host)) => host.to_string(),
            _ => search.to_owned(),
        };
        let matching = Some(wanted.as_str()).filter(|wanted| !wanted.is_empty());
        let claims = store::newest(&portal.db, matching, paging.before(), Paging::FETCH).await?;
        form.render(&ClaimsPage {
            held: carrying_out::held(portal).await?,
            claims: Paging::page(claims, |claim| claim.id),
            page: &desk.page,
            form: &form,
            search,
        })
    }

    async fn act(&mut self, (desk, ..): &Self::Context, action: Action) -> Result<Next> {
        let is_approved = match action {
            Action::None => return Ok(Next::Stay),
            Action::Approve => true,
            Action::Refuse => false,
        };
        carrying_out::decide(
            &desk.page.web,
            &desk.staff.actor(),
            self.request,
            is_approved,
        )
        .await?;
        Ok(Next::to(desk.page.path()))
    }
}

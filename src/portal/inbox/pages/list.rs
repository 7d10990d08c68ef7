use askama::Template;
use axum::{
    extract::Query,
    response::{IntoResponse, Redirect, Response},
};

use crate::portal::{
    auth::staff::{self, Staff},
    inbox::{self, Conversation, ConversationState, Counts, Move, View, search},
    platform::{Result, db::Time},
    web::{Desk, Fields, Frame, Paged, Paging, render},
};

#[derive(Template)]
#[template(path = "inbox/list.html")]
struct ListPage<'a> {
    page: &'a Frame,
    /// Empty for search results.
    view: &'a str,
    search: &'a str,
    counts: Counts,
    conversations: Paged<Conversation>,
    colleagues: Vec<Staff>,
    now: Time,
}

impl ListPage<'_> {
    fn views(&self) -> [(&'static str, Option<i64>); 6] {
        let Counts {
            open,
            waiting,
            mine,
            due,
            ..
        } = self.counts;
        [
            ("open", Some(open)),
            ("mine", Some(mine)),
            ("due", Some(due)),
            ("waiting", Some(waiting)),
            ("closed", None),
            ("spam", None),
        ]
    }

    fn assignee_of(&self, conversation: &Conversation) -> Option<&Staff> {
        self.colleagues
            .iter()
            .find(|staff| Some(staff.id) == conversation.assignee_id)
    }
}

pub async fn list(
    Desk { page, staff }: Desk,
    Query(paging): Query<Paging>,
    fields: Fields,
) -> Result<Response> {
    let (portal, search) = (&page.web, fields.get("search").trim());
    let (name, view) = match fields.get("view") {
        _ if !search.is_empty() => ("", View::All),
        "mine" => ("mine", View::Mine(staff.id)),
        "due" => ("due", View::Due),
        state => {
            let state = state.parse().unwrap_or(ConversationState::Open);
            (state.into(), View::In(state))
        }
    };
    let conversations = if view == View::All {
        Paging::page(
            search::find(&portal.db, search, paging.before(), Paging::FETCH).await?,
            |found| found.id,
        )
    } else {
        Paging::page(
            inbox::list(portal, view, paging.position(), Paging::FETCH).await?,
            |listed| listed.position(view),
        )
    };
    render(&ListPage {
        view: name,
        counts: inbox::counts(portal, Some(&staff)).await?,
        colleagues: staff::list(&portal.db).await?,
        now: Time(portal.clock.now()),
        page: &page,
        search,
        conversations,
    })
}

pub async fn bulk(Desk { page, staff }: Desk, fields: Fields) -> Result<Response> {
    let ids: Vec<_> = fields
        .all("id")
        .iter()
        .filter_map(|id| id.parse().ok())
        .collect();
    let change = fields
        .get("state")
        .parse()
        .map_or(Move::Assign(Some(staff.id)), Move::To);
    inbox::apply(&page.web, &ids, change).await?;
    Ok(Redirect::to(page.path_and_query()).into_response())
}

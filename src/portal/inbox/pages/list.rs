use askama::Template;
use axum::{extract::Query, response::Response};
use serde::{Deserialize, Serialize};

use crate::portal::{
    auth::staff::{self, Staff},
    inbox::{self, Conversation, ConversationState, Counts, Move, View, search, store},
    links,
    platform::{Result, db::Time},
    web::{Desk, Form, FormState, Frame, Next, Paged, Paging, Search},
};

#[derive(Template)]
#[template(path = "inbox/list.html")]
struct ListPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    selected: Vec<i64>,
    seen: i64,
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

#[derive(Deserialize)]
pub struct ChosenView {
    #[serde(default)]
    view: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BulkForm {
    #[serde(rename = "id")]
    selected: Vec<i64>,
    /// The newest message when the list was shown.
    seen: Option<i64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Enter on a checkbox must not move conversations.
    #[default]
    None,
    Take,
    Move(ConversationState),
}

impl Form for BulkForm {
    type Context = (Desk, Query<ChosenView>, Query<Search>, Query<Paging>);
    type Action = Action;

    async fn show(self, context: Self::Context, form: FormState) -> Result<Response> {
        let (Desk { page, staff }, chosen, search, Query(paging)) = context;
        let (portal, search) = (&page.web, search.text());
        let (name, view) = match chosen.view.as_str() {
            _ if !search.is_empty() => ("", View::All),
            "mine" => ("mine", View::Mine(staff.id)),
            "due" => ("due", View::Due),
            state => {
                let state = state.parse().unwrap_or(ConversationState::Open);
                (state.into(), View::In(state))
            }
        };
        let seen = store::newest_message(&portal.db).await?;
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
        form.render(&ListPage {
            view: name,
            counts: inbox::counts(portal, Some(&staff)).await?,
            colleagues: staff::list(&portal.db).await?,
            now: Time(portal.clock.now()),
            page: &page,
            form: &form,
            selected: self.selected,
            seen,
            search,
            conversations,
        })
    }

    async fn act(&mut self, (desk, ..): &Self::Context, action: Action) -> Result<Next> {
        let change = match action {
            Action::None => return Ok(Next::Stay),
            Action::Take => Move::Assign(Some(desk.staff.id)),
            Action::Move(state) => Move::To {
                state,
                seen: self.seen,
            },
        };
        let portal = &desk.page.web;
        if let Err(error) = inbox::apply(portal, &self.selected, change).await {
            // Conversations with new mail are unticked, so that pressing the button again moves only the others.
            for id in std::mem::take(&mut self.selected) {
                if !store::has_mail_after(&portal.db, id, self.seen).await? {
                    self.selected.push(id);
                }
            }
            return Err(error);
        }
        Ok(Next::to(desk.page.path_and_query()))
    }
}

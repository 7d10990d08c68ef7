//! The desk's start page: what needs attention.

use askama::Template;
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::attention::{self, Attention, COUNTED, Gauge};
use crate::portal::{
    claims, entries,
    inbox::{
        self,
        incoming::mailbox::{self, MailboxState},
    },
    links,
    platform::{
        Portal, Result,
        db::Time,
        outbox::{self, MailState, Troubled},
    },
    web::{Desk, Form, FormState, Frame, Next},
};

const DAYS: i64 = 14;
const DAY_MILLISECONDS: i64 = 86_400_000;
const CHART_HEIGHT: i64 = 100;

struct Bar {
    day: Timestamp,
    messages: i64,
    requests: i64,
}

#[derive(Template)]
#[template(path = "admin/home.html")]
struct HomePage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    has_entries_with_star: bool,
    unknown_bots: Vec<String>,
    vanished: usize,
    tiles: [Gauge; 6],
    mail: Vec<Troubled>,
    mailbox: Option<MailboxState>,
    bars: Vec<Bar>,
}

impl HomePage<'_> {
    fn height(&self, count: &i64) -> i64 {
        let tallest = self
            .bars
            .iter()
            .map(|bar| bar.messages + bar.requests)
            .max()
            .unwrap_or_default();
        count * CHART_HEIGHT / tallest.max(1)
    }
}

async fn bars(portal: &Portal) -> Result<Vec<Bar>> {
    let today = portal.clock.now().as_millisecond() / DAY_MILLISECONDS;
    let start_of = |day| Timestamp::from_millisecond(day * DAY_MILLISECONDS).unwrap_or_default();
    let days = Vec::from_iter((today + 1 - DAYS..=today).map(start_of));
    let messages = inbox::conversations_per_day(&portal.db, days[0]).await?;
    let requests = claims::requests_per_day(&portal.db, days[0]).await?;
    let on = |day, counts: &[(Time, i64)]| {
        let found = counts.iter().find(|(counted, _)| counted.0 == day);
        found.map_or(0, |(_, count)| *count)
    };
    let bar = |day| Bar {
        day,
        messages: on(day, &messages),
        requests: on(day, &requests),
    };
    Ok(days.into_iter().map(bar).collect())
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RetryForm {
    mail: i64,
}

impl Form for RetryForm {
    type Context = Desk;
    type Action = ();

    async fn show(self, Desk { page, .. }: Desk, form: FormState) -> Result<Response> {
        let portal = &page.web;
        let Attention { gauges, mail } = attention::survey(portal).await?;
        form.render(&HomePage {
            has_entries_with_star: !entries::with_star(portal, i64::MAX, 1).await?.is_empty(),
            unknown_bots: entries::binding::unknown_bots(&portal.db, portal.profile()).await?,
            vanished: entries::vanished::missing(portal).await?.len(),
            tiles: gauges,
            mail,
            mailbox: mailbox::state(portal).await?,
            bars: bars(portal).await?,
            page: &page,
            form: &form,
        })
    }

    async fn act(&mut self, Desk { page, .. }: &Desk, (): ()) -> Result<Next> {
        outbox::retry(&page.web, self.mail).await?;
        Ok(Next::to(page.path()))
    }
}

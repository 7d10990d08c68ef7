//! The desk's start page: what needs attention.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;

use super::attention::{self, Attention, COUNTED, Gauge};
use crate::portal::{
    inbox::incoming::mailbox::{self, MailboxState},
    platform::{
        Error, Portal, Result,
        db::sql,
        outbox::{self, MailState, Troubled},
    },
    web::{Desk, Fields, Frame, render},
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
    let first = portal.clock.now().as_millisecond() / DAY_MILLISECONDS - (DAYS - 1);
    let per_day = async |table: &str| {
        let counts = sql(format!(
            "SELECT created_at / {DAY_MILLISECONDS}, count(*) FROM {table} WHERE created_at >= $1 GROUP BY 1"
        ));
        counts
            .bind(first * DAY_MILLISECONDS)
            .all::<(i64, i64)>(&portal.db)
            .await
    };
    let (messages, requests) = (
        per_day("conversations").await?,
        per_day("claim_requests").await?,
    );
    let on = |day, counts: &[(i64, i64)]| {
        counts
            .iter()
            .find(|(counted, _)| *counted == day)
            .map_or(0, |(_, count)| *count)
    };
    let bar = |day| Bar {
        day: Timestamp::from_millisecond(day * DAY_MILLISECONDS).unwrap_or_default(),
        messages: on(day, &messages),
        requests: on(day, &requests),
    };
    Ok((first..first + DAYS).map(bar).collect())
}

pub async fn show(Desk { page, .. }: Desk) -> Result<Response> {
    let portal = &page.web;
    let Attention { gauges, mail } = attention::survey(portal).await?;
    render(&HomePage {
        tiles: gauges,
        mail,
        mailbox: mailbox::state(portal).await?,
        bars: bars(portal).await?,
        page: &page,
    })
}

pub async fn retry_mail(Desk { page, .. }: Desk, fields: Fields) -> Result<Response> {
    outbox::retry(
        &page.web,
        fields.get("retry").parse().map_err(|_| Error::NotFound)?,
    )
    .await?;
    Ok(Redirect::to(page.path()).into_response())
}

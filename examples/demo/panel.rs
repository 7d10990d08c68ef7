//! The demo's own page: the steps, the DNS zone, the index and the mail that went out.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use askama::Template;
use axum::{
    Form, Router,
    extract::State,
    http::StatusCode,
    response::{Html, Redirect},
    routing::get,
};
use botportal::internals::Server;
use serde::Deserialize;
use url::Url;

use crate::{crawl::Pages, dns::DnsServer, smtp::SmtpServer};

#[derive(Clone, Deserialize)]
struct Record {
    name: String,
    value: String,
}

#[derive(Template)]
#[template(path = "demo.html")]
pub struct Panel {
    pub pages: Pages,
    bot_page: Url,
    desk: Url,
    proxy: SocketAddr,
    bakery: String,
    records: Mutex<Vec<Record>>,
    dns: DnsServer,
    smtp: SmtpServer,
}

impl Panel {
    pub fn new(
        server: &Server,
        proxy: SocketAddr,
        bakery: String,
        dns: DnsServer,
        smtp: SmtpServer,
    ) -> Self {
        let desk = server
            .first_account_link
            .clone()
            .expect("the database is new");
        Self {
            pages: Pages::default(),
            bot_page: server.portal.link("/bot/en"),
            records: Mutex::default(),
            desk,
            proxy,
            bakery,
            dns,
            smtp,
        }
    }
}

pub fn router(panel: Arc<Panel>) -> Router {
    let show = async |State(panel): State<Arc<Panel>>| {
        Html(panel.render().expect("the template cannot fail"))
    };
    Router::new()
        .route("/", get(show).post(publish))
        .with_state(panel)
}

async fn publish(
    State(panel): State<Arc<Panel>>,
    Form(typed): Form<Record>,
) -> Result<Redirect, (StatusCode, &'static str)> {
    let record = Record {
        name: typed.name.trim().trim_end_matches('.').into(),
        value: typed.value.trim().into(),
    };
    let is_name = record.name.contains('.')
        && record.name.len() < 250
        && record
            .name
            .split('.')
            .all(|label| (1..64).contains(&label.len()));
    if !is_name || record.value.len() > 255 {
        return Err((
            StatusCode::BAD_REQUEST,
            "Go back, and enter the record's full name and its value.",
        ));
    }
    panel.dns.txt(&record.name, &record.value).await;
    panel.records.lock().unwrap().push(record);
    Ok(Redirect::to("/"))
}

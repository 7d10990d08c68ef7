use askama::Template;
use axum::response::{Html, IntoResponse, Response};

use super::Frame;
use crate::portal::{links, platform::Result};

pub fn render(page: &impl Template) -> Result<Response> {
    let html = page.render().map_err(anyhow::Error::from)?;
    Ok(Html(html).into_response())
}

#[derive(Template)]
#[template(path = "done.html")]
struct DonePage<'a> {
    page: &'a Frame,
    title: &'a str,
    text: &'a str,
}

/// The page after a form that leaves nothing else to show. It takes the keys of two messages.
pub fn done(page: &Frame, title: &str, text: &str) -> Result<Response> {
    render(&DonePage { page, title, text })
}

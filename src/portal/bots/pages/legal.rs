//! The imprint and the privacy notice, where the profile gives them as text.

use askama::Template;
use axum::response::Response;
use pulldown_cmark::HeadingLevel;

use crate::{
    portal::{
        bots::markdown,
        links,
        platform::{Error, Result},
        web::{Frame, render},
    },
    profile::Notice,
};

#[derive(Template)]
#[template(path = "bots/legal.html")]
struct LegalPage<'a> {
    page: &'a Frame,
    title: &'a str,
    html: String,
}

fn legal_page(page: &Frame, title: &str, notice: Option<&Notice>) -> Result<Response> {
    let text = notice
        .and_then(|notice| notice.text.as_ref())
        .ok_or(Error::NotFound)?;
    render(&LegalPage {
        page,
        title,
        html: markdown::to_html(page.pick(text), HeadingLevel::H2),
    })
}

pub async fn imprint(page: Frame) -> Result<Response> {
    legal_page(&page, "imprint", page.operator().imprint.as_ref())
}

pub async fn privacy(page: Frame) -> Result<Response> {
    legal_page(&page, "privacy", page.operator().privacy.as_ref())
}

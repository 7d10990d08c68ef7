use askama::Template;
use axum::{
    Form,
    extract::Query,
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use crate::portal::{
    inbox::enquiry::{self, Enquiry},
    platform::{Result, limits::Visitor},
    web::{FormState, Frame, done},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Input {
    email: String,
    domain: String,
    subject: String,
    message: String,
    urls: String,
    /// The honeypot: hidden from people, filled in by programs.
    homepage: String,
}

#[derive(Template)]
#[template(path = "inbox/contact.html")]
struct ContactPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    input: &'a Input,
}

fn contact_page(page: &Frame, form: &FormState, input: &Input) -> Result<Response> {
    form.render(&ContactPage { page, form, input })
}

pub async fn form(page: Frame, Query(input): Query<Input>) -> Result<Response> {
    contact_page(&page, &FormState::default(), &input)
}

pub async fn send(page: Frame, visitor: Visitor, Form(input): Form<Input>) -> Result<Response> {
    let enquiry = Enquiry {
        email: &input.email,
        domain: &input.domain,
        subject: &input.subject,
        text: &input.message,
        urls: &input.urls,
        language: page.language,
        is_suspect: !input.homepage.is_empty(),
    };
    match enquiry::receive(&page.web, visitor, enquiry).await {
        Ok(()) => Ok(Redirect::to(&page.link("/contact/sent")).into_response()),
        Err(error) => contact_page(&page, &FormState::refused(error)?, &input),
    }
}

pub async fn sent(page: Frame) -> Result<Response> {
    done(&page, "contact-sent-title", "contact-sent-text")
}

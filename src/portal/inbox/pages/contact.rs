use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use crate::portal::{
    inbox::enquiry::{self, Enquiry},
    links,
    platform::{Result, limits::Visitor},
    web::{Form, FormState, Frame, Next, done},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ContactForm {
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
    input: &'a ContactForm,
}

impl Form for ContactForm {
    type Context = (Frame, Visitor);
    type Action = ();

    const LINKED: &[&str] = &["email", "domain", "subject", "message", "urls"];

    async fn show(self, (page, _): Self::Context, form: FormState) -> Result<Response> {
        form.render(&ContactPage {
            page: &page,
            form: &form,
            input: &self,
        })
    }

    async fn act(&mut self, (page, visitor): &Self::Context, (): ()) -> Result<Next> {
        let enquiry = Enquiry {
            email: &self.email,
            domain: &self.domain,
            subject: &self.subject,
            text: &self.message,
            urls: &self.urls,
            language: page.language,
            is_suspect: !self.homepage.is_empty(),
        };
        enquiry::receive(&page.web, *visitor, enquiry).await?;
        Ok(Next::to(page.link(links::CONTACT_SENT)))
    }
}

pub async fn sent(page: Frame) -> Result<Response> {
    done(&page, "contact-sent-title", "contact-sent-text")
}

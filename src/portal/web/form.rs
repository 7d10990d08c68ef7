//! Rendering pages, and forms that come back with their errors.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};

use super::{
    Frame,
    errors::{log, status_of},
};
use crate::portal::platform::{Error, FieldErrors, Result};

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

/// How a form is shown: fresh, or refused with its input kept.
#[derive(Default)]
pub struct FormState {
    pub errors: FieldErrors,
    status: StatusCode,
}

impl FormState {
    /// An error that no second try can mend is passed on, and gets a page of its own.
    pub fn refused(error: Error) -> Result<Self> {
        let status = status_of(&error);
        let errors = match error {
            Error::NotFound | Error::Unauthorized | Error::Forbidden => return Err(error),
            Error::Invalid(errors) => errors,
            Error::TooMany { .. } | Error::Stale | Error::Internal(_) => {
                log(&error);
                let mut errors = FieldErrors::default();
                error
                    .messages()
                    .into_iter()
                    .for_each(|message| errors.add("", message));
                errors
            }
        };
        Ok(Self { errors, status })
    }

    pub fn render(&self, page: &impl Template) -> Result<Response> {
        Ok((self.status, render(page)?).into_response())
    }
}

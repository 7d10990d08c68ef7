use askama::Template;
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};

use crate::{
    i18n::Message,
    portal::{
        platform::{Error, FieldErrors, Result},
        web::render,
    },
};

/// How a form is shown: fresh, refused with its input kept, or with the secret that it made.
#[derive(Default, Serialize, Deserialize)]
pub struct FormState {
    pub errors: FieldErrors,
    pub secret: Option<String>,
    /// Whether the fields hold what the visitor sent, and not a fresh form's values.
    pub is_filled: bool,
    refusal: Option<u16>,
}

impl FormState {
    /// An error that no second try can mend is passed on, and gets a page of its own.
    pub fn refused(error: Error) -> Result<Self> {
        let refusal = Some(error.status().as_u16());
        let errors = match error {
            Error::NotFound | Error::Unauthorized | Error::Forbidden => return Err(error),
            Error::Invalid(errors) => errors,
            Error::TooMany { .. } | Error::Stale | Error::Internal(_) => {
                error.log();
                let mut errors = FieldErrors::default();
                for message in error.messages() {
                    errors.add("", message);
                }
                errors
            }
        };
        Ok(Self {
            errors,
            refusal,
            ..Self::filled()
        })
    }

    pub(super) fn filled() -> Self {
        Self {
            is_filled: true,
            ..Self::default()
        }
    }

    pub(super) fn revealing(secret: String) -> Self {
        Self {
            secret: Some(secret),
            ..Self::default()
        }
    }

    pub(super) fn expired() -> Self {
        let mut state = Self::default();
        state.errors.add("", Message::new("form-expired"));
        state
    }

    pub fn render(&self, page: &impl Template) -> Result<Response> {
        let status = self.refusal.and_then(|code| code.try_into().ok());
        Ok((status.unwrap_or(StatusCode::OK), render(page)?).into_response())
    }
}

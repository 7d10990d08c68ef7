//! Errors that pages, API routes and commands each show in their own way.

use std::{borrow::Cow, fmt, time::Duration};

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::i18n::{Language, Message};
use crate::crawler::GateError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation did not happen. Messages are data, translated when they are shown.
#[derive(Debug)]
pub enum Error {
    Invalid(FieldErrors),
    NotFound,
    /// No credentials, or wrong ones.
    Unauthorized,
    Forbidden,
    TooMany {
        retry_after: Duration,
    },
    /// The portal's copy of the exclusion list is not current.
    Stale,
    Internal(anyhow::Error),
}

impl Error {
    pub fn invalid(field: &'static str, message: impl Into<Message>) -> Self {
        let mut errors = FieldErrors::default();
        errors.add(field, message);
        Self::Invalid(errors)
    }

    /// One error for all the steps that failed, if any did.
    pub fn any_of(steps: impl IntoIterator<Item = Result<()>>) -> Result<()> {
        let errors = steps.into_iter().filter_map(Result::err);
        match Vec::from_iter(errors.map(|error| error.to_string())).join("; ") {
            causes if causes.is_empty() => Ok(()),
            causes => Err(Self::Internal(anyhow::Error::msg(causes))),
        }
    }

    pub fn status(&self) -> StatusCode {
        match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::TooMany { .. } => StatusCode::TOO_MANY_REQUESTS,
            Self::Stale => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// Only an internal error is worth a line in the log.
    pub fn log(&self) {
        if let Self::Internal(_) = self {
            tracing::error!(error = %self, "request failed");
        }
    }

    /// What the user is told. An internal cause is for the log alone.
    pub fn messages(&self) -> Vec<Message> {
        let message = match self {
            Self::Invalid(errors) => return errors.iter().map(|e| e.message.clone()).collect(),
            Self::NotFound => Message::new("error-not-found"),
            Self::Unauthorized => Message::new("error-unauthorized"),
            Self::Forbidden => Message::new("error-forbidden"),
            Self::TooMany { retry_after } => Message::new("error-too-many")
                .with("minutes", retry_after.as_secs().div_ceil(60).max(1)),
            Self::Stale => Message::new("error-stale"),
            Self::Internal(_) => Message::new("error-internal"),
        };
        vec![message]
    }

    /// The error as text for the command line and the API. It includes hints on command flags, which pages leave out.
    pub fn text(&self, language: Language) -> String {
        let parts = |message: Message| {
            [
                Some(language.say(&message)),
                language.attribute(&message, "command"),
            ]
        };
        Vec::from_iter(self.messages().into_iter().flat_map(parts).flatten()).join(" ")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Internal(cause) => formatter.write_str(&with_causes(cause)),
            _ => formatter.write_str(&self.text(Language::english())),
        }
    }
}

impl std::error::Error for Error {}

impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        Self::Internal(cause)
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        Self::Internal(cause.into())
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Internal(cause.into())
    }
}

impl From<crate::crawler::Stale> for Error {
    fn from(_: crate::crawler::Stale) -> Self {
        Self::Stale
    }
}

impl From<GateError> for Error {
    fn from(error: GateError) -> Self {
        match error {
            GateError::UnknownBot(name) => {
                Self::invalid("bot", Message::new("bot-unknown").with("name", name))
            }
            GateError::Stale(_) | GateError::Portal(_) => Self::Stale,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FieldError {
    /// Empty if the error concerns the whole form.
    pub field: Cow<'static, str>,
    pub message: Message,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FieldErrors(Vec<FieldError>);

impl FieldErrors {
    pub fn add(&mut self, field: &'static str, message: impl Into<Message>) {
        let (field, message) = (field.into(), message.into());
        self.0.push(FieldError { field, message });
    }

    /// Records a field's error without stopping, so that the user sees all errors of a form at once.
    pub fn check<T>(
        &mut self,
        field: &'static str,
        parsed: Result<T, impl Into<Message>>,
    ) -> Option<T> {
        parsed.map_err(|message| self.add(field, message)).ok()
    }

    pub fn of(&self, field: &str) -> Option<&Message> {
        let error = self.0.iter().find(|error| error.field == field);
        error.map(|error| &error.message)
    }

    pub fn iter(&self) -> impl Iterator<Item = &FieldError> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<FieldErrors> for Error {
    fn from(errors: FieldErrors) -> Self {
        Self::Invalid(errors)
    }
}

/// An error and its causes as one text. Database errors already quote their cause, which `{:#}` would repeat.
pub fn with_causes(error: &anyhow::Error) -> String {
    let texts = error.chain().map(ToString::to_string);
    let add = |all: String, cause: String| match all.ends_with(&cause) {
        true => all,
        false => format!("{all}: {cause}"),
    };
    texts.reduce(add).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_cause_is_named_once() {
        let error = anyhow::Error::from(sqlx::Error::Io(std::io::Error::other("disk full")));
        assert_eq!(
            super::with_causes(&error.context("cannot write")),
            "cannot write: error communicating with database: disk full"
        );
    }
}

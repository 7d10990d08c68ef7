//! Error pages in the visitor's language.

use askama::Template;
use axum::{
    extract::{OriginalUri, Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tower_sessions::Session;

use super::{Frame, Web, render};
use crate::portal::{
    auth::sessions,
    platform::{Error, i18n::Message},
};

pub(super) fn status_of(error: &Error) -> StatusCode {
    match error {
        Error::Invalid(_) => StatusCode::BAD_REQUEST,
        Error::NotFound => StatusCode::NOT_FOUND,
        Error::Unauthorized => StatusCode::UNAUTHORIZED,
        Error::Forbidden => StatusCode::FORBIDDEN,
        Error::TooMany { .. } => StatusCode::TOO_MANY_REQUESTS,
        Error::Stale => StatusCode::SERVICE_UNAVAILABLE,
        Error::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub(super) fn log(error: &Error) {
    if let Error::Internal(_) = error {
        tracing::error!(%error, "request failed");
    }
}

/// Has no body yet: [`render_errors`] adds the page, since it knows the language.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        log(&self);
        let mut response = status_of(&self).into_response();
        response.extensions_mut().insert(self.messages());
        response
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    page: Frame,
    title: &'static str,
    messages: Vec<Message>,
}

/// Gives every error that is not yet a page one, those of extractors and layers too.
pub async fn render_errors(State(web): State<Web>, request: Request, next: Next) -> Response {
    let uri = request
        .extensions()
        .get()
        .map_or(request.uri(), |OriginalUri(uri)| uri);
    let mut page = Frame::new(&web, uri, request.headers());
    let session = request.extensions().get::<Session>().cloned();
    let mut response = next.run(request).await;
    let status = response.status();
    let content_type = response.headers().get(header::CONTENT_TYPE);
    let is_page = content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if is_page || status < StatusCode::BAD_REQUEST {
        return response;
    }
    let messages = response.extensions_mut().remove().unwrap_or_else(|| {
        vec![Message::new(match status {
            StatusCode::PAYLOAD_TOO_LARGE => "error-too-large",
            StatusCode::FORBIDDEN => "error-cross-site",
            _ if status.is_server_error() => "error-internal",
            _ => "error-bad-request",
        })]
    });
    let title = match status {
        StatusCode::NOT_FOUND => "not-found-title",
        _ => "error-title",
    };
    // For the desk's navigation. If the database is what failed, waiting for it again is no use.
    if let Some(session) = session.filter(|_| !status.is_server_error()) {
        page.staff = sessions::signed_in(&web, &session)
            .await
            .unwrap_or_default();
    }
    let page = ErrorPage {
        page,
        title,
        messages,
    };
    (status, render(&page)).into_response()
}

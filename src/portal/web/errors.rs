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
use crate::{
    i18n::Message,
    portal::{auth::sessions, links, platform::Error},
};

/// Has no body yet: [`render_errors`] adds the page, since it knows the language.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        self.log();
        let mut response = self.status().into_response();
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

/// Turns every error response that is not yet HTML into an error page, including errors from extractors and layers.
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
    // The desk's navigation needs to know who is signed in.
    // After a server error the lookup is skipped, because the database may be what failed.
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

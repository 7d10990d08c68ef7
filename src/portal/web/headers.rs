use axum::{
    extract::Request,
    http::{HeaderMap, HeaderValue, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::Frame;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub async fn secure(request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    add_defaults(response.headers_mut());
    response
}

/// A handler may set its own value for any of these.
pub(super) fn add_defaults(headers: &mut HeaderMap) {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Sends only the origin as referrer, so that a private link never reaches another page's logs or scripts, not
        // even on the operator's own site. `no-referrer` would also blank the `Origin` header of our own forms.
        (header::REFERRER_POLICY, "strict-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        let value = HeaderValue::from_static(value);
        headers.entry(name).or_insert(value);
    }
}

/// A file that the browser saves and never renders, whatever its name or content claims.
pub fn download(name: &str, content: Vec<u8>) -> Response {
    let ascii = name.replace(
        |letter: char| !letter.is_ascii_alphanumeric() && !".-".contains(letter),
        "_",
    );
    let encoded = percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{ascii}\"; filename*=UTF-8''{encoded}"),
        ),
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; sandbox".to_owned(),
        ),
    ];
    (headers, content).into_response()
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers
        .get_all(header::COOKIE)
        .iter()
        .filter_map(|line| line.to_str().ok());
    let mut pairs = lines
        .flat_map(|line| line.split(';'))
        .filter_map(|pair| pair.trim().split_once('='));
    pairs
        .find(|(found, _)| *found == name)
        .map(|(_, value)| value)
}

pub async fn remember_language(request: Request, next: Next) -> Response {
    let cookie = Frame::language_cookie(request.uri()).and_then(|cookie| cookie.try_into().ok());
    let mut response = next.run(request).await;
    if let Some(cookie) = cookie {
        response
            .headers_mut()
            .append::<header::HeaderName>(header::SET_COOKIE, cookie);
    }
    response
}

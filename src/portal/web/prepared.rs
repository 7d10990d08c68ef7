use std::io::Write;

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use flate2::{Compression, write::GzEncoder};

use super::headers;
use crate::portal::platform::sha256_hex;

/// A public answer that is compressed once and served often, with an ETag.
pub struct Prepared {
    headers: HeaderMap,
    plain: Bytes,
    gzipped: Option<Bytes>,
}

impl Prepared {
    pub fn new(content_type: &str, body: Vec<u8>) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzipped = encoder
            .write_all(&body)
            .and_then(|()| encoder.finish())
            .ok();
        let mut prepared = Self {
            headers: HeaderMap::new(),
            gzipped: gzipped.map(Bytes::from),
            plain: body.into(),
        };
        // The ETag is weak, because the plain and the gzipped body share it.
        let tag = format!("W/\"{}\"", prepared.version());
        prepared = prepared
            .with(header::ETAG, &tag)
            .with(header::CONTENT_TYPE, content_type);
        prepared = prepared
            .with(header::CACHE_CONTROL, "no-cache")
            .with(header::VARY, "Accept-Encoding");
        headers::add_defaults(&mut prepared.headers);
        prepared
    }

    pub fn with(mut self, name: header::HeaderName, value: &str) -> Self {
        self.headers
            .extend(HeaderValue::from_str(value).map(|value| (name, value)));
        self
    }

    pub fn version(&self) -> String {
        sha256_hex(&self.plain)[..12].to_owned()
    }

    pub fn respond(&self, request: &HeaderMap) -> Response {
        let list = |name| {
            request
                .get(name)
                .and_then(|value| value.to_str().ok())
                .unwrap_or_default()
                .split(',')
                .map(str::trim)
        };
        let opaque = |tag: &[u8]| tag.strip_prefix(b"W/").unwrap_or(tag).to_vec();
        let is_known = list(header::IF_NONE_MATCH).any(|tag| {
            !tag.is_empty()
                && opaque(tag.as_bytes()) == opaque(self.headers[header::ETAG].as_bytes())
        });
        let gzipped = self
            .gzipped
            .as_ref()
            .filter(|_| list(header::ACCEPT_ENCODING).any(|coding| coding == "gzip"));
        let mut response = Response::new(
            if is_known {
                Bytes::new()
            } else {
                gzipped.unwrap_or(&self.plain).clone()
            }
            .into(),
        );
        *response.headers_mut() = self.headers.clone();
        if is_known {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        } else if gzipped.is_some() {
            response
                .headers_mut()
                .insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        }
        response
    }
}

//! What a browser sent, read into a form's types.

use axum::{
    body::Bytes,
    extract::{FromRequest, Multipart, RawForm, Request},
    http::{StatusCode, header},
};
use memchr::memchr_iter;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::form_urlencoded;

use super::Form;
use crate::{i18n::Language, portal::platform::Secret};

/// None of our forms has nearly this many fields. Millions of short fields would take many times their size in memory.
const MAX_FIELDS: usize = 1000;
/// Limits a form's text, because a refused form is shown again, and HTML escaping can make the text five times as long.
const MAX_TEXT_BYTES: usize = 11 << 20;

pub struct Upload {
    pub name: String,
    pub content: Bytes,
}

pub(super) struct Sent<F: Form> {
    pub fields: F,
    pub action: F::Action,
    /// Set if the visitor only switched language.
    pub language: Option<Language>,
    /// Identifies the submission.
    /// Sending the same form key and answers again gives the same ticket, which nobody else can guess.
    pub ticket: Secret,
}

impl<F: Form> Sent<F> {
    pub async fn read(request: Request) -> Result<Self, StatusCode> {
        let mut digest = Sha256::new_with_prefix(request.uri().path());
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let is_multipart = content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"multi"));
        let (body, file) = if F::TAKES_FILE && is_multipart {
            read_multipart(request).await?
        } else {
            let body = RawForm::from_request(request, &()).await;
            (body.map_err(|rejection| rejection.status())?.0, None)
        };
        let separators = memchr_iter(b'&', &body).take(MAX_FIELDS).count();
        let text_bytes = body
            .len()
            .saturating_sub(2 * memchr_iter(b'%', &body).count());
        if separators == MAX_FIELDS || text_bytes > MAX_TEXT_BYTES {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        // Browsers send every line break of a text area as CRLF.
        let body = String::from_utf8_lossy(&body).replace("%0D%0A", "%0A");
        let encoded = filled_in(&body, |_| true);
        let value_of = |name: &str| {
            let pair = filled_in(&encoded, |other| other == name);
            form_urlencoded::parse(pair.as_bytes())
                .next()
                .map(|(_, value)| value.into_owned())
        };
        let mut fields: F =
            serde_html_form::from_str(&encoded).map_err(|_| StatusCode::BAD_REQUEST)?;
        digest.update(&encoded);
        if let Some(file) = file {
            digest.update(&file.content);
            fields.attach(file);
        }
        Ok(Self {
            fields,
            action: value_of("action")
                .map_or_else(|| Ok(Default::default()), |value| action_in(&value))?,
            language: value_of("switch_language").and_then(|code| Language::find(&code)),
            ticket: match value_of("key") {
                Some(_) => Secret::from_bytes(&digest.finalize()[..Secret::BYTES]),
                None => Secret::generate(),
            },
        })
    }
}

/// The form as a link fills it in.
pub(super) fn linked<F: Form>(query: &str) -> F {
    serde_html_form::from_str(&filled_in(query, |name| F::LINKED.contains(&name)))
        .unwrap_or_default()
}

/// The wanted fields, still encoded. An empty one is left out, so that it counts as unset whatever its type.
fn filled_in(encoded: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let is_kept = |pair: &&str| {
        pair.split_once('=')
            .is_some_and(|(name, value)| is_wanted(name) && !value.is_empty())
    };
    Vec::from_iter(encoded.split('&').filter(is_kept)).join("&")
}

/// Returns the text fields, encoded as a plain form would send them, and the file.
/// A file past the size limit is returned as `None`, so that the form's error can name the limit.
async fn read_multipart(request: Request) -> Result<(Bytes, Option<Upload>), StatusCode> {
    let parts = Multipart::from_request(request, &()).await;
    let (mut parts, mut pairs) = (parts.map_err(|rejection| rejection.status())?, Vec::new());
    let mut file = None;
    while pairs.len() <= MAX_FIELDS
        && let Ok(Some(part)) = parts.next_field().await
    {
        let field = part.name().unwrap_or_default().to_owned();
        match part.file_name().map(str::to_owned) {
            Some(name) => file = (part.bytes().await.ok()).map(|content| Upload { name, content }),
            None => pairs.extend(part.text().await.ok().map(|text| (field, text))),
        }
    }
    let body = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish();
    Ok((body.into(), file.filter(|file| !file.name.is_empty())))
}

/// An action as a button's value: `send`, or `{"undo":7}` if it has an argument.
pub fn action_value(action: &impl Serialize) -> String {
    match serde_json::to_value(action).unwrap_or_default() {
        Value::String(name) => name,
        with_argument => with_argument.to_string(),
    }
}

fn action_in<A: DeserializeOwned>(value: &str) -> Result<A, StatusCode> {
    let action = serde_json::from_str(value).or_else(|_| serde_json::from_value(value.into()));
    action.map_err(|_| StatusCode::BAD_REQUEST)
}

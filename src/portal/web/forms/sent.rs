//! What a browser sent, read into a form's types.

use axum::{
    body::Bytes,
    extract::{FromRequest, Multipart, RawForm, Request},
    http::{StatusCode, header},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::form_urlencoded;

use super::Form;
use crate::portal::platform::{Secret, i18n::Language};

/// No form of ours comes near it, and millions of short fields would fill many times their size.
const MAX_FIELDS: usize = 1000;
/// A refused form comes back in its page, where escaping can make it five times as long.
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
    /// The same for the same key and answers, and otherwise unguessable.
    pub ticket: Secret,
}

type Pairs = Vec<(String, String)>;

impl<F: Form> Sent<F> {
    pub async fn read(request: Request) -> Result<Self, StatusCode> {
        let mut digest = Sha256::new_with_prefix(request.uri().path());
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let is_multipart = content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"multi"));
        let (pairs, file) = match F::TAKES_FILE && is_multipart {
            true => read_multipart(request).await?,
            false => (read_pairs(request).await?, None),
        };
        let bytes: usize = pairs.iter().map(|(_, value)| value.len()).sum();
        if pairs.len() > MAX_FIELDS || bytes > MAX_TEXT_BYTES {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        let value_of = |wanted: &str| {
            let found = pairs.iter().find(|(name, _)| name == wanted);
            found.map(|(_, value)| value.as_str())
        };
        let encoded = encode(&pairs);
        let mut fields: F = fields_in(&encoded)?;
        digest.update(encoded);
        if let Some(file) = file {
            digest.update(&file.content);
            fields.attach(file);
        }
        Ok(Self {
            fields,
            action: value_of("action").map_or_else(|| Ok(Default::default()), action_in)?,
            language: value_of("switch_language").and_then(Language::find),
            ticket: match value_of("key") {
                Some(_) => Secret::from_bytes(&digest.finalize()[..Secret::BYTES]),
                None => Secret::generate(),
            },
        })
    }
}

/// The form as a link fills it in.
pub(super) fn linked<F: Form>(query: &str) -> F {
    let mut pairs: Pairs = form_urlencoded::parse(query.as_bytes())
        .into_owned()
        .collect();
    pairs.retain(|(name, _)| F::LINKED.contains(&name.as_str()));
    fields_in(&encode(&pairs)).unwrap_or_default()
}

/// An empty field is one that was not filled in, whatever its type.
fn encode(pairs: &Pairs) -> String {
    let filled = pairs.iter().filter(|(_, value)| !value.is_empty());
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(filled)
        .finish()
}

fn fields_in<F: Form>(encoded: &str) -> Result<F, StatusCode> {
    serde_html_form::from_str(encoded).map_err(|_| StatusCode::BAD_REQUEST)
}

async fn read_pairs(request: Request) -> Result<Pairs, StatusCode> {
    let body = RawForm::from_request(request, &()).await;
    let RawForm(body) = body.map_err(|rejection| rejection.status())?;
    // Browsers send every line break of a text area as CRLF.
    let pairs = form_urlencoded::parse(&body)
        .map(|(name, value)| (name.into_owned(), value.replace("\r\n", "\n")));
    Ok(pairs.take(MAX_FIELDS + 1).collect())
}

/// A file past the limit arrives as none, so that the form can name its limit.
async fn read_multipart(request: Request) -> Result<(Pairs, Option<Upload>), StatusCode> {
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
    Ok((pairs, file.filter(|file| !file.name.is_empty())))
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

use axum::{
    extract::{FromRequest, RawForm, Request},
    http::StatusCode,
    response::{IntoResponse, Response},
};

/// No form of ours comes near it, and millions of short fields would fill many times their size.
const MAX_FIELDS: usize = 1000;
/// A refused form comes back in its page, where escaping can make it five times as long.
const MAX_TEXT_BYTES: usize = 11 << 20;

/// A form's fields, from the query or the body. Unlike `Form`, it takes a name more than once.
#[derive(Debug, Default)]
pub struct Fields(Vec<(String, String)>);

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let form = match request.method().is_safe() {
            true => request.uri().query().unwrap_or_default().to_owned().into(),
            false => {
                RawForm::from_request(request, state)
                    .await
                    .map_err(IntoResponse::into_response)?
                    .0
            }
        };
        // Browsers send every line break of a text area as CRLF.
        let pairs = url::form_urlencoded::parse(&form)
            .map(|(name, value)| (name.into_owned(), value.replace("\r\n", "\n")));
        let pairs: Vec<_> = pairs.take(MAX_FIELDS + 1).collect();
        let bytes: usize = pairs.iter().map(|(_, value)| value.len()).sum();
        if pairs.len() > MAX_FIELDS || bytes > MAX_TEXT_BYTES {
            return Err(StatusCode::PAYLOAD_TOO_LARGE.into_response());
        }
        Ok(Self(pairs))
    }
}

impl Fields {
    /// Empty if the field is missing.
    pub fn get(&self, name: &str) -> &str {
        self.iter()
            .find(|(found, _)| *found == name)
            .map_or("", |(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|(found, _)| found == name)
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        self.iter()
            .filter(|(found, _)| *found == name)
            .map(|(_, value)| value.to_owned())
            .collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

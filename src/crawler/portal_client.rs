//! The worker's line to the portal's API.

use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response, StatusCode, redirect};
use serde::{Deserialize, de::DeserializeOwned};
use url::Url;

use crate::{
    exclusions::{DuePurges, Purge, Status},
    profile::Profile,
};

const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum PortalError {
    #[error("no usable answer from the portal")]
    Transport(#[from] reqwest::Error),
    #[error("the portal answered {status}: {detail}")]
    Refused { status: StatusCode, detail: String },
    #[error("the portal's answer broke off or is not what was asked for")]
    Malformed,
    #[error("the portal's address must be an origin, such as https://example.net")]
    Origin,
}

impl PortalError {
    pub fn is_about_token(&self) -> bool {
        matches!(
            self,
            Self::Refused {
                status: StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN,
                ..
            }
        )
    }
}

#[derive(Clone)]
pub struct PortalClient {
    client: reqwest::Client,
    origin: Url,
    token: String,
}

impl PortalClient {
    #[expect(clippy::disallowed_methods, reason = "the operator names the portal")]
    pub fn new(origin: impl AsRef<str>, token: &str) -> Result<Self, PortalError> {
        let origin = Url::parse(origin.as_ref())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let origin = origin.ok_or(PortalError::Origin)?;
        let mut client = reqwest::Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .connect_timeout(TIMEOUT)
            .read_timeout(Duration::from_secs(60));
        if origin.scheme() == "http" {
            // Spares loading the system's certificates.
            client = client.tls_certs_only([]);
        }
        let client = client.build()?;
        Ok(Self {
            client,
            origin,
            token: token.trim().to_owned(),
        })
    }

    pub async fn profile(&self) -> Result<Profile, PortalError> {
        let profile: Profile = json(self.request(Method::GET, "profile")).await?;
        profile.validate().map_err(|_| PortalError::Malformed)?;
        Ok(profile)
    }

    pub async fn status(&self, url: &Url, bot: &str) -> Result<Status, PortalError> {
        let request = self.request(Method::GET, "exclusions/check");
        json(request.query(&[("url", url.as_str()), ("bot", bot)])).await
    }

    /// The first so many purges that are due for this store and have an id above `after`.
    pub async fn due_purges(&self, mut after: i64, count: u32) -> Result<Vec<Purge>, PortalError> {
        let mut due = Vec::new();
        // One answer holds a limited number.
        while due.len() < count as usize {
            let query = [
                ("after", after),
                ("limit", i64::from(count) - due.len() as i64),
            ];
            let request = self.request(Method::GET, "purges").query(&query);
            let DuePurges { purges } = json(request).await?;
            let Some(last) = purges.last() else { break };
            after = last.id;
            due.extend(purges);
        }
        Ok(due)
    }

    pub async fn confirm_purge(&self, id: i64, pages: Option<u64>) -> Result<(), PortalError> {
        let request = self.request(Method::POST, &format!("purges/{id}"));
        send(request.json(&serde_json::json!({ "pages": pages })))
            .await
            .map(drop)
    }

    /// Differs for another portal or token, and does not give the token away.
    pub(super) fn fingerprint(&self) -> u64 {
        let origin = self.origin.origin().ascii_serialization();
        xxhash_rust::xxh3::xxh3_64(format!("{origin} {}", self.token).as_bytes())
    }

    pub(super) fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let mut url = self.origin.clone();
        url.set_path(&format!("/bot/api/v1/{route}"));
        let request = self.client.request(method, url);
        request.bearer_auth(&self.token).timeout(TIMEOUT)
    }
}

pub(super) async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, PortalError> {
    Ok(send(request).await?.json().await?)
}

pub(super) async fn send(request: RequestBuilder) -> Result<Response, PortalError> {
    #[derive(Deserialize, Default)]
    struct Problem {
        detail: String,
    }
    let response = request.send().await?;
    let status = response.status();
    if status == StatusCode::OK {
        return Ok(response);
    }
    let Problem { detail } = response.json().await.unwrap_or_default();
    Err(PortalError::Refused { status, detail })
}

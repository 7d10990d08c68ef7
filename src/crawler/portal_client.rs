//! The worker's line to the portal's API.

use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response, StatusCode, redirect};
use serde::{Deserialize, de::DeserializeOwned};
use url::Url;

use crate::{
    crawler::Listing,
    exclusions::{DuePurges, Purge},
    profile::Profile,
};

const TIMEOUT: Duration = Duration::from_secs(15);

/// Where the API lies on a portal or a mirror.
pub const API_PATH: &str = "/bot/api/v1";

/// Why a call to the portal failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PortalError {
    /// The portal could not be reached, or took too long.
    #[error("no usable answer from the portal")]
    Transport(#[from] reqwest::Error),
    /// The portal answered with an error.
    #[error("the portal answered {status}: {detail}")]
    Refused {
        /// The answer's status.
        status: StatusCode,
        /// The portal's explanation.
        detail: String,
    },
    /// The portal did not answer in time.
    #[error("the portal did not answer in time")]
    Timeout,
    /// The answer could not be read.
    #[error("the portal's answer broke off or is not what was asked for")]
    Malformed,
    /// The address given for the portal is no web address.
    #[error("the portal's address must be an origin, such as https://example.net")]
    Origin,
}

impl PortalError {
    /// Whether the portal refused the token, so that trying again is no use.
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

/// The portal's address with an API token.
///
/// ```
/// let portal = botportal::crawler::PortalClient::new("https://example.net", "a worker's token");
/// assert!(portal.is_ok());
/// ```
#[derive(Clone)]
pub struct PortalClient {
    client: reqwest::Client,
    origin: Url,
    token: String,
}

impl PortalClient {
    /// Checks the address, and sends nothing yet.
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

    pub(crate) async fn profile(&self) -> Result<Profile, PortalError> {
        let profile: Profile = json(self.request(Method::GET, "profile")).await?;
        profile.validate().map_err(|_| PortalError::Malformed)?;
        Ok(profile)
    }

    pub(crate) async fn listing(&self, url: &Url, bot: &str) -> Result<Listing, PortalError> {
        let request = self.request(Method::GET, "exclusions/check");
        json(request.query(&[("url", url.as_str()), ("bot", bot), ("gaps", "true")])).await
    }

    /// Up to `count` purges that are due for this store and have an id above `after`.
    pub(crate) async fn due_purges(
        &self,
        mut after: i64,
        count: u32,
    ) -> Result<Vec<Purge>, PortalError> {
        let mut due = Vec::new();
        // The portal limits the size of each answer, so several requests may be needed.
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

    pub(crate) async fn confirm_purge(
        &self,
        id: i64,
        pages: Option<u64>,
    ) -> Result<(), PortalError> {
        let request = self.request(Method::POST, &format!("purges/{id}"));
        send(request.json(&serde_json::json!({ "pages": pages })))
            .await
            .map(drop)
    }

    /// A hash of the portal's origin and the token. It shows when either changes, without giving the token away.
    pub(super) fn fingerprint(&self) -> u64 {
        let origin = self.origin.origin().ascii_serialization();
        xxhash_rust::xxh3::xxh3_64(format!("{origin} {}", self.token).as_bytes())
    }

    pub(super) fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let mut url = self.origin.clone();
        url.set_path(&format!("{API_PATH}/{route}"));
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

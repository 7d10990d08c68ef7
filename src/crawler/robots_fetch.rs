//! Fetches robots.txt as RFC 9309 section 2.3 describes.

use std::time::{Duration, Instant};

use reqwest::{StatusCode, header};
use serde::Serialize;
use url::Url;

use super::{
    Failure, Http,
    body::{GZIP_SIGNATURE, read_body},
    http::{MAX_REDIRECTS, redirect_target},
};
use crate::{
    profile::Conduct,
    robots::{MAX_FILE_BYTES, Robots},
};

/// What a site answered when asked for its robots.txt.
#[derive(Debug, Clone)]
pub struct RobotsFetch {
    /// The address first asked for. The rules hold for its origin, wherever redirects led.
    pub url: Url,
    /// Each request that got an answer.
    pub hops: Vec<Hop>,
    pub outcome: Outcome,
    pub elapsed: Duration,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Hop {
    pub url: Url,
    pub status: u16,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The body, up to one byte past the size limit.
    File(Vec<u8>),
    NoFile,
    Unreachable(Failure),
}

impl RobotsFetch {
    /// Fetches the robots.txt that governs `page`, following redirects where `may_follow` agrees.
    pub async fn of<Permission: Future<Output = Result<(), Failure>>>(
        http: &Http,
        page: &Url,
        conduct: &Conduct,
        may_follow: impl Fn(Url) -> Permission,
    ) -> Self {
        let (started, url, mut hops) = (Instant::now(), Self::url_for(page), Vec::new());
        let exchange = follow(
            http,
            url.clone(),
            &conduct.user_agent,
            may_follow,
            &mut hops,
        );
        let outcome = tokio::time::timeout(conduct.timeout, exchange).await;
        Self {
            outcome: outcome
                .unwrap_or(Err(Failure::Timeout))
                .unwrap_or_else(Outcome::Unreachable),
            elapsed: started.elapsed(),
            url,
            hops,
        }
    }

    pub fn url_for(page: &Url) -> Url {
        let mut url = page.clone();
        url.set_path("/robots.txt");
        url.set_query(None);
        url.set_fragment(None);
        url
    }
}

impl Outcome {
    pub fn body(&self) -> Option<&[u8]> {
        match self {
            Self::File(body) => Some(body),
            Self::NoFile | Self::Unreachable(_) => None,
        }
    }

    pub fn failure(&self) -> Option<Failure> {
        match self {
            Self::Unreachable(failure) => Some(*failure),
            Self::File(_) | Self::NoFile => None,
        }
    }

    pub fn robots(&self, chain: &[String]) -> Robots {
        match self {
            Self::File(body) => Robots::parse(body, chain),
            Self::NoFile => Robots::no_file(),
            Self::Unreachable(_) => Robots::unreachable(),
        }
    }
}

async fn follow<Permission: Future<Output = Result<(), Failure>>>(
    http: &Http,
    mut url: Url,
    user_agent: &str,
    may_follow: impl Fn(Url) -> Permission,
    hops: &mut Vec<Hop>,
) -> Result<Outcome, Failure> {
    loop {
        let response = http.get(&url, user_agent).await?;
        let status = response.status();
        hops.push(Hop {
            url,
            status: status.as_u16(),
        });
        url = match redirect_target(&response)? {
            Some(_) if hops.len() > MAX_REDIRECTS => return Err(Failure::TooManyRedirects),
            Some(target) => may_follow(target.clone()).await.map(|()| target)?,
            None if status == StatusCode::TOO_MANY_REQUESTS => {
                return Err(Failure::TooManyRequests);
            }
            None if status.is_client_error() => return Ok(Outcome::NoFile),
            None if status.is_success() => return read_file(response).await.map(Outcome::File),
            None => return Err(Failure::ServerError),
        };
    }
}

/// A body that is still compressed holds no readable rule, and must not pass for "no rules".
async fn read_file(mut response: reqwest::Response) -> Result<Vec<u8>, Failure> {
    let body = read_body(&mut response, MAX_FILE_BYTES + 1).await?;
    // Decoding the body removes this header.
    let encoding = response.headers().get(header::CONTENT_ENCODING);
    let is_undecoded = encoding.is_some_and(|encoding| encoding != "identity");
    if body.starts_with(GZIP_SIGNATURE) || is_undecoded && str::from_utf8(&body).is_err() {
        return Err(Failure::BrokenBody);
    }
    Ok(body)
}

//! Fetches robots.txt as RFC 9309 section 2.3 describes.

use std::time::{Duration, Instant};

use reqwest::{StatusCode, header};
use url::Url;

use super::{
    Failure, Http,
    body::GZIP_SIGNATURE,
    request::{Answer, Errand, Hop, Request, Stop},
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The body, up to one byte past the size limit.
    File(Vec<u8>),
    NoFile,
    Unreachable(Failure),
}

impl RobotsFetch {
    /// Fetches the robots.txt that governs `page`. The bot's timeout covers all redirects together.
    pub async fn of<E: Errand>(
        http: &Http,
        page: &Url,
        conduct: &Conduct,
        errand: &E,
    ) -> Result<Self, E::Refusal> {
        let (started, url, mut hops) = (Instant::now(), Self::url_for(page), Vec::new());
        let request = Request {
            url: url.clone(),
            user_agent: &conduct.user_agent,
            timeout: conduct.timeout,
            follows_redirects: true,
        };
        let exchange =
            async { Ok(outcome_of(request.send(http, errand, &mut hops).await?).await?) };
        let outcome = match tokio::time::timeout(conduct.timeout, exchange).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(Stop::Refused(refusal))) => return Err(refusal),
            Ok(Err(Stop::Failed(failure))) => Outcome::Unreachable(failure),
            Err(_) => Outcome::Unreachable(Failure::Timeout),
        };
        Ok(Self {
            elapsed: started.elapsed(),
            url,
            hops,
            outcome,
        })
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

async fn outcome_of<Turn>(answer: Answer<Turn>) -> Result<Outcome, Failure> {
    match answer.response.status() {
        StatusCode::TOO_MANY_REQUESTS => Err(Failure::TooManyRequests),
        status if status.is_client_error() => Ok(Outcome::NoFile),
        status if status.is_success() => read_file(answer).await.map(Outcome::File),
        _ => Err(Failure::ServerError),
    }
}

/// A body that is still compressed holds no readable rule, and must not pass for "no rules".
async fn read_file<Turn>(mut answer: Answer<Turn>) -> Result<Vec<u8>, Failure> {
    let body = answer.read(MAX_FILE_BYTES + 1).await?;
    // Decoding the body removes this header.
    let encoding = answer.response.headers().get(header::CONTENT_ENCODING);
    let is_undecoded = encoding.is_some_and(|encoding| encoding != "identity");
    if body.starts_with(GZIP_SIGNATURE) || is_undecoded && str::from_utf8(&body).is_err() {
        return Err(Failure::BrokenBody);
    }
    Ok(body)
}

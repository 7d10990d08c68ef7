//! Fetches robots.txt as RFC 9309 section 2.3 describes, and a site's other files in the same way.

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

pub const ROBOTS_PATH: &str = "/robots.txt";

/// What a site answered when asked for such a file.
#[derive(Debug, Clone)]
pub struct FileFetch {
    /// The address first asked for. The rules hold for its origin, wherever redirects led.
    pub url: Url,
    /// Each request that got an answer.
    pub hops: Vec<Hop>,
    pub outcome: Outcome,
    pub elapsed: Duration,
    /// How long the site wants to be left alone, if it said so.
    pub asked_break: Option<Duration>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The body, up to one byte past the size limit.
    File(Vec<u8>),
    NoFile,
    Unreachable(Failure),
}

impl FileFetch {
    /// Fetches the file at this path of the page's origin.
    pub async fn of<E: Errand>(
        http: &Http,
        page: &Url,
        path: &str,
        conduct: &Conduct,
        errand: &E,
    ) -> Result<Self, E::Refusal> {
        let (started, url, mut hops) = (Instant::now(), Self::url_for(page, path), Vec::new());
        let request = Request::get(url.clone(), &conduct.user_agent, conduct.timeout);
        let on_answer = |url: &Url, status| {
            hops.push(Hop {
                url: url.clone(),
                status,
            })
        };
        let (asked_break, outcome) = match request.send(http, errand, on_answer).await {
            Ok(answer) => (asked_break(&answer), outcome_of(answer).await),
            Err(Stop::Failed(failure)) => (None, Err(failure)),
            Err(Stop::Refused(refusal)) => return Err(refusal),
        };
        let outcome = outcome.unwrap_or_else(Outcome::Unreachable);
        Ok(Self {
            elapsed: started.elapsed(),
            url,
            hops,
            outcome,
            asked_break,
        })
    }

    pub fn url_for(page: &Url, path: &str) -> Url {
        let mut url = page.clone();
        url.set_path(path);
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

/// A bare 503 says only that the server is down.
fn asked_break(
    Answer {
        response,
        closed_for,
        ..
    }: &Answer,
) -> Option<Duration> {
    let is_asked = response.status() == StatusCode::TOO_MANY_REQUESTS
        || response.headers().contains_key(header::RETRY_AFTER);
    closed_for.filter(|_| is_asked)
}

async fn outcome_of(answer: Answer) -> Result<Outcome, Failure> {
    match answer.response.status() {
        StatusCode::TOO_MANY_REQUESTS => Err(Failure::TooManyRequests),
        status if status.is_client_error() => Ok(Outcome::NoFile),
        status if status.is_success() => read_file(answer).await.map(Outcome::File),
        _ => Err(Failure::ServerError),
    }
}

/// A body that is still compressed holds no readable rule, and must not pass for "no rules".
async fn read_file(mut answer: Answer) -> Result<Vec<u8>, Failure> {
    let body = answer.read(MAX_FILE_BYTES + 1).await?;
    // Decoding the body removes this header.
    let encoding = answer.response.headers().get(header::CONTENT_ENCODING);
    let is_undecoded = encoding.is_some_and(|encoding| encoding != "identity");
    if body.starts_with(GZIP_SIGNATURE) || is_undecoded && str::from_utf8(&body).is_err() {
        return Err(Failure::BrokenBody);
    }
    Ok(body)
}

//! The one path that every request to a site takes: take a turn, send, note the answer, and the same for each redirect.

use std::time::Duration;

use reqwest::{Response, header};
use serde::Serialize;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{Failure, Http, body::read_body};
use crate::names::parse_url;

/// RFC 9309 section 2.3.1.2 asks for at least five.
const MAX_REDIRECTS: usize = 5;

/// Why a request is sent, and so which rules it must meet. A bot's page, its robots.txt and a visitor's check each have one.
pub trait Errand: Sync {
    /// Leave to send one request. It is held until the answer has been read.
    type Turn: Send;
    type Refusal: Send;

    /// Called just before each request leaves. It may wait.
    fn take_turn(
        &self,
        url: &Url,
        is_redirect: bool,
    ) -> impl Future<Output = Result<Self::Turn, Stop<Self::Refusal>>> + Send;

    /// Called when an answer's headers have arrived.
    fn note_answer(&self, _turn: &Self::Turn, _answer: &Response) -> Result<(), Self::Refusal> {
        Ok(())
    }
}

/// The errand of a request that a visitor causes. The function spends the visitor's limits.
pub struct ForVisitor<Spend>(pub Spend);

impl<Spend: Fn(&Url) -> Result<(), Refusal> + Sync, Refusal: Send> Errand for ForVisitor<Spend> {
    type Turn = ();
    type Refusal = Refusal;

    async fn take_turn(&self, url: &Url, _is_redirect: bool) -> Result<(), Stop<Refusal>> {
        self.0(url).map_err(Stop::Refused)
    }
}

/// Why a request has no answer.
pub enum Stop<Refusal> {
    /// The cause lies with the site.
    Failed(Failure),
    /// The errand's own rules ended it.
    Refused(Refusal),
}

impl<Refusal> From<Failure> for Stop<Refusal> {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

pub struct Request<'a> {
    pub url: Url,
    pub user_agent: &'a str,
    /// For each redirect anew, from the turn to the end of the body.
    pub timeout: Duration,
    pub follows_redirects: bool,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Hop {
    pub url: Url,
    pub status: u16,
}

/// An answer whose body has yet to be read.
pub struct Answer<Turn> {
    /// Where it came from, after redirects.
    pub url: Url,
    pub response: Response,
    deadline: Instant,
    _turn: Turn,
}

impl Request<'_> {
    /// Adds each request that got an answer to `hops`.
    pub async fn send<E: Errand>(
        self,
        http: &Http,
        errand: &E,
        hops: &mut Vec<Hop>,
    ) -> Result<Answer<E::Turn>, Stop<E::Refusal>> {
        let mut url = self.url;
        for redirects in 0..=MAX_REDIRECTS {
            let turn = errand.take_turn(&url, redirects > 0).await?;
            let deadline = Instant::now() + self.timeout;
            let response = by(deadline, http.get(&url, self.user_agent)).await?;
            hops.push(Hop {
                url: url.clone(),
                status: response.status().as_u16(),
            });
            errand
                .note_answer(&turn, &response)
                .map_err(Stop::Refused)?;
            if !self.follows_redirects || !response.status().is_redirection() {
                return Ok(Answer {
                    url,
                    response,
                    deadline,
                    _turn: turn,
                });
            }
            url = redirect_target(&url, &response).ok_or(Failure::BadRedirect)?;
        }
        Err(Failure::TooManyRedirects.into())
    }
}

impl<Turn> Answer<Turn> {
    /// Reads at most `limit` bytes, counted after decompression.
    pub async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Failure> {
        by(self.deadline, read_body(&mut self.response, limit)).await
    }
}

async fn by<T>(
    deadline: Instant,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    timeout_at(deadline, work)
        .await
        .unwrap_or(Err(Failure::Timeout))
}

fn redirect_target(from: &Url, response: &Response) -> Option<Url> {
    let location = response.headers().get(header::LOCATION)?;
    let target = from
        .join(&String::from_utf8_lossy(location.as_bytes()))
        .ok()?;
    parse_url(target.as_str()).ok()
}

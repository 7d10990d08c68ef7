//! The one path that every request to a site takes: take a turn, sign, send, and note the answer.

use std::time::Duration;

use hyper::body::Bytes;
use reqwest::{
    Method, Response,
    header::{self, HeaderMap, HeaderName, HeaderValue},
};
use serde::Serialize;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{Failure, Http, body::read_body, turns::Turn};
use crate::{names::parse_url, pacing::Outcome, signals::PageSignals};

/// RFC 9309 section 2.3.1.2 asks for at least five.
const MAX_REDIRECTS: usize = 5;

/// Why a request is sent, and so which rules it must meet: for a bot's page, for its robots.txt, or for a visitor.
pub trait Errand: Sync {
    type Refusal: Send;

    /// Called just before each request leaves, a redirect's too. It may wait.
    fn take_turn(
        &self,
        url: &Url,
        is_redirect: bool,
    ) -> impl Future<Output = Result<Option<Turn>, Stop<Self::Refusal>>> + Send;
}

/// The errand of a request that a visitor causes. The function spends the visitor's limits.
///
/// Such a request takes no turn, is not signed and causes no back-off, or anyone could steer the fleet with it.
pub struct ForVisitor<Spend>(pub Spend);

impl<Spend: Fn(&Url) -> Result<(), Refusal> + Sync, Refusal: Send> Errand for ForVisitor<Spend> {
    type Refusal = Refusal;

    async fn take_turn(
        &self,
        url: &Url,
        _is_redirect: bool,
    ) -> Result<Option<Turn>, Stop<Refusal>> {
        self.0(url).map(|()| None).map_err(Stop::Refused)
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
    pub method: Method,
    pub url: Url,
    /// Those besides the user agent and the signature.
    pub headers: HeaderMap,
    pub user_agent: &'a str,
    /// For all redirects together, up to the end of the last body. The waits for turns do not count.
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
pub struct Answer {
    /// Where it came from, after redirects.
    pub url: Url,
    pub response: Response,
    /// If the site has asked a bot for a break, the time for which its host is now closed.
    pub closed_for: Option<Duration>,
    /// When the body must have been read.
    pub deadline: Instant,
    turn: Option<Turn>,
}

impl<'a> Request<'a> {
    /// A GET that follows redirects, for an answer that [`Answer::read`] can decompress.
    pub fn get(url: Url, user_agent: &'a str, timeout: Duration) -> Self {
        // Servers disagree on what `deflate` means, so it is read but not asked for.
        let headers = HeaderMap::from_iter([(
            header::ACCEPT_ENCODING,
            HeaderValue::from_static("gzip, br, zstd"),
        )]);
        Self {
            method: Method::GET,
            url,
            headers,
            user_agent,
            timeout,
            follows_redirects: true,
        }
    }

    /// Calls `on_answer` for each request that gets one.
    pub async fn send<E: Errand>(
        mut self,
        http: &Http,
        errand: &E,
        mut on_answer: impl FnMut(&Url, u16) + Send,
    ) -> Result<Answer, Stop<E::Refusal>> {
        for redirects in 0..=MAX_REDIRECTS {
            let turn = errand.take_turn(&self.url, redirects > 0).await?;
            let deadline = Instant::now() + self.timeout;
            let (response, closed_for, turn) =
                exchange(http, self.prepared(turn.as_ref()), turn, deadline).await?;
            on_answer(&self.url, response.status().as_u16());
            if !self.follows_redirects || !response.status().is_redirection() {
                return Ok(Answer {
                    url: self.url,
                    response,
                    closed_for,
                    deadline,
                    turn,
                });
            }
            self.url = redirect_target(&self.url, &response).ok_or(Failure::BadRedirect)?;
            self.timeout = deadline.saturating_duration_since(Instant::now());
        }
        Err(Failure::TooManyRedirects.into())
    }

    fn prepared(&self, turn: Option<&Turn>) -> reqwest::Request {
        let mut request = reqwest::Request::new(self.method.clone(), self.url.clone());
        *request.headers_mut() = self.headers.clone();
        let signature = turn
            .and_then(|turn| turn.signature.as_ref())
            .into_iter()
            .flat_map(|signature| signature.headers());
        let signature =
            signature.filter_map(|(name, value)| Some((HeaderName::try_from(name).ok()?, value)));
        for (name, value) in [(header::USER_AGENT, self.user_agent)]
            .into_iter()
            .chain(signature)
        {
            request
                .headers_mut()
                .extend(HeaderValue::from_str(value).map(|value| (name, value)));
        }
        request
    }
}

/// Sends one request and notes how it went. Gives the answer, and the time for which that has closed its host.
///
/// A bot's request goes on if its caller gives up, so that the fleet still hears of a 429 or a timeout.
async fn exchange(
    http: &Http,
    request: reqwest::Request,
    turn: Option<Turn>,
    deadline: Instant,
) -> Result<(Response, Option<Duration>, Option<Turn>), Failure> {
    let Some(turn) = turn else {
        return Ok((by(deadline, http.send(request)).await?, None, None));
    };
    let (http, mut turn) = (http.clone(), Some(turn));
    let sent = tokio::spawn(async move {
        let response = by(deadline, http.send(request)).await;
        let response = response.inspect_err(|failure| note_failure(&mut turn, *failure))?;
        let closed_for = turn.as_mut().and_then(|turn| turn.note_answer(&response));
        Ok((response, closed_for, turn))
    });
    sent.await.unwrap_or(Err(Failure::Connection))
}

impl Answer {
    /// Those in its headers.
    pub fn signals(&self) -> PageSignals {
        PageSignals::of_headers(
            self.response
                .headers()
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_bytes())),
        )
    }

    /// Reads at most `limit` bytes, counted after decompression.
    pub async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Failure> {
        let body = by(self.deadline, read_body(&mut self.response, limit)).await;
        body.inspect_err(|failure| note_failure(&mut self.turn, *failure))
    }

    /// The next piece of the body as the site sent it, or None at its end.
    ///
    /// With `was_kept_waiting`, a timeout is our own reader's doing, and does not count against the site.
    pub async fn next_piece(&mut self, was_kept_waiting: bool) -> Result<Option<Bytes>, Failure> {
        let piece = by(self.deadline, async {
            self.response.chunk().await.map_err(|_| Failure::BrokenBody)
        })
        .await;
        match was_kept_waiting {
            true => piece,
            false => piece.inspect_err(|failure| note_failure(&mut self.turn, *failure)),
        }
    }
}

fn note_failure(turn: &mut Option<Turn>, failure: Failure) {
    if let Some(turn) = turn.as_mut().filter(|_| failure.hints_at_overload()) {
        turn.note(Outcome::Failed);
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

pub fn redirect_target(from: &Url, response: &Response) -> Option<Url> {
    let location = response.headers().get(header::LOCATION)?;
    let target = from
        .join(&String::from_utf8_lossy(location.as_bytes()))
        .ok()?;
    parse_url(target.as_str()).ok()
}

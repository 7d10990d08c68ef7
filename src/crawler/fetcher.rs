//! Fetches pages for one bot, as its profile promises.

use std::{sync::Arc, time::Duration};

use jiff::fmt::rfc2822;
use reqwest::{Response, StatusCode, header};
use url::Url;

use super::{
    Decision, Failure, Gate, GateError,
    body::read_body,
    http::{MAX_REDIRECTS, redirect_target},
    pacing::{Pacing, Site},
};
use crate::{
    names::{NameError, host_of, parse_url},
    profile::Conduct,
};

const MAX_PAGE_BYTES: usize = 16 * 1024 * 1024;
/// A longer wait goes back to the caller, who can fetch other sites meanwhile.
const LONGEST_SLEEP: Duration = Duration::from_secs(120);

#[derive(Debug, Clone)]
pub struct Page {
    /// Where the page was found, after redirects.
    pub url: Url,
    pub status: StatusCode,
    pub headers: header::HeaderMap,
    pub body: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    /// The gate said no, to the URL itself or to the target of a redirect.
    #[error("{url}: {decision}")]
    Refused { url: Url, decision: Decision },
    /// The site asked for a pause. Try again after it.
    #[error("the site must be left alone for another {} s", .0.as_secs_f64().ceil())]
    Later(Duration),
    #[error("the page is larger than the limit of 16 MiB")]
    TooLarge,
    #[error(transparent)]
    Url(#[from] NameError),
    #[error(transparent)]
    Site(#[from] Failure),
    #[error(transparent)]
    Gate(#[from] GateError),
}

/// Share one among all tasks of a process: clones pace their requests together.
#[derive(Clone)]
pub struct Fetcher {
    gate: Arc<Gate>,
    conduct: Arc<Conduct>,
    pacing: Arc<Pacing>,
}

enum Answer {
    Page(Page),
    Redirect(Url),
}

impl Fetcher {
    /// Fetches as the named bot, or as the profile's first.
    pub fn new(gate: Arc<Gate>, bot: Option<&str>) -> Result<Self, GateError> {
        let conduct = gate.bot(bot)?.1.clone();
        Ok(Self {
            pacing: Arc::new(Pacing::new(conduct.requests_at_once.into())),
            conduct: Arc::new(conduct),
            gate,
        })
    }

    /// Asks the gate, waits for the site's turn and sends a GET; the same for every redirect.
    pub async fn get(&self, url: &str) -> Result<Page, FetchError> {
        let mut url = parse_url(url)?;
        for _ in 0..=MAX_REDIRECTS {
            match self.request_in_turn(url).await? {
                Answer::Page(page) => return Ok(page),
                Answer::Redirect(target) => url = target,
            }
        }
        Err(Failure::TooManyRedirects.into())
    }

    async fn request_in_turn(&self, url: Url) -> Result<Answer, FetchError> {
        // A refusal should not queue behind requests that wait.
        self.permitted_delay(&url).await?;
        let site = self.pacing.site(host_of(&url));
        let turn = site.turn().await;
        let _slot = loop {
            let delay = self.permitted_delay(&url).await?;
            match turn.wait_left(delay) {
                Duration::ZERO => break turn.start_request(delay),
                wait if wait > LONGEST_SLEEP => return Err(FetchError::Later(wait)),
                wait => tokio::time::sleep(wait).await,
            }
        };
        let exchange = tokio::time::timeout(self.conduct.timeout, self.request(url, &site));
        exchange.await.map_err(|_| Failure::Timeout)?
    }

    async fn permitted_delay(&self, url: &Url) -> Result<Duration, FetchError> {
        let decision = self.gate.ask(url, self.conduct.name()).await?;
        if !decision.allowed {
            let url = url.clone();
            return Err(FetchError::Refused { url, decision });
        }
        Ok(decision.delay)
    }

    async fn request(&self, url: Url, site: &Site) -> Result<Answer, FetchError> {
        let mut response = self.gate.http.get(&url, &self.conduct.user_agent).await?;
        let status = response.status();
        if matches!(
            status,
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE
        ) {
            return Err(FetchError::Later(
                site.back_off(self.retry_after(&response)),
            ));
        }
        site.answered_well();
        if let Some(target) = redirect_target(&response)? {
            return Ok(Answer::Redirect(target));
        }
        let body = read_body(&mut response, MAX_PAGE_BYTES + 1).await?;
        let headers = response.headers().clone();
        if body.len() > MAX_PAGE_BYTES {
            return Err(FetchError::TooLarge);
        }
        Ok(Answer::Page(Page {
            url,
            status,
            headers,
            body,
        }))
    }

    /// RFC 9110 section 10.2.3: a number of seconds, or a date.
    fn retry_after(&self, response: &Response) -> Option<Duration> {
        let value = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
        value.parse().map(Duration::from_secs).ok().or_else(|| {
            let date = rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
            date.duration_since(self.gate.clock.now()).try_into().ok()
        })
    }
}

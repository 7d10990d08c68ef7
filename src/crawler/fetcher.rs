//! Fetches pages for one bot, as its profile promises.

use std::{sync::Arc, time::Duration};

use jiff::fmt::rfc2822;
use reqwest::{Response, StatusCode, header};
use url::Url;

use super::{
    Decision, Failure, Gate, GateError,
    pacing::Slot,
    request::{Errand, Request, Stop},
};
use crate::{
    names::{NameError, host_of, parse_url},
    profile::Conduct,
};

const MAX_PAGE_BYTES: usize = 16 * 1024 * 1024;
/// A longer wait goes back to the caller, who can fetch other sites meanwhile.
const LONGEST_SLEEP: Duration = Duration::from_secs(120);

/// A site's answer, whatever its status.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Page {
    /// Where the page was found, after redirects.
    pub url: Url,
    /// Never a redirect, 429 or 503.
    pub status: StatusCode,
    /// The answer's headers. They describe the body as it is here.
    pub headers: header::HeaderMap,
    /// The content, decompressed.
    pub body: Vec<u8>,
}

/// Why a page was not fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// The gate said no.
    #[error("{url}: {decision}")]
    Refused {
        /// The URL that was asked for, or the target of a redirect.
        url: Url,
        /// The gate's answer.
        decision: Decision,
    },
    /// The site asked for a pause. Try again after it.
    #[error("the site must be left alone for another {} s", .0.as_secs_f64().ceil())]
    Later(Duration),
    /// The body is past the limit.
    #[error("the page is larger than the limit of 16 MiB")]
    TooLarge,
    /// The text is no web address.
    #[error(transparent)]
    Url(#[from] NameError),
    /// The site gave no usable answer.
    #[error(transparent)]
    Site(#[from] Failure),
    /// The gate could not tell.
    #[error(transparent)]
    Gate(#[from] GateError),
}

/// Fetches pages for one bot, and keeps the promises of its profile.
///
/// All fetchers of one worker and bot pace their requests together.
///
/// ```no_run
/// use botportal::crawler::FetchError;
///
/// # async fn example(worker: botportal::crawler::Worker) -> Result<(), Box<dyn std::error::Error>> {
/// match worker.fetcher("ExampleBot")?.get("https://example.org/").await {
///     Ok(page) => println!("{} bytes", page.body.len()),
///     Err(FetchError::Later(wait)) => println!("try again in {wait:?}"),
///     Err(reason) => println!("not fetched: {reason}"),
/// }
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Fetcher {
    gate: Arc<Gate>,
    /// The bot's place in the profile.
    bot: usize,
    conduct: Arc<Conduct>,
}

struct ForPage<'a>(&'a Fetcher);

impl Errand for ForPage<'_> {
    type Turn = Slot;
    type Refusal = FetchError;

    async fn take_turn(&self, url: &Url, _is_redirect: bool) -> Result<Slot, Stop<FetchError>> {
        self.0.wait_for_slot(url).await.map_err(Stop::Refused)
    }

    fn note_answer(&self, slot: &Slot, answer: &Response) -> Result<(), FetchError> {
        if matches!(
            answer.status(),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE
        ) {
            return Err(FetchError::Later(
                slot.site.back_off(self.0.retry_after(answer)),
            ));
        }
        slot.site.answered_well();
        Ok(())
    }
}

impl Fetcher {
    /// Fetches as the named bot, or as the profile's first.
    pub(crate) fn new(gate: Arc<Gate>, bot: Option<&str>) -> Result<Self, GateError> {
        let (bot, conduct) = gate.bot(bot)?;
        Ok(Self {
            conduct: Arc::new(conduct.clone()),
            bot,
            gate,
        })
    }

    /// Asks the gate, waits for the site's turn and sends a GET. Each redirect goes through the same steps.
    pub async fn get(&self, url: &str) -> Result<Page, FetchError> {
        let request = Request {
            url: parse_url(url)?,
            user_agent: &self.conduct.user_agent,
            timeout: self.conduct.timeout,
            follows_redirects: true,
        };
        let mut answer = match request
            .send(&self.gate.http, &ForPage(self), &mut Vec::new())
            .await
        {
            Ok(answer) => answer,
            Err(Stop::Failed(failure)) => return Err(failure.into()),
            Err(Stop::Refused(error)) => return Err(error),
        };
        let body = answer.read(MAX_PAGE_BYTES + 1).await?;
        if body.len() > MAX_PAGE_BYTES {
            return Err(FetchError::TooLarge);
        }
        Ok(Page {
            status: answer.response.status(),
            headers: answer.response.headers().clone(),
            url: answer.url,
            body,
        })
    }

    async fn wait_for_slot(&self, url: &Url) -> Result<Slot, FetchError> {
        // A refusal should not queue behind requests that wait.
        self.permitted_delay(url).await?;
        let site = self.gate.pacing[self.bot].site(host_of(url));
        let turn = site.turn().await;
        loop {
            let delay = self.permitted_delay(url).await?;
            match turn.wait_left(delay) {
                Duration::ZERO => return Ok(turn.start_request(delay)),
                wait if wait > LONGEST_SLEEP => return Err(FetchError::Later(wait)),
                wait => tokio::time::sleep(wait).await,
            }
        }
    }

    async fn permitted_delay(&self, url: &Url) -> Result<Duration, FetchError> {
        let decision = self.gate.ask(url, self.conduct.name()).await?;
        if !decision.allowed {
            let url = url.clone();
            return Err(FetchError::Refused { url, decision });
        }
        Ok(decision.delay)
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

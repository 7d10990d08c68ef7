//! Fetches pages for one bot, as its profile promises.

use std::{sync::Arc, time::Duration};

use reqwest::{StatusCode, header};
use url::Url;

use super::{
    Decision, Failure, Gate, GateError,
    errands::{ForPage, Refusal},
    request::{Request, Stop},
    turns::Patience,
};
use crate::{
    names::{NameError, parse_url},
    signals::Permissions,
};

pub const MAX_PAGE_BYTES: usize = 16 * 1024 * 1024;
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
    /// What the bot may use it for.
    pub permissions: Permissions,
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
    /// The page's own signals leave none of the bot's uses. See [`Fetcher::accepting_unusable`].
    #[error("{url}: {permissions}")]
    Withheld {
        /// Where the page was found, after redirects.
        url: Url,
        /// The signals that decided.
        permissions: Box<Permissions>,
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
/// Each request takes a turn, so the pace holds across all workers.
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
    bot: Arc<str>,
    accepts_unusable: bool,
}

impl Fetcher {
    /// Fetches as the named bot, or as the profile's first.
    pub(crate) fn new(gate: Arc<Gate>, bot: Option<&str>) -> Result<Self, GateError> {
        Ok(Self {
            bot: gate.bot(bot)?.name().into(),
            gate,
            accepts_unusable: false,
        })
    }

    /// Also returns pages that have no use left, such as those with `noindex`, so that you can follow their links.
    ///
    /// Then check [`Page::permissions`] before you keep a page.
    #[must_use]
    pub fn accepting_unusable(self) -> Self {
        Self {
            accepts_unusable: true,
            ..self
        }
    }

    /// Asks the gate, waits for the site's turn and sends a GET. Each redirect goes through the same steps.
    pub async fn get(&self, url: &str) -> Result<Page, FetchError> {
        let (url, bot) = (parse_url(url)?, self.gate.bot(Some(&self.bot))?);
        let errand = ForPage::new(&self.gate, &bot, Patience::ForGapsOf(LONGEST_SLEEP), false);
        let mut answer = match Request::get(url, &bot.user_agent, bot.timeout)
            .send(&self.gate.http, &errand, |_, _| ())
            .await
        {
            Ok(answer) => answer,
            Err(Stop::Failed(failure)) => return Err(failure.into()),
            Err(Stop::Refused((_, Refusal::Unsure(error)))) => return Err(error.into()),
            Err(Stop::Refused((url, Refusal::No(decision)))) => {
                return Err(decision
                    .retry_after
                    .map_or(FetchError::Refused { url, decision }, FetchError::Later));
            }
        };
        if let Some(wait) = answer.closed_for {
            return Err(FetchError::Later(wait));
        }
        let body = answer.read(MAX_PAGE_BYTES + 1).await?;
        if body.len() > MAX_PAGE_BYTES {
            return Err(FetchError::TooLarge);
        }
        let signals = answer.signals();
        let html = signals.may_be_html().then_some(&*body);
        let (permissions, is_unusable) = errand.judge(&answer, signals, html);
        if is_unusable && !self.accepts_unusable {
            return Err(FetchError::Withheld {
                url: answer.url,
                permissions: permissions.into(),
            });
        }
        Ok(Page {
            permissions,
            status: answer.response.status(),
            headers: answer.response.headers().clone(),
            url: answer.url,
            body,
        })
    }
}

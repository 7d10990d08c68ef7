//! The rules that a bot's requests must meet: those for a page, and those for a site's files, such as robots.txt.

use std::{
    net::IpAddr,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use url::Url;

use super::{
    Answer, Decision, Failure, FileFetch, Gate, GateError, GateReason, ROBOTS_PATH, SiteFiles,
    gate::{Assessment, GateBot},
    request::{Errand, Stop},
    turns::{Attempt, Patience, Turn},
};
use crate::{
    names::{host_of, path_and_query, registered_domain_of},
    pacing::{Gap, Key, Limits},
    profile::Conduct,
    signals::{PageSignals, Permissions, holds_signals},
};

/// Of a host's addresses, so many count for `server_pause`.
const MOST_SERVERS: usize = 16;

/// Why a bot's request does not leave.
pub enum Refusal {
    No(Decision),
    Unsure(GateError),
}

impl<E: Into<GateError>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Unsure(error.into())
    }
}

/// The key of a host's back-off.
pub fn host_key(url: &Url) -> Key {
    Key::of(&["host", host_of(url)])
}

/// The limits that every request of a bot meets, robots.txt too.
fn limits_without_gaps(url: &Url, bot: &Conduct) -> Limits {
    Limits {
        host: host_key(url),
        site: Key::of(&["site", bot.name(), registered_domain_of(url)]),
        at_once: bot.requests_at_once,
        timeout: bot.timeout.into(),
        gaps: Vec::new(),
    }
}

pub struct ForPage<'a> {
    gate: &'a Gate,
    bot: &'a GateBot,
    patience: Patience,
    is_part: bool,
    /// Those of the site that got the latest request.
    files: Mutex<Option<SiteFiles>>,
}

impl<'a> ForPage<'a> {
    /// `is_part` says that a browser needs the URL to show a page, as it does an image. That counts only for a bot that renders.
    pub fn new(gate: &'a Gate, bot: &'a GateBot, patience: Patience, is_part: bool) -> Self {
        Self {
            gate,
            bot,
            patience,
            is_part: is_part && bot.renders_javascript,
            files: Mutex::default(),
        }
    }

    /// Works out what the answer to the latest request may be used for. `html` is its decompressed body, if that has been read.
    ///
    /// The flag says whether the answer is a page that has no use left.
    pub fn judge(
        &self,
        answer: &Answer,
        mut page: PageSignals,
        html: Option<&[u8]>,
    ) -> (Permissions, bool) {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let files = files.as_ref().expect("each request has taken a turn");
        html.inspect(|html| page.read_body(html, files.tag_reader()));
        let (permissions, path) = (
            files.permissions(&answer.url, Some(&page), self.gate.clock.now()),
            answer.url.path(),
        );
        let is_exempt = self.is_part || holds_signals(path) || page.only_leads_on(path);
        let is_unusable =
            permissions.uses.left.is_empty() && answer.response.status().is_success() && !is_exempt;
        (permissions, is_unusable)
    }

    /// Waits for the turn of a request that the list and robots.txt allow.
    ///
    /// With `sends_itself`, the turn also holds one of this process's sockets.
    pub async fn clear(
        &self,
        url: &Url,
        sends_itself: bool,
    ) -> Result<(Assessment, Turn), Refusal> {
        let (gate, mut waiter) = (self.gate, self.gate.turns.waiter(self.patience));
        loop {
            let bot = gate.bot(Some(self.bot.name()))?;
            let assessed = gate.assess(url, &bot, self.patience).await?;
            let decision = assessed.decision;
            if !decision.allowed {
                return Err(Refusal::No(
                    decision
                        .retry_after
                        .map_or(decision, |wait| decision.later(wait)),
                ));
            }
            let servers = match sends_itself || !bot.server_pause.is_zero() {
                // With no address, the request fails by itself.
                true => gate.http.look_up(url).await.unwrap_or_default(),
                false => Arc::default(),
            };
            let limits = self.limits(url, &bot, &assessed, &servers);
            match waiter
                .attempt(limits, sends_itself.then_some(&gate.http))
                .await?
            {
                Attempt::Again => {}
                Attempt::Later(wait) => {
                    return Err(Refusal::No(decision.later(wait)));
                }
                Attempt::Granted(mut turn) => {
                    turn.sign_for(url).await;
                    // The list is asked last, so that no request leaves after its removal has arrived.
                    if gate.open_listing(url, &bot).await? == assessed.listing {
                        return Ok((assessed, turn));
                    }
                }
            }
        }
    }

    fn limits(
        &self,
        url: &Url,
        bot: &Conduct,
        assessed: &Assessment,
        servers: &[IpAddr],
    ) -> Limits {
        let mut limits = limits_without_gaps(url, bot);
        if path_and_query(url) == ROBOTS_PATH {
            return limits;
        }
        let gaps = &mut limits.gaps;
        if !self.is_part && !bot.pause.is_zero() {
            gaps.push(Gap(limits.site, bot.pause.into()));
        }
        if !assessed.crawl_delay.is_zero() {
            gaps.push(Gap(
                Key::of(&["crawl-delay", bot.name(), host_of(url)]),
                assessed.crawl_delay.into(),
            ));
        }
        gaps.extend(&assessed.listing.gaps);
        if !bot.server_pause.is_zero() {
            // The connection may go to any of the host's addresses.
            let mut servers = servers.to_vec();
            servers.sort();
            let key = |server: &IpAddr| Key::of(&["server", bot.name(), &server.to_string()]);
            gaps.extend(
                servers
                    .iter()
                    .take(MOST_SERVERS)
                    .map(|server| Gap(key(server), bot.server_pause.into())),
            );
        }
        limits
    }
}

impl Errand for ForPage<'_> {
    /// With the URL that was refused, which may be a redirect's target.
    type Refusal = (Url, Refusal);

    async fn take_turn(
        &self,
        url: &Url,
        _is_redirect: bool,
    ) -> Result<Option<Turn>, Stop<Self::Refusal>> {
        match self.clear(url, true).await {
            Ok((Assessment { files, .. }, turn)) => {
                *self.files.lock().unwrap_or_else(PoisonError::into_inner) = Some(files);
                Ok(Some(turn))
            }
            Err(refusal) => Err(Stop::Refused((url.clone(), refusal))),
        }
    }
}

/// A file such as robots.txt takes no pause, but counts among the requests at once and obeys a back-off.
pub(super) struct ForSiteFile<'a> {
    pub gate: &'a Gate,
    pub bot: &'a Conduct,
    /// The URL for whose sake it is read.
    pub page: &'a Url,
    pub patience: Patience,
    /// Set if a redirect leads to a host that has a back-off.
    pub target_closed_for: OnceLock<Duration>,
}

impl ForSiteFile<'_> {
    pub async fn fetch(&self, path: &str) -> Result<FileFetch, Refusal> {
        let mut fetch = FileFetch::of(&self.gate.http, self.page, path, self.bot, self).await?;
        fetch.asked_break = fetch.asked_break.or(self.target_closed_for.get().copied());
        Ok(fetch)
    }

    async fn wait_for_turn(&self, url: &Url, patience: Patience) -> Result<Turn, Refusal> {
        let mut waiter = self.gate.turns.waiter(patience);
        loop {
            match waiter
                .attempt(limits_without_gaps(url, self.bot), Some(&self.gate.http))
                .await?
            {
                Attempt::Again => {}
                Attempt::Later(wait) => {
                    return Err(Refusal::No(
                        Decision::refusal(GateReason::Later, self.bot.pause, self.bot).later(wait),
                    ));
                }
                Attempt::Granted(mut turn) => {
                    turn.sign_for(url).await;
                    return self
                        .gate
                        .open_listing(self.page, self.bot)
                        .await
                        .map(|_| turn);
                }
            }
        }
    }
}

impl Errand for ForSiteFile<'_> {
    type Refusal = Refusal;

    async fn take_turn(&self, url: &Url, is_redirect: bool) -> Result<Option<Turn>, Stop<Refusal>> {
        self.gate.http.look_up(url).await?;
        // Giving up at a redirect would waste the request before it, and the next page would repeat that.
        let patience = if is_redirect {
            Patience::ForGapsOf(Duration::from_secs(1))
        } else {
            self.patience
        };
        let turn = self
            .wait_for_turn(url, patience)
            .await
            .map_err(|refusal| match refusal {
                Refusal::No(Decision {
                    retry_after: Some(wait),
                    ..
                }) if is_redirect => {
                    _ = self.target_closed_for.set(wait);
                    Failure::TooManyRequests.into()
                }
                refusal => Stop::Refused(refusal),
            })?;
        if is_redirect && let Err(refusal) = self.gate.open_listing(url, self.bot).await {
            return Err(match refusal {
                Refusal::No(_) => Failure::ExcludedRedirect.into(),
                unsure => Stop::Refused(unsure),
            });
        }
        Ok(Some(turn))
    }
}

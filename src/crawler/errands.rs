//! The rules that a bot's requests must meet: those for a page, and those for robots.txt.

use url::Url;

use super::{
    Decision, Failure, Gate, GateError, RobotsFetch,
    gate::{Assessment, GateBot},
    request::{Errand, Stop},
    turns::{Attempt, Patience, Turn},
};
use crate::{
    names::{host_of, path_and_query, registered_domain_of},
    pacing::{Gap, Key, Limits},
    profile::Conduct,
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
    pub gate: &'a Gate,
    pub bot: &'a GateBot,
    pub patience: Patience,
    /// A browser needs it to show a page, as it does an image or a script.
    pub is_part: bool,
}

impl ForPage<'_> {
    /// Waits for the turn of a request that the list and robots.txt allow.
    ///
    /// With `sends_itself`, the turn also holds one of this process's sockets.
    pub async fn clear(&self, url: &Url, sends_itself: bool) -> Result<(Decision, Turn), Refusal> {
        let (gate, mut waiter) = (self.gate, self.gate.turns.waiter(self.patience));
        loop {
            let bot = gate.bot(Some(self.bot.name()))?;
            let assessed = gate.assess(url, &bot, self.patience).await?;
            let decision = match assessed.decision {
                Decision {
                    retry_after: Some(wait),
                    delay,
                    ..
                } => Err(Decision::later(wait, delay)),
                decision if decision.allowed => Ok(decision),
                decision => Err(decision),
            };
            let decision = decision.map_err(Refusal::No)?;
            let limits = self.limits(url, &bot, &assessed).await;
            match waiter
                .attempt(limits, sends_itself.then_some(&gate.http))
                .await?
            {
                Attempt::Again => {}
                Attempt::Later(wait) => {
                    return Err(Refusal::No(Decision::later(wait, decision.delay)));
                }
                Attempt::Granted(mut turn) => {
                    turn.sign_for(url).await;
                    // The list is asked last, so that no request leaves after its removal has arrived.
                    if gate.open_listing(url, &bot).await? == assessed.listing {
                        return Ok((decision, turn));
                    }
                }
            }
        }
    }

    async fn limits(&self, url: &Url, bot: &Conduct, assessed: &Assessment) -> Limits {
        let mut limits = limits_without_gaps(url, bot);
        if path_and_query(url) == "/robots.txt" {
            return limits;
        }
        let gaps = &mut limits.gaps;
        let skips_pause = self.is_part && bot.renders_javascript;
        if !skips_pause && !bot.pause.is_zero() {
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
            // The connection may go to any of the host's addresses. With none, the request fails by itself.
            let mut servers = Box::pin(self.gate.http.addresses_of(url))
                .await
                .unwrap_or_default();
            servers.sort();
            let key =
                |server: &std::net::IpAddr| Key::of(&["server", bot.name(), &server.to_string()]);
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
            Ok((_, turn)) => Ok(Some(turn)),
            Err(refusal) => Err(Stop::Refused((url.clone(), refusal))),
        }
    }
}

/// robots.txt takes no pause, but counts among the requests at once and obeys a back-off.
pub(super) struct ForRobotsTxt<'a> {
    pub gate: &'a Gate,
    pub bot: &'a Conduct,
    /// The URL for whose sake it is read.
    pub page: &'a Url,
    pub patience: Patience,
}

impl ForRobotsTxt<'_> {
    pub async fn fetch(&self) -> Result<RobotsFetch, Refusal> {
        RobotsFetch::of(&self.gate.http, self.page, self.bot, self).await
    }

    async fn wait_for_turn(&self, url: &Url) -> Result<Turn, Refusal> {
        let mut waiter = self.gate.turns.waiter(self.patience);
        loop {
            match waiter
                .attempt(limits_without_gaps(url, self.bot), Some(&self.gate.http))
                .await?
            {
                Attempt::Again => {}
                Attempt::Later(wait) => {
                    return Err(Refusal::No(Decision::later(wait, self.bot.pause)));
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

impl Errand for ForRobotsTxt<'_> {
    type Refusal = Refusal;

    async fn take_turn(&self, url: &Url, is_redirect: bool) -> Result<Option<Turn>, Stop<Refusal>> {
        let turn = self.wait_for_turn(url).await.map_err(Stop::Refused)?;
        if is_redirect && let Err(refusal) = self.gate.open_listing(url, self.bot).await {
            return Err(match refusal {
                Refusal::No(_) => Failure::ExcludedRedirect.into(),
                unsure => Stop::Refused(unsure),
            });
        }
        Ok(Some(turn))
    }
}

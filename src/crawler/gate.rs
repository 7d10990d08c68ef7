//! May this bot fetch this URL? The exclusion list answers first, then robots.txt.

use std::{convert::Infallible, sync::Arc, time::Duration};

use futures_util::FutureExt;
use serde::{Serialize, Serializer};
use url::Url;

use super::{
    Clock, Failure, Http, ListView, Mirror, PortalClient, PortalError, RobotsFetch, Stale,
    pacing::Pacing,
    request::{Errand, Stop},
    robots_cache::RobotsCache,
};
use crate::{
    exclusions::Status,
    names::{LazyUrl, NameError, UrlParts, path_and_query},
    profile::{Conduct, Profile},
    robots::Reason,
};

/// Changes to the list wait while URLs are checked, so a long batch lets go of the lock in between.
const URLS_PER_LOCK: usize = 256;

/// Where the gate looks up the exclusion list.
#[derive(Clone)]
pub enum ExclusionSource {
    Mirror(Arc<Mirror>),
    /// Asks the portal about each URL. For a few URLs, this costs less than loading the whole list.
    Portal(PortalClient),
}

/// The gate's answer about one URL.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Decision {
    /// Whether the bot may fetch the URL.
    pub allowed: bool,
    /// In JSON: `excluded`, `paused`, or a reason from robots.txt.
    #[cfg_attr(feature = "portal", schema(value_type = String))]
    pub reason: GateReason,
    /// The least time between two requests to this site; seconds in JSON.
    #[serde(serialize_with = "as_seconds")]
    #[cfg_attr(feature = "portal", schema(value_type = f64))]
    pub delay: Duration,
    /// The deciding line of robots.txt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Why robots.txt is unreachable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

fn as_seconds<S: Serializer>(delay: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(delay.as_secs_f64())
}

/// What decided at the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GateReason {
    /// The list holds a removal that covers the URL.
    Excluded,
    /// The list holds a pause that covers the URL.
    Paused,
    /// The list allows the URL, so robots.txt decided.
    #[serde(untagged)]
    Robots(Reason),
}

impl std::fmt::Display for Decision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.reason {
            GateReason::Excluded => formatter.write_str("excluded by the exclusion list")?,
            GateReason::Paused => formatter.write_str("excluded for now: visits are paused")?,
            GateReason::Robots(reason) => reason.fmt(formatter)?,
        }
        match (self.line, self.failure) {
            (Some(line), _) => write!(formatter, " (line {line})"),
            (_, Some(failure)) => write!(formatter, ": {failure}"),
            _ => Ok(()),
        }
    }
}

/// The gate cannot tell, which means "do not fetch".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GateError {
    /// The profile has no bot of this name.
    #[error("the profile has no bot called `{0}`")]
    UnknownBot(String),
    /// The mirror's lease has run out.
    #[error(transparent)]
    Stale(#[from] Stale),
    /// The portal was asked, and gave no usable answer.
    #[error(transparent)]
    Portal(#[from] PortalError),
}

/// Says whether a bot may fetch a URL, by the exclusion list and the site's robots.txt.
///
/// A [`Fetcher`](super::Fetcher) asks it by itself. Ask it directly to sort out URLs before they are queued.
///
/// ```no_run
/// # async fn example(worker: botportal::crawler::Worker) -> Result<(), Box<dyn std::error::Error>> {
/// let decision = worker.gate().ask(&"https://example.org/shop".parse()?, "ExampleBot").await?;
/// if !decision.allowed {
///     println!("skipped: {decision}");
/// }
/// # Ok(()) }
/// ```
pub struct Gate {
    bots: Vec<Conduct>,
    has_retired_bots: bool,
    list: ExclusionSource,
    robots: RobotsCache,
    /// One for each bot, which all its fetchers share.
    pub(super) pacing: Vec<Pacing>,
    pub(super) http: Http,
    pub(super) clock: Clock,
}

impl Gate {
    pub(crate) fn new(profile: &Profile, list: ExclusionSource, http: Http, clock: Clock) -> Self {
        let bots = profile.conducts();
        Self {
            pacing: bots
                .iter()
                .map(|bot| Pacing::new(bot.requests_at_once.into()))
                .collect(),
            bots,
            has_retired_bots: !profile.operator.retired_bots.is_empty(),
            robots: RobotsCache::new(clock.clone()),
            list,
            http,
            clock,
        }
    }

    /// The named bot, or the profile's first, with its place in the profile.
    pub(crate) fn bot(&self, name: Option<&str>) -> Result<(usize, &Conduct), GateError> {
        let is_meant = |bot: &Conduct| name.is_none_or(|name| bot.answers_to(name));
        let found = self.bots.iter().enumerate().find(|(_, bot)| is_meant(bot));
        found.ok_or_else(|| GateError::UnknownBot(name.unwrap_or_default().to_owned()))
    }

    /// What a mirror's list says about each URL, in order.
    pub(crate) fn check_many(
        &self,
        mirror: &Mirror,
        urls: &[impl AsRef<str>],
        bot: Option<&str>,
    ) -> Result<Vec<Result<Status, NameError>>, GateError> {
        self.bot(bot)?;
        mirror.head()?;
        let mut statuses = Vec::with_capacity(urls.len());
        for urls in urls.chunks(URLS_PER_LOCK) {
            let parsed: Vec<_> = urls
                .iter()
                .map(|url| LazyUrl::parse(url.as_ref()))
                .collect();
            mirror.consult(|list| {
                list.prefetch(parsed.iter().flatten());
                let status = |url| self.status_in(list, url, bot);
                statuses.extend(
                    parsed
                        .iter()
                        .map(|url| url.as_ref().map(status).map_err(|error| *error)),
                );
            })?;
        }
        Ok(statuses)
    }

    /// What the list says for one bot, or for any that is not retired.
    pub(crate) fn status_in(
        &self,
        list: &ListView<'_>,
        url: &impl UrlParts,
        bot: Option<&str>,
    ) -> Status {
        if bot.is_some() || !self.has_retired_bots {
            return list.status(url, bot);
        }
        let of_each = self
            .bots
            .iter()
            .map(|bot| list.status(url, Some(bot.name())));
        of_each.fold(Status::default(), Status::and)
    }

    /// Decides for one bot. An excluded site gets no request, not even for its robots.txt.
    pub async fn ask(&self, url: &Url, bot: &str) -> Result<Decision, GateError> {
        let (index, conduct) = self.bot(Some(bot))?;
        let bot = conduct.name();
        let mut listed = self.listed(url, bot).await?;
        if listed.excluded {
            return Ok(refusal(listed, conduct));
        }
        let site = match self.robots.cached(url, conduct).await {
            Some(site) => site,
            None => {
                let errand = ForRobotsTxt { gate: self, bot };
                let fetch =
                    RobotsFetch::of(&self.http, url, conduct, &errand).map(|Ok(fetch)| fetch);
                let site = Box::pin(self.robots.refresh(url, conduct, &self.bots, fetch)).await;
                // The fetch may have taken long enough for a removal to arrive.
                listed = self.listed(url, bot).await?;
                if listed.excluded {
                    return Ok(refusal(listed, conduct));
                }
                site
            }
        };
        let robots = site.for_bot(index);
        let verdict = robots.verdict(path_and_query(url));
        Ok(Decision {
            allowed: verdict.allowed(),
            reason: GateReason::Robots(verdict.reason),
            delay: least_delay(listed, conduct).max(robots.crawl_delay().unwrap_or_default()),
            line: verdict.line,
            failure: site.failure,
        })
    }

    /// For a crawler that does not say which bot it is: the strictest answer that any of them gets.
    pub async fn ask_for_all(&self, url: &Url) -> Result<Decision, GateError> {
        let mut decisions = Vec::new();
        for bot in &self.bots {
            let listed = self.listed(url, bot.name()).await?;
            decisions.extend(listed.excluded.then(|| refusal(listed, bot)));
        }
        if decisions.is_empty() {
            for bot in &self.bots {
                decisions.push(self.ask(url, bot.name()).await?);
            }
        }
        let strictest = decisions.into_iter().rev().max_by_key(|decision| {
            (
                !decision.allowed,
                decision.reason == GateReason::Excluded,
                decision.delay,
            )
        });
        strictest.ok_or(GateError::UnknownBot(String::new()))
    }

    async fn listed(&self, url: &Url, bot: &str) -> Result<Status, GateError> {
        Ok(match &self.list {
            ExclusionSource::Mirror(mirror) => mirror.status(url, Some(bot))?,
            ExclusionSource::Portal(portal) => portal.status(url, bot).await?,
        })
    }
}

/// robots.txt takes no pause, and is not asked for where a redirect leads to an excluded address.
struct ForRobotsTxt<'a> {
    gate: &'a Gate,
    bot: &'a str,
}

impl Errand for ForRobotsTxt<'_> {
    type Turn = ();
    type Refusal = Infallible;

    async fn take_turn(&self, url: &Url, is_redirect: bool) -> Result<(), Stop<Infallible>> {
        let is_open = |listed: Status| !listed.excluded;
        match !is_redirect || self.gate.listed(url, self.bot).await.is_ok_and(is_open) {
            true => Ok(()),
            false => Err(Failure::ExcludedRedirect.into()),
        }
    }
}

fn least_delay(listed: Status, conduct: &Conduct) -> Duration {
    let slowed = Duration::from_secs(listed.delay.unwrap_or_default().into());
    conduct.pause.max(slowed)
}

fn refusal(listed: Status, conduct: &Conduct) -> Decision {
    Decision {
        allowed: false,
        reason: match listed.until {
            Some(_) => GateReason::Paused,
            None => GateReason::Excluded,
        },
        delay: least_delay(listed, conduct),
        line: None,
        failure: None,
    }
}

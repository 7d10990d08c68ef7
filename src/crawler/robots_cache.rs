//! Remembers each origin's rules for a while, within a bound on memory.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use moka::{future::Cache, ops::compute::Op, policy::EvictionPolicy};
use url::{Position, Url};

use super::{Clock, Failure, RobotsFetch, errands::Refusal, gate::GateBot};
use crate::{pacing::Key, robots::Robots};

/// A real site's rules take 2 KB on average, so this holds more than 100,000 sites.
const MEMORY_BYTES: u64 = 320 << 20;
const RETRY_FAILURES_AFTER: Duration = Duration::from_secs(60);
/// The key, the cache's own bookkeeping and the allocator's rounding.
const OVERHEAD_BYTES: usize = 512;

/// One answer of a site, read for each bot of the profile.
#[derive(Debug)]
pub(super) struct SiteRules {
    /// In the profile's order. Bots that obey the same group share its rules, and one with another user agent has none.
    by_bot: Box<[Option<Arc<Robots>>]>,
    pub failure: Option<Failure>,
    fetched_at: Timestamp,
    /// Set if the site asked for a break in place of an answer.
    break_ends: Option<Timestamp>,
}

impl SiteRules {
    fn read(fetch: &RobotsFetch, asker: &GateBot, now: Timestamp) -> Self {
        let mut by_bot = Vec::<Option<Arc<Robots>>>::new();
        for bot in &asker.all.conducts {
            let robots =
                (bot.user_agent == asker.user_agent).then(|| fetch.outcome.robots(&bot.chain));
            let shared = |robots: Robots| {
                let same = by_bot
                    .iter()
                    .flatten()
                    .find(|other| other.group() == robots.group());
                same.cloned().unwrap_or_else(|| robots.into())
            };
            by_bot.push(robots.map(shared));
        }
        Self {
            by_bot: by_bot.into(),
            failure: fetch.outcome.failure(),
            fetched_at: now,
            break_ends: fetch.asked_break.map(|length| now + length),
        }
    }

    pub fn for_bot(&self, bot: &GateBot) -> &Robots {
        let robots = self.by_bot[bot.index].as_ref();
        robots.expect("the cache key includes the user agent")
    }

    pub fn rest_of_break(&self, now: Timestamp) -> Option<Duration> {
        Some(
            self.break_ends?
                .duration_since(now)
                .try_into()
                .unwrap_or_default(),
        )
    }

    fn is_fresh(&self, asker: &GateBot, now: Timestamp) -> bool {
        let lifetime = match self.failure {
            Some(_) => asker.robots_cache.min(RETRY_FAILURES_AFTER),
            None => asker.robots_cache,
        };
        now <= self.break_ends.unwrap_or(self.fetched_at + lifetime)
    }

    fn memory_bytes(&self) -> u32 {
        let share = |robots: &Arc<Robots>| robots.memory_bytes() / Arc::strong_count(robots);
        let rules: usize = self.by_bot.iter().flatten().map(share).sum();
        u32::try_from(rules + OVERHEAD_BYTES).unwrap_or(u32::MAX)
    }
}

pub(super) struct RobotsCache(Cache<Key, Arc<SiteRules>>);

impl Default for RobotsCache {
    fn default() -> Self {
        let sites = Cache::builder()
            .max_capacity(MEMORY_BYTES)
            // The default policy would turn away a new site while the cache is full, and so fetch its file for every page.
            .eviction_policy(EvictionPolicy::lru())
            .weigher(|_, rules: &Arc<SiteRules>| rules.memory_bytes())
            .time_to_live(Duration::from_secs(24 * 3600));
        Self(sites.build())
    }
}

impl RobotsCache {
    pub async fn cached(
        &self,
        url: &Url,
        asker: &GateBot,
        clock: &Clock,
    ) -> Option<Arc<SiteRules>> {
        let rules = self.0.get(&key(url, asker)).await?;
        rules.is_fresh(asker, clock.now()).then_some(rules)
    }

    /// Of all who ask at once, one runs `fetch` and the rest wait for its answer. After a refusal, the next one tries.
    pub async fn refresh(
        &self,
        url: &Url,
        asker: &GateBot,
        clock: &Clock,
        fetch: impl Future<Output = Result<RobotsFetch, Refusal>>,
    ) -> Result<Arc<SiteRules>, Refusal> {
        let asked_at = clock.now();
        let computed =
            self.0
                .entry(key(url, asker))
                .and_try_compute_with(async |known| match known {
                    Some(known) if known.value().is_fresh(asker, asked_at) => {
                        Ok::<_, Refusal>(Op::Nop)
                    }
                    _ => Ok(Op::Put(
                        SiteRules::read(&fetch.await?, asker, clock.now()).into(),
                    )),
                });
        let entry = computed.await?.into_entry();
        Ok(entry
            .expect("the rules were there, or have been put there")
            .into_value())
    }
}

/// It includes the user agent, because a site may serve each one a different robots.txt.
fn key(url: &Url, asker: &GateBot) -> Key {
    Key::of(&[
        &url[..Position::AfterPort],
        &asker.user_agent,
        &asker.all.reading,
    ])
}

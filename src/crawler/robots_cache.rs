//! Remembers each origin's rules for a while, within a bound on memory.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use moka::future::Cache;
use url::{Origin, Url};

use super::{Clock, Failure, RobotsFetch};
use crate::{profile::Conduct, robots::Robots};

const MEMORY_BYTES: u64 = 64 * 1024 * 1024;
const RETRY_FAILURES_AFTER: Duration = Duration::from_secs(60);
/// The key, the cache's own bookkeeping and the allocator's rounding.
const OVERHEAD_BYTES: usize = 512;

/// One answer of a site, read for each bot of the profile.
#[derive(Debug)]
pub(super) struct SiteRules {
    /// The rules for each bot, in the profile's order. `None` for a bot whose user agent did not make this fetch.
    by_bot: Vec<Option<Robots>>,
    pub failure: Option<Failure>,
    fetched_at: Timestamp,
}

impl SiteRules {
    pub fn for_bot(&self, bot: usize) -> &Robots {
        let robots = self.by_bot[bot].as_ref();
        robots.expect("the cache key includes the user agent")
    }

    fn is_fresh(&self, asker: &Conduct, now: Timestamp) -> bool {
        let lifetime = match self.failure {
            Some(_) => asker.robots_cache.min(RETRY_FAILURES_AFTER),
            None => asker.robots_cache,
        };
        now <= self.fetched_at + lifetime
    }

    fn memory_bytes(&self) -> u32 {
        let rules: usize = self.by_bot.iter().flatten().map(Robots::memory_bytes).sum();
        u32::try_from(rules + OVERHEAD_BYTES).unwrap_or(u32::MAX)
    }
}

pub(super) struct RobotsCache {
    /// Keyed by origin and user agent, because a site may serve each user agent a different robots.txt.
    sites: Cache<(Origin, String), Arc<SiteRules>>,
    clock: Clock,
}

impl RobotsCache {
    pub fn new(clock: Clock) -> Self {
        let sites = Cache::builder()
            .max_capacity(MEMORY_BYTES)
            .weigher(|_, rules: &Arc<SiteRules>| rules.memory_bytes())
            .time_to_live(Duration::from_secs(24 * 3600))
            .build();
        Self { sites, clock }
    }

    pub async fn cached(&self, url: &Url, asker: &Conduct) -> Option<Arc<SiteRules>> {
        let rules = self.sites.get(&key(url, asker)).await?;
        rules.is_fresh(asker, self.clock.now()).then_some(rules)
    }

    /// Of all who ask at once, one runs `fetch` and the rest wait for its answer.
    pub async fn refresh(
        &self,
        url: &Url,
        asker: &Conduct,
        bots: &[Conduct],
        fetch: impl Future<Output = RobotsFetch>,
    ) -> Arc<SiteRules> {
        let now = self.clock.now();
        let fetch_and_read = async {
            let fetch = fetch.await;
            Arc::new(read(&fetch, asker, bots, self.clock.now()))
        };
        let is_stale = |rules: &Arc<SiteRules>| !rules.is_fresh(asker, now);
        let entry = self.sites.entry(key(url, asker));
        entry
            .or_insert_with_if(fetch_and_read, is_stale)
            .await
            .into_value()
    }
}

fn key(url: &Url, asker: &Conduct) -> (Origin, String) {
    (url.origin(), asker.user_agent.clone())
}

fn read(
    fetch: &RobotsFetch,
    asker: &Conduct,
    bots: &[Conduct],
    fetched_at: Timestamp,
) -> SiteRules {
    let rules_of = |bot: &Conduct| {
        (bot.user_agent == asker.user_agent).then(|| fetch.outcome.robots(&bot.chain))
    };
    SiteRules {
        by_bot: bots.iter().map(rules_of).collect(),
        failure: fetch.outcome.failure(),
        fetched_at,
    }
}

//! Remembers one kind of file for each origin, for a while and within a bound on memory.

use std::{ops::Deref, sync::Arc, time::Duration};

use jiff::Timestamp;
use moka::{future::Cache, ops::compute::Op, policy::EvictionPolicy};
use url::{Position, Url};

use super::{
    Failure, FileFetch, Gate,
    errands::{ForSiteFile, Refusal},
    file_fetch::Outcome,
    gate::GateBot,
    turns::Patience,
};
use crate::pacing::Key;

const RETRY_FAILURES_AFTER: Duration = Duration::from_secs(60);
/// The key, the cache's own bookkeeping and the allocator's rounding.
const OVERHEAD_BYTES: usize = 384;

/// What is kept of a file that each site has at the same path.
pub(super) trait SiteFile: Send + Sync + 'static {
    const PATH: &str;
    /// For all sites together.
    const MEMORY_BYTES: u64;

    fn read(outcome: &Outcome, asker: &GateBot) -> Self;
    fn memory_bytes(&self) -> usize;
}

pub(super) struct Kept<File> {
    file: File,
    pub failure: Option<Failure>,
    fetched_at: Timestamp,
    /// Set if the site asked for a break in place of an answer.
    break_ends: Option<Timestamp>,
}

impl<File> Deref for Kept<File> {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl<File> Kept<File> {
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
}

pub(super) struct SiteCache<File>(Cache<Key, Arc<Kept<File>>>);

impl<File: SiteFile> Default for SiteCache<File> {
    fn default() -> Self {
        let weight = |_: &Key, kept: &Arc<Kept<File>>| {
            u32::try_from(kept.memory_bytes() + OVERHEAD_BYTES).unwrap_or(u32::MAX)
        };
        let sites = Cache::builder()
            .max_capacity(File::MEMORY_BYTES)
            // The default policy would turn away a new site while the cache is full, and so fetch its file for every page.
            .eviction_policy(EvictionPolicy::lru())
            .weigher(weight)
            .time_to_live(Duration::from_secs(24 * 3600));
        Self(sites.build())
    }
}

impl<File: SiteFile> SiteCache<File> {
    /// The file of the page's origin. Of all who ask at once, one fetches it and the rest wait. After a refusal, the next one tries.
    ///
    /// `patience` is for the turn that the fetch needs.
    pub async fn get(
        &self,
        gate: &Gate,
        page: &Url,
        bot: &GateBot,
        patience: Patience,
    ) -> Result<Arc<Kept<File>>, Refusal> {
        // The key includes the user agent, because a site may serve each one a different file.
        let key = Key::of(&[
            &page[..Position::AfterPort],
            &bot.user_agent,
            &bot.all.reading,
        ]);
        let asked_at = gate.clock.now();
        if let Some(kept) = self
            .0
            .get(&key)
            .await
            .filter(|kept| kept.is_fresh(bot, asked_at))
        {
            return Ok(kept);
        }
        let computed = self.0.entry(key).and_try_compute_with(async |known| {
            if known.is_some_and(|known| known.value().is_fresh(bot, asked_at)) {
                return Ok::<_, Refusal>(Op::Nop);
            }
            let errand = ForSiteFile {
                gate,
                bot,
                page,
                patience,
                target_closed_for: Default::default(),
            };
            let (
                FileFetch {
                    outcome,
                    asked_break,
                    ..
                },
                now,
            ) = (errand.fetch(File::PATH).await?, gate.clock.now());
            Ok(Op::Put(Arc::new(Kept {
                file: File::read(&outcome, bot),
                failure: outcome.failure(),
                fetched_at: now,
                break_ends: asked_break.map(|length| now + length),
            })))
        });
        let entry = Box::pin(computed).await?.into_entry();
        Ok(entry
            .expect("the file was there, or has been put there")
            .into_value())
    }
}

//! What a worker keeps of a site's robots.txt and tdmrep.json.

use std::sync::Arc;

use jiff::Timestamp;
use url::Url;

use super::{
    file_fetch::{Outcome, ROBOTS_PATH},
    gate::GateBot,
    site_cache::{Kept, SiteFile},
};
use crate::{
    names::path_and_query,
    robots::Robots,
    signals::{FileSignals, PageSignals, Permissions, Sources, TDM_PATH, TagReader, TdmFile},
};

/// A robots.txt as each bot of the profile reads it, in the profile's order. A bot with another user agent has no rules.
pub(super) struct SiteRules(Box<[Option<BotRules>]>);

pub(super) struct BotRules {
    /// Bots that obey the same group share these.
    pub robots: Arc<Robots>,
    signals: FileSignals,
}

impl SiteFile for SiteRules {
    const PATH: &str = ROBOTS_PATH;
    /// A real site's rules take 2 KB on average, so this holds more than 100,000 sites.
    const MEMORY_BYTES: u64 = 320 << 20;

    fn read(outcome: &Outcome, asker: &GateBot) -> Self {
        let mut by_bot = Vec::<Option<BotRules>>::new();
        for bot in &asker.all.conducts {
            let rules = || {
                let robots = outcome.robots(&bot.chain);
                let same = by_bot
                    .iter()
                    .flatten()
                    .find(|other| other.robots.group() == robots.group());
                BotRules {
                    robots: same.map_or_else(|| robots.into(), |same| same.robots.clone()),
                    signals: FileSignals::of(outcome.body().unwrap_or_default(), &bot.chain),
                }
            };
            by_bot.push((bot.user_agent == asker.user_agent).then(rules));
        }
        Self(by_bot.into())
    }

    fn memory_bytes(&self) -> usize {
        let share = |BotRules { robots, signals }: &BotRules| {
            robots.memory_bytes() / Arc::strong_count(robots) + signals.memory_bytes()
        };
        size_of_val(&*self.0) + self.0.iter().flatten().map(share).sum::<usize>()
    }
}

impl SiteFile for TdmFile {
    const PATH: &str = TDM_PATH;
    /// Few sites have the file, so this holds more than 100,000 too.
    const MEMORY_BYTES: u64 = 48 << 20;

    fn read(outcome: &Outcome, _: &GateBot) -> Self {
        outcome.body().and_then(Self::read).unwrap_or_default()
    }

    fn memory_bytes(&self) -> usize {
        self.memory_bytes()
    }
}

/// A site's files, as they were when a bot asked about one of its pages.
pub struct SiteFiles {
    pub(super) bot: GateBot,
    pub(super) robots_txt: Arc<Kept<SiteRules>>,
    pub(super) tdm_file: Option<Arc<Kept<TdmFile>>>,
}

impl SiteFiles {
    pub(super) fn rules(&self) -> &BotRules {
        let rules = self.robots_txt.0[self.bot.index].as_ref();
        rules.expect("the cache key includes the user agent")
    }

    pub fn tag_reader(&self) -> &TagReader {
        self.bot.all.tag_reader()
    }

    /// `page` is None before the fetch.
    pub fn permissions(
        &self,
        url: &Url,
        page: Option<&PageSignals>,
        now: Timestamp,
    ) -> Permissions {
        let sources = Sources {
            path_and_query: path_and_query(url),
            robots_txt: &self.rules().signals,
            tdm_file: self.tdm_file.as_deref().map(|kept| &**kept),
            page,
        };
        sources.permissions(&self.bot.chain, self.bot.uses, now)
    }
}

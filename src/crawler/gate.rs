//! May this bot fetch this URL? The exclusion list answers first, then robots.txt.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock, PoisonError, RwLock},
    time::Duration,
};

use url::Url;

use super::{
    Clock, Decision, Failure, GateError, GateReason, Http, ListView, Listing, Mirror, PortalClient,
    PortalError,
    errands::Refusal,
    site_cache::SiteCache,
    site_files::{SiteFiles, SiteRules},
    turns::{Patience, Turns},
};
use crate::{
    exclusions::Status,
    names::{LazyUrl, NameError, UrlParts, path_and_query},
    pacing::Key,
    profile::{Conduct, Profile},
    robots::Reason,
    signals::{Allowance, TDM, TagReader, TdmFile, Uses, holds_signals},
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

/// Says whether a bot may fetch a URL, by the exclusion list, the site's robots.txt and its signals.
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
    bots: RwLock<Arc<Bots>>,
    list: ExclusionSource,
    robots_files: SiteCache<SiteRules>,
    tdm_files: SiteCache<TdmFile>,
    pub(crate) turns: Arc<Turns>,
    pub(crate) http: Http,
    pub(crate) clock: Clock,
}

/// One version of the profile, as far as the gate enforces it.
pub(super) struct Bots {
    pub conducts: Vec<Conduct>,
    has_retired: bool,
    /// Changes with the names and user agents, by which robots.txt is read.
    pub reading: String,
    tag_reader: OnceLock<TagReader>,
}

impl Bots {
    fn of(profile: &Profile) -> Arc<Self> {
        let conducts = profile.conducts();
        let readers = Vec::from_iter(conducts.iter().map(|bot| (&bot.chain, &bot.user_agent)));
        Arc::new(Self {
            reading: Key::of(&[&format!("{readers:?}")]).0.to_string(),
            has_retired: !profile.operator.retired_bots.is_empty(),
            tag_reader: OnceLock::new(),
            conducts,
        })
    }

    pub fn tag_reader(&self) -> &TagReader {
        self.tag_reader
            .get_or_init(|| TagReader::for_bots(self.conducts.iter().flat_map(|bot| &bot.chain)))
    }

    #[inline]
    fn status_in(&self, list: &ListView<'_>, url: &impl UrlParts, bot: Option<&str>) -> Status {
        if bot.is_some() || !self.has_retired {
            return list.status(url, bot);
        }
        let of_each = self
            .conducts
            .iter()
            .map(|bot| list.status(url, Some(bot.name())));
        of_each.fold(Status::default(), Status::and)
    }
}

/// A bot as the profile had it when it was looked up.
#[derive(Clone)]
pub struct GateBot {
    pub(super) all: Arc<Bots>,
    pub(super) index: usize,
}

impl Deref for GateBot {
    type Target = Conduct;

    fn deref(&self) -> &Conduct {
        &self.all.conducts[self.index]
    }
}

/// A decision, with what a turn for the URL depends on.
pub struct Assessment {
    pub decision: Decision,
    pub files: SiteFiles,
    pub(super) listing: Listing,
    pub(super) crawl_delay: Duration,
}

impl Gate {
    pub(crate) fn new(
        profile: &Profile,
        list: ExclusionSource,
        http: Http,
        turns: Arc<Turns>,
        clock: Clock,
    ) -> Self {
        Self {
            bots: Bots::of(profile).into(),
            robots_files: SiteCache::default(),
            tdm_files: SiteCache::default(),
            list,
            turns,
            http,
            clock,
        }
    }

    /// For a few URLs. It asks the portal about each, and fetches nothing while the portal is away.
    pub(crate) async fn without_mirror(
        portal: PortalClient,
        http: Http,
        clock: Clock,
    ) -> Result<Arc<Self>, PortalError> {
        let (profile, turns) = (portal.profile().await?, Turns::new(clock.clone()));
        tokio::spawn(turns.clone().run(portal.clone(), false));
        Ok(Self::new(
            &profile,
            ExclusionSource::Portal(portal),
            http,
            turns,
            clock,
        )
        .into())
    }

    pub(super) fn adopt(&self, profile: &Profile) {
        *self.bots.write().unwrap_or_else(PoisonError::into_inner) = Bots::of(profile);
    }

    fn bots(&self) -> Arc<Bots> {
        self.bots
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// The named bot, or the profile's first.
    pub(crate) fn bot(&self, name: Option<&str>) -> Result<GateBot, GateError> {
        let all = self.bots();
        match all
            .conducts
            .iter()
            .position(|bot| name.is_none_or(|name| bot.answers_to(name)))
        {
            Some(index) => Ok(GateBot { all, index }),
            None => Err(GateError::UnknownBot(name.unwrap_or_default().to_owned())),
        }
    }

    /// What a mirror's list says about each URL, in order.
    pub(crate) fn check_many(
        &self,
        mirror: &Mirror,
        urls: &[impl AsRef<str>],
        bot: Option<&str>,
    ) -> Result<Vec<Result<Status, NameError>>, GateError> {
        let bots = self.bot(bot)?.all;
        mirror.head()?;
        let mut statuses = Vec::with_capacity(urls.len());
        for urls in urls.chunks(URLS_PER_LOCK) {
            let parsed: Vec<_> = urls
                .iter()
                .map(|url| LazyUrl::parse(url.as_ref()))
                .collect();
            mirror.consult(|list| {
                list.prefetch(parsed.iter().flatten());
                let status = |url| bots.status_in(list, url, bot);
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
        self.bots().status_in(list, url, bot)
    }

    /// Decides for one bot. An excluded site gets no request, not even for its robots.txt.
    ///
    /// This takes no turn, so it keeps no pace. A [`Fetcher`](super::Fetcher) does.
    pub async fn ask(&self, url: &Url, bot: &str) -> Result<Decision, GateError> {
        let bot = self.bot(Some(bot))?;
        let decision = match self.assess(url, &bot, Patience::WITHOUT_BACK_OFF).await {
            Ok(Assessment { decision, .. }) | Err(Refusal::No(decision)) => decision,
            Err(Refusal::Unsure(error)) => return Err(error),
        };
        Ok(match decision.reason {
            // Only a back-off keeps robots.txt from its turn.
            GateReason::Later => Decision {
                reason: GateReason::Robots(Reason::Unreachable),
                failure: Some(Failure::TooManyRequests),
                ..decision
            },
            _ => decision,
        })
    }

    /// `patience` is for the turns that the site's files need, if they have to be fetched.
    pub(crate) async fn assess(
        &self,
        url: &Url,
        bot: &GateBot,
        patience: Patience,
    ) -> Result<Assessment, Refusal> {
        self.open_listing(url, bot).await?;
        let robots_txt = self.robots_files.get(self, url, bot, patience).await?;
        let (mut files, path) = (
            SiteFiles {
                bot: bot.clone(),
                robots_txt,
                tdm_file: None,
            },
            path_and_query(url),
        );
        let robots = files.rules().robots.clone();
        let (verdict, crawl_delay) = (
            robots.verdict(path),
            robots.crawl_delay().unwrap_or_default(),
        );
        let mut permissions = files.permissions(url, None, self.clock.now());
        let tdm_matters = !(permissions.uses.left & TDM.denies).is_empty() && !holds_signals(path);
        if verdict.allowed() && tdm_matters {
            files.tdm_file = Some(self.tdm_files.get(self, url, bot, patience).await?);
            permissions = files.permissions(url, None, self.clock.now());
        }
        let is_reserved = verdict.allowed() && permissions.forbids_fetching(path);
        let uses = if verdict.allowed() {
            permissions.uses
        } else {
            Allowance::of(bot.uses, Uses::ALL)
        };
        let line = if is_reserved {
            permissions.reasons.iter().find_map(|cause| cause.line)
        } else {
            verdict.line
        };
        // A fetch may have taken long enough for a removal to arrive.
        let listing = self.open_listing(url, bot).await?;
        let decision = Decision {
            allowed: verdict.allowed() && !is_reserved,
            reason: if is_reserved {
                GateReason::Reserved
            } else {
                GateReason::Robots(verdict.reason)
            },
            delay: least_delay(listing.status, bot).max(crawl_delay),
            failure: files.robots_txt.failure,
            retry_after: files
                .robots_txt
                .rest_of_break(self.clock.now())
                .filter(|_| !verdict.allowed()),
            uses,
            line,
        };
        Ok(Assessment {
            decision,
            files,
            listing,
            crawl_delay,
        })
    }

    /// For a crawler that does not say which bot it is: the strictest answer that any of them gets.
    pub async fn ask_for_all(&self, url: &Url) -> Result<Decision, GateError> {
        let (bots, mut decisions) = (self.bots(), Vec::new());
        for bot in &bots.conducts {
            match self.open_listing(url, bot).await {
                Ok(_) => {}
                Err(Refusal::No(decision)) => decisions.push(decision),
                Err(Refusal::Unsure(error)) => return Err(error),
            }
        }
        if decisions.is_empty() {
            for bot in &bots.conducts {
                decisions.push(self.ask(url, bot.name()).await?);
            }
        }
        let uses = decisions
            .iter()
            .fold(Allowance::default(), |uses, decision| {
                uses.and(decision.uses)
            });
        let strictest = decisions.into_iter().rev().max_by_key(|decision| {
            (
                !decision.allowed,
                decision.reason == GateReason::Excluded,
                decision.delay,
            )
        });
        strictest
            .map(|decision| Decision { uses, ..decision })
            .ok_or(GateError::UnknownBot(String::new()))
    }

    /// What the list says, unless it excludes the URL.
    pub(super) async fn open_listing(&self, url: &Url, bot: &Conduct) -> Result<Listing, Refusal> {
        let listing = match &self.list {
            ExclusionSource::Mirror(mirror) => {
                mirror.consult(|list| list.listing(url, bot.name()))?
            }
            ExclusionSource::Portal(portal) => Box::pin(portal.listing(url, bot.name())).await?,
        };
        let reason = match listing.status {
            Status {
                excluded: false, ..
            } => return Ok(listing),
            Status { until: Some(_), .. } => GateReason::Paused,
            Status { until: None, .. } => GateReason::Excluded,
        };
        Err(Refusal::No(Decision::refusal(
            reason,
            least_delay(listing.status, bot),
            bot,
        )))
    }
}

fn least_delay(listed: Status, conduct: &Conduct) -> Duration {
    let slowed = Duration::from_secs(listed.delay.unwrap_or_default().into());
    conduct.pause.max(slowed)
}

//! Keeps a worker's copy of the list and of the profile current, in memory and in its folder.

use std::{io, sync::Arc, time::Duration};

use super::{
    Fleet, Gate, Mirror, PortalClient, PortalError, SyncError, WorkerSettings,
    mirror::{State, Step},
    mirror_folder::{MirrorFolder, fresh_name},
    portal_feed::{PortalFeed, Release},
};
use crate::{
    exclusions::{HandBack, Listed},
    profile::Profile,
};

/// Files in the worker's folder.
const PROFILE: &str = "profile";
const WORKERS: &str = "workers";

const FIRST_RETRY: Duration = Duration::from_millis(200);
const LAST_RETRY: Duration = Duration::from_secs(10);
/// How many vanished entries go back to the portal in one request. The mirror fetches changes between such requests.
const HANDED_BACK_AT_ONCE: usize = 1000;

pub(super) struct Follower {
    feed: PortalFeed,
    pub mirror: Arc<Mirror>,
    folder: Option<Arc<tokio::sync::Mutex<MirrorFolder>>>,
    retry: Duration,
    /// The vanished entries that the portal has yet to hear of.
    to_hand_back: Vec<Listed>,
}

impl Follower {
    pub async fn open(portal: PortalClient, settings: &WorkerSettings) -> io::Result<Self> {
        let (WorkerSettings { folder, clock, .. }, fingerprint) =
            (settings.clone(), portal.fingerprint());
        let load = move || -> io::Result<_> {
            let Some(path) = folder else {
                return Ok((None, State::default(), fresh_name()?));
            };
            let mut folder = MirrorFolder::open(&path, fingerprint)?;
            let (state, name) = (folder.load(&clock), folder.name().to_owned());
            Ok((Some(Arc::new(folder.into())), state, name))
        };
        let (folder, state, worker) = tokio::task::spawn_blocking(load).await??;
        Ok(Self {
            feed: PortalFeed {
                portal,
                worker,
                profile: String::new(),
                cut_short: None,
            },
            to_hand_back: state.vanished.listed().collect(),
            mirror: Arc::new(Mirror::resume(state, settings.clock.clone())),
            folder,
            retry: FIRST_RETRY,
        })
    }

    async fn on_disk<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut MirrorFolder) -> io::Result<T> + Send + 'static,
    ) -> Option<T> {
        let mut folder = self.folder.clone()?.lock_owned().await;
        let work = move || (work(&mut folder), folder.name().to_owned());
        let (done, name) = tokio::task::spawn_blocking(work).await.ok()?;
        self.feed.worker = name;
        done.inspect_err(|error| tracing::error!(%error, "cannot keep the list on disk"))
            .ok()
    }

    pub async fn become_current(&mut self) -> Result<Profile, PortalError> {
        loop {
            let error = match self.catch_up().await {
                Ok(profile) => return Ok(profile),
                Err(SyncError::Feed(error)) if error.is_about_token() => return Err(error),
                Err(error) => error,
            };
            let saved = self
                .on_disk(|folder| Ok(folder.read(PROFILE)))
                .await
                .flatten();
            match saved.filter(|_| self.mirror.head().is_ok()) {
                Some(profile) => {
                    self.feed.profile = Profile::digest(&profile);
                    return Ok(profile);
                }
                None => tokio::time::sleep(self.next_retry(&error)).await,
            }
        }
    }

    async fn catch_up(&mut self) -> Result<Profile, SyncError<PortalError>> {
        let profile = self.load_profile().await?;
        while !self.step(false).await? {}
        self.mirror.widen_vanished(&profile);
        Ok(profile)
    }

    async fn load_profile(&mut self) -> Result<Profile, PortalError> {
        let profile = self.feed.portal.profile().await?;
        let saved = profile.clone();
        self.on_disk(move |folder| folder.write(PROFILE, &saved))
            .await;
        self.feed.profile = profile.digest();
        Ok(profile)
    }

    /// The fleet's size as it was saved. It counts if the portal is away from the start.
    pub async fn first_fleet(&mut self) -> Fleet {
        let workers = self
            .on_disk(|folder| Ok(folder.read(WORKERS)))
            .await
            .flatten();
        Fleet {
            workers: workers.unwrap_or(1),
            profile: self.feed.profile.clone(),
            key: None,
        }
    }

    /// Acts on news about the fleet.
    async fn adopt(&mut self, fleet: Fleet, gate: &Gate) -> Result<(), PortalError> {
        self.on_disk(move |folder| folder.write(WORKERS, &fleet.workers))
            .await;
        if fleet.profile != self.feed.profile {
            let profile = self.load_profile().await?;
            self.mirror.widen_vanished(&profile);
            gate.adopt(&profile);
        }
        Ok(())
    }

    /// Fetches one batch of changes, and returns whether the mirror is now current.
    /// The batch is saved before this returns, because the next request tells the portal that the worker has it.
    async fn step(&mut self, may_wait: bool) -> Result<bool, SyncError<PortalError>> {
        let step = self.mirror.step(&self.feed, may_wait).await;
        // With a refused token, the mirror will hear of no further removal.
        if matches!(&step, Err(SyncError::Feed(error)) if error.is_about_token()) {
            self.end_lease().await;
        }
        let changes = match step? {
            Step::Applied(changes) => Some(changes),
            Step::Reloaded => {
                self.to_hand_back = self.mirror.state().vanished.listed().collect();
                None
            }
        };
        let (is_current, mirror) = (
            changes.as_ref().is_some_and(|changes| !changes.more),
            self.mirror.clone(),
        );
        let save = move |folder: &mut MirrorFolder| {
            if folder.is_discarded(&mirror.state().vanished) {
                mirror.write().vanished = Arc::default();
            }
            folder.save(&mirror.state(), changes.as_ref())
        };
        self.on_disk(save).await;
        Ok(is_current)
    }

    /// Never returns.
    pub async fn follow(&mut self, gate: &Gate) {
        let (mut news, mut may_wait) = (gate.turns.fleet().subscribe(), false);
        news.mark_changed();
        loop {
            if news.has_changed().unwrap_or_default() {
                let fleet = news.borrow_and_update().clone();
                if let Err(error) = self.adopt(fleet, gate).await {
                    tracing::warn!(%error, "cannot load the new profile; retrying");
                    news.mark_changed();
                    tokio::time::sleep(FIRST_RETRY * 5).await;
                }
            }
            self.feed.cut_short = Some(news.clone());
            match self.step(may_wait).await {
                Ok(now_current) => {
                    self.retry = FIRST_RETRY;
                    may_wait = now_current && !self.hand_some_back().await;
                }
                Err(error) => {
                    may_wait = false;
                    // News shows that the portal is back. News that is still unread has been tried above.
                    let mut later_news = news.clone();
                    later_news.mark_unchanged();
                    _ = tokio::time::timeout(self.next_retry(&error), later_news.changed()).await;
                }
            }
        }
    }

    /// Sends some vanished entries to the portal, so that staff can put them back.
    /// Returns whether the portal took them.
    async fn hand_some_back(&mut self) -> bool {
        let Some((vanished, cursor)) = self
            .mirror
            .vanished()
            .filter(|_| !self.to_hand_back.is_empty())
        else {
            return false;
        };
        let kept = self.to_hand_back.len().saturating_sub(HANDED_BACK_AT_ONCE);
        let mut entries = self.to_hand_back[kept..].to_vec();
        entries.retain(|listed| vanished.accounts_for(listed));
        let age = self.mirror.age_of_vanished().as_secs_f64();
        if let Err(error) = self
            .feed
            .hand_back(&HandBack {
                cursor,
                entries,
                age,
            })
            .await
        {
            tracing::warn!(%error, "cannot hand back the vanished entries");
            return false;
        }
        self.to_hand_back.truncate(kept);
        true
    }

    /// Jittered, so that workers do not return all at once after an outage.
    fn next_retry(&mut self, error: &SyncError<PortalError>) -> Duration {
        tracing::warn!(%error, "cannot follow the exclusion list; retrying");
        let wait = self.retry.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.retry = (self.retry * 2).min(LAST_RETRY);
        wait
    }

    /// Ends the lease in memory and on disk, so that the gate stays closed after a restart too.
    async fn end_lease(&mut self) {
        self.mirror.write().lease = None;
        self.on_disk(MirrorFolder::void_lease).await;
    }

    pub async fn release(&mut self) {
        let leased = self.mirror.state();
        self.end_lease().await;
        // A portal that never heard of the release still counts on the lease, so a restart may use it.
        if self.feed.release().await == Release::NotSent {
            self.on_disk(move |folder| folder.save_lease(&leased)).await;
        }
    }
}

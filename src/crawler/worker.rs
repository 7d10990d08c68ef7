//! Everything a fetch worker needs, kept current in the background.

use std::{io, path::PathBuf, sync::Arc, time::Duration};

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::{
    Clock, ExclusionSource, Fetcher, Gate, GateError, Http, Mirror, Network, NetworkError,
    PortalClient, PortalError, SyncError,
    mirror::{State, Step},
    mirror_folder::{MirrorFolder, fresh_name},
    portal_feed::{PortalFeed, Release},
};
use crate::{
    exclusions::{HandBack, Listed, Status},
    names::NameError,
    profile::Profile,
};

const FIRST_RETRY: Duration = Duration::from_millis(200);
const LAST_RETRY: Duration = Duration::from_secs(10);
/// How many vanished entries go back to the portal in one request. The mirror fetches changes between such requests.
const HANDED_BACK_AT_ONCE: usize = 1000;

/// How a worker is set up. More fields may come, so end with `..WorkerSettings::default()`.
#[derive(Debug, Clone, Default)]
pub struct WorkerSettings {
    /// Keeps the list on disk, so that a restart can crawl while the portal is down. One per process.
    pub folder: Option<PathBuf>,
    /// Which resolvers it asks, and which private networks it may reach.
    pub network: Network,
    /// Tests can advance this clock.
    pub clock: Clock,
}

/// Why a worker did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The folder cannot be written, or another worker uses it.
    #[error("cannot use the worker's folder")]
    Folder(#[from] io::Error),
    /// No resolver is known.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The portal refused the token.
    #[error(transparent)]
    Portal(#[from] PortalError),
}

/// A process's link to the portal. It keeps a copy of the exclusion list current, and makes fetchers.
///
/// Dropping it stops that, and its lease runs out. Prefer [`stop`](Self::stop).
///
/// ```no_run
/// use botportal::crawler::{PortalClient, Worker, WorkerSettings};
///
/// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
/// let portal = PortalClient::new("https://example.net", &std::env::var("BOTPORTAL_TOKEN")?)?;
/// let settings = WorkerSettings {
///     folder: Some("data/worker".into()),
///     ..WorkerSettings::default()
/// };
/// let worker = Worker::start(portal, settings).await?;
/// let page = worker.fetcher("ExampleBot")?.get("https://example.org/").await?;
/// worker.stop().await;
/// # Ok(()) }
/// ```
pub struct Worker {
    gate: Arc<Gate>,
    mirror: Arc<Mirror>,
    stop: tokio_util::sync::DropGuard,
    follower: JoinHandle<()>,
}

impl Worker {
    /// Returns once the list is current, waiting for the portal if need be. A refused token is an error.
    pub async fn start(portal: PortalClient, settings: WorkerSettings) -> Result<Self, StartError> {
        let http = Http::new(&settings.network)?;
        let mut follower = Follower::open(portal, &settings).await?;
        let profile = follower.become_current().await?;
        let (mirror, stop) = (follower.mirror.clone(), CancellationToken::new());
        let list = ExclusionSource::Mirror(mirror.clone());
        Ok(Self {
            gate: Arc::new(Gate::new(&profile, list, http, settings.clock)),
            follower: tokio::spawn(follower.follow(stop.clone())),
            stop: stop.drop_guard(),
            mirror,
        })
    }

    /// The gate, which decides by the list and robots.txt.
    pub fn gate(&self) -> &Arc<Gate> {
        &self.gate
    }

    /// The worker's copy of the list.
    pub fn mirror(&self) -> &Arc<Mirror> {
        &self.mirror
    }

    /// What the list says about each URL, in order. Use it to filter a frontier: it sends no request.
    ///
    /// ```no_run
    /// # fn example(worker: botportal::crawler::Worker) -> Result<(), Box<dyn std::error::Error>> {
    /// let frontier = ["https://example.org/", "https://example.com/a"];
    /// for (url, status) in frontier.iter().zip(worker.check_many(&frontier, "ExampleBot")?) {
    ///     if status.is_ok_and(|status| !status.excluded) {
    ///         println!("keep {url}");
    ///     }
    /// }
    /// # Ok(()) }
    /// ```
    pub fn check_many(
        &self,
        urls: &[impl AsRef<str>],
        bot: &str,
    ) -> Result<Vec<Result<Status, NameError>>, GateError> {
        self.gate.check_many(&self.mirror, urls, Some(bot))
    }

    /// A fetcher for one of the profile's bots.
    pub fn fetcher(&self, bot: &str) -> Result<Fetcher, GateError> {
        Fetcher::new(self.gate.clone(), Some(bot))
    }

    /// Closes the gate and releases the lease, so that no purge waits for this worker.
    pub async fn stop(self) {
        drop(self.stop);
        _ = self.follower.await;
    }
}

struct Follower {
    feed: PortalFeed,
    mirror: Arc<Mirror>,
    folder: Option<Arc<tokio::sync::Mutex<MirrorFolder>>>,
    retry: Duration,
    /// The vanished entries that the portal has yet to hear of.
    to_hand_back: Vec<Listed>,
}

impl Follower {
    async fn open(portal: PortalClient, settings: &WorkerSettings) -> io::Result<Self> {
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
            feed: PortalFeed { portal, worker },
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

    async fn become_current(&mut self) -> Result<Profile, PortalError> {
        loop {
            let error = match self.catch_up().await {
                Ok(profile) => return Ok(profile),
                Err(SyncError::Feed(error)) if error.is_about_token() => return Err(error),
                Err(error) => error,
            };
            let saved = self
                .on_disk(|folder| Ok(folder.read("profile")))
                .await
                .flatten();
            match saved.filter(|_| self.mirror.head().is_ok()) {
                Some(profile) => return Ok(profile),
                None => self.back_off(&error).await,
            }
        }
    }

    async fn catch_up(&mut self) -> Result<Profile, SyncError<PortalError>> {
        let profile = self.feed.portal.profile().await?;
        let saved = profile.clone();
        self.on_disk(move |folder| folder.write("profile", &saved))
            .await;
        while !self.step(false).await? {}
        self.mirror.widen_vanished(&profile);
        Ok(profile)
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

    async fn follow(mut self, stop: CancellationToken) {
        let keep_following = async {
            let mut may_wait = false;
            loop {
                match self.step(may_wait).await {
                    Ok(now_current) => {
                        self.retry = FIRST_RETRY;
                        may_wait = now_current && !self.hand_some_back().await;
                    }
                    Err(error) => {
                        may_wait = false;
                        self.back_off(&error).await;
                    }
                }
            }
        };
        stop.run_until_cancelled(keep_following).await;
        self.release().await;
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
    async fn back_off(&mut self, error: &SyncError<PortalError>) {
        tracing::warn!(%error, "cannot follow the exclusion list; retrying");
        tokio::time::sleep(self.retry.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
        self.retry = (self.retry * 2).min(LAST_RETRY);
    }

    /// Ends the lease in memory and on disk, so that the gate stays closed after a restart too.
    async fn end_lease(&mut self) {
        self.mirror.write().lease = None;
        self.on_disk(MirrorFolder::void_lease).await;
    }

    async fn release(&mut self) {
        let leased = self.mirror.state();
        self.end_lease().await;
        // A portal that never heard of the release still counts on the lease, so a restart may use it.
        if self.feed.release().await == Release::NotSent {
            self.on_disk(move |folder| folder.save_lease(&leased)).await;
        }
    }
}

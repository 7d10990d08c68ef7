//! Everything a fetch worker needs, kept current in the background.

use std::{io, path::PathBuf, sync::Arc, time::Duration};

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::{
    Clock, ExclusionSource, Fetcher, Gate, GateError, Http, Mirror, Network, NetworkError,
    PortalClient, PortalError, SyncError,
    mirror::{State, Step},
    mirror_folder::MirrorFolder,
    portal_feed::{PortalFeed, Release},
};
use crate::profile::Profile;

const FIRST_RETRY: Duration = Duration::from_millis(200);
const LAST_RETRY: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Default)]
pub struct WorkerSettings {
    /// Keeps the list on disk, so that a restart can crawl while the portal is down. One per process.
    pub folder: Option<PathBuf>,
    pub network: Network,
    pub clock: Clock,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot use the worker's folder")]
    Folder(#[from] io::Error),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Portal(#[from] PortalError),
}

/// A gate whose mirror follows the portal. Dropping it stops the following, and its lease runs out.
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

    pub fn gate(&self) -> &Arc<Gate> {
        &self.gate
    }

    pub fn mirror(&self) -> &Arc<Mirror> {
        &self.mirror
    }

    /// Make one per bot and clone it: only clones pace their requests together.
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
}

impl Follower {
    async fn open(portal: PortalClient, settings: &WorkerSettings) -> io::Result<Self> {
        let path = settings.folder.clone();
        let load = move || -> io::Result<_> {
            let fresh_name = format!("{:016x}", getrandom::u64().map_err(io::Error::other)?);
            let Some(path) = path else {
                return Ok((None, State::default(), fresh_name));
            };
            let mut folder = MirrorFolder::open(&path)?;
            let (state, name) = (folder.load(), folder.read("name").unwrap_or(fresh_name));
            folder.write("name", &name)?;
            Ok((Some(Arc::new(folder.into())), state, name))
        };
        let (folder, state, worker) = tokio::task::spawn_blocking(load).await??;
        Ok(Self {
            feed: PortalFeed { portal, worker },
            mirror: Arc::new(Mirror::resume(state, settings.clock.clone())),
            folder,
            retry: FIRST_RETRY,
        })
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut MirrorFolder) -> io::Result<T> + Send + 'static,
    ) -> Option<T> {
        let mut folder = self.folder.clone()?.lock_owned().await;
        let done = tokio::task::spawn_blocking(move || work(&mut folder))
            .await
            .ok()?;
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

    async fn catch_up(&self) -> Result<Profile, SyncError<PortalError>> {
        let profile = self.feed.portal.profile().await?;
        let saved = profile.clone();
        self.on_disk(move |folder| folder.write("profile", &saved))
            .await;
        while !self.step(false).await? {}
        Ok(profile)
    }

    /// Says whether the mirror is current now. Saves before the next question confirms the change.
    async fn step(&self, may_wait: bool) -> Result<bool, SyncError<PortalError>> {
        let step = self.mirror.step(&self.feed, may_wait).await;
        // With a refused token, the mirror will hear of no further removal.
        if matches!(&step, Err(SyncError::Feed(error)) if error.is_about_token()) {
            self.end_lease().await;
        }
        let changes = match step? {
            Step::Applied(changes) => Some(changes),
            Step::Reloaded => None,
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
            let mut is_current = false;
            loop {
                match self.step(is_current).await {
                    Ok(now_current) => (is_current, self.retry) = (now_current, FIRST_RETRY),
                    Err(error) => {
                        is_current = false;
                        self.back_off(&error).await;
                    }
                }
            }
        };
        stop.run_until_cancelled(keep_following).await;
        self.release().await;
    }

    /// Jittered, so that workers do not return all at once after an outage.
    async fn back_off(&mut self, error: &SyncError<PortalError>) {
        tracing::warn!(%error, "cannot follow the exclusion list; retrying");
        tokio::time::sleep(self.retry.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
        self.retry = (self.retry * 2).min(LAST_RETRY);
    }

    /// Closes the gate, and says whether a restart would find it closed too.
    async fn end_lease(&self) -> bool {
        self.mirror.write().lease_end = None;
        let forget = |folder: &mut MirrorFolder| folder.save_lease(&State::default());
        self.on_disk(forget).await.is_some() || self.folder.is_none()
    }

    async fn release(&self) {
        let leased = self.mirror.state();
        if !self.end_lease().await {
            return;
        }
        // A portal that never heard of the release still counts on the lease, so a restart may use it.
        if self.feed.release().await == Release::NotSent {
            self.on_disk(move |folder| folder.save_lease(&leased)).await;
        }
    }
}

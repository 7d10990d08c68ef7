//! Everything a fetch worker needs, kept current in the background.

use std::{io, path::PathBuf, sync::Arc};

use tokio::task::JoinHandle;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{
    Clock, ExclusionSource, Fetcher, Gate, GateError, Http, Mirror, Network, NetworkError,
    PortalClient, PortalError, Turns, follower::Follower,
};
use crate::{exclusions::Status, names::NameError};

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
        let mut follower = Follower::open(portal.clone(), &settings).await?;
        let profile = follower.become_current().await?;
        let (mirror, stop, turns) = (
            follower.mirror.clone(),
            CancellationToken::new(),
            Turns::new(settings.clock.clone()),
        );
        turns.fleet().send_replace(follower.first_fleet().await);
        let gate = Arc::new(Gate::new(
            &profile,
            ExclusionSource::Mirror(mirror.clone()),
            http,
            turns.clone(),
            settings.clock,
        ));
        let (followed, stopping) = (gate.clone(), stop.clone());
        // It has a task of its own, so that loading a large list holds up no turn.
        let exchange = AbortOnDropHandle::new(tokio::spawn(turns.clone().run(portal, true)));
        let background = async move {
            stopping
                .run_until_cancelled(follower.follow(&followed))
                .await;
            turns.flush().await;
            drop(exchange);
            follower.release().await;
        };
        Ok(Self {
            follower: tokio::spawn(background),
            stop: stop.drop_guard(),
            gate,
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

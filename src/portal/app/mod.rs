//! Starts and stops the portal: its listener, its jobs and its copy of the list.

mod background;
pub(crate) mod doctor;
mod metrics;
mod openapi;
mod routes;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

#[cfg(feature = "internals")]
pub use self::background::tidy;
use super::{
    admin,
    auth::invitations,
    bots, checker, claims, entries, fleet, inbox,
    platform::{Portal, db::Db, settings::Settings},
    web::{self, Area, Web},
};
use crate::{crawler::Clock, sidecar::serve_until};

static AREAS: [Area; 8] = [
    web::AREA,
    bots::AREA,
    entries::AREA,
    fleet::AREA,
    checker::AREA,
    claims::AREA,
    inbox::AREA,
    admin::AREA,
];

/// After this, requests and jobs under way are abandoned. Jobs resume at the next start.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(10);

pub struct Server {
    pub portal: Arc<Portal>,
    /// Set while there is no staff account.
    pub first_account_link: Option<Url>,
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl Server {
    pub async fn start(mut settings: Settings, clock: Clock) -> anyhow::Result<Self> {
        let listener = listen(&mut settings.server.listen, "server.listen").await?;
        let metrics_listener = match &mut settings.server.metrics_listen {
            Some(address) => Some(listen(address, "server.metrics_listen").await?),
            None => None,
        };
        let db = Db::open(&settings.database, true).await?;
        let portal = Arc::new(Portal::new(settings, db, clock)?);
        for area in &AREAS {
            for step in area.start {
                step(&portal).await?;
            }
        }
        let first_account_link = invitations::first_account_link(&portal).await?;

        let (stop, tasks) = (CancellationToken::new(), TaskTracker::new());
        background::spawn(&portal, &tasks, &stop);
        let router = routes::router(Web::new(portal.clone(), stop.clone()))?;
        tasks.spawn(serve_until(listener, router, stop.clone()));
        if let Some(listener) = metrics_listener {
            tasks.spawn(serve_until(
                listener,
                metrics::router(portal.clone()),
                stop.clone(),
            ));
        }
        Ok(Self {
            portal,
            first_account_link,
            stop,
            tasks,
        })
    }

    pub async fn stop(self) {
        self.stop.cancel();
        self.tasks.close();
        let wind_down = async {
            self.tasks.wait().await;
            self.portal.db.close().await;
        };
        if tokio::time::timeout(SHUTDOWN_PATIENCE, wind_down)
            .await
            .is_err()
        {
            tracing::warn!("stopping with work still under way");
        }
    }
}

/// Replaces port 0 with the one that the system chose.
async fn listen(address: &mut SocketAddr, key: &str) -> anyhow::Result<TcpListener> {
    let listener = TcpListener::bind(*address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address} ({key})"))?;
    *address = listener.local_addr()?;
    Ok(listener)
}

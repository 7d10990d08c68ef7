//! What `mirror` and `proxy` share: a listener in front of a worker.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::Context as _;
use futures_util::{FutureExt, future::BoxFuture};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{Context, portal_arguments::PortalArguments, process};
use crate::{
    crawler::{Network, PortalClient, Worker, WorkerSettings},
    sidecar::Sidecar,
};

/// How long requests under way may take to end, so that the portal hears of their turns.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(3);

pub struct Running {
    pub sidecar: Sidecar,
    pub stop: CancellationToken,
    portal: PortalClient,
    network: Network,
    stop_requested: BoxFuture<'static, ()>,
}

impl Running {
    pub async fn listen(
        context: &Context,
        portal: &PortalArguments,
        address: SocketAddr,
    ) -> anyhow::Result<(Self, TcpListener)> {
        process::allow_all_open_files();
        let running = Self {
            sidecar: Sidecar::default(),
            stop: CancellationToken::new(),
            portal: portal.client(context)?,
            network: context.settings.network.clone(),
            stop_requested: process::stop_requested()?.boxed(),
        };
        let listener = TcpListener::bind(address).await;
        Ok((
            running,
            listener.with_context(|| format!("cannot listen on {address}"))?,
        ))
    }

    /// The server answers 503 until the first list has arrived. `bot` must be one of the profile's.
    pub async fn serve(
        mut self,
        server: impl Future<Output = ()> + Send + 'static,
        folder: PathBuf,
        bot: Option<&str>,
    ) -> anyhow::Result<()> {
        let server = tokio::spawn(server);
        let settings = WorkerSettings {
            folder: Some(folder),
            network: self.network,
            ..WorkerSettings::default()
        };
        let worker = tokio::select! {
            worker = Worker::start(self.portal, settings) => worker?,
            () = &mut self.stop_requested => return Ok(()),
        };
        let known = worker.gate().bot(bot).map(drop);
        if known.is_ok() {
            self.sidecar.open(worker.gate(), worker.mirror());
            self.stop_requested.await;
        }
        self.stop.cancel();
        _ = tokio::time::timeout(SHUTDOWN_PATIENCE, server).await;
        worker.stop().await;
        Ok(known?)
    }
}

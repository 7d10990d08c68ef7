use std::{net::SocketAddr, path::PathBuf};

use anyhow::Context as _;
use tokio::net::TcpListener;

use super::{Context, portal_arguments::PortalArguments, signals::stop_requested};
use crate::{
    crawler::{Worker, WorkerSettings},
    sidecar::{Sidecar, serve_until},
};

#[derive(clap::Args)]
pub struct Command {
    #[command(flatten)]
    portal: PortalArguments,
    /// Whoever can reach this address can ask, with no token
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8081")]
    listen: SocketAddr,
    /// Where the copy is kept [default: data/mirror-PORT]
    #[arg(long)]
    folder: Option<PathBuf>,
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let (portal, stop) = (
            self.portal.client(context)?,
            tokio_util::sync::CancellationToken::new(),
        );
        let listener = TcpListener::bind(self.listen)
            .await
            .with_context(|| format!("cannot listen on {}", self.listen))?;
        let (address, sidecar) = (listener.local_addr()?, Sidecar::default());
        let settings = WorkerSettings {
            folder: Some(
                self.folder
                    .unwrap_or_else(|| format!("data/mirror-{}", self.listen.port()).into()),
            ),
            network: context.settings.network.clone(),
            ..WorkerSettings::default()
        };
        tokio::spawn(serve_until(listener, sidecar.router(), stop.clone()));
        let stop_requested = stop_requested()?;
        tokio::pin!(stop_requested);
        context.output.print(
            &address,
            [format!("The mirror is listening on http://{address}")],
        )?;

        let worker = tokio::select! {
            worker = Worker::start(portal, settings) => worker?,
            () = &mut stop_requested => return Ok(()),
        };
        sidecar.open(worker.gate(), worker.mirror());
        stop_requested.await;
        stop.cancel();
        worker.stop().await;
        Ok(())
    }
}

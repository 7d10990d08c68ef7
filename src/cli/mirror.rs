use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use anyhow::Context as _;
use axum::{extract::State, routing::get};
use tokio::net::TcpListener;

use super::{Context, portal_arguments::PortalArguments, signals::stop_requested};
use crate::{
    crawler::{Gate, Mirror, Worker, WorkerSettings},
    portal::{
        app::serve_until,
        entries::api::checks::{self, Engine},
        platform::{Error, Result},
        web::api::{ApiResult, no_such_route},
    },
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

/// Empty until the first list has arrived.
#[derive(Clone, Default)]
struct Local(Arc<OnceLock<(Arc<Gate>, Arc<Mirror>)>>);

impl Engine for Local {
    fn parts(&self) -> Result<(&Arc<Gate>, &Arc<Mirror>)> {
        self.0
            .get()
            .map(|(gate, mirror)| (gate, mirror))
            .ok_or(Error::Stale)
    }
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
        let (address, local) = (listener.local_addr()?, Local::default());
        let settings = WorkerSettings {
            folder: Some(
                self.folder
                    .unwrap_or_else(|| format!("data/mirror-{}", self.listen.port()).into()),
            ),
            network: context.settings.network.clone(),
            ..WorkerSettings::default()
        };
        let router = axum::Router::new()
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(readiness))
            .fallback(no_such_route);
        tokio::spawn(serve_until(
            listener,
            checks::routes::<Local, (), ()>(router, local.clone()),
            stop.clone(),
        ));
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
        local
            .0
            .get_or_init(|| (worker.gate().clone(), worker.mirror().clone()));
        stop_requested.await;
        stop.cancel();
        worker.stop().await;
        Ok(())
    }
}

async fn readiness(State(local): State<Local>) -> ApiResult<&'static str> {
    local.parts()?.1.head()?;
    Ok("ok\n")
}

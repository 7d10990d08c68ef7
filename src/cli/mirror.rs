use std::{net::SocketAddr, path::PathBuf};

use super::{Context, portal_arguments::PortalArguments, sidecar::Running};
use crate::sidecar::serve_until;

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
        let folder = self
            .folder
            .unwrap_or_else(|| format!("data/mirror-{}", self.listen.port()).into());
        let (running, listener) = Running::listen(context, &self.portal, self.listen).await?;
        let address = listener.local_addr()?;
        context.output.print(
            &address,
            [format!("The mirror is listening on http://{address}")],
        )?;
        let server = serve_until(listener, running.sidecar.router(), running.stop.clone());
        running.serve(server, folder, None).await
    }
}

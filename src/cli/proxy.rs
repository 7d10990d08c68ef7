use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context as _, ensure};

use super::{Context, portal_arguments::PortalArguments, sidecar::Running};
use crate::{
    crawler::Clock,
    sidecar::proxy::{Access, Authority, Proxy},
};

const PASSWORD: &str = "BOTPORTAL_PROXY_PASSWORD";

#[derive(clap::Args)]
#[command(after_help = "Example:
  botportal proxy --folder proxy &
  curl --proxy http://ExampleBot:@127.0.0.1:8082 --cacert proxy/ca.pem https://example.org/")]
pub struct Command {
    #[command(flatten)]
    portal: PortalArguments,
    /// An address other than loopback needs a password in BOTPORTAL_PROXY_PASSWORD
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8082")]
    listen: SocketAddr,
    /// The bot for a crawler that names none as its proxy user [default: the profile's first]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Where the list, the key and the certificate ca.pem are kept [default: data/proxy-PORT]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let password = std::env::var(PASSWORD)
            .ok()
            .filter(|password| !password.is_empty());
        ensure!(
            password.is_some() || self.listen.ip().to_canonical().is_loopback(),
            "anyone who can reach {} could crawl in your name; set a password in {PASSWORD}, or listen on 127.0.0.1",
            self.listen
        );
        let folder = self
            .folder
            .unwrap_or_else(|| format!("data/proxy-{}", self.listen.port()).into());
        let (running, listener) = Running::listen(context, &self.portal, self.listen).await?;
        let authority = Authority::open(&folder, Clock::default());
        let authority = authority
            .with_context(|| format!("cannot keep a certificate in {}", folder.display()))?;
        let (access, address) = (
            Access::new(password.as_deref(), self.bot.clone()),
            listener.local_addr()?,
        );
        let proxy = Proxy::new(
            running.sidecar.clone(),
            authority,
            access,
            running.stop.clone(),
        );
        let lines = [
            format!("The proxy is listening on http://{address}"),
            format!("Crawlers must trust {}", folder.join("ca.pem").display()),
        ];
        context.output.print(&address, lines)?;
        running
            .serve(proxy.serve(listener), folder, self.bot.as_deref())
            .await
    }
}

use anyhow::Context as _;
use url::Url;

use super::Context;
use crate::crawler::PortalClient;

/// How a worker's command finds the portal.
#[derive(clap::Args)]
pub struct PortalArguments {
    /// The portal's origin. The API token comes from BOTPORTAL_TOKEN [default: that of the settings]
    #[arg(long, value_name = "ORIGIN")]
    portal: Option<Url>,
}

impl PortalArguments {
    pub fn client(&self, context: &Context) -> anyhow::Result<PortalClient> {
        let token = std::env::var("BOTPORTAL_TOKEN")
            .ok()
            .filter(|token| !token.trim().is_empty());
        let token =
            token.context("set BOTPORTAL_TOKEN to a token from `botportal token create`")?;
        let origin = self
            .portal
            .clone()
            .unwrap_or_else(|| context.settings.server.origin());
        Ok(PortalClient::new(origin, &token)?)
    }
}

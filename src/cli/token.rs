use super::Context;
use crate::portal::{
    auth::tokens::{self, TokenRole},
    fleet::stores,
    platform::audit::Actor,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create an API token and print it. It cannot be shown again
    Create {
        name: String,
        #[arg(long)]
        role: TokenRole,
    },
    /// List the tokens that work
    List,
    /// Print a new secret for the same workers or store. The old one works for a day
    Rotate {
        name: String,
        /// End the old secret at once
        #[arg(long)]
        now: bool,
    },
    /// Stop a token from working. A store's purges stay open
    Revoke { name: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let (portal, output) = (context.portal().await?, &context.output);
        match self {
            Self::Create { name, role } => {
                let secret = stores::create_token(&portal, &Actor::Command, &name, role).await?;
                output.print(&secret.reveal(), [secret.reveal()])?;
            }
            Self::List => {
                let tokens = tokens::list(&portal).await?;
                output.print(
                    &tokens,
                    tokens
                        .iter()
                        .map(|token| format!("{}\t{}", token.name, token.role)),
                )?;
            }
            Self::Rotate { name, now } => {
                let secret = tokens::rotate(&portal, &Actor::Command, &name, now).await?;
                output.print(&secret.reveal(), [secret.reveal()])?;
            }
            Self::Revoke { name } => tokens::revoke(&portal, &Actor::Command, &name).await?,
        }
        Ok(())
    }
}

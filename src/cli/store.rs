use super::Context;
use crate::portal::{fleet::stores, platform::audit::Actor};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the stores that get purges
    List,
    /// End a store's open purges and its token, once it holds no pages any more
    Retire { name: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let portal = context.portal().await?;
        match self {
            Self::List => {
                let stores = stores::list(&portal).await?;
                let lines = stores.iter().map(|store| match store.has_token {
                    true => store.name.clone(),
                    false => format!("{}\tno token, so its purges wait", store.name),
                });
                context.output.print(&stores, lines)?;
            }
            Self::Retire { name } => stores::retire(&portal, &Actor::Command, &name).await?,
        }
        Ok(())
    }
}

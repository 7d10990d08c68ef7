use super::Context;
use crate::portal::{
    bots::signing::{self, DIRECTORY_AGE, Keys},
    platform::audit::Actor,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a key and print its id. The first signs at once, and a further one takes over after an hour
    Create,
    /// List the published keys, and which one signs
    List,
    /// Delete a key, so that it neither signs nor is published any more
    Retire {
        #[arg(allow_hyphen_values = true)]
        id: String,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let (portal, output) = (context.portal().await?, &context.output);
        let states = async || anyhow::Ok(Keys::load(&portal.db).await?.states(portal.clock.now()));
        match self {
            Self::Create => {
                let id = signing::create(&portal, &Actor::Command).await?;
                output.print(&id, [&id])?;
            }
            Self::List => {
                let keys = states().await?;
                let lines = keys.iter().map(|key| {
                    let role = if key.signs { "signs" } else { "published" };
                    format!("{}\t{:.0}\t{role}", key.id, key.created_at.0)
                });
                output.print(&keys, lines)?;
            }
            Self::Retire { id } => {
                let was_signing = states().await?.iter().any(|key| key.signs && key.id == id);
                signing::retire(&portal, &Actor::Command, &id).await?;
                match states().await?.iter().find(|key| key.signs) {
                    None => eprintln!("No key is left, so requests are no longer signed."),
                    Some(next)
                        if was_signing
                            && next.created_at.0 + DIRECTORY_AGE > portal.clock.now() =>
                    {
                        eprintln!(
                            "The key that signs now is less than an hour old. Sites may not know it yet."
                        )
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }
}

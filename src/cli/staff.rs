use super::Context;
use crate::portal::{
    auth::{
        invitations,
        staff::{self, StaffChange, StaffRole},
    },
    platform::audit::Actor,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a one-time link for setting a password, valid for a day. Also resets a forgotten one
    Add {
        email: String,
        /// For a new account
        #[arg(long, default_value = "admin")]
        role: StaffRole,
    },
    /// End an account's sessions and keep it from signing in
    Disable { email: String },
    /// Let a disabled account sign in again
    Enable { email: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let (portal, actor) = (&context.portal().await?, &Actor::Command);
        match self {
            Self::Add { email, role } => {
                let link = if staff::by_email(&portal.db, &email).await?.is_some() {
                    eprintln!(
                        "botportal: this account exists, so the link resets its password and removes its second factor"
                    );
                    invitations::reset(portal, actor, &email).await?
                } else {
                    invitations::invite(portal, actor, &email, role).await?
                };
                context.output.print(&link, [&link])?;
            }
            Self::Disable { email } => {
                staff::change(portal, actor, &email, StaffChange::Disable).await?
            }
            Self::Enable { email } => {
                staff::change(portal, actor, &email, StaffChange::Enable).await?
            }
        }
        Ok(())
    }
}

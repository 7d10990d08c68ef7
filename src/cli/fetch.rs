use std::process::ExitCode;

use serde::Serialize;
use url::Url;

use super::{BLOCKED, Context, TROUBLE, portal_arguments::PortalArguments};
use crate::{
    crawler::{Clock, FetchError, Fetcher, Gate, GateReason, Http},
    portal::platform::with_causes,
    signals::Permissions,
};

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if all was fetched, 1 if anything was refused, 2 on an error."
)]
pub struct Command {
    #[command(flatten)]
    portal: PortalArguments,
    /// The bot to fetch as [default: the profile's first]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Print each page's content, and the report to standard error
    #[arg(long)]
    body: bool,
    /// Also fetch pages that leave the bot no use, to follow their links
    #[arg(long)]
    accept_unusable: bool,
    #[arg(required = true, value_name = "URL")]
    urls: Vec<String>,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
enum Outcome {
    Fetched {
        final_url: Url,
        status: u16,
        bytes: usize,
        #[serde(flatten)]
        permissions: Permissions,
    },
    Refused {
        reason: GateReason,
        detail: String,
    },
    Failed {
        detail: String,
    },
}

#[derive(Serialize)]
struct Attempt {
    url: String,
    #[serde(flatten)]
    outcome: Outcome,
}

impl Attempt {
    fn line(&self) -> String {
        match &self.outcome {
            Outcome::Fetched {
                status,
                bytes,
                permissions,
                ..
            } => {
                let uses = (!permissions.reasons.is_empty()).then(|| format!("\t{permissions}"));
                format!(
                    "fetched\t{}\t{status}, {bytes} bytes{}",
                    self.url,
                    uses.unwrap_or_default()
                )
            }
            Outcome::Refused { detail, .. } => format!("refused\t{}\t{detail}", self.url),
            Outcome::Failed { detail } => format!("failed\t{}\t{detail}", self.url),
        }
    }

    fn exit_code(&self) -> u8 {
        match self.outcome {
            Outcome::Fetched { .. } => 0,
            Outcome::Refused { .. } => BLOCKED,
            Outcome::Failed { .. } => TROUBLE,
        }
    }
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let (portal, http) = (
            self.portal.client(context)?,
            Http::new(&context.settings.network)?,
        );
        let gate = Gate::without_mirror(portal, http, Clock::default()).await?;
        let fetcher = Fetcher::new(gate.clone(), self.bot.as_deref())?;
        let fetcher = if self.accept_unusable {
            fetcher.accepting_unusable()
        } else {
            fetcher
        };
        let mut attempts = Vec::new();
        for url in &self.urls {
            let attempt = Attempt {
                outcome: self.fetch(&fetcher, url).await?,
                url: url.clone(),
            };
            if self.body {
                eprintln!("{}", attempt.line());
            } else {
                context.output.progress(&attempt.line())?;
            }
            attempts.push(attempt);
        }
        gate.turns.flush().await;
        match self.body && context.output.is_json {
            true => eprintln!("{}", serde_json::to_string(&attempts)?),
            false => context.output.print(&attempts, [""; 0])?,
        }
        Ok(attempts
            .iter()
            .map(Attempt::exit_code)
            .max()
            .unwrap_or_default()
            .into())
    }

    async fn fetch(&self, fetcher: &Fetcher, url: &str) -> std::io::Result<Outcome> {
        Ok(match fetcher.get(url).await {
            Ok(page) => {
                if self.body {
                    std::io::Write::write_all(&mut std::io::stdout(), &page.body)?;
                }
                Outcome::Fetched {
                    final_url: page.url,
                    status: page.status.as_u16(),
                    bytes: page.body.len(),
                    permissions: page.permissions,
                }
            }
            Err(FetchError::Refused {
                url: refused,
                decision,
            }) => Outcome::Refused {
                reason: decision.reason,
                detail: match crate::names::parse_url(url) {
                    Ok(asked) if asked == refused => decision.to_string(),
                    _ => format!("redirects to {refused}: {decision}"),
                },
            },
            Err(FetchError::Withheld { permissions, .. }) => Outcome::Refused {
                reason: GateReason::Reserved,
                detail: permissions.to_string(),
            },
            Err(error) => Outcome::Failed {
                detail: with_causes(&error.into()),
            },
        })
    }
}

use std::{ffi::OsString, process::Stdio, time::Duration};

use anyhow::{Context as _, bail, ensure};
use serde::Serialize;
use tokio::io::AsyncWriteExt;

use super::{Context, portal_arguments::PortalArguments, signals::stop_requested};
use crate::{crawler::PortalClient, exclusions::Purge, portal::platform::with_causes};

const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const WATCH_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(
    after_help = "COMMAND reads one JSON target (scope, host, path, bots) on standard input. Exit 0 confirms
the purge, and a number on its last line is the count of deleted pages. A purge that fails three
times stays due, and this command exits with 2.

Example:
  botportal purge --watch -- python3 examples/purge_fts5.py index.db"
)]
pub struct Command {
    #[command(flatten)]
    portal: PortalArguments,
    /// Keep running, and look for due purges every ten seconds
    #[arg(long)]
    watch: bool,
    /// After this long, COMMAND is stopped and counts as failed
    #[arg(long, default_value = "1h", value_parser = crate::duration::parse)]
    timeout: Duration,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Purged {
    #[serde(flatten)]
    purge: Purge,
    pages: Option<u64>,
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let portal = self.portal.client(context)?;
        let work = async {
            loop {
                match self.pass(context, &portal).await {
                    Err(error) if self.watch => eprintln!("botportal: {}", with_causes(&error)),
                    done if !self.watch => return done,
                    _ => {}
                }
                tokio::time::sleep(WATCH_INTERVAL).await;
            }
        };
        tokio::select! {
            done = work => done,
            () = stop_requested()? => Ok(()),
        }
    }

    async fn pass(&self, context: &Context, portal: &PortalClient) -> anyhow::Result<()> {
        let (mut after, mut attempt, mut failed, mut done) = (0, (0, 0), 0, Vec::new());
        // Asked anew before every attempt, so that a removal lifted meanwhile is not purged.
        while let Some(purge) = portal.next_purge(after).await? {
            attempt = (
                purge.id,
                if attempt.0 == purge.id {
                    attempt.1 + 1
                } else {
                    0
                },
            );
            match self.hand_over(&purge).await {
                Ok(pages) => {
                    portal.confirm_purge(purge.id, pages).await?;
                    let count = pages
                        .map(|pages| format!("\t{pages} page{}", if pages == 1 { "" } else { "s" }))
                        .unwrap_or_default();
                    context
                        .output
                        .progress(&format!("purged\t{}{count}", purge.target))?;
                    after = purge.id;
                    done.push(Purged { purge, pages });
                }
                Err(error) => {
                    eprintln!("botportal: {}: {}", purge.target, with_causes(&error));
                    match RETRY_PAUSES.get(attempt.1) {
                        Some(pause) => tokio::time::sleep(*pause).await,
                        None => (after, failed) = (purge.id, failed + 1),
                    }
                }
            }
        }
        context.output.print(&done, [""; 0])?;
        ensure!(failed == 0, "{failed} of the purges failed and stay due");
        Ok(())
    }

    async fn hand_over(&self, purge: &Purge) -> anyhow::Result<Option<u64>> {
        let mut command = tokio::process::Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .env_remove("BOTPORTAL_TOKEN")
            .kill_on_drop(true);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            child.with_context(|| format!("cannot run {}", self.command[0].display()))?;
        let (target, input) = (serde_json::to_string(purge)? + "\n", child.stdin.take());
        let exchange = async {
            if let Some(mut input) = input {
                // The exit code is the command's answer, whether or not it read its input.
                _ = input.write_all(target.as_bytes()).await;
            }
            child.wait_with_output().await
        };
        let output = tokio::time::timeout(self.timeout, exchange)
            .await
            .context("the command timed out")??;
        if !output.status.success() {
            bail!("the command ended with {}", output.status);
        }
        let printed = String::from_utf8_lossy(&output.stdout);
        Ok(printed
            .trim()
            .lines()
            .next_back()
            .and_then(|last| last.trim().parse().ok()))
    }
}

mod deleter;

use std::{
    collections::HashMap,
    ffi::OsString,
    time::{Duration, Instant},
};

use anyhow::ensure;
use reqwest::StatusCode;
use serde::Serialize;

use super::{Context, portal_arguments::PortalArguments, process::stop_requested};
use crate::{
    crawler::{PortalClient, PortalError},
    exclusions::Purge,
    portal::platform::with_causes,
};

const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
/// After a purge times out, it is skipped for a period of `--timeout` multiplied by this number.
const RESTS_FOR_TIMEOUTS: u32 = 5;
const WATCH_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(
    after_help = "COMMAND reads one JSON target (scope, host, path, bots) on standard input, or with --batch one to a line.
Exit 0 confirms them. For a single target, a number on its last line is the count of deleted pages.
A purge that fails three times or times out stays due, and this command exits with 2.

Example:
  botportal purge --watch -- python3 examples/purge_fts5.py index.db"
)]
pub struct Command {
    #[command(flatten)]
    portal: PortalArguments,
    /// Keep running, and look for due purges every ten seconds
    #[arg(long)]
    watch: bool,
    /// Hand COMMAND up to this many targets at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    batch: u32,
    /// After this long, COMMAND is stopped with its children, and counts as failed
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
            let mut hung = HashMap::new();
            loop {
                let pass = Pass {
                    options: &self,
                    context,
                    portal: &portal,
                    hung: &mut hung,
                    done: Vec::new(),
                    to_retry: Vec::new(),
                    left: 0,
                };
                match pass.run().await {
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
}

/// One walk through the due purges. What fails is tried again only after all the others.
struct Pass<'a> {
    options: &'a Command,
    context: &'a Context,
    portal: &'a PortalClient,
    /// When each purge's command timed out, by purge id.
    /// These purges are skipped for a while, so that they do not hold up every pass.
    hung: &'a mut HashMap<i64, Instant>,
    done: Vec<Purged>,
    to_retry: Vec<i64>,
    /// How many purges timed out in this pass. They stay due, and this pass does not try them again.
    left: usize,
}

impl Pass<'_> {
    async fn run(mut self) -> anyhow::Result<()> {
        let rest = self.options.timeout.saturating_mul(RESTS_FOR_TIMEOUTS);
        self.hung.retain(|_, since| since.elapsed() < rest);
        // The portal is asked for due purges before every attempt, so that a removal lifted meanwhile is not purged.
        let mut after = 0;
        loop {
            let mut batch = self.portal.due_purges(after, self.options.batch).await?;
            let Some(last) = batch.last() else { break };
            after = last.id;
            batch.retain(|purge| !self.hung.contains_key(&purge.id));
            self.attempt(batch).await?;
        }
        for pause in RETRY_PAUSES {
            if !self.to_retry.is_empty() {
                tokio::time::sleep(pause).await;
            }
            // Purges are retried one by one, so that one bad target cannot fail a whole batch again.
            for id in std::mem::take(&mut self.to_retry) {
                let mut single = self.portal.due_purges(id - 1, 1).await?;
                single.retain(|purge| purge.id == id);
                self.attempt(single).await?;
            }
        }
        self.context.output.print(&self.done, [""; 0])?;
        let failed = self.left + self.to_retry.len();
        ensure!(failed == 0, "{failed} of the purges failed and stay due");
        Ok(())
    }

    async fn attempt(&mut self, batch: Vec<Purge>) -> anyhow::Result<()> {
        let Some(first) = batch.first() else {
            return Ok(());
        };
        let is_single = batch.len() == 1;
        match deleter::run(&self.options.command, &batch, self.options.timeout).await {
            // The command prints one page count for the whole batch, so the count is reported only for a single target.
            Ok(pages) => {
                for purge in batch {
                    self.confirm(purge, pages.filter(|_| is_single)).await?;
                }
            }
            Err(error) => {
                let others = if is_single {
                    String::new()
                } else {
                    format!(" and {} more", batch.len() - 1)
                };
                eprintln!(
                    "botportal: {}{others}: {}",
                    first.target,
                    with_causes(&error)
                );
                if is_single && deleter::has_timed_out(&error) {
                    self.hung.insert(first.id, Instant::now());
                    self.left += 1;
                } else {
                    self.to_retry.extend(batch.iter().map(|purge| purge.id));
                }
            }
        }
        Ok(())
    }

    async fn confirm(&mut self, purge: Purge, pages: Option<u64>) -> anyhow::Result<()> {
        // The confirmation is retried. Otherwise a short outage of the portal would make a costly deletion run again.
        let mut pauses = RETRY_PAUSES.into_iter();
        while let Err(error) = self.portal.confirm_purge(purge.id, pages).await {
            // Only a 404 with a detail comes from the portal. A 404 without one may be a proxy's, and is retried.
            if let PortalError::Refused {
                status: StatusCode::NOT_FOUND,
                detail,
            } = &error
                && !detail.is_empty()
            {
                eprintln!(
                    "botportal: {}: the portal no longer has this purge",
                    purge.target
                );
                return Ok(());
            }
            tokio::time::sleep(pauses.next().ok_or(error)?).await;
        }
        let count =
            pages.map(|pages| format!("\t{pages} page{}", if pages == 1 { "" } else { "s" }));
        let line = format!("purged\t{}{}", purge.target, count.unwrap_or_default());
        self.context.output.progress(&line)?;
        self.done.push(Purged { purge, pages });
        Ok(())
    }
}

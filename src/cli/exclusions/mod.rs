mod export;
mod import;

use std::io;

use anyhow::bail;
use jiff::Timestamp;
use serde::Serialize;

use super::Context;
use crate::{
    exclusions::{Effect, Entry, Scope, Target},
    i18n::Language,
    portal::{
        entries::{self, Addition, imports},
        platform::{Portal, audit::Actor, input},
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Exclude a domain with its subdomains, or a path
    Add(Add),
    /// Lift staff's and imported entries for a target
    Lift(TargetArguments),
    /// List the standing entries, newest first
    List,
    /// Import names, URLs, a hosts file, blocking rules, CSV or .xlsx, gzipped or not
    Import(import::Command),
    /// List the imports
    Imports,
    /// Take an import off the list again
    Undo { import: i64 },
    /// Print the list for another crawler or a proxy
    Export(export::Command),
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  botportal exclusions add example.org --reason 'asked by mail'
  botportal exclusions add example.org/shop --bot Example-AI
  botportal exclusions add example.org --delay 30")]
pub struct Add {
    #[command(flatten)]
    target: TargetArguments,
    /// For this bot alone; may be repeated
    #[arg(long, value_name = "NAME")]
    bot: Vec<String>,
    /// Pause until this day begins, in UTC
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date, conflicts_with = "delay")]
    until: Option<Timestamp>,
    /// Slow down to one request in so many seconds
    #[arg(long, value_name = "SECONDS")]
    delay: Option<u32>,
    /// Purge from the index without the hour's wait. A purge cannot be undone
    #[arg(long)]
    now: bool,
    /// Accept a public suffix such as github.io, which covers many people's sites
    #[arg(long)]
    force: bool,
}

fn date(typed: &str) -> Result<Timestamp, String> {
    input::date(typed).map_err(|message| Language::english().say(&message))
}

#[derive(clap::Args)]
pub struct TargetArguments {
    /// A name covers its subdomains, a path all below it, and a query that one URL. Commas part several
    target: String,
    /// domain, host, prefix or url, in place of what TARGET implies
    #[arg(long)]
    scope: Option<Scope>,
    /// For the audit log
    #[arg(long, default_value = "")]
    reason: String,
}

impl TargetArguments {
    fn read(&self) -> anyhow::Result<Vec<Target>> {
        Ok(entries::read_targets("target", &self.target, self.scope)?)
    }

    async fn lift(&self, context: &Context, portal: &Portal) -> anyhow::Result<()> {
        // An entry may hold a literal `*`, and is then lifted by the text that `list` prints for it.
        let mut literal = Target::parse(&self.target, self.scope)
            .ok()
            .filter(Target::has_star);
        if let Some(target) = &literal
            && !entries::is_listed(portal, target).await?
        {
            literal = None;
        }
        let (mut lifted, mut unknown) = (Vec::new(), Vec::new());
        for target in literal.map_or_else(|| self.read(), |target| Ok(vec![target]))? {
            let (count, others) =
                entries::lift(portal, &Actor::Command, &target, &self.reason).await?;
            for other in others {
                eprintln!("{target} stays listed by its owner's entry {}", other.id);
            }
            match count {
                0 => unknown.push(format!("the {} {target}", target.scope)),
                _ => lifted.push((format!("lifted: {} {target}", target.scope), target)),
            }
        }
        print_each(context, lifted)?;
        if !unknown.is_empty() {
            bail!("staff have no entry for {}", unknown.join(", "));
        }
        Ok(())
    }
}

/// In JSON, one result stands alone and several form an array.
fn print_each(context: &Context, results: Vec<(String, impl Serialize)>) -> io::Result<()> {
    let (lines, values): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    match &values[..] {
        [] => Ok(()),
        [only] => context.output.print(only, lines),
        _ => context.output.print(&values, lines),
    }
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        let (portal, output) = (&context.portal().await?, &context.output);
        match self {
            Self::Add(add) => add.run(context, portal).await?,
            Self::Lift(arguments) => arguments.lift(context, portal).await?,
            Self::List => list(context, portal).await?,
            Self::Import(import) => import.run(context, portal).await?,
            Self::Imports => {
                let imports = imports::list(portal).await?;
                let lines = imports.iter().map(|import| {
                    let state = if import.undone_at.is_some() {
                        "undone"
                    } else {
                        "standing"
                    };
                    format!(
                        "{}\t{:.0}\t{}\t{state}\t{}",
                        import.id, import.applied_at.0, import.size, import.name
                    )
                });
                output.print(&imports, lines)?;
            }
            Self::Undo { import } => {
                imports::undo(portal, &Actor::Command, import).await?;
                output.print(
                    &serde_json::json!({ "undone": import }),
                    [format!("undone: import {import}")],
                )?;
            }
            Self::Export(export) => export.run(portal).await?,
        }
        Ok(())
    }
}

impl Add {
    async fn run(self, context: &Context, portal: &Portal) -> anyhow::Result<()> {
        let effect = Effect::implied_by(self.until, self.delay);
        let addition = |target| Addition {
            entry: Entry {
                target,
                bots: self.bot.clone(),
                effect,
            },
            reason: &self.target.reason,
            is_suffix_meant: self.force,
            purges_now: self.now,
            conversation: None,
        };
        let additions = self.target.read()?.into_iter().map(addition).collect();
        let listed = entries::add_all(portal, &Actor::Command, additions).await?;
        let results = listed.into_iter().map(|(entry, is_new)| {
            let outcome = if is_new { "added" } else { "already listed" };
            (format!("{outcome}: {entry}"), entry)
        });
        Ok(print_each(context, results.collect())?)
    }
}

async fn list(context: &Context, portal: &Portal) -> anyhow::Result<()> {
    let (mut list, mut before) = (context.output.list(), i64::MAX);
    loop {
        let page = entries::standing(portal, before, 10_000).await?;
        for stored in &page {
            let Entry {
                target,
                bots,
                effect,
            } = &stored.entry;
            let bots = if bots.is_empty() {
                "all".to_owned()
            } else {
                bots.join(",")
            };
            let amount = effect.until().map(|until| format!(" until {until}"));
            let amount = amount
                .or(effect.delay().map(|delay| format!(" to {delay} s")))
                .unwrap_or_default();
            list.item(
                stored,
                &format!(
                    "{target}\t{}\t{}{amount}\t{bots}\t{}",
                    target.scope,
                    effect.name(),
                    stored.source
                ),
            )?;
        }
        match page.last() {
            Some(last) => before = last.id,
            None => return Ok(list.finish()?),
        }
    }
}

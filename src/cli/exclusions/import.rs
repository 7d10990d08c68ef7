use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::Context as _;
use indicatif::ProgressBar;
use serde::Serialize;

use crate::{
    cli::Context,
    exclusions::{
        Scope,
        import::{List, MAX_FILE_BYTES, Options, Skipped},
    },
    i18n::{Language, Message},
    portal::{
        entries::imports,
        platform::{Portal, audit::Actor},
    },
};

#[derive(clap::Args)]
pub struct Command {
    file: PathBuf,
    /// Only report what would happen
    #[arg(long)]
    dry_run: bool,
    /// Also delete these sites from the index. A purge cannot be undone
    #[arg(long)]
    purge: bool,
    /// `host` if a name is not meant to cover its subdomains; `url` if an address is meant alone
    #[arg(long)]
    scope: Option<Scope>,
    /// The heading or number of the table's column that holds the addresses
    #[arg(long)]
    column: Option<String>,
}

#[derive(Serialize)]
struct Report {
    /// None for a dry run.
    import: Option<i64>,
    added: usize,
    /// How many of the file's entries earlier imports have already listed.
    already_listed: usize,
    /// How many of the added ones have their pages deleted.
    #[serde(skip_serializing_if = "is_zero")]
    purged: usize,
    skipped: Vec<Skipped>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Command {
    pub async fn run(self, context: &Context, portal: &Portal) -> anyhow::Result<()> {
        let name = self.file.display().to_string();
        let file = read(&self.file).with_context(|| format!("cannot read {name}"))?;
        let options = Options {
            scope: self.scope,
            column: self.column,
            ..Options::default()
        };
        let List { entries, skipped } =
            imports::read(portal, &file, options).with_context(|| name.clone())?;
        drop(file);
        let plan = imports::Plan::of(portal, entries, self.purge).await?;
        let added = plan.new_entries().len();
        let mut report = Report {
            import: None,
            added,
            already_listed: plan.size() - added,
            purged: plan.purge_count(),
            skipped,
        };
        if !self.dry_run && plan.size() > 0 {
            let bar = ProgressBar::new(added as u64);
            let progress = |rows| bar.inc(rows as u64);
            report.import =
                Some(imports::apply(portal, &Actor::Command, &name, &plan, progress).await?);
            bar.finish_and_clear();
        }

        let skipped = report.skipped.iter().map(|Skipped { line, reason, text }| {
            let reason = Language::english().say(&Message::variant("import-skip", reason));
            format!("skipped line {line}: {text}: {reason}")
        });
        let by_scope = plan.count_by_scope().into_iter().map(|(scope, count)| {
            format!(
                "  {count} × {}",
                Language::english()
                    .say(&Message::variant("scope", scope))
                    .to_lowercase()
            )
        });
        let verb = if self.dry_run { "would add" } else { "added" };
        let summary = format!(
            "{verb} {added}, already listed {}, skipped {}",
            report.already_listed,
            report.skipped.len()
        );
        let purged = (report.purged > 0).then(|| format!("  {} × with a purge", report.purged));
        let undo = report.import.map(|id| match added {
            0 => format!("import {id} holds these entries"),
            _ => format!("to undo: botportal exclusions undo {id}"),
        });
        context.output.print(
            &report,
            skipped
                .chain([summary])
                .chain(by_scope)
                .chain(purged)
                .chain(undo),
        )?;
        anyhow::ensure!(
            plan.size() > 0,
            "{name}: no line holds an entry, so nothing was imported"
        );
        Ok(())
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    const TOO_LARGE: &str = "it is larger than the limit of 1 GiB; import it in parts";
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    anyhow::ensure!(size <= MAX_FILE_BYTES, TOO_LARGE);
    bytes.reserve_exact(size as usize);
    // A pipe reports no size, so the limit is checked again while reading.
    let size = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    anyhow::ensure!(size as u64 <= MAX_FILE_BYTES, TOO_LARGE);
    Ok(bytes)
}

//! Imports. One is staged in short transactions, and enters or leaves the list in one commit.

pub(super) mod store;

use std::{collections::BTreeMap, time::Duration};

pub use self::store::Import;
use super::{Writer, check_size, history, purges};
use crate::{
    exclusions::{
        Entry, Scope, Tally,
        import::{self, List, Options, Refusal},
    },
    portal::platform::{
        Error, Portal, Result,
        audit::{Action, Actor},
        i18n::Message,
    },
};

const ROWS_PER_TRANSACTION: usize = 10_000;
const ABANDONED_AFTER: Duration = Duration::from_secs(86_400);

/// What an import would do.
pub struct Plan {
    /// By the batch that lists them already, if any.
    batches: BTreeMap<Option<i64>, (Vec<Entry>, Tally)>,
    tally: Tally,
}

impl Plan {
    pub fn new_entries(&self) -> &[Entry] {
        self.batches.get(&None).map_or(&[], |(entries, _)| entries)
    }

    pub fn size(&self) -> usize {
        self.tally.size as usize
    }
}

/// What the entries cover, so that staff see whether subdomains are included.
pub fn count_by_scope(entries: &[Entry]) -> BTreeMap<Scope, usize> {
    let mut counts = BTreeMap::new();
    entries
        .iter()
        .for_each(|entry| *counts.entry(entry.target.scope).or_default() += 1);
    counts
}

pub fn read(portal: &Portal, file: &[u8], options: Options) -> Result<List> {
    let bots = portal
        .profile()
        .bots
        .iter()
        .map(|bot| bot.name.clone())
        .collect();
    let mut list = import::read(file, &Options { bots, ..options }).map_err(|refusal| {
        let message = Message::variant("import-refusal", &refusal);
        let message = match refusal {
            Refusal::SeveralColumns(columns) => message.with("columns", columns.join(", ")),
            Refusal::LongLine(line) | Refusal::OpenQuote(line) => message.with("line", line),
            _ => message,
        };
        Error::invalid("file", message)
    })?;
    // In the index's order, each transaction touches few of its pages.
    list.entries
        .sort_by_cached_key(|entry| entry.target.host.reversed());
    Ok(list)
}

/// Sets apart what earlier imports list already. Entries of staff and owners are independent of imports.
pub async fn plan(portal: &Portal, mut entries: Vec<Entry>, is_purged: bool) -> Result<Plan> {
    // Listed without a purge is no cover for an import that asks for one.
    let covering = store::covering_batches(&portal.db, is_purged).await?;
    let mut listed = foldhash::HashMap::default();
    let mut hosts: Vec<_> = entries
        .iter()
        .map(|entry| &entry.target.host)
        .take_while(|_| !covering.is_empty())
        .collect();
    hosts.dedup();
    for hosts in hosts.chunks(ROWS_PER_TRANSACTION) {
        let found = store::standing_on(&portal.db, hosts).await?.into_iter();
        listed.extend(
            found
                .filter(|(_, batch)| covering.contains(batch))
                .map(|(entry, batch)| (entry.digest(), batch)),
        );
    }
    let mut plan = Plan {
        batches: BTreeMap::new(),
        tally: Tally::default(),
    };
    let mut new_tally = Tally::default();
    // The new ones stay in place, since they are usually all.
    entries.retain(|entry| {
        let digest = entry.digest();
        let (share, earlier) = (Tally::of_digest(digest), listed.get(&digest));
        plan.tally.add(share);
        match earlier {
            Some(earlier) => {
                let (batch, tally) = plan.batches.entry(Some(*earlier)).or_default();
                tally.add(share);
                batch.push(entry.clone());
            }
            None => new_tally.add(share),
        }
        earlier.is_none()
    });
    if !entries.is_empty() {
        check_size(
            history::head(&portal.db).await?.tally.size + new_tally.size,
            "file",
        )?;
        plan.batches.insert(None, (entries, new_tally));
    }
    Ok(plan)
}

/// Returns the import's id: that of the earlier one, if this repeats it. `progress` gets counts of staged entries.
pub async fn apply(
    portal: &Portal,
    actor: &Actor,
    name: &str,
    plan: &Plan,
    is_purged: bool,
    progress: impl Fn(usize),
) -> Result<i64> {
    if plan.size() == 0 {
        return Err(Error::invalid("file", Message::new("import-refusal-empty")));
    }
    if plan.new_entries().is_empty()
        && let Some(earlier) = store::standing_twin(&portal.db, plan.tally, is_purged).await?
    {
        return Ok(earlier);
    }
    let now = portal.clock.now();
    let id = store::start(&portal.db, name, plan.tally, is_purged, now).await?;
    let purge_after =
        |entry: &Entry| (is_purged && purges::is_needed(portal.profile(), entry)).then_some(now);
    for (covered_by, (entries, tally)) in &plan.batches {
        let batch = store::start_batch(&portal.db, id, *covered_by, *tally).await?;
        for rows in entries.chunks(ROWS_PER_TRANSACTION) {
            store::stage(&portal.db, batch, rows, purge_after, now).await?;
            progress(rows.len());
            portal.db.make_way().await;
        }
    }
    portal.db.refresh_statistics("entries").await?;
    let mut tx = portal.db.begin().await?;
    let mut writer = Writer::lock(portal, &mut tx, actor).await?;
    store::mark_applied(writer.tx, id, portal.clock.now()).await?;
    add_uncovered_batches(&mut writer).await?;
    check_size(writer.size(), "file")?;
    actor
        .did(
            portal,
            &mut tx,
            Action::ImportApplied,
            &format!("#{id} {name}"),
            "",
        )
        .await?;
    tx.commit().await?;
    Ok(id)
}

/// Takes an import off the list. What another import lists too, stays.
pub async fn undo(portal: &Portal, actor: &Actor, id: i64) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    let mut writer = Writer::lock(portal, &mut tx, actor).await?;
    if !store::mark_undone(writer.tx, id, portal.clock.now()).await? {
        return Err(Error::invalid(
            "import",
            Message::new("import-unknown").with("id", id),
        ));
    }
    // Additions first: a mirror that has applied only some changes must not block less.
    add_uncovered_batches(&mut writer).await?;
    for batch in store::standing_batches(writer.tx, id).await? {
        writer.lift_batch(&batch).await?;
    }
    actor
        .did(portal, &mut tx, Action::ImportUndone, &format!("#{id}"), "")
        .await?;
    Ok(tx.commit().await?)
}

async fn add_uncovered_batches(writer: &mut Writer<'_>) -> Result<()> {
    for batch in store::uncovered_batches(writer.tx).await? {
        writer.add_batch(&batch).await?;
    }
    Ok(())
}

/// Those that were applied, newest first.
pub async fn list(portal: &Portal) -> Result<Vec<Import>> {
    store::applied(&portal.db).await
}

/// Deletes the rows of imports that were interrupted, and of large ones that were undone.
pub async fn delete_leftovers(portal: &Portal) -> Result<()> {
    let before = portal.clock.now() - ABANDONED_AFTER;
    store::delete_old_uploads(&portal.db, before).await?;
    while store::delete_some_leftovers(&portal.db, before).await? {
        portal.db.make_way().await;
    }
    Ok(())
}

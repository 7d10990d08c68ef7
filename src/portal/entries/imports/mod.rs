//! Imports. One is staged in short transactions, and enters or leaves the list in one commit.

pub(super) mod batches;
mod plan;
pub(super) mod store;
mod undoing;

use std::time::Duration;

pub use self::{
    plan::Plan,
    store::{Import, of_batch},
    undoing::undo,
};
use super::{Writer, check_size};
use crate::{
    exclusions::{
        Tally,
        import::{self, List, Options, Refusal},
    },
    i18n::Message,
    portal::platform::{
        Error, Portal, Result,
        audit::{Action, Actor},
        db::sql,
    },
};

const ABANDONED_AFTER: Duration = Duration::from_secs(86_400);

pub fn read(portal: &Portal, file: &[u8], options: Options) -> Result<List> {
    let bots = portal.profile().known_names().cloned().collect();
    import::read(file, &Options { bots, ..options }).map_err(|refusal| {
        let message = Message::variant("import-refusal", &refusal);
        let message = match refusal {
            Refusal::SeveralColumns(columns) => message.with("columns", columns.join(", ")),
            Refusal::SeveralSheets(sheets) => message.with("sheets", sheets.join(", ")),
            Refusal::LongLine(line) | Refusal::OpenQuote(line) => message.with("line", line),
            _ => message,
        };
        Error::invalid("file", message)
    })
}

/// Applies an import and returns its id. If it repeats an earlier import, the earlier id is returned.
/// `progress` is called with the number of entries in each staged chunk.
pub async fn apply(
    portal: &Portal,
    actor: &Actor,
    name: &str,
    plan: &Plan,
    progress: impl Fn(usize),
) -> Result<i64> {
    if plan.size() == 0 {
        return Err(Error::invalid("file", Message::new("import-refusal-empty")));
    }
    if let Some(earlier) = plan.twin(portal).await? {
        return Ok(earlier);
    }
    let (db, now) = (&portal.db, portal.clock.now());
    let id = store::start(db, name, plan.tally, plan.is_purged, now).await?;
    let shared = plan.shared.values().flat_map(|ids| ids.iter().cloned());
    store::add_shares(db, id, &shared.collect()).await?;
    let bound = plan
        .new
        .iter()
        .map(|listed| listed.entry.bound(portal.profile()));
    let batch = batches::start(db, id, bound.map(|entry| Tally::of(&entry)).sum()).await?;
    for rows in plan.new.chunks(batches::ROWS_AT_ONCE) {
        batches::stage(portal, batch.id, rows, now + plan.purge_delay, now).await?;
        progress(rows.len());
        db.make_way().await;
    }
    db.refresh_statistics("entries").await?;
    let mut tx = db.begin().await?;
    let mut writer = Writer::lock(portal, &mut tx, actor).await?;
    if plan.is_overtaken(store::era(&mut *writer.tx).await?) {
        return Err(Error::invalid("file", Message::new("import-overtaken")));
    }
    store::mark_applied(writer.tx, id, portal.clock.now()).await?;
    if !plan.new.is_empty() {
        writer.add_batch(&batch).await?;
        check_size(writer.size(), "file")?;
    }
    (actor.did(
        portal,
        &mut tx,
        Action::ImportApplied,
        &format!("#{id} {name}"),
        "",
    ))
    .await?;
    tx.commit().await?;
    Ok(id)
}

/// The imports that were applied, newest first.
pub async fn list(portal: &Portal) -> Result<Vec<Import>> {
    store::applied(&portal.db).await
}

/// Deletes the rows of imports that were interrupted, and of large ones that were undone.
pub async fn delete_leftovers(portal: &Portal) -> Result<()> {
    let before = portal.clock.now() - ABANDONED_AFTER;
    store::delete_old_uploads(&portal.db, before).await?;
    while batches::delete_some_leftovers(&portal.db, before).await? {
        portal.db.make_way().await;
    }
    Ok(())
}

/// Grows whenever an import puts entries on the list.
pub async fn batches_added(portal: &Portal) -> Result<i64> {
    Ok(sql("SELECT count(added_sequence) FROM batches")
        .number(&portal.db)
        .await?)
}

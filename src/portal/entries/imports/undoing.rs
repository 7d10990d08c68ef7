//! Takes an import off the list. An entry that another import also lists stays, with its id and its finished purges.

use super::{
    batches::{self, Batch, ROWS_AT_ONCE},
    store::{self, Ids},
};
use crate::{
    exclusions::Tally,
    i18n::Message,
    portal::{
        entries::{Writer, history},
        platform::{
            Error, Portal, Result,
            audit::{Action, Actor},
            db::sql,
        },
    },
};

pub async fn undo(portal: &Portal, actor: &Actor, id: i64) -> Result<()> {
    while !try_to_undo(portal, actor, id).await? {}
    Ok(())
}

/// Does the slow reading first, and locks the list only for the final change. Returns false if the caller must try
/// again, because this attempt split a batch or someone else changed an import meanwhile.
async fn try_to_undo(portal: &Portal, actor: &Actor, id: i64) -> Result<bool> {
    let (db, era) = (&portal.db, store::era(&portal.db).await?);
    if !store::is_standing(db, id).await? {
        return Err(Error::invalid(
            "import",
            Message::new("import-unknown").with("id", id),
        ));
    }
    let held = store::shares_besides(db, id, false).await?;
    let still_purged = store::shares_besides(db, id, true).await?;
    let (left, mut freed, mut spared) = (batches::left_by(db, id).await?, Vec::new(), Vec::new());
    for batch in &left {
        if !keep_apart(portal, batch, &held).await? {
            freed.push(batch);
            continue;
        }
        let purged = batches::ids_in(db, batch.id, "purge_after IS NOT NULL").await?;
        spared.extend(purged.into_iter().filter(|id| !still_purged.contains(id)));
    }

    let mut tx = db.begin().await?;
    let mut writer = Writer::lock(portal, &mut tx, actor).await?;
    if store::era(&mut *writer.tx).await? != era
        || batches::left_by(&mut *writer.tx, id).await? != left
    {
        return Ok(false);
    }
    store::mark_undone(writer.tx, id, portal.clock.now()).await?;
    for batch in freed {
        writer.lift_batch(batch).await?;
    }
    // These entries stay listed for other imports, none of which asked for a purge. So their purges are cancelled.
    for ids in spared.chunks(ROWS_AT_ONCE) {
        let cancel = format!(
            "UPDATE entries SET purge_after = NULL WHERE id IN ({})",
            db.json_numbers()
        );
        sql(cancel)
            .bind(serde_json::to_string(ids)?)
            .run(writer.tx)
            .await?;
    }
    if !spared.is_empty() {
        writer.announce_rewrite(Tally::default()).await?;
    }
    (actor.did(portal, &mut tx, Action::ImportUndone, &format!("#{id}"), "")).await?;
    tx.commit().await?;
    Ok(true)
}

/// Says whether other imports hold any of the batch's entries. If they hold only some, the batch is split: the held
/// entries or the others, whichever are fewer, move into a new batch.
async fn keep_apart(portal: &Portal, batch: &Batch, held: &Ids) -> Result<bool> {
    if held.is_empty() {
        return Ok(false);
    }
    let ids = batches::ids_in(&portal.db, batch.id, "true").await?;
    let (kept, freed): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| held.contains(id));
    let mut part = None;
    for ids in std::cmp::min_by_key(&kept, &freed, |side| side.len()).chunks(ROWS_AT_ONCE) {
        let mut tx = portal.db.begin().await?;
        history::lock_head(&mut tx).await?;
        let to = match part {
            Some(part) => part,
            None => *part.insert(batches::start_part(&mut tx, batch.id).await?),
        };
        batches::move_entries(&portal.db, &mut tx, ids, batch.id, to).await?;
        tx.commit().await?;
        portal.db.make_way().await;
    }
    Ok(!kept.is_empty())
}

//! Batches: imported entries that enter and leave the list together, by an update of one row.

use jiff::Timestamp;

use crate::{
    exclusions::{Entry, Listed, Tally},
    portal::{
        entries::{history::MAX_CHANGES, store::named_bots},
        platform::{
            Portal, Result,
            db::{Db, On, Tx, sql},
        },
    },
};

/// How many rows one statement handles. The limit keeps other writers from waiting long.
pub const ROWS_AT_ONCE: usize = 10_000;

#[derive(PartialEq, Eq, sqlx::FromRow)]
pub struct Batch {
    pub id: i64,
    size: i64,
    checksum: i64,
}

impl Batch {
    pub fn tally(&self) -> Tally {
        Tally {
            size: self.size,
            checksum: self.checksum,
        }
    }
}

pub async fn start(db: &Db, import: i64, tally: Tally) -> Result<Batch> {
    let Tally { size, checksum } = tally;
    let insert = sql(
        "INSERT INTO batches (import_id, staged, size, checksum) VALUES ($1, $2, $2, $3) RETURNING id",
    );
    let id = db
        .insert(insert.bind(import).bind(size).bind(checksum))
        .await?;
    Ok(Batch { id, size, checksum })
}

pub async fn stage(
    portal: &Portal,
    batch: i64,
    entries: &[Listed],
    purge_after: Timestamp,
    at: Timestamp,
) -> Result<()> {
    let row = |Listed { entry, provenance }: &Listed| {
        (
            entry.target.host.reversed(),
            entry.bound(portal.profile()).line(),
            provenance.is_purged.then(|| purge_after.as_millisecond()),
            provenance.source,
            named_bots(entry),
        )
    };
    let rows = serde_json::to_string(&entries.iter().map(row).collect::<Vec<_>>())?;
    let insert = sql(format!(
        "INSERT INTO entries (reversed_host, line, purge_after, source, named_bots, batch_id, added_at)
         SELECT value ->> 0, value ->> 1, CAST(value ->> 2 AS BIGINT), value ->> 3, value ->> 4, $2, $3 FROM {}",
        portal.db.json_items()
    ));
    portal
        .db
        .write(insert.bind(rows).bind(batch).bind(at))
        .await?;
    Ok(())
}

/// The batches still on the list that belong to this import, or to any import that has been undone.
pub async fn left_by(on: impl Into<On<'_>>, import: i64) -> Result<Vec<Batch>> {
    let batches = sql("SELECT batches.* FROM batches JOIN imports ON imports.id = import_id
                       WHERE (import_id = $1 OR undone_at IS NOT NULL) AND added_sequence IS NOT NULL AND lifted_at IS NULL
                       ORDER BY batches.id");
    Ok(batches.bind(import).all(on).await?)
}

/// The ids of its standing entries, in order. `condition` is SQL on a row.
pub async fn ids_in(on: impl Into<On<'_>>, batch: i64, condition: &str) -> Result<Vec<i64>> {
    let ids = sql(format!(
        "SELECT '[' || coalesce(string_agg(CAST(id AS TEXT), ','), '') || ']' FROM entries
         WHERE batch_id = $1 AND lifted_at IS NULL AND {condition}"
    ));
    let mut ids: Vec<i64> = serde_json::from_str(&ids.bind(batch).one::<(String,)>(on).await?.0)?;
    ids.sort_unstable();
    Ok(ids)
}

/// An empty batch that was added together with this one.
pub async fn start_part(tx: &mut Tx, batch: i64) -> Result<i64> {
    let insert = sql("INSERT INTO batches (import_id, staged, size, checksum, added_sequence)
                      SELECT import_id, 0, 0, 0, added_sequence FROM batches WHERE id = $1 RETURNING id");
    Ok(insert.bind(batch).number(tx).await?)
}

/// Moves entries to another batch, which does not change the list's content. The caller must hold the list's lock.
pub async fn move_entries(db: &Db, tx: &mut Tx, ids: &[i64], from: i64, to: i64) -> Result<()> {
    let update = sql(format!(
        "UPDATE entries SET batch_id = $3 WHERE id IN ({}) AND batch_id + 0 = $2 AND lifted_at IS NULL
           AND NOT EXISTS (SELECT 1 FROM batches WHERE id IN ($2, $3) AND lifted_at IS NOT NULL)
         RETURNING line",
        db.json_numbers()
    ));
    let update = update.bind(serde_json::to_string(ids)?).bind(from).bind(to);
    let moved = update.all::<(Entry,)>(&mut *tx).await?;
    let moved: Tally = moved.iter().map(|(entry,)| Tally::of(entry)).sum();
    for (batch, difference) in [(from, -moved), (to, moved)] {
        adjust(tx, batch, difference).await?;
        let update = sql("UPDATE batches SET staged = staged + $2 WHERE id = $1");
        update.bind(batch).bind(difference.size).run(tx).await?;
    }
    Ok(())
}

pub async fn mark_added(tx: &mut Tx, id: i64, sequence: i64) -> Result<()> {
    let update = sql("UPDATE batches SET added_sequence = $2 WHERE id = $1");
    update.bind(id).bind(sequence).run(tx).await?;
    Ok(())
}

pub async fn mark_lifted(tx: &mut Tx, id: i64, at: Timestamp, sequence: i64) -> Result<()> {
    let update = sql("UPDATE batches SET lifted_at = $2, lifted_sequence = $3 WHERE id = $1");
    update.bind(id).bind(at).bind(sequence).run(tx).await?;
    Ok(())
}

/// Adds a difference to a batch's tally. The sum is computed here because the checksum must wrap on overflow, which
/// neither database does. The list's lock keeps other writers off the row.
pub async fn adjust(tx: &mut Tx, id: i64, difference: Tally) -> Result<()> {
    let batch = sql("SELECT * FROM batches WHERE id = $1").bind(id);
    let mut tally = batch.one::<Batch>(&mut *tx).await?.tally();
    tally.add(difference);
    let update = sql("UPDATE batches SET size = $2, checksum = $3 WHERE id = $1");
    update
        .bind(id)
        .bind(tally.size)
        .bind(tally.checksum)
        .run(tx)
        .await?;
    Ok(())
}

/// Deletes some rows of abandoned imports and of large lifted batches, and says whether there were any. Small batches
/// and entries that were lifted one by one are kept, because the feed may still have to send them as changes.
pub async fn delete_some_leftovers(db: &Db, before: Timestamp) -> Result<bool> {
    let delete = sql("DELETE FROM entries WHERE id IN (
                        SELECT id FROM entries WHERE lifted_at IS NULL AND batch_id IN (
                          SELECT batches.id FROM batches JOIN imports ON imports.id = import_id
                          WHERE applied_at IS NULL AND started_at < $1 OR batches.lifted_at < $1 AND staged > $2)
                        LIMIT 5000)");
    Ok(db.write(delete.bind(before).bind(MAX_CHANGES)).await? > 0)
}

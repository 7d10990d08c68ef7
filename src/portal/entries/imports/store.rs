use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    exclusions::{Entry, Tally},
    names::Host,
    portal::{
        entries::{Source, history::MAX_CHANGES, store::entries_in},
        platform::{
            Result,
            db::{Db, Time, Tx, sql},
        },
    },
};

#[derive(Debug, Serialize, sqlx::FromRow)]
pub struct Import {
    pub id: i64,
    pub name: String,
    pub size: i64,
    pub applied_at: Time,
    pub undone_at: Option<Time>,
}

#[derive(sqlx::FromRow)]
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

pub async fn applied(db: &Db) -> Result<Vec<Import>> {
    Ok(
        sql("SELECT * FROM imports WHERE applied_at IS NOT NULL ORDER BY id DESC")
            .all(db)
            .await?,
    )
}

pub async fn standing_twin(db: &Db, tally: Tally, is_purged: bool) -> Result<Option<i64>> {
    let twin = sql(
        "SELECT id FROM imports WHERE size = $1 AND checksum = $2 AND is_purged >= $3
                      AND applied_at IS NOT NULL AND undone_at IS NULL",
    );
    let twin = twin
        .bind(tally.size)
        .bind(tally.checksum)
        .bind(i64::from(is_purged));
    Ok(twin.optional::<(i64,)>(db).await?.map(|(id,)| id))
}

pub async fn covering_batches(db: &Db, is_purged: bool) -> Result<HashSet<i64>> {
    let batches = sql(
        "SELECT batches.id FROM batches JOIN imports ON imports.id = import_id
                       WHERE is_purged >= $1 AND added_sequence IS NOT NULL AND lifted_at IS NULL",
    );
    Ok(batches
        .bind(i64::from(is_purged))
        .all::<(i64,)>(db)
        .await?
        .into_iter()
        .map(|(id,)| id)
        .collect())
}

/// The imported entries that were not lifted singly, each with its batch.
pub async fn standing_on(db: &Db, hosts: &[&Host]) -> Result<Vec<(Entry, i64)>> {
    let hosts: Vec<_> = hosts.iter().map(|host| [host.reversed()]).collect();
    let lines = sql(format!("SELECT batch_id, string_agg(line, '|') FROM entries
        WHERE reversed_host IN (SELECT value ->> 0 FROM {}) AND lifted_at IS NULL GROUP BY batch_id", db.json_items()));
    let mut found = Vec::new();
    for (batch, lines) in lines
        .bind(serde_json::to_string(&hosts)?)
        .all::<(Option<i64>, String)>(db)
        .await?
    {
        for entry in entries_in(&lines) {
            found.extend(Some(entry?).zip(batch));
        }
    }
    Ok(found)
}

pub async fn start(
    db: &Db,
    name: &str,
    tally: Tally,
    is_purged: bool,
    at: Timestamp,
) -> Result<i64> {
    let insert = sql(
        "INSERT INTO imports (name, size, checksum, is_purged, started_at) VALUES ($1, $2, $3, $4, $5) RETURNING id",
    );
    Ok(db
        .insert(
            insert
                .bind(name)
                .bind(tally.size)
                .bind(tally.checksum)
                .bind(i64::from(is_purged))
                .bind(at),
        )
        .await?)
}

pub async fn start_batch(
    db: &Db,
    import: i64,
    covered_by: Option<i64>,
    tally: Tally,
) -> Result<i64> {
    let insert = sql(
        "INSERT INTO batches (import_id, covered_by, staged, size, checksum) VALUES ($1, $2, $3, $3, $4) RETURNING id",
    );
    Ok(db
        .insert(
            insert
                .bind(import)
                .bind(covered_by)
                .bind(tally.size)
                .bind(tally.checksum),
        )
        .await?)
}

pub async fn stage(
    db: &Db,
    batch: i64,
    entries: &[Entry],
    purge_after: impl Fn(&Entry) -> Option<Timestamp>,
    at: Timestamp,
) -> Result<()> {
    let row = |entry: &Entry| {
        (
            entry.target.host.reversed(),
            entry.line(),
            purge_after(entry).map(Timestamp::as_millisecond),
        )
    };
    let rows = serde_json::to_string(&entries.iter().map(row).collect::<Vec<_>>())?;
    let insert = sql(format!(
        "INSERT INTO entries (reversed_host, line, purge_after, source, batch_id, added_at)
         SELECT value ->> 0, value ->> 1, CAST(value ->> 2 AS BIGINT), $2, $3, $4 FROM {}",
        db.json_items()
    ));
    db.write(insert.bind(rows).bind(Source::Import).bind(batch).bind(at))
        .await?;
    Ok(())
}

/// Fails for an import so old that its rows may have been deleted as leftovers.
pub async fn mark_applied(tx: &mut Tx, id: i64, at: Timestamp) -> Result<()> {
    let update =
        sql("UPDATE imports SET applied_at = $2 WHERE id = $1 AND started_at > $3 RETURNING id");
    update
        .bind(id)
        .bind(at)
        .bind(at - super::ABANDONED_AFTER / 2)
        .number(tx)
        .await?;
    Ok(())
}

pub async fn mark_undone(tx: &mut Tx, id: i64, at: Timestamp) -> Result<bool> {
    let update = sql(
        "UPDATE imports SET undone_at = $2 WHERE id = $1 AND applied_at IS NOT NULL AND undone_at IS NULL",
    );
    Ok(update.bind(id).bind(at).run(tx).await? == 1)
}

/// The batches of standing imports that are not on the list, and that no standing import stands in for.
pub async fn uncovered_batches(tx: &mut Tx) -> Result<Vec<Batch>> {
    let batches = sql("SELECT batches.* FROM batches JOIN imports ON imports.id = import_id
                       WHERE applied_at IS NOT NULL AND undone_at IS NULL AND added_sequence IS NULL
                         AND NOT EXISTS (
                           SELECT 1 FROM batches AS cover JOIN imports AS covering ON covering.id = cover.import_id
                           WHERE cover.id = batches.covered_by AND covering.undone_at IS NULL)
                       ORDER BY batches.id");
    Ok(batches.all(tx).await?)
}

pub async fn standing_batches(tx: &mut Tx, import: i64) -> Result<Vec<Batch>> {
    let batches = sql(
        "SELECT * FROM batches WHERE import_id = $1 AND added_sequence IS NOT NULL ORDER BY id",
    );
    Ok(batches.bind(import).all(tx).await?)
}

pub async fn mark_added(tx: &mut Tx, id: i64, sequence: i64) -> Result<()> {
    sql("UPDATE batches SET added_sequence = $2 WHERE id = $1")
        .bind(id)
        .bind(sequence)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn mark_lifted(tx: &mut Tx, id: i64, at: Timestamp, sequence: i64) -> Result<()> {
    let update = sql("UPDATE batches SET lifted_at = $2, lifted_sequence = $3 WHERE id = $1");
    update.bind(id).bind(at).bind(sequence).run(tx).await?;
    Ok(())
}

/// The sum wraps, which neither database does. The list's lock keeps others off the row.
pub async fn subtract(tx: &mut Tx, id: i64, share: Tally) -> Result<()> {
    let mut tally = sql("SELECT * FROM batches WHERE id = $1")
        .bind(id)
        .one::<Batch>(&mut *tx)
        .await?
        .tally();
    tally.subtract(share);
    let update = sql("UPDATE batches SET size = $2, checksum = $3 WHERE id = $1");
    update
        .bind(id)
        .bind(tally.size)
        .bind(tally.checksum)
        .run(tx)
        .await?;
    Ok(())
}

/// Deletes the entry from the imports that would list it once another import is undone.
pub async fn delete_copies(tx: &mut Tx, entry: &Entry) -> Result<()> {
    let delete = sql("DELETE FROM entries WHERE reversed_host = $1 AND line = $2
                        AND batch_id IN (SELECT id FROM batches WHERE added_sequence IS NULL AND covered_by IS NOT NULL)
                      RETURNING batch_id");
    let delete = delete.bind(entry.target.host.reversed()).bind(entry.line());
    for (batch,) in delete.all::<(i64,)>(&mut *tx).await? {
        subtract(tx, batch, Tally::of(entry)).await?;
    }
    Ok(())
}

/// Keeps what the feed can still be asked for: small batches, and entries lifted one by one.
pub async fn delete_some_leftovers(db: &Db, before: Timestamp) -> Result<bool> {
    let delete = sql("DELETE FROM entries WHERE id IN (
                        SELECT id FROM entries WHERE lifted_at IS NULL AND batch_id IN (
                          SELECT batches.id FROM batches JOIN imports ON imports.id = import_id
                          WHERE applied_at IS NULL AND started_at < $1 OR undone_at < $1 AND staged > $2)
                        LIMIT 5000)");
    Ok(db.write(delete.bind(before).bind(MAX_CHANGES)).await? > 0)
}

pub async fn keep_upload(db: &Db, name: &str, content: &[u8], at: Timestamp) -> Result<i64> {
    let insert =
        sql("INSERT INTO uploads (name, content, created_at) VALUES ($1, $2, $3) RETURNING id");
    Ok(db.insert(insert.bind(name).bind(content).bind(at)).await?)
}

pub async fn upload(db: &Db, id: i64) -> Result<Option<(String, Vec<u8>)>> {
    Ok(sql("SELECT name, content FROM uploads WHERE id = $1")
        .bind(id)
        .optional(db)
        .await?)
}

pub async fn delete_upload(db: &Db, id: i64) -> Result<()> {
    db.write(sql("DELETE FROM uploads WHERE id = $1").bind(id))
        .await?;
    Ok(())
}

pub async fn delete_old_uploads(db: &Db, before: Timestamp) -> Result<()> {
    db.write(sql("DELETE FROM uploads WHERE created_at < $1").bind(before))
        .await?;
    Ok(())
}

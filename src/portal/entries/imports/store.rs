//! Imports as stored, and the files that wait for one.

use jiff::Timestamp;
use rangemap::RangeInclusiveSet;
use serde::Serialize;

use super::batches::ROWS_AT_ONCE;
use crate::{
    exclusions::{Listed, MalformedEntry, Tally},
    names::Host,
    portal::{
        entries::store::LISTED_LINE,
        platform::{
            Result,
            db::{Db, On, Query, Time, Tx, sql},
        },
    },
};

/// A set of entry ids, stored as ranges. An import's ids are nearly all consecutive, so few ranges are needed.
pub type Ids = RangeInclusiveSet<i64>;

/// How many imports were applied and undone so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct Era {
    pub applied: i64,
    pub undone: i64,
}

#[derive(Debug, Serialize, sqlx::FromRow)]
pub struct Import {
    pub id: i64,
    pub name: String,
    pub size: i64,
    #[serde(skip)]
    pub is_purged: i64,
    pub applied_at: Time,
    pub undone_at: Option<Time>,
}

pub async fn era(on: impl Into<On<'_>>) -> Result<Era> {
    let counts =
        sql("SELECT count(applied_at) AS applied, count(undone_at) AS undone FROM imports");
    Ok(counts.one(on).await?)
}

pub async fn applied(db: &Db) -> Result<Vec<Import>> {
    Ok(
        sql("SELECT * FROM imports WHERE applied_at IS NOT NULL ORDER BY id DESC")
            .all(db)
            .await?,
    )
}

pub async fn of_batch(db: &Db, batch: Option<i64>) -> Result<Option<Import>> {
    let import = sql(
        "SELECT * FROM imports WHERE applied_at IS NOT NULL AND id = (SELECT import_id FROM batches WHERE id = $1)",
    );
    Ok(import.bind(batch).optional(db).await?)
}

pub async fn is_standing(db: &Db, id: i64) -> Result<bool> {
    let count = sql(
        "SELECT count(*) FROM imports WHERE id = $1 AND applied_at IS NOT NULL AND undone_at IS NULL",
    );
    Ok(count.bind(id).number(db).await? == 1)
}

/// The standing imports of a file with these entries.
pub async fn standing_twins(db: &Db, tally: Tally, is_purged: bool) -> Result<Vec<(i64,)>> {
    let twins = sql(
        "SELECT id FROM imports WHERE size = $1 AND checksum = $2 AND is_purged >= $3
                       AND applied_at IS NOT NULL AND undone_at IS NULL",
    );
    let twins = twins
        .bind(tally.size)
        .bind(tally.checksum)
        .bind(i64::from(is_purged));
    Ok(twins.all(db).await?)
}

/// A standing entry that an import brought.
pub struct Imported {
    pub id: i64,
    pub import: i64,
    /// With the bots that it was made for.
    pub listed: Listed,
}

pub async fn standing_on(db: &Db, hosts: &[&Host]) -> Result<Vec<Imported>> {
    let hosts: Vec<_> = hosts.iter().map(|host| [host.reversed()]).collect();
    let rows = sql(format!(
        "SELECT import_id, rows_as_text FROM batches JOIN (
           SELECT batch_id, string_agg(id || ' ' || {LISTED_LINE}, '|') AS rows_as_text
           FROM entries WHERE reversed_host IN (SELECT value ->> 0 FROM {}) AND lifted_at IS NULL GROUP BY batch_id
         ) AS found ON batch_id = batches.id WHERE added_sequence IS NOT NULL AND lifted_at IS NULL",
        db.json_items()
    ));
    let mut found = Vec::new();
    for (import, rows) in rows
        .bind(serde_json::to_string(&hosts)?)
        .all::<(i64, String)>(db)
        .await?
    {
        let read = |row: &str| {
            let (id, line) = row.split_once(' ')?;
            let listed = line.parse::<Listed>().ok()?.into_asked();
            Some(Imported {
                id: id.parse().ok()?,
                import,
                listed,
            })
        };
        for row in rows.split('|') {
            found.push(read(row).ok_or_else(|| anyhow::Error::from(MalformedEntry))?);
        }
    }
    Ok(found)
}

pub async fn add_shares(db: &Db, import: i64, ids: &Ids) -> Result<()> {
    let ranges: Vec<_> = ids
        .iter()
        .map(|range| (range.start(), range.end()))
        .collect();
    for ranges in ranges.chunks(ROWS_AT_ONCE) {
        let insert = sql(format!(
            "INSERT INTO import_shares (import_id, first_id, last_id)
             SELECT $2, CAST(value ->> 0 AS BIGINT), CAST(value ->> 1 AS BIGINT) FROM {}",
            db.json_items()
        ));
        db.write(insert.bind(serde_json::to_string(ranges)?).bind(import))
            .await?;
        db.make_way().await;
    }
    Ok(())
}

async fn ids(db: &Db, ranges: Query) -> Result<Ids> {
    let ranges = ranges.all::<(i64, i64)>(db).await?;
    Ok(ranges
        .into_iter()
        .map(|(first, last)| first..=last)
        .collect())
}

pub async fn shares_of(db: &Db, import: i64) -> Result<Ids> {
    let ranges = sql("SELECT first_id, last_id FROM import_shares WHERE import_id = $1");
    ids(db, ranges.bind(import)).await
}

/// The ids of the entries that other standing imports share with earlier imports.
/// With `must_purge`, only imports that ask for a purge count.
pub async fn shares_besides(db: &Db, import: i64, must_purge: bool) -> Result<Ids> {
    let ranges = sql("SELECT first_id, last_id FROM import_shares JOIN imports ON id = import_id
                      WHERE id <> $1 AND is_purged >= $2 AND applied_at IS NOT NULL AND undone_at IS NULL");
    ids(db, ranges.bind(import).bind(i64::from(must_purge))).await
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

pub async fn mark_undone(tx: &mut Tx, id: i64, at: Timestamp) -> Result<()> {
    sql("UPDATE imports SET undone_at = $2 WHERE id = $1")
        .bind(id)
        .bind(at)
        .run(tx)
        .await?;
    sql("DELETE FROM import_shares WHERE import_id = $1")
        .bind(id)
        .run(tx)
        .await?;
    Ok(())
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

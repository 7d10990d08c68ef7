//! The table of paces.

use jiff::Timestamp;

use crate::{
    crawler::{BackOffs, MAX_BATCH},
    pacing::{Gap, Key, Pace},
    portal::platform::{
        Result,
        db::{Db, Json, On, Query, Time, Tx, sql},
    },
};

/// This row says that the portal has granted turns at some time. It is never forgotten.
pub const IN_USE: Key = Key(0);

async fn read(query: Query, on: impl Into<On<'_>>) -> Result<Vec<(Key, Pace)>> {
    let rows = query.all::<(i64, Json<Pace>)>(on).await?;
    Ok(rows
        .into_iter()
        .map(|(key, Json(pace))| (Key(key), pace))
        .collect())
}

pub async fn all(db: &Db) -> Result<Vec<(Key, Pace)>> {
    read(sql("SELECT key, pace FROM paces"), db).await
}

pub async fn some(db: &Db, tx: &mut Tx, keys: &[Key]) -> Result<Vec<(Key, Pace)>> {
    let rows = sql(format!(
        "SELECT key, pace FROM paces WHERE key IN ({})",
        db.json_numbers()
    ));
    read(rows.bind(serde_json::to_string(keys)?), tx).await
}

pub async fn save(db: &Db, tx: &mut Tx, paces: &[(Key, Pace)], now: Timestamp) -> Result<()> {
    let row = |(key, pace): &(Key, Pace)| {
        Ok((
            *key,
            serde_json::to_string(pace)?,
            pace.matters_until().as_millisecond(),
            pace.closed_until(now).map(|until| until.as_millisecond()),
            pace.closed_until(now).map(|_| now.as_millisecond()),
        ))
    };
    let rows = paces.iter().map(row).collect::<Result<Vec<_>>>()?;
    let upsert = sql(format!(
        "INSERT INTO paces (key, pace, matters_until, closed_until, closed_at)
         SELECT CAST(value ->> 0 AS BIGINT), value ->> 1, CAST(value ->> 2 AS BIGINT),
                CAST(value ->> 3 AS BIGINT), CAST(value ->> 4 AS BIGINT) FROM {} WHERE true
         ON CONFLICT (key) DO UPDATE SET pace = excluded.pace, matters_until = excluded.matters_until,
                closed_until = excluded.closed_until, closed_at = excluded.closed_at",
        db.json_items()
    ));
    upsert.bind(serde_json::to_string(&rows)?).run(tx).await?;
    Ok(())
}

/// The longest of those that have begun since then and still run.
pub async fn back_offs(db: &Db, since: i64, now: Timestamp) -> Result<BackOffs> {
    /// A row shows only some time after it was stamped, so each question overlaps the one before.
    const OVERLAP_MILLIS: i64 = 5000;
    let rows = sql(
        "SELECT key, closed_until FROM paces WHERE closed_at >= $1 AND closed_until > $2 ORDER BY closed_until DESC LIMIT $3",
    );
    let rows = rows
        .bind(since)
        .bind(now)
        .bind(MAX_BATCH as i64)
        .all::<(i64, Time)>(db)
        .await?;
    let rest = |(host, Time(until)): (i64, Time)| {
        Gap(Key(host), until.duration_since(now).unsigned_abs().into())
    };
    Ok(BackOffs {
        hosts: rows.into_iter().map(rest).collect(),
        until: now.as_millisecond() - OVERLAP_MILLIS,
    })
}

/// Replicas take turns at the table, since any two batches may share a site. Call this first in a transaction.
///
/// A crash of the database may lose the last moment's turns. That is worth sparing each batch a write to disk.
pub async fn lock(tx: &mut Tx) -> Result<()> {
    if let Tx::Postgres(_) = tx {
        sql("SELECT pg_advisory_xact_lock(CAST(CAST('paces' AS regclass) AS BIGINT)), set_config('synchronous_commit', 'off', true)").run(tx).await?;
    }
    Ok(())
}

pub async fn forget_idle(db: &Db, now: Timestamp) -> Result<()> {
    const AT_ONCE: i64 = 5000;
    loop {
        let mut tx = db.begin().await?;
        lock(&mut tx).await?;
        let idle = sql(
            "DELETE FROM paces WHERE key IN (SELECT key FROM paces WHERE matters_until < $1 AND key <> $2 LIMIT $3)",
        );
        let deleted = idle
            .bind(now)
            .bind(IN_USE.0)
            .bind(AT_ONCE)
            .run(&mut tx)
            .await?;
        tx.commit().await?;
        if deleted < AT_ONCE.cast_unsigned() {
            return Ok(());
        }
        db.make_way().await;
    }
}

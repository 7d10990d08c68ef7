//! The table of paces.

use jiff::Timestamp;

use crate::{
    pacing::{Key, Pace},
    portal::platform::{
        Result,
        db::{Db, Json, On, Query, Tx, sql},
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

pub async fn save(db: &Db, tx: &mut Tx, paces: &[(Key, Pace)]) -> Result<()> {
    let row = |(key, pace): &(Key, Pace)| {
        Ok((
            *key,
            serde_json::to_string(pace)?,
            pace.matters_until().as_millisecond(),
        ))
    };
    let rows = paces.iter().map(row).collect::<Result<Vec<_>>>()?;
    let upsert = sql(format!(
        "INSERT INTO paces (key, pace, matters_until)
         SELECT CAST(value ->> 0 AS BIGINT), value ->> 1, CAST(value ->> 2 AS BIGINT) FROM {} WHERE true
         ON CONFLICT (key) DO UPDATE SET pace = excluded.pace, matters_until = excluded.matters_until",
        db.json_items()
    ));
    upsert.bind(serde_json::to_string(&rows)?).run(tx).await?;
    Ok(())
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

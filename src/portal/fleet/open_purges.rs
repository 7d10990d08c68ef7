//! Open purges: standing removals that some store has yet to confirm.
//! If the operator has no store, a purge is open until anyone has confirmed it.

use std::sync::{Mutex, PoisonError};

use super::purges::has_indexer;
use crate::portal::{
    entries::{StoredEntry, imports},
    platform::{
        Portal, Result,
        db::{Query, sql},
    },
};

const MOST_REMEMBERED: usize = 1000;

/// What the last call found.
#[derive(Clone, Default)]
struct OpenPurges {
    era: i64,
    read_up_to: i64,
    ids: Vec<i64>,
}

/// The newest entries with an open purge and an id below `before`.
///
/// The open ids are remembered between calls. Otherwise each call would reread every purge that ever ran.
pub async fn list(portal: &Portal, before: i64, count: i64) -> Result<Vec<StoredEntry>> {
    // Only a new store, a retired store or a new batch can open an old entry's purge.
    // `era` counts those events, and the remembered ids are dropped when it changes.
    let marks = sql("SELECT (SELECT count(*) + count(retired_at) FROM stores),
        coalesce((SELECT id FROM listed_entries WHERE purge_after IS NOT NULL ORDER BY id DESC LIMIT 1), 0)");
    let batches = imports::batches_added(portal).await?;
    let (store_changes, newest): (i64, i64) = marks.one(&portal.db).await?;
    let (era, remembered) = (
        store_changes + batches,
        portal.memory::<Mutex<OpenPurges>>(),
    );
    let memory = || remembered.lock().unwrap_or_else(PoisonError::into_inner);
    let known = Some(memory().clone())
        .filter(|known| known.era == era)
        .unwrap_or_default();
    let has_indexer = has_indexer(portal).await?;
    let newer = query(has_indexer, "id > $1 AND id <= $2", MOST_REMEMBERED as i64);
    let mut open: Vec<StoredEntry> = newer
        .bind(known.read_up_to)
        .bind(newest)
        .all(&portal.db)
        .await?;
    let among = format!("id IN ({})", portal.db.json_numbers());
    let older = query(has_indexer, &among, i64::MAX).bind(serde_json::to_string(&known.ids)?);
    open.extend(older.all(&portal.db).await?);
    if open.len() >= MOST_REMEMBERED {
        return Ok(query(has_indexer, "id < $1", count)
            .bind(before)
            .all(&portal.db)
            .await?);
    }
    *memory() = OpenPurges {
        era,
        read_up_to: newest.max(known.read_up_to),
        ids: open.iter().map(|stored| stored.id).collect(),
    };
    Ok(open
        .into_iter()
        .filter(|stored| stored.id < before)
        .take(count as usize)
        .collect())
}

fn query(has_indexer: bool, condition: &str, count: i64) -> Query {
    let is_open = match has_indexer {
        true => "EXISTS (SELECT 1 FROM stores WHERE retired_at IS NULL AND NOT EXISTS (
                   SELECT 1 FROM purges WHERE entry_id = listed_entries.id AND indexer_id = stores.id))",
        false => "NOT EXISTS (SELECT 1 FROM purges WHERE entry_id = listed_entries.id)",
    };
    sql(format!("SELECT * FROM listed_entries WHERE {condition} AND purge_after IS NOT NULL AND lifted_at IS NULL AND {is_open}
         ORDER BY id DESC LIMIT {count}"))
}

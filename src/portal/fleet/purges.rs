//! Deleting removed sites from the stores.

use super::workers;
use crate::{
    exclusions::{Entry, Purge},
    i18n::Message,
    portal::{
        entries::{self, StoredEntry, imports, indexing_bots},
        platform::{
            Error, Portal, Result,
            audit::{Action, Actor},
            db::{Tx, sql},
        },
    },
    profile::{Profile, is_among},
};

/// The store id that is recorded when staff confirm a purge by hand.
const BY_HAND: i64 = 0;
/// How many low bits of a purge's id hold a hash. Ids stay below 2^53, which every JSON reader keeps exact.
const HASH_BITS: u32 = 22;

/// A purge's id is its entry's id followed by a hash of the entry. Entry ids are reused after a restore from backup,
/// and the hash keeps a late confirmation from matching a different entry.
fn purge_id(stored: &StoredEntry) -> i64 {
    let hash = Entry::removal(stored.entry.target.clone()).digest() as i64
        ^ stored.added_at.0.as_millisecond();
    stored.id << HASH_BITS | hash & ((1 << HASH_BITS) - 1)
}

/// The bots whose pages are to be deleted. Retired bots count too, because the pages may date from an earlier profile.
fn purged_bots(profile: &Profile, entry: &Entry) -> Vec<String> {
    let retired = (entry.bots.iter()).filter(|name| is_among(name, &profile.operator.retired_bots));
    match Vec::from_iter(indexing_bots(profile, entry).chain(retired.cloned())) {
        bots if !bots.is_empty() => bots,
        _ if entry.bots.is_empty() => profile.bots.iter().map(|bot| bot.name.clone()).collect(),
        _ => profile.current_names(&entry.bots),
    }
}

/// Due means: all mirrors confirmed at least the grace period ago, so no late page can re-enter the index.
async fn due_entries(
    portal: &Portal,
    indexer: i64,
    ids: (i64, i64),
    count: i64,
) -> Result<Vec<StoredEntry>> {
    let now = portal.clock.now();
    let confirmed = workers::confirmed_by(portal, now - portal.settings.feed.purge_grace).await?;
    let due = sql("SELECT * FROM listed_entries
                   WHERE id BETWEEN $1 AND $2 AND purge_after <= $3 AND lifted_at IS NULL AND added_sequence <= $4
                     AND NOT EXISTS (SELECT 1 FROM purges WHERE entry_id = listed_entries.id AND indexer_id = $5)
                   ORDER BY id LIMIT $6");
    Ok(due
        .bind(ids.0)
        .bind(ids.1)
        .bind(now)
        .bind(confirmed)
        .bind(indexer)
        .bind(count)
        .all(&portal.db)
        .await?)
}

pub async fn due(portal: &Portal, indexer: i64, after: i64, count: i64) -> Result<Vec<Purge>> {
    // The entry whose id is in the high bits of `after` is read too, because its purge id may be above or below
    // `after`.
    let mut due = due_entries(portal, indexer, (after >> HASH_BITS, i64::MAX), count + 1).await?;
    due.retain(|stored| purge_id(stored) > after);
    due.truncate(count as usize);
    let purge = |stored: StoredEntry| Purge {
        id: purge_id(&stored),
        bots: purged_bots(portal.profile(), &stored.entry),
        target: stored.entry.target,
    };
    Ok(due.into_iter().map(purge).collect())
}

/// Confirming twice keeps the first. A purge that was ended while it ran, by a lift or an undo, is still recorded.
pub async fn confirm(portal: &Portal, indexer: i64, purge: i64, pages: Option<i64>) -> Result<()> {
    let stored = entries::by_id(&portal.db, purge >> HASH_BITS).await?;
    let stored = stored
        .filter(|stored| purge_id(stored) == purge)
        .ok_or(Error::NotFound)?;
    let id = stored.id;
    let is_due = !due_entries(portal, indexer, (id, id), 1).await?.is_empty();
    if !is_due && !was_due(portal, indexer, &stored).await? {
        return Err(Error::NotFound);
    }
    let mut tx = portal.db.begin().await?;
    record(portal, &mut tx, indexer, id, pages).await?;
    Ok(tx.commit().await?)
}

/// Whether a purge that is not due now may have been handed to this store earlier.
async fn was_due(portal: &Portal, indexer: i64, stored: &StoredEntry) -> Result<bool> {
    match (stored.purge_after, stored.lifted_at) {
        // Undoing one import can leave the entry to another, which asked for no purge.
        (None, _) => {
            let import = imports::of_batch(&portal.db, stored.batch_id).await?;
            Ok(import.is_some_and(|import| import.is_purged != 0))
        }
        (Some(after), Some(lifted_at)) => Ok(after <= lifted_at),
        (Some(_), None) => {
            let confirmed =
                sql("SELECT count(*) FROM purges WHERE entry_id = $1 AND indexer_id = $2");
            Ok(confirmed
                .bind(stored.id)
                .bind(indexer)
                .number(&portal.db)
                .await?
                > 0)
        }
    }
}

pub async fn confirm_by_hand(portal: &Portal, actor: &Actor, id: i64) -> Result<()> {
    let due = due_entries(portal, BY_HAND, (id, id), 1).await?.pop();
    let Some(due) = due else {
        return Err(Error::invalid("", Message::new("purge-not-due")));
    };
    if has_indexer(portal).await? {
        return Err(Error::invalid("", Message::new("purge-has-indexer")));
    }
    let mut tx = portal.db.begin().await?;
    record(portal, &mut tx, BY_HAND, id, None).await?;
    actor
        .did(
            portal,
            &mut tx,
            Action::PurgeConfirmedByHand,
            &due.entry.target.to_string(),
            "",
        )
        .await?;
    Ok(tx.commit().await?)
}

async fn record(
    portal: &Portal,
    tx: &mut Tx,
    indexer: i64,
    id: i64,
    pages: Option<i64>,
) -> Result<()> {
    let insert = sql(
        "INSERT INTO purges (entry_id, indexer_id, confirmed_at, pages) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    );
    insert
        .bind(id)
        .bind(indexer)
        .bind(portal.clock.now())
        .bind(pages)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn has_indexer(portal: &Portal) -> Result<bool> {
    let indexers = sql("SELECT count(*) FROM stores WHERE retired_at IS NULL");
    Ok(indexers.number(&portal.db).await? > 0)
}

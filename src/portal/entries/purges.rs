//! Deleting removed sites from the index, and the evidence that it happened.

use serde::Serialize;

use super::{
    StoredEntry,
    workers::{self, Confirmation},
};
use crate::{
    exclusions::{Effect, Entry, Purge},
    portal::platform::{
        Error, Portal, Result,
        audit::{Action, Actor},
        db::{Time, Tx, sql},
        i18n::Message,
    },
    profile::Profile,
};

/// Takes the place of an indexer's token where staff confirm.
const BY_HAND: i64 = 0;

fn indexing_bots(profile: &Profile, entry: &Entry) -> impl Iterator<Item = String> {
    let bots = profile
        .bots
        .iter()
        .filter(|bot| bot.keeps_index && entry.concerns(Some(&bot.name)));
    bots.map(|bot| bot.name.clone())
}

pub(super) fn is_needed(profile: &Profile, entry: &Entry) -> bool {
    entry.effect == Effect::Removed && indexing_bots(profile, entry).next().is_some()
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
    let due = due_entries(portal, indexer, (after.saturating_add(1), i64::MAX), count).await?;
    let purge = |stored: StoredEntry| Purge {
        id: stored.id,
        bots: indexing_bots(portal.profile(), &stored.entry).collect(),
        target: stored.entry.target,
    };
    Ok(due.into_iter().map(purge).collect())
}

/// Confirming twice keeps the first. An entry that was lifted while its purge ran is still recorded.
pub async fn confirm(portal: &Portal, indexer: i64, id: i64, pages: Option<i64>) -> Result<()> {
    if due_entries(portal, indexer, (id, id), 1).await?.is_empty() {
        let was_due = sql("SELECT count(*) FROM listed_entries WHERE id = $1 AND purge_after <= coalesce(lifted_at, $3)
                             AND (lifted_at IS NOT NULL OR EXISTS (SELECT 1 FROM purges WHERE entry_id = $1 AND indexer_id = $2))");
        if was_due
            .bind(id)
            .bind(indexer)
            .bind(portal.clock.now())
            .number(&portal.db)
            .await?
            == 0
        {
            return Err(Error::NotFound);
        }
    }
    let mut tx = portal.db.begin().await?;
    record(portal, &mut tx, indexer, id, pages).await?;
    Ok(tx.commit().await?)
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
    let indexers =
        sql("SELECT count(*) FROM api_tokens WHERE role = 'indexer' AND revoked_at IS NULL");
    Ok(indexers.number(&portal.db).await? > 0)
}

/// One indexer's part in a purge.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct IndexerPart {
    /// None where staff confirmed by hand.
    pub name: Option<String>,
    pub confirmed_at: Option<Time>,
    pub pages: Option<i64>,
}

/// What is known about an entry's effect. Nothing here is assumed.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// None while a mirror with a live lease has yet to confirm.
    pub confirmation: Option<Confirmation>,
    pub purge_due_at: Option<Time>,
    pub indexers: Vec<IndexerPart>,
}

/// A purge that every indexer has confirmed.
#[derive(Debug, Clone, Copy, Serialize, utoipa::ToSchema)]
pub struct Deletion {
    pub at: Time,
    /// None unless every indexer gave a count.
    pub pages: Option<i64>,
    pub by_hand: bool,
}

impl Deletion {
    pub fn and(self, other: Self) -> Self {
        Self {
            at: self.at.max(other.at),
            pages: self
                .pages
                .zip(other.pages)
                .map(|(a, b)| a.saturating_add(b)),
            by_hand: self.by_hand && other.by_hand,
        }
    }
}

impl Evidence {
    pub async fn of(portal: &Portal, stored: &StoredEntry) -> Result<Self> {
        let confirmation = workers::confirmation_of(portal, stored.added_sequence).await?;
        let parts = sql("SELECT name, confirmed_at, pages FROM purges LEFT JOIN api_tokens ON id = indexer_id WHERE entry_id = $1
                         UNION ALL
                         SELECT name, NULL, NULL FROM api_tokens WHERE role = 'indexer' AND revoked_at IS NULL
                           AND NOT EXISTS (SELECT 1 FROM purges WHERE entry_id = $1 AND indexer_id = id)");
        let after_grace =
            confirmation.map(|confirmed| Time(confirmed.at.0 + portal.settings.feed.purge_grace));
        Ok(Self {
            confirmation,
            purge_due_at: after_grace.zip(stored.purge_after).map(|(a, b)| a.max(b)),
            indexers: match stored.purge_after {
                Some(_) => parts.bind(stored.id).all(&portal.db).await?,
                None => Vec::new(),
            },
        })
    }

    pub fn has_purge_run(&self) -> bool {
        self.indexers.iter().any(|part| part.confirmed_at.is_some())
    }

    pub fn deletion(&self) -> Option<Deletion> {
        let part = |part: &IndexerPart| {
            Some(Deletion {
                at: part.confirmed_at?,
                pages: part.pages,
                by_hand: part.name.is_none(),
            })
        };
        let parts: Option<Vec<_>> = self.indexers.iter().map(part).collect();
        parts?.into_iter().reduce(Deletion::and)
    }
}

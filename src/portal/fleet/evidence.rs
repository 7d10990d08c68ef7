//! What is known about an entry's effect. Nothing here is assumed.

use serde::Serialize;

use super::workers::{self, Confirmation};
use crate::portal::{
    entries::StoredEntry,
    platform::{
        Portal, Result,
        db::{Time, sql},
    },
};

#[derive(Debug, Clone)]
pub struct Evidence {
    /// None while a mirror with a live lease has yet to confirm.
    pub confirmation: Option<Confirmation>,
    pub purge_due_at: Option<Time>,
    /// The oldest store first.
    pub stores: Vec<StorePart>,
}

/// One store's part in a purge.
#[derive(Debug, Clone, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct StorePart {
    #[serde(skip)]
    id: i64,
    /// None where staff confirmed by hand.
    pub name: Option<String>,
    #[serde(skip)]
    created_at: Option<Time>,
    pub confirmed_at: Option<Time>,
    pub pages: Option<i64>,
    /// Set if the store was retired before it confirmed.
    pub retired_at: Option<Time>,
}

/// A purge that every store has confirmed.
#[derive(Debug, Clone, Copy, Serialize, utoipa::ToSchema)]
pub struct Deletion {
    pub at: Time,
    /// None if there are several stores, since they hold the same pages.
    pub pages: Option<i64>,
    pub by_hand: bool,
}

fn sum(first: Option<i64>, second: Option<i64>) -> Option<i64> {
    Some(first?.saturating_add(second?))
}

impl Deletion {
    /// The deletion of two entries.
    pub fn and(self, other: Self) -> Self {
        Self {
            at: self.at.max(other.at),
            pages: sum(self.pages, other.pages),
            by_hand: self.by_hand && other.by_hand,
        }
    }
}

impl StorePart {
    /// Adds this part to the same store's part in other entries.
    pub fn add_to(self, parts: &mut Vec<Self>) {
        let Some(known) = parts.iter_mut().find(|known| known.id == self.id) else {
            return parts.push(self);
        };
        known.confirmed_at = (known.confirmed_at.zip(self.confirmed_at)).map(|(a, b)| a.max(b));
        known.pages = sum(known.pages, self.pages);
        known.retired_at = known.retired_at.or(self.retired_at);
    }
}

impl Evidence {
    pub async fn of(portal: &Portal, stored: &StoredEntry) -> Result<Self> {
        let confirmation = workers::confirmation_of(portal, stored.added_sequence).await?;
        let parts = sql("SELECT indexer_id AS id, name, created_at, confirmed_at, pages, CAST(NULL AS BIGINT) AS retired_at
                         FROM purges LEFT JOIN stores ON id = indexer_id WHERE entry_id = $1
                         UNION ALL
                         SELECT id, name, created_at, NULL, NULL, retired_at FROM stores
                         WHERE (retired_at IS NULL OR retired_at > $2)
                           AND NOT EXISTS (SELECT 1 FROM purges WHERE entry_id = $1 AND indexer_id = id)
                         ORDER BY id");
        let after_grace =
            confirmation.map(|confirmed| Time(confirmed.at.0 + portal.settings.feed.purge_grace));
        let mut evidence = Self {
            confirmation,
            purge_due_at: after_grace.zip(stored.purge_after).map(|(a, b)| a.max(b)),
            stores: match stored.purge_after {
                Some(_) => {
                    parts
                        .bind(stored.id)
                        .bind(stored.added_at.0)
                        .all(&portal.db)
                        .await?
                }
                None => Vec::new(),
            },
        };
        // A store that came and went after the deletion had no part in it.
        if let Some(deletion) = evidence.deletion() {
            (evidence.stores)
                .retain(|part| part.retired_at.is_none() || part.created_at <= Some(deletion.at));
        }
        Ok(evidence)
    }

    pub fn has_purge_run(&self) -> bool {
        self.stores.iter().any(|part| part.confirmed_at.is_some())
    }

    /// The finished deletion, once every store has confirmed the purge or been retired.
    /// A store that was added later does not count, so the time of the deletion never changes.
    pub fn deletion(&self) -> Option<Deletion> {
        let (mut deletion, mut last_end) = (None::<Deletion>, None);
        for part in &self.stores {
            if deletion.is_some() && part.created_at > last_end {
                break;
            }
            last_end = last_end.max(Some(part.confirmed_at.or(part.retired_at)?));
            if let Some(at) = part.confirmed_at {
                let own = Deletion {
                    at,
                    pages: part.pages.filter(|_| deletion.is_none()),
                    by_hand: part.name.is_none(),
                };
                deletion = Some(deletion.map_or(own, |earlier| earlier.and(own)));
            }
        }
        Some(Deletion {
            at: last_end?,
            ..deletion?
        })
    }
}

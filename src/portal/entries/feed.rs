//! The feed as the database gives it, and the portal's own mirror on top.

use std::{sync::Arc, time::Duration};

use super::{
    binding::{self, Fit},
    history, store, vanished,
};
use crate::{
    crawler::{Feed, ListCopy},
    exclusions::{Changes, Cursor, Snapshot},
    portal::platform::{Error, Portal, Result, db::Db},
};

const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Without word from the database for this long, the portal answers 503.
const LEASE_SECONDS: u32 = 5;

pub struct DatabaseFeed<'a>(pub &'a Db);

impl DatabaseFeed<'_> {
    pub(super) async fn has_forgotten(&self, cursor: Option<Cursor>) -> Result<bool> {
        match cursor {
            Some(cursor) => Ok(!history::contains(self.0, cursor).await?),
            None => Ok(false),
        }
    }
}

impl Feed for DatabaseFeed<'_> {
    type Error = Error;

    async fn whole(&self, cursor: Option<Cursor>) -> Result<(ListCopy, Snapshot)> {
        let head = history::head(self.0).await?;
        let mut copy = ListCopy::expecting(head.tally);
        store::visit_standing_at(self.0, head.cursor.sequence, |listed| copy.add(&listed)).await?;
        let history_changed = self.has_forgotten(cursor).await?;
        Ok((
            copy,
            Snapshot {
                head,
                history_changed,
            },
        ))
    }

    async fn changes(&self, cursor: Cursor, _may_wait: bool) -> Result<Option<Changes>> {
        let latest = history::head(self.0).await?;
        let found = if latest.cursor == cursor {
            Some((Vec::new(), None))
        } else if self.has_forgotten(Some(cursor)).await? {
            None
        } else {
            history::changes_after(self.0, cursor.sequence).await?
        };
        Ok(found.map(|(changes, head)| {
            let head = head.unwrap_or(latest);
            Changes {
                changes,
                head,
                more: head.cursor.sequence < latest.cursor.sequence,
                lease: LEASE_SECONDS,
            }
        }))
    }
}

pub async fn sync(portal: &Portal) -> anyhow::Result<()> {
    Ok(portal.mirror.sync(&DatabaseFeed(&portal.db)).await?)
}

/// Updates the portal's own mirror after a commit, so that a user who is told "done" sees the change at once.
/// A failure is ignored, because [`watch`] tries again.
pub async fn catch_up(portal: &Portal) {
    _ = sync(portal).await;
}

/// Keeps the portal's own mirror current, also with changes made by commands and other replicas. Never returns.
pub async fn watch(portal: Arc<Portal>) {
    let mut was_failing = false;
    loop {
        tokio::time::sleep(WATCH_INTERVAL).await;
        let synced = sync(&portal).await;
        match &synced {
            Err(error) if !was_failing => tracing::error!(%error, "cannot read the exclusion list"),
            Ok(()) if was_failing => tracing::info!("the exclusion list is current again"),
            _ => {}
        }
        was_failing = synced.is_err();
    }
}

/// Repairs the list after what others did to it: a restore, or entries made with another profile. Never returns.
pub async fn keep_whole(portal: Arc<Portal>) {
    let mut checked = None;
    loop {
        tokio::time::sleep(WATCH_INTERVAL * 4).await;
        let cursor = portal.mirror.head().ok().map(|head| head.cursor);
        if cursor.is_none() || cursor == checked && portal.mirror.vanished().is_none() {
            continue;
        }
        let restored = vanished::put_back_own(&portal).await;
        match restored.and(binding::rebind(&portal, Fit::Widen).await) {
            Ok(()) => checked = cursor,
            Err(error) => {
                tracing::warn!(%error, "cannot repair the exclusion list; retrying");
                tokio::time::sleep(WATCH_INTERVAL * 40).await;
            }
        }
    }
}

//! The book that replicas share. Each transaction loads the paces that its batches name, applies the rule, and stores them.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use tokio::sync::{Notify, oneshot};

use super::store;
use crate::{
    crawler::Batch,
    pacing::{Book, Gap, Ruling},
    portal::platform::{Error, Portal, Result},
};

/// The batches that arrive during one transaction share the next.
#[derive(Default)]
pub struct Shared {
    waiting: Mutex<Vec<(Batch, oneshot::Sender<Vec<Ruling>>)>>,
    has_waiting: Notify,
}

impl Shared {
    pub async fn apply(&self, batch: Batch) -> Result<Vec<Ruling>> {
        let (sender, rulings) = oneshot::channel();
        self.waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((batch, sender));
        self.has_waiting.notify_one();
        rulings.await.map_err(|_| Error::Stale)
    }

    /// Never returns.
    pub async fn run(&self, portal: &Portal) {
        loop {
            self.has_waiting.notified().await;
            let waiting =
                std::mem::take(&mut *self.waiting.lock().unwrap_or_else(PoisonError::into_inner));
            // A worker that has given up sends its ends again, and no longer wants its turns.
            let (batches, senders): (Vec<_>, Vec<_>) = waiting
                .into_iter()
                .filter(|(_, sender)| !sender.is_closed())
                .unzip();
            if batches.is_empty() {
                continue;
            }
            match apply_all(portal, &batches).await {
                Ok(rulings) => senders
                    .into_iter()
                    .zip(rulings)
                    .for_each(|(sender, rulings)| _ = sender.send(rulings)),
                Err(error) => tracing::warn!(%error, "cannot grant turns"),
            }
        }
    }
}

async fn apply_all(portal: &Portal, batches: &[Batch]) -> Result<Vec<Vec<Ruling>>> {
    let mut keys = Vec::new();
    for Batch {
        ends, asks, held, ..
    } in batches
    {
        keys.extend(held.iter().map(|Gap(key, _)| *key));
        keys.extend(
            ends.iter()
                .flat_map(|end| end.keys.iter().copied().chain([end.host])),
        );
        keys.extend(
            asks.iter()
                .flat_map(|ask| ask.limits.keys().chain([ask.limits.host])),
        );
    }
    keys.sort_unstable();
    keys.dedup();
    let mut tx = portal.db.begin().await?;
    store::lock(&mut tx).await?;
    let before = HashMap::from_iter(store::some(&portal.db, &mut tx, &keys).await?);
    let (mut book, now) = (Book::from_iter(before.clone()), portal.clock.now());
    let rulings = batches
        .iter()
        .map(|batch| super::apply(&mut book, batch, now))
        .collect();
    let paces = keys
        .into_iter()
        .filter_map(|key| Some((key, book.get(key)?)));
    let changed = paces.filter(|(key, pace)| before.get(key) != Some(pace));
    let changed = Vec::from_iter(changed.map(|(key, pace)| (key, pace.clone())));
    if !changed.is_empty() {
        store::save(&portal.db, &mut tx, &changed, now).await?;
    }
    tx.commit().await?;
    Ok(rulings)
}

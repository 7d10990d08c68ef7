//! The book of a single portal. Long gaps and back-offs are also stored, so that they outlast a restart.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use jiff::Timestamp;

use super::store::{self, IN_USE};
use crate::{
    crawler::{Batch, Clock},
    pacing::{Book, Gap, Key, Millis, Outcome, Pace, Ruling},
    portal::platform::{Portal, Result, db::Db},
};

/// Gaps up to this length are not stored. After a restart, every site gets such a gap before its first request.
const SHORT: Millis = Millis(2000);
/// A busy database must not make workers take the portal for away. The write goes on after this.
const WRITE_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default, Clone)]
pub struct InMemory(Arc<Inner>);

#[derive(Default)]
struct Inner {
    book: Mutex<Book>,
    is_marked_in_use: AtomicBool,
}

impl InMemory {
    fn book(&self) -> MutexGuard<'_, Book> {
        self.0.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn load(&self, portal: &Portal) -> Result<()> {
        let mut book = Book::from_iter(store::all(&portal.db).await?);
        if book.get(IN_USE).is_some() {
            book.assume_requests_until(portal.clock.now(), SHORT);
            self.0.is_marked_in_use.store(true, Ordering::Relaxed);
        }
        *self.book() = book;
        Ok(())
    }

    pub fn forget_idle(&self, now: Timestamp) {
        self.book().forget_idle(now);
    }

    pub async fn apply(&self, portal: &Portal, batch: &Batch) -> Vec<Ruling> {
        let rulings = super::apply(&mut self.book(), batch, portal.clock.now());
        let granted = batch
            .asks
            .iter()
            .zip(&rulings)
            .filter(|(_, ruling)| **ruling == Ruling::Now);
        let gaps = granted
            .flat_map(|(ask, _)| &ask.limits.gaps)
            .chain(&batch.held);
        let mut lasting = Vec::from_iter(
            gaps.clone()
                .filter(|Gap(_, gap)| *gap > SHORT)
                .map(|Gap(key, _)| *key),
        );
        let troubled = batch
            .ends
            .iter()
            .filter(|end| end.outcome.is_some_and(|outcome| outcome != Outcome::Fine));
        lasting.extend(troubled.map(|end| end.host));
        if gaps.count() > 0 && !self.0.is_marked_in_use.swap(true, Ordering::Relaxed) {
            lasting.push(IN_USE);
        }
        if !lasting.is_empty() {
            let (book, db, clock) = (self.clone(), portal.db.clone(), portal.clock.clone());
            let write = tokio::spawn(async move {
                if let Err(error) = book.save(&db, lasting, &clock).await {
                    tracing::warn!(%error, "cannot store the pace, so a restart would forget it");
                }
            });
            _ = tokio::time::timeout(WRITE_PATIENCE, write).await;
        }
        rulings
    }

    async fn save(&self, db: &Db, keys: Vec<Key>, clock: &Clock) -> Result<()> {
        // The paces are read once the transaction has begun, so that a later write never stores an earlier state.
        let mut tx = db.begin().await?;
        let paces = {
            let book = self.book();
            let with_pace = |key| {
                (
                    key,
                    book.get(key)
                        .map(Pace::without_open_turns)
                        .unwrap_or_default(),
                )
            };
            Vec::from_iter(keys.into_iter().map(with_pace))
        };
        store::save(db, &mut tx, &paces, clock.now()).await?;
        Ok(tx.commit().await?)
    }
}

//! The only code that changes the list.

use std::time::Duration;

use super::{
    history::{self, Subject},
    imports::batches::{self, Batch},
    indexing::needs_purge,
    store::{self, NewEntry, StoredEntry},
};
use crate::{
    exclusions::{Entry, Head, Source, Tally},
    names::Host,
    portal::platform::{
        Portal, Result,
        audit::{Action, Actor},
        db::Tx,
        random_number,
    },
    profile::Profile,
};

/// A purge cannot be undone, so staff get this long to notice a mistake.
pub(super) const STAFF_PURGE_DELAY: Duration = Duration::from_secs(3600);

#[derive(Debug, Clone, Copy)]
pub enum Origin {
    Staff {
        purges_now: bool,
        conversation: Option<i64>,
    },
    Request {
        id: i64,
        by_file: bool,
    },
    /// It was lost in a restore from backup.
    Restore(Source),
}

/// Holds the list's lock until its transaction ends. Changes are therefore numbered in the order of their commits, and
/// a reader that has seen one sequence number will never see a lower one appear later.
pub struct Writer<'a> {
    portal: &'a Portal,
    pub(super) tx: &'a mut Tx,
    actor: &'a Actor,
    head: Head,
}

impl<'a> Writer<'a> {
    pub async fn lock(portal: &'a Portal, tx: &'a mut Tx, actor: &'a Actor) -> Result<Self> {
        let head = history::lock_head(tx).await?;
        Ok(Self {
            portal,
            tx,
            actor,
            head,
        })
    }

    pub async fn standing_on(&mut self, host: &Host) -> Result<Vec<StoredEntry>> {
        store::standing_on(&mut *self.tx, host).await
    }

    /// The standing entries on this name, below it and above it.
    pub async fn standing_around(&mut self, host: &Host) -> Result<Vec<StoredEntry>> {
        store::around(&mut *self.tx, host, "lifted_at IS NULL", i64::MAX).await
    }

    pub fn profile(&self) -> &'a Profile {
        self.portal.profile()
    }

    pub async fn add(&mut self, asked: &Entry, origin: Origin, reason: &str) -> Result<i64> {
        let (now, entry) = (self.portal.clock.now(), &*asked.bound(self.profile()));
        let (source, request, conversation, purge_after) = match origin {
            Origin::Staff {
                purges_now,
                conversation,
            } => (
                Source::Staff,
                None,
                conversation,
                if purges_now {
                    now
                } else {
                    now + STAFF_PURGE_DELAY
                },
            ),
            Origin::Restore(source) => (source, None, None, now + STAFF_PURGE_DELAY),
            Origin::Request { id, by_file } => (
                if by_file {
                    Source::FileClaim
                } else {
                    Source::Claim
                },
                Some(id),
                None,
                now,
            ),
        };
        let new = NewEntry {
            asked,
            bound: entry,
            source,
            request,
            conversation,
            reason,
            purge_after: needs_purge(self.profile(), asked).then_some(purge_after),
            at: now,
            sequence: self.next_sequence(),
        };
        let id = store::insert(self.tx, new).await?;
        self.head.tally.add(Tally::of(entry));
        self.advance(Subject::Entry(id)).await?;
        self.actor
            .did(
                self.portal,
                self.tx,
                Action::EntryAdded,
                &entry.line(),
                reason,
            )
            .await?;
        Ok(id)
    }

    pub async fn lift(&mut self, stored: &StoredEntry, reason: &str) -> Result<()> {
        let (now, sequence, share) = (
            self.portal.clock.now(),
            self.next_sequence(),
            Tally::of(&stored.entry),
        );
        if !store::mark_lifted(self.tx, stored.id, now, sequence).await? {
            return Ok(());
        }
        if let Some(batch) = stored.batch_id {
            batches::adjust(self.tx, batch, -share).await?;
        }
        self.head.tally.subtract(share);
        self.advance(Subject::Entry(stored.id)).await?;
        self.actor
            .did(
                self.portal,
                self.tx,
                Action::EntryLifted,
                &stored.entry.line(),
                reason,
            )
            .await
    }

    pub(super) async fn add_batch(&mut self, batch: &Batch) -> Result<()> {
        let sequence = self.next_sequence();
        batches::mark_added(self.tx, batch.id, sequence).await?;
        self.head.tally.add(batch.tally());
        self.advance(Subject::Batch(batch.id)).await
    }

    pub(super) async fn lift_batch(&mut self, batch: &Batch) -> Result<()> {
        let (now, sequence) = (self.portal.clock.now(), self.next_sequence());
        batches::mark_lifted(self.tx, batch.id, now, sequence).await?;
        self.head.tally.subtract(batch.tally());
        self.advance(Subject::Batch(batch.id)).await
    }

    /// For entries that were changed in place, which made this difference to the tally.
    pub(super) async fn announce_rewrite(&mut self, difference: Tally) -> Result<()> {
        self.head.tally.add(difference);
        self.advance(Subject::Rewrite).await
    }

    pub(super) fn size(&self) -> i64 {
        self.head.tally.size
    }

    fn next_sequence(&self) -> i64 {
        self.head.cursor.sequence + 1
    }

    async fn advance(&mut self, subject: Subject) -> Result<()> {
        self.head.cursor.sequence = self.next_sequence();
        self.head.cursor.stamp = random_number();
        history::advance_head(self.tx, self.head, subject).await
    }
}

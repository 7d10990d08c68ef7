//! A copy of the exclusion list that follows the original, and knows when it is too old to use.

use std::{
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    time::Duration,
};

use jiff::Timestamp;
use tokio::sync::{Mutex, watch};
use url::Url;

use super::{Clock, ListCopy, Listing, lease::Lease};
use crate::{
    exclusions::{
        Change, Changes, Cursor, Entry, EntrySet, Head, Listed, Snapshot, Status, includes_bots,
    },
    names::UrlParts,
    pacing::{Gap, Key},
    profile::Profile,
};

/// Where a mirror learns the list from.
pub trait Feed: Sync {
    type Error: Send;

    /// The whole list, and whether its history passes through `cursor`.
    fn whole(
        &self,
        cursor: Option<Cursor>,
    ) -> impl Future<Output = Result<(ListCopy, Snapshot), Self::Error>> + Send;

    /// What happened after `cursor`, or `None` if the whole list must be loaded.
    fn changes(
        &self,
        cursor: Cursor,
        may_wait: bool,
    ) -> impl Future<Output = Result<Option<Changes>, Self::Error>> + Send;
}

/// The mirror has not heard from the portal within its lease, so it answers nothing.
#[derive(Debug, thiserror::Error)]
#[error("the copy of the exclusion list is not current")]
pub struct Stale;

#[derive(Debug, thiserror::Error)]
pub enum SyncError<E> {
    #[error(transparent)]
    Feed(#[from] E),
    #[error("the list that arrived does not match its size and checksum")]
    Mismatch,
}

/// All that a mirror knows. Cheap to clone, and a clone does not change.
#[derive(Debug, Clone, Default)]
pub(super) struct State {
    pub copy: Arc<ListCopy>,
    pub cursor: Option<Cursor>,
    pub lease: Option<Lease>,
    /// Entries that the portal lost when it was restored from a backup. Nobody lifted them, so they stay in force.
    pub vanished: Arc<EntrySet>,
    /// `changed_at` is when the copy last changed.
    /// `lost_at` is the value that `changed_at` had when the mirror noticed a restore.
    pub changed_at: Option<Timestamp>,
    pub lost_at: Option<Timestamp>,
}

impl State {
    /// Finishes a step after `changes` were applied to the copy.
    /// It drops vanished entries that are listed again, moves the cursor, and renews the lease if no more changes wait.
    fn reach(&mut self, changes: &Changes, asked: Lease, now: Timestamp) {
        for change in &changes.changes {
            self.changed_at = Some(now);
            if let Change::Add(Listed { entry, .. }) = change
                && !self.vanished.is_empty()
            {
                Arc::make_mut(&mut self.vanished).lift_included_in(entry);
            }
        }
        self.cursor = Some(changes.head.cursor);
        if !changes.more {
            self.lease = Some(asked.extended_by(Duration::from_secs(changes.lease.into())));
        }
    }
}

/// The list at one moment.
pub struct ListView<'a> {
    state: &'a State,
    now: Timestamp,
}

impl ListView<'_> {
    /// What the list says about a URL, for one bot or for any.
    pub fn status(&self, url: &impl UrlParts, bot: Option<&str>) -> Status {
        let status = self.state.copy.entries().status(url, bot, self.now);
        match self.state.vanished.is_empty() {
            true => status,
            false => status.and(self.state.vanished.status(url, bot, self.now)),
        }
    }

    pub(crate) fn listing(&self, url: &impl UrlParts, bot: &str) -> Listing {
        let status = self.status(url, Some(bot));
        let lists = [self.state.copy.entries(), &self.state.vanished]
            .into_iter()
            .filter(|_| status.delay.is_some());
        let gap = |(delay, name): (u32, String)| {
            Gap(
                Key::of(&["slowed", &name]),
                Duration::from_secs(delay.into()).into(),
            )
        };
        Listing {
            status,
            gaps: lists
                .flat_map(|list| list.slow_downs(url, bot))
                .map(gap)
                .collect(),
        }
    }

    /// Makes [`status`](Self::status) faster for these URLs. A few hundred at a time work best.
    pub fn prefetch<'a>(&self, urls: impl Iterator<Item = &'a (impl UrlParts + 'a)>) {
        self.state.copy.entries().prefetch(urls);
    }

    /// Whether this very entry is on the list.
    pub(crate) fn holds(&self, entry: &Entry) -> bool {
        self.state.copy.entries().contains(entry)
    }
}

pub(super) enum Step {
    Applied(Changes),
    Reloaded,
}

/// A worker's copy of the exclusion list. It knows nothing of robots.txt.
///
/// ```no_run
/// # fn example(worker: botportal::crawler::Worker) -> Result<(), Box<dyn std::error::Error>> {
/// let status = worker.mirror().status(&"https://example.org/".parse()?, Some("ExampleBot"))?;
/// println!("excluded: {}", status.excluded);
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Mirror {
    state: RwLock<State>,
    cursors: watch::Sender<Option<Cursor>>,
    syncing: Mutex<()>,
    clock: Clock,
}

impl Mirror {
    /// An empty mirror, which answers nothing before its first [`sync`](Self::sync).
    pub(crate) fn new(clock: Clock) -> Self {
        Self::resume(State::default(), clock)
    }

    pub(super) fn resume(state: State, clock: Clock) -> Self {
        Self {
            cursors: watch::Sender::new(state.cursor),
            state: RwLock::new(state),
            syncing: Mutex::default(),
            clock,
        }
    }

    /// What the list says about a URL, for one bot or for any.
    pub fn status(&self, url: &Url, bot: Option<&str>) -> Result<Status, Stale> {
        self.consult(|list| list.status(url, bot))
    }

    /// Reads the list, if its lease holds. Changes wait meanwhile, so keep it short.
    pub fn consult<T>(&self, read: impl FnOnce(&ListView<'_>) -> T) -> Result<T, Stale> {
        let (state, now) = (self.read(), self.clock.now());
        match &state.lease {
            Some(lease) if lease.holds(now, &self.clock) => {
                Ok(read(&ListView { state: &state, now }))
            }
            _ => Err(Stale),
        }
    }

    pub(crate) fn head(&self) -> Result<Head, Stale> {
        self.snapshot().map(|(_, head)| head)
    }

    /// The list as it is now, to be read at leisure.
    pub(crate) fn snapshot(&self) -> Result<(Arc<ListCopy>, Head), Stale> {
        self.consult(|ListView { state, .. }| {
            let (cursor, tally) = (state.cursor?, state.copy.tally());
            Some((state.copy.clone(), Head { cursor, tally }))
        })?
        .ok_or(Stale)
    }

    /// The entries that a restore took off the list, and where the mirror stands.
    pub(crate) fn vanished(&self) -> Option<(Arc<EntrySet>, Cursor)> {
        let state = self.read();
        let cursor = state.cursor.filter(|_| !state.vanished.is_empty())?;
        Some((state.vanished.clone(), cursor))
    }

    /// Returns once the mirror stands anywhere but at `cursor`.
    pub(crate) async fn moved_from(&self, cursor: Cursor) {
        _ = self
            .cursors
            .subscribe()
            .wait_for(|now| *now != Some(cursor))
            .await;
    }

    /// Catches up with the feed and renews the lease. Until then, the last good list answers.
    pub(crate) async fn sync<F: Feed>(&self, feed: &F) -> Result<(), SyncError<F::Error>> {
        let _one_at_a_time = self.syncing.lock().await;
        let mut reloads = 0;
        loop {
            match self.step(feed, false).await? {
                Step::Applied(changes) if !changes.more => return Ok(()),
                Step::Applied(_) => {}
                Step::Reloaded if reloads == 3 => return Err(SyncError::Mismatch),
                Step::Reloaded => reloads += 1,
            }
        }
    }

    pub(super) async fn step<F: Feed>(
        &self,
        feed: &F,
        may_wait: bool,
    ) -> Result<Step, SyncError<F::Error>> {
        let (asked, cursor) = (Lease::starting(&self.clock), self.read().cursor);
        let changes = match cursor {
            Some(cursor) => feed.changes(cursor, may_wait).await?,
            None => None,
        };
        let step = match changes.filter(|changes| self.read().copy.fits(changes)) {
            Some(changes) => {
                self.apply(&changes, asked).await;
                Step::Applied(changes)
            }
            None => self.reload(feed, cursor).await.map(|()| Step::Reloaded)?,
        };
        let latest = self.read().cursor;
        self.cursors
            .send_if_modified(|announced| std::mem::replace(announced, latest) != latest);
        Ok(step)
    }

    /// Applies the changes. If a reader such as a download still holds the current copy, the changes go into a clone.
    /// Cloning is slow, so it happens outside the lock.
    async fn apply(&self, changes: &Changes, asked: Lease) {
        let shared = {
            let mut state = self.write();
            match Arc::get_mut(&mut state.copy) {
                _ if changes.changes.is_empty() => {
                    return state.reach(changes, asked, self.clock.now());
                }
                Some(copy) => {
                    copy.apply(changes);
                    return state.reach(changes, asked, self.clock.now());
                }
                None => state.copy.clone(),
            }
        };
        let original = shared.clone();
        let copied = tokio::task::spawn_blocking(move || ListCopy::clone(&original)).await;
        // Fails only while the runtime shuts down.
        if let Ok(mut copy) = copied {
            copy.apply(changes);
            let mut state = self.write();
            state.copy = Arc::new(copy);
            state.reach(changes, asked, self.clock.now());
        }
    }

    async fn reload<F: Feed>(
        &self,
        feed: &F,
        cursor: Option<Cursor>,
    ) -> Result<(), SyncError<F::Error>> {
        let (mut copy, snapshot) = feed.whole(cursor).await?;
        if copy.tally() != snapshot.head.tally {
            return Err(SyncError::Mismatch);
        }
        copy.shrink();
        let old = self.state();
        let forgotten = snapshot
            .history_changed
            .then(|| old.copy.entries().listed());
        let candidates = old.vanished.listed().chain(forgotten.into_iter().flatten());
        let mut vanished = EntrySet::default();
        for listed in candidates.filter(|listed| !copy.entries().accounts_for(listed)) {
            if !vanished.accounts_for(&listed) {
                vanished.add(&listed.entry, listed.provenance);
            }
        }
        if snapshot.history_changed && !vanished.is_empty() {
            let examples: Vec<_> = vanished
                .iter()
                .take(10)
                .map(|entry: Entry| entry.line())
                .collect();
            tracing::warn!(
                count = vanished.len(),
                ?examples,
                "the list's history changed, as after a restore from backup; entries that vanished stay in force"
            );
        }
        let mut state = self.write();
        (state.copy, state.vanished) = (Arc::new(copy), Arc::new(vanished));
        state.cursor = Some(snapshot.head.cursor);
        state.changed_at = Some(self.clock.now());
        if snapshot.history_changed {
            state.lost_at = old.changed_at;
        }
        Ok(())
    }

    /// How long ago the mirror last took a change from the history that a restore lost; zero if unknown.
    /// The portal gets an age instead of a time, because its clock may differ from the worker's.
    pub(super) fn age_of_vanished(&self) -> Duration {
        let age = self
            .read()
            .lost_at
            .map(|at| self.clock.now().duration_since(at));
        age.and_then(|age| age.try_into().ok()).unwrap_or_default()
    }

    /// Adds the new names of renamed bots to the vanished entries. The portal cannot do this, as it has lost them.
    pub(super) fn widen_vanished(&self, profile: &Profile) {
        let mut state = self.write();
        for Listed {
            entry,
            mut provenance,
        } in Vec::from_iter(state.vanished.listed())
        {
            let bound = entry.bound(profile);
            if !includes_bots(&entry.bots, &bound.bots) {
                let vanished = Arc::make_mut(&mut state.vanished);
                vanished.lift(&entry, &provenance);
                if provenance.named_bots.is_empty() {
                    provenance.named_bots.clone_from(&entry.bots);
                }
                vanished.add(&bound, provenance);
            }
        }
    }

    pub(super) fn state(&self) -> State {
        self.read().clone()
    }

    pub(super) fn write(&self) -> RwLockWriteGuard<'_, State> {
        self.state.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner)
    }
}

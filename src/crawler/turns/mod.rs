//! A worker's side of turns. It asks the portal, and paces itself while the portal is away.

mod exchange;
mod line;
mod signatures;
mod turn;
mod waiter;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use foldhash::HashMap;
use jiff::Timestamp;
use tokio::sync::{Notify, watch};

use self::{exchange::Pending, line::Lines, signatures::Signatures};
pub use self::{
    exchange::{BackOffs, Batch, Fleet, Ledger, MAX_BATCH, Reply},
    signatures::Signature,
    turn::{Ticket, Turn},
    waiter::{Attempt, Patience},
};
use super::{Clock, Stale};
use crate::pacing::{Ask, Book, End, Gap, Key, Outcome, Ruling};

/// Sites share this many signals that a turn has ended. A needless signal costs one more ask.
const SIGNALS: usize = 256;

/// How the portal answered last.
#[derive(Clone, Copy)]
enum Contact {
    Near,
    /// `place` staggers the workers, so that they do not all begin at one moment.
    Away {
        since: Timestamp,
        place: u32,
    },
    /// There is no answer, and this worker may not go on without one.
    Lost,
}

pub struct Turns {
    pending: Mutex<Pending>,
    has_pending: Notify,
    contact: Mutex<Contact>,
    fleet: watch::Sender<Fleet>,
    /// The back-offs that this worker knows of, and the turns that it granted itself.
    own_book: Mutex<Book>,
    /// When the gaps end after the turns that it granted itself, until the portal has heard of them.
    unreported_gaps: Mutex<HashMap<Key, Timestamp>>,
    lines: Lines,
    ended: Vec<Notify>,
    signatures: Signatures,
    clock: Clock,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Turns {
    /// It grants nothing until [`run`](Self::run) is called.
    pub fn new(clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            pending: Mutex::default(),
            has_pending: Notify::new(),
            contact: Mutex::new(Contact::Near),
            fleet: watch::Sender::default(),
            own_book: Mutex::default(),
            unreported_gaps: Mutex::default(),
            lines: Lines::default(),
            ended: std::iter::repeat_with(Notify::new).take(SIGNALS).collect(),
            signatures: Signatures::default(),
            clock,
        })
    }

    /// What the portal last said about the fleet.
    pub fn fleet(&self) -> &watch::Sender<Fleet> {
        &self.fleet
    }

    async fn ask(&self, ask: &Ask) -> Result<Ruling, Stale> {
        // The portal knows nothing of what happened while it was away.
        let own = lock(&self.own_book).ruling(&ask.limits, self.clock.now());
        if own != Ruling::Now {
            return Ok(own);
        }
        match self.ask_the_portal(ask).await {
            Some(Ruling::Closed(wait)) => {
                lock(&self.own_book).close(ask.limits.host, wait, self.clock.now());
                Ok(Ruling::Closed(wait))
            }
            Some(ruling) => Ok(ruling),
            None => self.ask_alone(ask),
        }
    }

    /// Each of N workers takes N times as long between its requests, so that together they keep the pace on average.
    fn ask_alone(&self, ask: &Ask) -> Result<Ruling, Stale> {
        let (since, place) = match *lock(&self.contact) {
            Contact::Away { since, place } => (since, place),
            // The portal has just come back.
            Contact::Near => return Ok(Ruling::Busy),
            Contact::Lost => return Err(Stale),
        };
        // Any worker may have visited the site just before the portal went away.
        let first_wait = ask.limits.longest_gap() * (place + 1);
        let now = self.clock.now();
        let passed = Duration::try_from(now.duration_since(since)).unwrap_or_default();
        if passed < first_wait {
            return Ok(Ruling::Later((first_wait - passed).into()));
        }
        let limits = ask.limits.shared_among(self.fleet.borrow().workers.max(1));
        let ruling = lock(&self.own_book).ask(&Ask { limits, ..*ask }, now);
        let gaps = ask.limits.gaps.iter().filter(|_| ruling == Ruling::Now);
        lock(&self.unreported_gaps)
            .extend(gaps.map(|Gap(key, gap)| (*key, now + Duration::from(*gap))));
        Ok(ruling)
    }

    /// Ends a turn, or tells how its request went.
    pub fn end(&self, end: End) {
        // While others may get good answers, only the portal can tell what has failed in a row.
        if matches!(*lock(&self.contact), Contact::Near)
            && end.outcome.is_some_and(|outcome| outcome != Outcome::Fine)
        {
            let fresh_start = End {
                keys: Vec::new(),
                outcome: Some(Outcome::Fine),
                ..end
            };
            lock(&self.own_book).end(&fresh_start, self.clock.now());
        }
        lock(&self.own_book).end(&end, self.clock.now());
        let site = end.keys.first().copied();
        self.queue(|pending| pending.batch.ends.push(end));
        if let Some(site) = site {
            self.signal_of(site).notify_waiters();
        }
    }

    /// What is left of the host's back-off, as far as this worker knows.
    fn closed_for(&self, host: Key) -> Option<Duration> {
        lock(&self.own_book)
            .closed_for(host, self.clock.now())
            .map(Into::into)
    }

    fn signal_of(&self, site: Key) -> &Notify {
        &self.ended[site.0 as usize % SIGNALS]
    }
}

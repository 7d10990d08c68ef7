//! Spaces out the requests to each site.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit},
    time::Instant,
};

const FIRST_BACK_OFF: Duration = Duration::from_secs(5);
/// The most that a site's Crawl-delay or Retry-After, or our own doubling, counts for.
const LONGEST_WAIT: Duration = Duration::from_secs(7 * 24 * 3600);

pub(super) struct Pacing {
    requests_at_once: usize,
    sites: Mutex<HashMap<String, Arc<Site>>>,
}

impl Pacing {
    pub fn new(requests_at_once: usize) -> Self {
        Self {
            requests_at_once,
            sites: Mutex::default(),
        }
    }

    pub fn site(&self, host: &str) -> Arc<Site> {
        let mut sites = self.sites.lock().unwrap_or_else(PoisonError::into_inner);
        // Before the table grows, forget the sites that impose nothing any more.
        if sites.len() == sites.capacity() {
            let now = Instant::now();
            sites.retain(|_, site| Arc::strong_count(site) > 1 || site.timing().is_binding(now));
            let live = sites.len();
            sites.reserve(live);
        }
        let site = sites.entry(host.to_owned()).or_insert_with(|| {
            Arc::new(Site {
                slots: Semaphore::new(self.requests_at_once).into(),
                queue: Semaphore::new(1),
                timing: Mutex::default(),
            })
        });
        site.clone()
    }
}

pub(super) struct Site {
    slots: Arc<Semaphore>,
    /// Held from the start of a wait until its request leaves, so that waits follow one another.
    queue: Semaphore,
    timing: Mutex<Timing>,
}

#[derive(Default)]
struct Timing {
    last_request: Option<Instant>,
    last_delay: Duration,
    closed_until: Option<Instant>,
    back_off: Duration,
}

impl Timing {
    fn ready_at(&self, delay: Duration) -> Option<Instant> {
        let after_pause = self.last_request.map(|last| last + delay.min(LONGEST_WAIT));
        after_pause.max(self.closed_until)
    }

    fn is_binding(&self, now: Instant) -> bool {
        self.ready_at(self.last_delay)
            .is_some_and(|ready| ready + self.back_off > now)
    }
}

impl Site {
    /// Waits for a free slot and for those who came first.
    pub async fn turn(self: &Arc<Self>) -> Turn<'_> {
        const OPEN: &str = "these semaphores are never closed";
        Turn {
            site: self,
            slot: self.slots.clone().acquire_owned().await.expect(OPEN),
            _first_in_queue: self.queue.acquire().await.expect(OPEN),
        }
    }

    /// After a 429 or 503: the longer of `retry_after` and a wait that doubles each time.
    pub fn back_off(&self, retry_after: Option<Duration>) -> Duration {
        let mut timing = self.timing();
        timing.back_off = (timing.back_off * 2).clamp(FIRST_BACK_OFF, LONGEST_WAIT);
        let wait = retry_after
            .unwrap_or_default()
            .clamp(timing.back_off, LONGEST_WAIT);
        timing.closed_until = timing.closed_until.max(Some(Instant::now() + wait));
        wait
    }

    pub fn answered_well(&self) {
        self.timing().back_off = Duration::ZERO;
    }

    fn timing(&self) -> MutexGuard<'_, Timing> {
        self.timing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Turn<'a> {
    site: &'a Arc<Site>,
    slot: OwnedSemaphorePermit,
    _first_in_queue: SemaphorePermit<'a>,
}

/// Kept until the request ends.
pub(super) struct Slot {
    pub site: Arc<Site>,
    _permit: OwnedSemaphorePermit,
}

impl Turn<'_> {
    pub fn wait_left(&self, delay: Duration) -> Duration {
        let ready_at = self.site.timing().ready_at(delay);
        ready_at.map_or(Duration::ZERO, |at| at.duration_since(Instant::now()))
    }

    /// Lets the next in the queue start waiting.
    pub fn start_request(self, delay: Duration) -> Slot {
        let mut timing = self.site.timing();
        (timing.last_request, timing.last_delay) = (Some(Instant::now()), delay);
        Slot {
            site: self.site.clone(),
            _permit: self.slot,
        }
    }
}

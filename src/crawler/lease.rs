use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Clock;

/// The time for which a copy of the list may be used.
///
/// It runs out by either of two clocks: the time of day can be set back, and the uptime stands still during a suspend.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Lease {
    start: Timestamp,
    end: Timestamp,
    end_uptime: Duration,
}

impl Lease {
    /// A lease that starts now and has no length yet.
    pub fn starting(clock: &Clock) -> Self {
        let now = clock.now();
        Self {
            start: now,
            end: now,
            end_uptime: clock.uptime(),
        }
    }

    pub fn extended_by(self, length: Duration) -> Self {
        Self {
            end: self.end + length,
            end_uptime: self.end_uptime + length,
            ..self
        }
    }

    pub fn holds(&self, now: Timestamp, clock: &Clock) -> bool {
        now < self.end && clock.uptime() < self.end_uptime
    }

    /// Whether the lease's start has passed.
    /// If it has not, the clock was set back, and the end of a paused entry would be judged wrongly too.
    pub fn has_started(&self, clock: &Clock) -> bool {
        self.start <= clock.now()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setting_the_time_of_day_back_does_not_extend_a_lease() {
        let clock = Clock::default();
        let start = clock.now();
        let lease = Lease::starting(&clock).extended_by(Duration::from_secs(60));
        assert!(lease.holds(start, &clock));
        clock.advance(Duration::from_secs(61));
        assert!(!lease.holds(start, &clock));
    }
}

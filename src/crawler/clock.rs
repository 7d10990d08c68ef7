use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use jiff::Timestamp;

/// The one source of the time of day. Clones share their offset.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    seconds_ahead: Arc<AtomicU64>,
}

impl Clock {
    #[expect(
        clippy::disallowed_methods,
        reason = "the one place that reads the time"
    )]
    pub fn now(&self) -> Timestamp {
        match self.seconds_ahead.load(Ordering::Relaxed) {
            0 => Timestamp::now(),
            ahead => Timestamp::now() + Duration::from_secs(ahead),
        }
    }

    /// Up to a few milliseconds behind, and far cheaper: reading the exact time costs more than a lookup.
    #[inline]
    pub fn roughly_now(&self) -> Timestamp {
        #[cfg(target_os = "linux")]
        {
            use rustix::time::{ClockId, clock_gettime};
            let coarse = clock_gettime(ClockId::RealtimeCoarse);
            let seconds = coarse.tv_sec + self.seconds_ahead.load(Ordering::Relaxed) as i64;
            Timestamp::new(seconds, coarse.tv_nsec as i32).unwrap_or(Timestamp::MAX)
        }
        #[cfg(not(target_os = "linux"))]
        self.now()
    }

    /// The time since the machine was booted, which nobody can set.
    #[inline]
    pub(super) fn uptime(&self) -> Duration {
        #[cfg(target_os = "linux")]
        {
            use rustix::time::{ClockId, clock_gettime};
            let coarse = clock_gettime(ClockId::MonotonicCoarse);
            let seconds = coarse.tv_sec as u64 + self.seconds_ahead.load(Ordering::Relaxed);
            Duration::new(seconds, coarse.tv_nsec as u32)
        }
        #[cfg(not(target_os = "linux"))]
        self.now().as_duration().unsigned_abs()
    }

    /// Lets tests reach expiry and retries without waiting.
    pub fn advance(&self, by: Duration) {
        self.seconds_ahead
            .fetch_add(by.as_secs(), Ordering::Relaxed);
    }
}

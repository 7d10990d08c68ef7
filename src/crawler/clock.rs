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
    /// The time of day.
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

    /// The time since the machine was booted, which nobody can set.
    pub(super) fn uptime(&self) -> Duration {
        #[cfg(target_os = "linux")]
        {
            use rustix::time::{ClockId, clock_gettime};
            let time = clock_gettime(ClockId::Monotonic);
            let seconds = time.tv_sec as u64 + self.seconds_ahead.load(Ordering::Relaxed);
            Duration::new(seconds, time.tv_nsec as u32)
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

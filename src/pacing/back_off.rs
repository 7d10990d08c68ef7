//! How long a host is left alone after it has asked for a break, or keeps failing.

use serde::{Deserialize, Serialize};

use super::Millis;

const SECOND: i64 = 1_000_000;
const FIRST_BACK_OFF: i64 = 5 * SECOND;
/// Our own doubling stops here. A site's Retry-After may ask for more.
const LONGEST_DOUBLING: i64 = 3600 * SECOND;
/// So many failures in a row count as a break. A single broken page does not close its host.
const FAILURES_IN_A_ROW: u32 = 3;
/// How many reports are remembered, so that one which is sent again counts once.
const REPORTS_KEPT: usize = 32;

/// How a request went, as far as the pace is concerned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema), schema(as = PaceOutcome))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Fine,
    /// A server error, a timeout or a failed connection.
    Failed,
    /// The site answered 429 or 503, with this Retry-After if any.
    Break(Option<Millis>),
}

impl Outcome {
    pub fn of_status(status: u16, retry_after: impl FnOnce() -> Option<Millis>) -> Self {
        match status {
            429 | 503 => Self::Break(retry_after()),
            500.. => Self::Failed,
            _ => Self::Fine,
        }
    }
}

/// Times are in microseconds since 1970.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BackOff {
    pub closed_until: i64,
    failures: u32,
    /// The last wait that doubling gave, or zero after a good answer.
    doubled: i64,
    reported: Vec<i64>,
}

impl BackOff {
    pub fn note(&mut self, turn: i64, outcome: Outcome, now: i64) {
        if self.reported.contains(&turn) {
            return;
        }
        // Requests that were under way when the host closed say nothing new, unless they name a longer wait.
        let is_open = now >= self.closed_until;
        let wait = match outcome {
            Outcome::Fine if is_open => return (self.failures, self.doubled) = (0, 0),
            Outcome::Fine => return,
            Outcome::Break(asked) if !is_open => asked.map_or(0, Millis::as_micros),
            Outcome::Failed if !is_open => 0,
            // A site is taken at its word the first time.
            Outcome::Break(Some(asked)) if self.doubled == 0 => {
                self.doubled = FIRST_BACK_OFF / 2;
                asked.as_micros().max(SECOND)
            }
            Outcome::Break(asked) => self.double().max(asked.map_or(0, Millis::as_micros)),
            Outcome::Failed => {
                self.failures += 1;
                if self.failures < FAILURES_IN_A_ROW {
                    0
                } else {
                    self.double()
                }
            }
        };
        self.closed_until = self.closed_until.max(now + wait);
        self.reported.insert(0, turn);
        self.reported.truncate(REPORTS_KEPT);
    }

    fn double(&mut self) -> i64 {
        self.doubled = (self.doubled * 2).clamp(FIRST_BACK_OFF, LONGEST_DOUBLING);
        self.doubled
    }

    /// Until then, a further failure continues this series.
    pub fn matters_until(&self) -> i64 {
        self.closed_until + LONGEST_DOUBLING
    }
}

//! One request's wait for its turn.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout_at};

use super::{Turn, Turns, line::Place};
use crate::{
    crawler::{Http, Stale},
    pacing::{Ask, Limits, Ruling},
};

/// How often to ask while other workers' requests are under way.
const BUSY_POLL: Duration = Duration::from_millis(20);
/// A long wait is cut into pieces, so that a lift, a removal or a new profile is noticed meanwhile.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);
/// What to tell a caller when nobody knows how long the wait is.
const UNKNOWN_WAIT: Duration = Duration::from_secs(1);

/// How long a request may wait for its turn.
#[derive(Clone, Copy)]
pub enum Patience {
    /// Everything counts, also the time in line behind other requests.
    Until(Instant),
    /// It waits behind any number of this worker's requests, but not for a longer gap or back-off than this.
    ForGapsOf(Duration),
}

impl Patience {
    /// For a request that has no gaps. It waits only for requests that are under way.
    pub const WITHOUT_BACK_OFF: Self = Self::ForGapsOf(Duration::from_millis(100));

    fn left(self) -> Duration {
        match self {
            Self::Until(deadline) => deadline.saturating_duration_since(Instant::now()),
            Self::ForGapsOf(longest) => longest,
        }
    }
}

pub enum Attempt {
    Granted(Turn),
    /// Time has passed. Work out the limits again, and make another attempt.
    Again,
    /// The turn would not come in time, but perhaps after this wait.
    Later(Duration),
}

pub struct Waiter<'a> {
    turns: &'a Arc<Turns>,
    turn: i64,
    patience: Patience,
    /// Its place once it has had to wait, and since when it is the first in line.
    place: Option<(Place<'a>, Instant)>,
}

impl Turns {
    pub fn waiter(self: &Arc<Self>, patience: Patience) -> Waiter<'_> {
        Waiter {
            turns: self,
            turn: fastrand::i64(..),
            patience,
            place: None,
        }
    }
}

impl Waiter<'_> {
    /// `http` is the client that will send the request. It is None if another program will.
    pub async fn attempt(&mut self, limits: Limits, http: Option<&Http>) -> Result<Attempt, Stale> {
        let turns = self.turns;
        self.place.take_if(|(place, _)| place.limits != limits);
        if self.place.is_none() && turns.lines.length(&limits) > 0 {
            return Ok(match turns.closed_for(limits.host) {
                Some(wait) if wait > self.patience.left() => Attempt::Later(wait),
                _ => self.stand_in_line(&limits).await,
            });
        }
        // A turn is for now, so the socket must be free before it is granted.
        let room = match http {
            Some(http) => Some(http.room_for_request().await),
            None => None,
        };
        let waited = self
            .place
            .as_ref()
            .map_or(Duration::ZERO, |(_, since)| since.elapsed());
        let waited = (!self.patience.left().is_zero()).then(|| waited.into());
        let another_ended = turns.signal_of(limits.site).notified();
        let ask = Ask {
            turn: self.turn,
            limits,
            waited,
        };
        // It exists before the ask leaves, so that the turn also ends if this future is dropped.
        let turn = Turn::new(turns.clone(), &ask, room);
        let wait = match turns.ask(&ask).await? {
            Ruling::Now => return Ok(Attempt::Granted(turn)),
            Ruling::Later(wait) | Ruling::Closed(wait) => Some(Duration::from(wait)),
            Ruling::Busy => None,
        };
        turn.was_not_granted();
        if wait.unwrap_or(BUSY_POLL) > self.patience.left() {
            return Ok(Attempt::Later(wait.unwrap_or(UNKNOWN_WAIT)));
        }
        if self.place.is_none() {
            let is_first = turns.lines.length(&ask.limits) == 0;
            let attempt = self.stand_in_line(&ask.limits).await;
            if !is_first {
                return Ok(attempt);
            }
        }
        match wait {
            Some(wait) => tokio::time::sleep(wait.min(LONGEST_SLEEP)).await,
            None => _ = tokio::time::timeout(BUSY_POLL, another_ended).await,
        }
        Ok(Attempt::Again)
    }

    async fn stand_in_line(&mut self, limits: &Limits) -> Attempt {
        let known_wait = |lines: &super::Lines| limits.longest_gap() * lines.length(limits);
        let lines = &self.turns.lines;
        let deadline = match self.patience {
            Patience::Until(_) if known_wait(lines) > self.patience.left() => {
                return Attempt::Later(known_wait(lines));
            }
            Patience::Until(deadline) => Some(deadline),
            Patience::ForGapsOf(_) => None,
        };
        let mut place = lines.join(limits);
        match deadline {
            None => place.reach_front().await,
            Some(deadline) if timeout_at(deadline, place.reach_front()).await.is_ok() => {}
            Some(_) => return Attempt::Later(known_wait(lines).max(UNKNOWN_WAIT)),
        }
        self.place = Some((place, Instant::now()));
        Attempt::Again
    }
}

//! Grants turns. All times here are in microseconds since 1970.

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Ask, End, Gap, Key, Limits, Millis, Outcome, Ruling, back_off::BackOff};

// A site sees a request some time after its turn was granted, and a gap must hold as the site sees it. So a gap counts
// from the turn's end, when the request has surely arrived. These two keep a slow answer from stretching the gap.

/// While a turn is open, its request is taken to have arrived after this time.
const ARRIVAL_IF_OPEN: i64 = 100_000;
/// When a turn ends, its request is taken to have arrived by then, or after this time at the latest.
const LATEST_ARRIVAL: i64 = 250_000;
/// How soon to ask again while the turn before is still open.
const SOON: i64 = 10_000;
/// For so long, a free turn is kept for the worker that has waited longest.
const KEPT_FOR_ELDEST: i64 = 250_000;
/// A turn outlasts its request's timeout by this, since the request starts a little later.
const TIMEOUT_MARGIN: i64 = 1_000_000;

/// What is remembered under one key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pace {
    /// When the last request that keeps a gap was granted or, once its turn has ended, when it arrived.
    last: i64,
    /// That request's turn, while it is open.
    last_turn: Option<i64>,
    /// When the gap ends after a request that a worker allowed itself during an outage.
    held_until: i64,
    /// The open turns, each with the time at which it ends by itself.
    open: Vec<(i64, i64)>,
    eldest: Option<Box<Eldest>>,
    back_off: Option<Box<BackOff>>,
    /// After this time it limits nothing, and is forgotten.
    matters_until: i64,
}

/// The ask that has waited longest under a key. Without it, one busy worker could keep the others out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Eldest {
    turn: i64,
    waiting_since: i64,
    /// When its gaps will have passed. Until then it holds nobody back.
    ready_at: i64,
}

impl Pace {
    pub fn matters_until(&self) -> Timestamp {
        Timestamp::from_microsecond(self.matters_until).unwrap_or(Timestamp::MAX)
    }

    /// The end of its back-off, if that is still to come.
    pub fn closed_until(&self, now: Timestamp) -> Option<Timestamp> {
        Timestamp::from_microsecond(self.back_off.as_ref()?.closed_until)
            .ok()
            .filter(|until| *until > now)
    }

    /// For a pace that is stored without the later ends of its turns.
    pub fn without_open_turns(&self) -> Self {
        Self {
            open: Vec::new(),
            eldest: None,
            ..self.clone()
        }
    }

    fn keep_until(&mut self, time: i64) {
        self.matters_until = self.matters_until.max(time);
    }

    fn wait_for_gap(&self, gap: i64, now: i64) -> i64 {
        match self.held_until.max(self.last + gap) - now {
            wait @ 1.. => wait,
            wait if self.last_turn.is_some() => (wait + ARRIVAL_IF_OPEN).min(SOON),
            _ => 0,
        }
    }

    fn elder_than(&self, waiting_since: i64, now: i64) -> Option<&Eldest> {
        self.eldest.as_deref().filter(|eldest| {
            now < eldest.ready_at + KEPT_FOR_ELDEST && eldest.waiting_since <= waiting_since
        })
    }
}

#[derive(Debug, Default)]
pub struct Book {
    paces: HashMap<Key, Pace>,
    /// Gaps of up to this length count from this time at least, because earlier requests were not remembered.
    unknown_before: Option<(i64, Millis)>,
}

impl FromIterator<(Key, Pace)> for Book {
    fn from_iter<Paces: IntoIterator<Item = (Key, Pace)>>(paces: Paces) -> Self {
        Self {
            paces: paces.into_iter().collect(),
            unknown_before: None,
        }
    }
}

impl Book {
    pub fn get(&self, key: Key) -> Option<&Pace> {
        self.paces.get(&key)
    }

    /// Says that requests with gaps of up to this length may have been granted until now, and forgotten.
    pub fn assume_requests_until(&mut self, now: Timestamp, longest_gap: Millis) {
        self.unknown_before = Some((now.as_microsecond(), longest_gap));
    }

    pub fn forget_idle(&mut self, now: Timestamp) {
        self.paces
            .retain(|_, pace| pace.matters_until > now.as_microsecond());
        self.paces.shrink_to(self.paces.len() * 2);
    }

    /// What an ask would get, leaving aside who has waited longest. It changes nothing.
    pub fn ruling(&self, limits: &Limits, now: Timestamp) -> Ruling {
        if let Some(wait) = self.closed_for(limits.host, now) {
            return Ruling::Closed(wait);
        }
        let now = now.as_microsecond();
        let wait = limits
            .gaps
            .iter()
            .map(|gap| self.wait_for(gap, now))
            .max()
            .unwrap_or_default();
        let open = self.get(limits.site).map_or(0, |site| {
            site.open.iter().filter(|(_, end)| *end > now).count()
        });
        match wait {
            1.. => Ruling::Later(Millis::from_micros(wait)),
            _ if open >= limits.at_once.into() => Ruling::Busy,
            _ => Ruling::Now,
        }
    }

    fn wait_for(&self, Gap(key, gap): &Gap, now: i64) -> i64 {
        let known = self
            .get(*key)
            .map_or(0, |pace| pace.wait_for_gap(gap.as_micros(), now));
        let unknown = self.unknown_before.filter(|(_, longest)| gap <= longest);
        known.max(unknown.map_or(0, |(time, _)| time + gap.as_micros() - now))
    }

    /// What is left of the host's back-off, if it has one.
    pub fn closed_for(&self, host: Key, now: Timestamp) -> Option<Millis> {
        let wait = self.get(host)?.back_off.as_ref()?.closed_until - now.as_microsecond();
        (wait > 0).then(|| Millis::from_micros(wait))
    }

    /// Grants the turn if all its limits allow a request now.
    pub fn ask(&mut self, ask: &Ask, time: Timestamp) -> Ruling {
        let (ruling, now) = (self.ruling(&ask.limits, time), time.as_microsecond());
        let waiting_since = now - ask.waited.unwrap_or_default().as_micros();
        let mut is_behind = false;
        for key in ask.limits.keys() {
            if let Some(pace) = self.paces.get_mut(&key) {
                pace.eldest.take_if(|eldest| eldest.turn == ask.turn);
                is_behind |= pace
                    .elder_than(waiting_since, now)
                    .is_some_and(|elder| elder.ready_at <= now);
            }
        }
        let (ruling, wait) = match ruling {
            Ruling::Now if !is_behind => return self.grant(ask, now),
            Ruling::Closed(_) => return ruling,
            Ruling::Later(wait) => (ruling, Some(wait)),
            Ruling::Now | Ruling::Busy => (Ruling::Busy, None),
        };
        // Other sites may share a gap. The ask holds its place there only if that gap is what it waits for.
        let gaps = ask
            .limits
            .gaps
            .iter()
            .filter(|gap| wait == Some(Millis::from_micros(self.wait_for(gap, now))));
        let keys = Vec::from_iter(gaps.map(|Gap(key, _)| *key).chain([ask.limits.site]));
        let ready_at = now + wait.unwrap_or_default().as_micros();
        for key in keys.into_iter().filter(|_| ask.waited.is_some()) {
            let pace = self.paces.entry(key).or_default();
            if pace.elder_than(waiting_since, now).is_none() {
                pace.eldest = Some(Box::new(Eldest {
                    turn: ask.turn,
                    waiting_since,
                    ready_at,
                }));
                pace.keep_until(ready_at + KEPT_FOR_ELDEST);
            }
        }
        ruling
    }

    fn grant(&mut self, Ask { turn, limits, .. }: &Ask, now: i64) -> Ruling {
        let (site, end) = (
            self.paces.entry(limits.site).or_default(),
            now + limits.timeout.as_micros() + TIMEOUT_MARGIN,
        );
        site.open.retain(|(_, end)| *end > now);
        site.open.push((*turn, end));
        site.keep_until(end);
        for Gap(key, gap) in &limits.gaps {
            let pace = self.paces.entry(*key).or_default();
            (pace.last, pace.last_turn) = (now, Some(*turn));
            pace.keep_until(now + LATEST_ARRIVAL + gap.as_micros());
        }
        Ruling::Now
    }

    /// Ending a turn twice, or one that this book never granted, does no harm.
    pub fn end(
        &mut self,
        End {
            turn,
            host,
            keys,
            outcome,
        }: &End,
        now: Timestamp,
    ) {
        let now = now.as_microsecond();
        for key in keys {
            if let Some(pace) = self.paces.get_mut(key) {
                pace.open.retain(|(open, _)| open != turn);
                if pace.last_turn.take_if(|last| last == turn).is_some() {
                    pace.last = now.clamp(pace.last, pace.last + LATEST_ARRIVAL);
                }
            }
        }
        if let Some(outcome) =
            outcome.filter(|outcome| *outcome != Outcome::Fine || self.paces.contains_key(host))
        {
            self.change_back_off(*host, |back_off| back_off.note(*turn, outcome, now));
        }
    }

    /// Takes over what is left of a gap from another book.
    pub fn hold(&mut self, Gap(key, rest): Gap, now: Timestamp) {
        let pace = self.paces.entry(key).or_default();
        pace.held_until = pace.held_until.max(now.as_microsecond() + rest.as_micros());
        pace.keep_until(pace.held_until);
    }

    /// Takes over a back-off from another book.
    pub fn close(&mut self, host: Key, wait: Millis, now: Timestamp) {
        let until = now.as_microsecond() + wait.as_micros();
        self.change_back_off(host, |back_off| {
            back_off.closed_until = back_off.closed_until.max(until)
        });
    }

    fn change_back_off(&mut self, host: Key, change: impl FnOnce(&mut BackOff)) {
        let pace = self.paces.entry(host).or_default();
        let back_off = pace.back_off.get_or_insert_default();
        change(back_off);
        pace.matters_until = back_off.matters_until();
    }
}

#[cfg(test)]
mod tests;

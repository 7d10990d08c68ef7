//! The rule for when a request may leave. No I/O.
//!
//! A **turn** is leave to send one request now. A worker sends an [`Ask`] for one, and an [`End`] when the request is over.
//! A [`Book`] answers from what it remembers. The portal keeps the fleet's book, in memory or in PostgreSQL, and each
//! worker keeps one of its own for the time in which the portal is away.

mod back_off;
mod book;
mod retry_after;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::{
    back_off::Outcome,
    book::{Book, Pace},
    retry_after::retry_after,
};

/// The most that a Crawl-delay or a Retry-After counts for.
const LONGEST_WAIT: Duration = Duration::from_secs(7 * 86_400);

/// Names something that requests share, such as one bot's visits to one registered domain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Key(pub i64);

impl Key {
    /// A cryptographic hash, so that nobody can register a name that shares another site's back-off.
    pub fn of(parts: &[&str]) -> Self {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update(part);
            hash.update([0]);
        }
        let start = hash.finalize().first_chunk().copied();
        Self(i64::from_le_bytes(start.unwrap_or_default()))
    }
}

/// A length of time in milliseconds.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Millis(pub u32);

impl Millis {
    fn as_micros(self) -> i64 {
        i64::from(self.min(LONGEST_WAIT.into()).0) * 1000
    }

    fn from_micros(micros: i64) -> Self {
        Duration::from_micros(micros.max(0).cast_unsigned()).into()
    }
}

/// Rounds up, so that no wait comes out shorter.
impl From<Duration> for Millis {
    fn from(time: Duration) -> Self {
        Self(time.min(LONGEST_WAIT).as_micros().div_ceil(1000) as u32)
    }
}

impl From<Millis> for Duration {
    fn from(Millis(millis): Millis) -> Self {
        Self::from_millis(millis.into())
    }
}

/// The least time between two requests that share a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gap(pub Key, pub Millis);

/// All that limits one request.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Limits {
    /// The host, which a back-off closes for all bots.
    pub host: Key,
    /// The bot and the registered domain, for which `at_once` counts.
    pub site: Key,
    pub at_once: u16,
    /// After this time, a turn ends by itself.
    pub timeout: Millis,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "portal", schema(value_type = Vec<Vec<i64>>))]
    pub gaps: Vec<Gap>,
}

impl Limits {
    pub fn longest_gap(&self) -> Duration {
        let longest = self.gaps.iter().map(|Gap(_, gap)| *gap).max();
        longest.unwrap_or_default().into()
    }

    /// The keys under which a granted turn is noted.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let gaps = self.gaps.iter().map(|Gap(key, _)| *key);
        [self.site]
            .into_iter()
            .chain(gaps.filter(|key| *key != self.site))
    }

    /// The part of these limits that falls to each of so many workers, while they cannot agree on turns.
    pub fn shared_among(&self, workers: u32) -> Self {
        let stretched =
            |Gap(key, Millis(gap)): &Gap| Gap(*key, Millis(gap.saturating_mul(workers)));
        Self {
            at_once: (u32::from(self.at_once) / workers.max(1)).max(1) as u16,
            gaps: self.gaps.iter().map(stretched).collect(),
            ..*self
        }
    }
}

/// A worker's question for one turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Ask {
    /// A random number that names the turn. It stays the same while the worker waits and asks again.
    pub turn: i64,
    pub limits: Limits,
    /// How long the worker has waited for this turn. Unset if it will not wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waited: Option<Millis>,
}

/// The answer to an ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Now,
    /// A gap has yet to pass.
    Later(Millis),
    /// Other requests are under way or have waited longer. Nobody knows when they end.
    Busy,
    /// The host has a back-off.
    Closed(Millis),
}

/// A worker's report on a request.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct End {
    pub turn: i64,
    pub host: Key,
    /// The keys under which the turn ends. Empty if this only tells the outcome.
    pub keys: Vec<Key>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

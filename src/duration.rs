//! Durations as people write them in settings and profiles, for `#[serde(with)]`.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};
use serde::{Deserialize, Deserializer, de::Error};

#[cfg(feature = "portal")]
pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    read(&String::deserialize(from)?)
}

fn read<E: Error>(typed: &str) -> Result<Duration, E> {
    let read = || -> Result<Duration, jiff::Error> {
        let span: Span = typed.parse()?;
        span.to_duration(SpanRelativeTo::days_are_24_hours())?
            .try_into()
    };
    // The library's advice is for programmers.
    read().map_err(|_| E::custom("must be a duration such as 500ms, 90s, 10m, 1h or 2d"))
}

pub mod optional {
    pub use jiff::fmt::serde::unsigned_duration::friendly::compact::optional::serialize;

    use super::{Deserialize, Deserializer, Duration, read};

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
        Option::<String>::deserialize(from)?
            .as_deref()
            .map(read)
            .transpose()
    }
}

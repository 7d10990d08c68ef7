//! Durations as people write them in settings, profiles and commands. It serves `#[serde(with)]` too.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};
use serde::{Deserialize, Deserializer, de::Error};

pub fn parse(typed: &str) -> Result<Duration, &'static str> {
    let read = || -> Result<Duration, jiff::Error> {
        let span: Span = typed.parse()?;
        span.to_duration(SpanRelativeTo::days_are_24_hours())?
            .try_into()
    };
    // The library's advice is for programmers.
    read().map_err(|_| "must be a duration such as 500ms, 90s, 10m, 1h or 2d")
}

#[cfg(feature = "portal")]
pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    parse(&String::deserialize(from)?).map_err(Error::custom)
}

pub(crate) mod optional {
    pub use jiff::fmt::serde::unsigned_duration::friendly::compact::optional::serialize;

    use super::{Deserialize, Deserializer, Duration, Error, parse};

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
        Option::<String>::deserialize(from)?
            .as_deref()
            .map(parse)
            .transpose()
            .map_err(Error::custom)
    }
}

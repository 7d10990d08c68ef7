//! What the gate answers.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::{Failure, PortalError, Stale};
use crate::{
    exclusions::Status,
    pacing::Gap,
    profile::Conduct,
    robots::Reason,
    signals::{Allowance, Uses},
};

/// What the list says about a URL, for a worker that takes turns.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Listing {
    #[serde(flatten)]
    pub status: Status,
    /// One for each slow-down that covers the URL.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "portal", schema(value_type = Vec<Vec<i64>>))]
    pub gaps: Vec<Gap>,
}

/// The gate's answer about one URL.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Decision {
    /// Whether the bot may fetch the URL.
    pub allowed: bool,
    /// In JSON: `excluded`, `paused`, `reserved`, `later`, or a reason from robots.txt.
    #[cfg_attr(feature = "portal", schema(value_type = String))]
    pub reason: GateReason,
    /// The least time between two requests to this site; seconds in JSON.
    #[serde(serialize_with = "as_seconds")]
    #[cfg_attr(feature = "portal", schema(value_type = f64))]
    pub delay: Duration,
    /// The bot's uses, as far as is known before the fetch. A URL that it may not fetch has none left.
    #[cfg_attr(feature = "portal", schema(value_type = BTreeMap<String, bool>))]
    pub uses: Allowance,
    /// The deciding line of robots.txt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Why robots.txt is unreachable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// When to ask again, if the refusal ends by itself; seconds in JSON.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "some_seconds"
    )]
    #[cfg_attr(feature = "portal", schema(value_type = Option<f64>))]
    pub retry_after: Option<Duration>,
}

impl Decision {
    pub(super) fn refusal(reason: GateReason, delay: Duration, bot: &Conduct) -> Self {
        Self {
            allowed: false,
            reason,
            delay,
            uses: Allowance::of(bot.uses, Uses::ALL),
            line: None,
            failure: None,
            retry_after: None,
        }
    }

    pub(super) fn later(self, wait: Duration) -> Self {
        Self {
            allowed: false,
            reason: GateReason::Later,
            line: None,
            failure: None,
            retry_after: Some(wait),
            ..self
        }
    }
}

fn some_seconds<S: Serializer>(wait: &Option<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
    wait.map(|wait| wait.as_secs_f64()).serialize(serializer)
}

fn as_seconds<S: Serializer>(delay: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(delay.as_secs_f64())
}

/// What decided at the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GateReason {
    /// The list holds a removal that covers the URL.
    Excluded,
    /// The list holds a pause that covers the URL.
    Paused,
    /// The site's signals leave none of the bot's uses.
    Reserved,
    /// The URL may be fetched, but its turn does not come in time. [`Gate::ask`](super::Gate::ask) never says this.
    Later,
    /// The list allows the URL, so robots.txt decided.
    #[serde(untagged)]
    Robots(Reason),
}

impl std::fmt::Display for Decision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.reason {
            GateReason::Excluded => formatter.write_str("excluded by the exclusion list")?,
            GateReason::Paused => formatter.write_str("excluded for now: visits are paused")?,
            GateReason::Reserved => {
                formatter.write_str("the site allows none of this bot's uses")?
            }
            GateReason::Later => {
                formatter.write_str("the site has had its share of requests for now")?
            }
            GateReason::Robots(reason) => reason.fmt(formatter)?,
        }
        match (self.line, self.failure) {
            (Some(line), _) => write!(formatter, " (line {line})"),
            (_, Some(failure)) => write!(formatter, ": {failure}"),
            _ => Ok(()),
        }
    }
}

/// The gate cannot tell, which means "do not fetch".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GateError {
    /// The profile has no bot of this name.
    #[error("the profile has no bot called `{0}`")]
    UnknownBot(String),
    /// The mirror's lease has run out.
    #[error(transparent)]
    Stale(#[from] Stale),
    /// The portal was asked, and gave no usable answer.
    #[error(transparent)]
    Portal(#[from] PortalError),
}

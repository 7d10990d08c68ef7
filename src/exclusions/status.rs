use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Effect;

/// What all entries that cover a URL add up to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Status {
    /// Whether a removal or a running pause covers the URL.
    pub excluded: bool,
    /// When the exclusion ends, if pauses alone cause it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "portal", schema(value_type = Option<String>, format = DateTime))]
    pub until: Option<Timestamp>,
    /// The least number of seconds between two requests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<u32>,
}

impl Status {
    /// What two entries, or two lists, add up to.
    #[must_use]
    pub(crate) fn and(self, other: Self) -> Self {
        let is_removed = |status: Self| status.excluded && status.until.is_none();
        Self {
            excluded: self.excluded || other.excluded,
            until: self
                .until
                .max(other.until)
                .filter(|_| !is_removed(self) && !is_removed(other)),
            delay: self.delay.max(other.delay),
        }
    }

    /// The effect that decides for now, if any.
    pub(crate) fn strictest(self) -> Option<Effect> {
        match self.excluded {
            true => Some(Effect::implied_by(self.until, None)),
            false => self.delay.map(|delay| Effect::Slowed { delay }),
        }
    }

    pub(super) fn of(effect: Effect, now: Timestamp) -> Self {
        let until = effect.until().filter(|until| *until > now);
        Self {
            excluded: effect == Effect::Removed || until.is_some(),
            until,
            delay: effect.delay(),
        }
    }
}

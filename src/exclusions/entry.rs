use std::{borrow::Cow, fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Listed, Provenance, Scope, Source, Target};
use crate::{
    names::Host,
    profile::{Profile, is_among},
};

/// One line of the list, as workers see it: nothing here says who asked.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "EntryJson", try_from = "EntryJson")]
pub struct Entry {
    pub target: Target,
    /// The bots that the entry applies to. Empty means all bots, including those added later.
    pub bots: Vec<String>,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::EnumDiscriminants)]
#[strum_discriminants(
    name(EffectKind),
    derive(Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr)
)]
#[cfg_attr(feature = "portal", strum_discriminants(derive(utoipa::ToSchema)))]
#[strum_discriminants(serde(rename_all = "snake_case"), strum(serialize_all = "snake_case"))]
pub enum Effect {
    Removed,
    Paused {
        until: Timestamp,
    },
    Slowed {
        /// The least number of seconds between two requests.
        delay: u32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not a valid entry")]
pub struct MalformedEntry;

impl Effect {
    /// A pause needs its end and a slow-down its delay.
    pub fn new(
        kind: EffectKind,
        until: Option<Timestamp>,
        delay: Option<u32>,
    ) -> Result<Self, MalformedEntry> {
        let effect = Self::implied_by(until, delay);
        let is_as_given = (EffectKind::from(effect), effect.delay()) == (kind, delay);
        is_as_given.then_some(effect).ok_or(MalformedEntry)
    }

    /// A pause if `until` is given, a slow-down if only `delay` is given, and otherwise a removal.
    pub fn implied_by(until: Option<Timestamp>, delay: Option<u32>) -> Self {
        match (until, delay) {
            (Some(until), _) => Self::Paused { until },
            (_, Some(delay)) => Self::Slowed { delay },
            _ => Self::Removed,
        }
    }

    pub fn name(self) -> &'static str {
        EffectKind::from(self).into()
    }

    pub fn until(self) -> Option<Timestamp> {
        match self {
            Self::Paused { until } => Some(until),
            Self::Removed | Self::Slowed { .. } => None,
        }
    }

    /// Whether it is a pause that is over.
    pub fn has_ended(self, now: Timestamp) -> bool {
        self.until().is_some_and(|until| until <= now)
    }

    /// Whether it asks for more than the other, and so decides where both apply.
    pub fn is_stricter_than(self, other: Self) -> bool {
        let rank = |effect: Self| (effect == Self::Removed, effect.until(), effect.delay());
        rank(self) > rank(other)
    }

    pub fn delay(self) -> Option<u32> {
        match self {
            Self::Slowed { delay } => Some(delay),
            Self::Removed | Self::Paused { .. } => None,
        }
    }
}

impl Entry {
    /// The permanent removal of a target for all bots.
    pub fn removal(target: Target) -> Self {
        Self {
            target,
            bots: Vec::new(),
            effect: Effect::Removed,
        }
    }

    /// Whether the entry applies to this bot. With `None`, whether it applies to any bot.
    pub fn concerns(&self, bot: Option<&str>) -> bool {
        concern(&self.bots, bot)
    }

    /// The entry as workers get it: its bots are expanded to all their names by [`Profile::bound_names`].
    pub fn bound(&self, profile: &Profile) -> Cow<'_, Self> {
        match self.bots.is_empty() {
            true => Cow::Borrowed(self),
            false => Cow::Owned(self.for_bots(profile.bound_names(&self.bots))),
        }
    }

    pub fn for_bots(&self, bots: Vec<String>) -> Self {
        Self {
            bots,
            ..self.clone()
        }
    }

    /// The hash of the entry's line. Databases store sums of it, so it must not change.
    pub fn digest(&self) -> u128 {
        xxh3_128(self.line().as_bytes())
    }

    /// The stored form, such as `prefix example.org/shop * removed` or `domain example.org A,B slowed 30`.
    pub fn line(&self) -> String {
        let Target { scope, host, .. } = &self.target;
        let bots = self.bots.join(",");
        let bots = if bots.is_empty() { "*" } else { &bots };
        let parts = [
            scope.into(),
            " ",
            host.as_str(),
            self.target.path(),
            " ",
            bots,
            " ",
            self.effect.name(),
        ];
        match self.effect {
            Effect::Removed => parts.concat(),
            Effect::Paused { until } => format!("{} {until}", parts.concat()),
            Effect::Slowed { delay } => format!("{} {delay}", parts.concat()),
        }
    }
}

/// Whether the first bots include all of the second. An empty list stands for every bot.
pub fn includes_bots(bots: &[String], others: &[String]) -> bool {
    bots.is_empty() || !others.is_empty() && others.iter().all(|bot| is_among(bot, bots))
}

pub(super) fn concern(bots: &[String], bot: Option<&str>) -> bool {
    bots.is_empty() || bot.is_none_or(|bot| is_among(bot, bots))
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.line())
    }
}

impl FromStr for Entry {
    type Err = MalformedEntry;

    fn from_str(line: &str) -> Result<Self, MalformedEntry> {
        let mut words = line.split_ascii_whitespace();
        let mut word = || words.next().ok_or(MalformedEntry);
        let scope = word()?.parse().map_err(|_| MalformedEntry)?;
        let target = Target::from_canonical(scope, word()?).ok_or(MalformedEntry)?;
        let bots = word()?
            .split(',')
            .filter(|bot| *bot != "*")
            .map(str::to_owned)
            .collect();
        let kind = word()?.parse().map_err(|_| MalformedEntry)?;
        let amount = word().ok();
        let until = amount.and_then(|amount| amount.parse().ok());
        let effect = Effect::new(kind, until, amount.and_then(|amount| amount.parse().ok()))?;
        Ok(Self {
            target,
            bots,
            effect,
        })
    }
}

/// Written out field by field, since serde's `flatten` would triple the time of a first sync.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "portal", schema(as = Entry))]
pub(super) struct EntryJson {
    scope: Scope,
    host: Host,
    path: Option<String>,
    bots: Vec<String>,
    effect: EffectKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "portal", schema(value_type = Option<String>, format = DateTime))]
    until: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delay: Option<u32>,
    /// Only with `provenance=true`, and left out for an import.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
    /// Only with `provenance=true`: whether its pages are to be deleted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    purge: bool,
    /// Only with `provenance=true`: the bots that it was made for, as they were called then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    named_bots: Vec<String>,
}

impl From<Listed> for EntryJson {
    fn from(Listed { entry, provenance }: Listed) -> Self {
        Self {
            source: Some(provenance.source).filter(|source| *source != Source::default()),
            purge: provenance.is_purged,
            named_bots: provenance.named_bots,
            ..entry.into()
        }
    }
}

impl TryFrom<EntryJson> for Listed {
    type Error = MalformedEntry;

    fn try_from(mut json: EntryJson) -> Result<Self, MalformedEntry> {
        Ok(Self {
            provenance: Provenance {
                source: json.source.unwrap_or_default(),
                is_purged: json.purge,
                named_bots: std::mem::take(&mut json.named_bots),
            },
            entry: json.try_into()?,
        })
    }
}

impl From<Entry> for EntryJson {
    fn from(
        Entry {
            target,
            bots,
            effect,
        }: Entry,
    ) -> Self {
        Self {
            scope: target.scope,
            host: target.host,
            path: target.path,
            bots,
            effect: effect.into(),
            until: effect.until(),
            delay: effect.delay(),
            source: None,
            purge: false,
            named_bots: Vec::new(),
        }
    }
}

impl TryFrom<EntryJson> for Entry {
    type Error = MalformedEntry;

    fn try_from(json: EntryJson) -> Result<Self, MalformedEntry> {
        let EntryJson {
            scope,
            host,
            path,
            bots,
            ..
        } = json;
        Ok(Self {
            target: Target { scope, host, path },
            bots,
            effect: Effect::new(json.effect, json.until, json.delay)?,
        })
    }
}

#[cfg(feature = "portal")]
impl utoipa::PartialSchema for Entry {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        EntryJson::schema()
    }
}

#[cfg(feature = "portal")]
impl utoipa::ToSchema for Entry {
    fn schemas(all: &mut Vec<(String, utoipa::openapi::RefOr<utoipa::openapi::Schema>)>) {
        EntryJson::schemas(all)
    }
}

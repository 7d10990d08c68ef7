//! What a page can be used for.

use std::{fmt, ops};

use serde::{Deserialize, Serialize, Serializer};
use strum::VariantArray;

/// One thing that a bot's operator may do with a page.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumString,
    VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Use {
    /// Listing the page, with a link and a short excerpt.
    Search,
    /// Giving it to a model to answer a question.
    AiInput,
    /// Training a model on it.
    AiTrain,
    /// Any other text and data mining.
    Mining,
}

/// A set of uses. It prints as `search, ai_input`, and is a list in JSON.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "Vec<Use>", into = "Vec<Use>")]
pub struct Uses(u8);

impl Uses {
    /// No use.
    pub const NONE: Self = Self(0);
    /// Every use.
    pub const ALL: Self = Self::of(Use::VARIANTS);

    /// The set of these uses.
    pub const fn of(uses: &[Use]) -> Self {
        match uses {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    /// Whether the set has this use.
    pub fn contains(self, one: Use) -> bool {
        self.0 & 1 << one as u8 != 0
    }

    /// Whether the set has no use.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The uses, in the order of [`Use`].
    pub fn iter(self) -> impl Iterator<Item = Use> {
        Use::VARIANTS
            .iter()
            .copied()
            .filter(move |one| self.contains(*one))
    }
}

impl ops::BitOr for Uses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitAnd for Uses {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Sub for Uses {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Use> for Uses {
    fn from_iter<Each: IntoIterator<Item = Use>>(uses: Each) -> Self {
        uses.into_iter()
            .fold(Self::NONE, |set, one| set | Self::of(&[one]))
    }
}

impl From<Vec<Use>> for Uses {
    fn from(uses: Vec<Use>) -> Self {
        uses.into_iter().collect()
    }
}

impl From<Uses> for Vec<Use> {
    fn from(uses: Uses) -> Self {
        uses.iter().collect()
    }
}

impl fmt::Display for Uses {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Vec::<&str>::from_iter(self.iter().map(Into::into)).join(", "))
    }
}

/// Which of a bot's uses a page leaves it. In JSON, such as `{"search": true, "ai_input": false}`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allowance {
    /// The bot's uses that no signal denies.
    pub left: Uses,
    /// The bot's other uses.
    pub denied: Uses,
}

impl Allowance {
    pub(crate) fn of(bots_uses: Uses, denied: Uses) -> Self {
        Self {
            left: bots_uses - denied,
            denied: bots_uses & denied,
        }
    }

    /// For two bots together. A use is left only if neither is denied it.
    #[must_use]
    pub(crate) fn and(self, other: Self) -> Self {
        let denied = self.denied | other.denied;
        Self::of(self.left | other.left | denied, denied)
    }

    /// Each of the bot's uses, and whether it is left.
    pub fn iter(self) -> impl Iterator<Item = (Use, bool)> {
        (self.left | self.denied)
            .iter()
            .map(move |one| (one, self.left.contains(one)))
    }
}

impl Serialize for Allowance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

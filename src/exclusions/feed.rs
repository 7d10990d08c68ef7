//! How a copy of the list is kept equal to the original. These types are the feed's JSON too.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Entry, Listed};

/// A point in the list's history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Cursor {
    pub sequence: i64,
    /// Random for each change, so that a history rewritten by a restore does not pass for the same.
    pub stamp: i64,
}

#[derive(Debug, thiserror::Error)]
#[error("not a cursor")]
pub struct MalformedCursor;

impl fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{:x}", self.sequence, self.stamp)
    }
}

impl FromStr for Cursor {
    type Err = MalformedCursor;

    fn from_str(text: &str) -> Result<Self, MalformedCursor> {
        let (sequence, stamp) = text.split_once('-').ok_or(MalformedCursor)?;
        Ok(Self {
            sequence: sequence.parse().map_err(|_| MalformedCursor)?,
            stamp: u64::from_str_radix(stamp, 16)
                .map_err(|_| MalformedCursor)?
                .cast_signed(),
        })
    }
}

impl From<Cursor> for String {
    fn from(cursor: Cursor) -> Self {
        cursor.to_string()
    }
}

impl TryFrom<String> for Cursor {
    type Error = MalformedCursor;

    fn try_from(text: String) -> Result<Self, MalformedCursor> {
        text.parse()
    }
}

/// The size of a list and a checksum that does not depend on order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Tally {
    pub size: i64,
    #[serde(with = "hexadecimal")]
    #[cfg_attr(feature = "portal", schema(value_type = String))]
    pub checksum: i64,
}

impl Tally {
    pub fn of(entry: &Entry) -> Self {
        Self::of_digest(entry.digest())
    }

    pub fn of_digest(digest: u128) -> Self {
        Self {
            size: 1,
            checksum: digest as i64,
        }
    }

    pub fn add(&mut self, part: Self) {
        self.size += part.size;
        self.checksum = self.checksum.wrapping_add(part.checksum);
    }

    pub fn subtract(&mut self, part: Self) {
        self.add(-part);
    }

    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Add(listed) => self.add(Self::of(&listed.entry)),
            Change::Lift(listed) => self.subtract(Self::of(&listed.entry)),
        }
    }
}

impl std::ops::Neg for Tally {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            size: -self.size,
            checksum: self.checksum.wrapping_neg(),
        }
    }
}

impl std::iter::Sum for Tally {
    fn sum<Parts: Iterator<Item = Self>>(parts: Parts) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum.add(part));
        sum
    }
}

/// Writes a 64-bit number as a hexadecimal string, because many JSON readers round such numbers.
mod hexadecimal {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &i64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{number:016x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
        let number = u64::from_str_radix(&String::deserialize(from)?, 16);
        number.map(u64::cast_signed).map_err(D::Error::custom)
    }
}

/// A point in history, and what the list must add up to there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Head {
    #[cfg_attr(feature = "portal", schema(value_type = String))]
    pub cursor: Cursor,
    #[serde(flatten)]
    pub tally: Tally,
}

/// What comes with the whole list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Snapshot {
    #[serde(flatten)]
    pub head: Head,
    /// The asker's cursor is not part of this list's history, as after a restore from backup.
    pub history_changed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(tag = "change", content = "entry", rename_all = "snake_case")]
pub enum Change {
    #[cfg_attr(feature = "portal", schema(value_type = Entry))]
    Add(Listed),
    #[cfg_attr(feature = "portal", schema(value_type = Entry))]
    Lift(Listed),
}

/// The changes that lead from a cursor to `head`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Changes {
    pub changes: Vec<Change>,
    #[serde(flatten)]
    pub head: Head,
    /// Later changes exist, so applying these does not make a copy current.
    pub more: bool,
    /// How many seconds after asking a current copy may be used.
    pub lease: u32,
}

impl Changes {
    pub fn without_provenance(mut self) -> Self {
        for Change::Add(listed) | Change::Lift(listed) in &mut self.changes {
            listed.provenance = Default::default();
        }
        self
    }
}

/// Entries that a mirror holds, and that a restore from backup took off the list.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct HandBack {
    /// Where the mirror stands in the restored history.
    #[cfg_attr(feature = "portal", schema(value_type = String))]
    pub cursor: Cursor,
    #[cfg_attr(feature = "portal", schema(value_type = Vec<Entry>))]
    pub entries: Vec<Listed>,
    /// How many seconds ago the mirror last took a change from the lost history. A later lift of an entry stands.
    #[serde(default)]
    pub age: f64,
}

/// A removal that an indexer is to delete from its index.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Purge {
    pub id: i64,
    #[serde(flatten)]
    pub target: super::Target,
    /// Those of the entry's bots that keep an index, as they are called today. Never empty.
    pub bots: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct DuePurges {
    pub purges: Vec<Purge>,
}

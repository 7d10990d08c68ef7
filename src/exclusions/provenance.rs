//! What a copy of the list keeps beside each entry, so that it can hand the entry back after a restore from backup.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Entry, MalformedEntry, entry::EntryJson};

/// Who made an entry, by kind alone.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    /// An owner's, proved by DNS.
    Claim,
    /// An owner's, proved by a file.
    FileClaim,
    Staff,
    #[default]
    Import,
}

impl Source {
    pub fn is_owner(self) -> bool {
        matches!(self, Self::Claim | Self::FileClaim)
    }
}

/// The default is an import without a purge. It also stands in where nothing is known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Provenance {
    pub source: Source,
    /// Whether the entry's pages are to be deleted from the stores.
    pub is_purged: bool,
    /// The bots that were named when the entry was made. `Entry::bots` also has their other names, as after a renaming.
    /// Empty if the two lists are the same.
    pub named_bots: Vec<String>,
}

impl Provenance {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Whether an entry with this provenance can replace one with `other`.
    /// Source and purge must match, unless `other` is an import without a purge, which any entry can replace.
    pub fn stands_in_for(&self, other: &Self) -> bool {
        let kind = |provenance: &Self| (provenance.source, provenance.is_purged);
        [kind(self), kind(&Self::default())].contains(&kind(other))
    }

    /// The bots that the entry was made for. `bound` is the entry's own list of bots.
    pub(super) fn asked_of<'a>(&'a self, bound: &'a [String]) -> &'a [String] {
        if self.named_bots.is_empty() {
            bound
        } else {
            &self.named_bots
        }
    }
}

/// An entry with its provenance.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "EntryJson", try_from = "EntryJson")]
pub struct Listed {
    pub entry: Entry,
    pub provenance: Provenance,
}

impl From<Entry> for Listed {
    fn from(entry: Entry) -> Self {
        Self {
            entry,
            provenance: Provenance::default(),
        }
    }
}

impl Listed {
    /// Replaces the entry's bots with the bots that were named when it was made.
    pub fn into_asked(mut self) -> Self {
        if !self.provenance.named_bots.is_empty() {
            self.entry.bots = std::mem::take(&mut self.provenance.named_bots);
        }
        self
    }
}

/// The entry's line, followed by a note such as `#claim+purge:OldBot` unless the provenance is plain.
impl fmt::Display for Listed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Provenance {
            source,
            is_purged,
            named_bots,
        } = &self.provenance;
        self.entry.fmt(formatter)?;
        if self.provenance.is_plain() {
            return Ok(());
        }
        let purge = if *is_purged { "+purge" } else { "" };
        let colon = if named_bots.is_empty() { "" } else { ":" };
        write!(
            formatter,
            " #{source}{purge}{colon}{}",
            named_bots.join(",")
        )
    }
}

impl FromStr for Listed {
    type Err = MalformedEntry;

    fn from_str(text: &str) -> Result<Self, MalformedEntry> {
        let Some((line, note)) = text.split_once('#') else {
            return text.parse::<Entry>().map(Self::from);
        };
        let (kind, named_bots) = note.split_once(':').unwrap_or((note, ""));
        let purged = kind.strip_suffix("+purge");
        Ok(Self {
            entry: line.parse()?,
            provenance: Provenance {
                source: purged.unwrap_or(kind).parse().map_err(|_| MalformedEntry)?,
                is_purged: purged.is_some(),
                named_bots: named_bots
                    .split_terminator(',')
                    .map(str::to_owned)
                    .collect(),
            },
        })
    }
}

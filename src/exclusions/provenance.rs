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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Provenance {
    pub source: Source,
    /// Whether the entry's pages are to be deleted from the stores.
    pub is_purged: bool,
}

impl Provenance {
    pub fn is_plain(self) -> bool {
        self == Self::default()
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

/// The entry's line, followed by a note such as `#claim+purge` unless the provenance is plain.
impl fmt::Display for Listed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Provenance { source, is_purged } = self.provenance;
        self.entry.fmt(formatter)?;
        match is_purged {
            true => write!(formatter, " #{source}+purge"),
            false if self.provenance.is_plain() => Ok(()),
            false => write!(formatter, " #{source}"),
        }
    }
}

impl FromStr for Listed {
    type Err = MalformedEntry;

    fn from_str(text: &str) -> Result<Self, MalformedEntry> {
        let Some((line, note)) = text.split_once('#') else {
            return text.parse::<Entry>().map(Self::from);
        };
        let purged = note.strip_suffix("+purge");
        Ok(Self {
            entry: line.parse()?,
            provenance: Provenance {
                source: purged.unwrap_or(note).parse().map_err(|_| MalformedEntry)?,
                is_purged: purged.is_some(),
            },
        })
    }
}

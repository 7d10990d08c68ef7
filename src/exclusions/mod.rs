//! The exclusion list: what an entry covers, and whether a URL is covered. No I/O.

mod entry;
pub(crate) mod export;
mod feed;
mod filter;
#[cfg(feature = "portal")]
pub(crate) mod import;
mod provenance;
mod set;
mod status;
mod store;
mod target;
mod tracking;
#[cfg(feature = "portal")]
pub(crate) mod typed;

pub(crate) use self::internal::*;
pub use self::status::Status;

/// What the rest of the crate uses.
pub(crate) mod internal {
    pub use super::{
        entry::{Effect, EffectKind, Entry, MalformedEntry, includes_bots},
        feed::{Change, Changes, Cursor, DuePurges, HandBack, Head, Purge, Snapshot, Tally},
        provenance::{Listed, Provenance, Source},
        set::EntrySet,
        target::{Scope, Target, TargetError},
    };

    pub const MAX_ENTRIES: usize = 10_000_000;
}

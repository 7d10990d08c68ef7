//! The exclusion list: what an entry covers, and whether a URL is covered. No I/O.

mod entry;
pub mod export;
mod feed;
mod filter;
#[cfg(feature = "portal")]
pub mod import;
mod provenance;
mod set;
mod status;
mod store;
mod target;
mod tracking;
#[cfg(feature = "portal")]
pub mod typed;

pub use entry::{Effect, EffectKind, Entry, MalformedEntry, includes_bots};
pub use feed::{Change, Changes, Cursor, DuePurges, HandBack, Head, Purge, Snapshot, Tally};
pub use provenance::{Listed, Provenance, Source};
pub use set::EntrySet;
pub use status::Status;
pub use target::{Scope, Target, TargetError};

pub const MAX_ENTRIES: usize = 10_000_000;

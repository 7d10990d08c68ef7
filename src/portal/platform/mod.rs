//! What every area stands on: settings, database, jobs, mail out and the audit log.

pub(crate) mod allowance;
pub(crate) mod audit;
pub(crate) mod computing;
pub(crate) mod db;
pub(crate) mod input;
pub(crate) mod jobs;
pub(crate) mod limits;
pub(crate) mod link;
pub(crate) mod outbox;
mod secret;
pub(crate) mod settings;
pub(crate) mod slots;
pub(crate) mod smtp;
mod state;

pub use crate::error::{Error, FieldErrors, Result, with_causes};
pub use secret::{Secret, random_bytes, random_code, random_number, sha256_hex};
pub use smtp::is_loopback;
pub use state::Portal;

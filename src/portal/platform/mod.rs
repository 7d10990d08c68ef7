//! What every area stands on: settings, database, jobs, mail out, translations and the audit log.

pub mod allowance;
pub mod audit;
pub mod computing;
pub mod db;
mod error;
pub mod i18n;
pub mod input;
pub mod jobs;
pub mod limits;
pub mod outbox;
mod secret;
pub mod settings;
pub mod slots;
pub mod smtp;
mod state;

pub use error::{Error, FieldError, FieldErrors, Result, with_causes};
pub use secret::{Secret, random_code, random_number, sha256_hex};
pub use smtp::is_loopback;
pub(super) use state::OpenPurges;
pub use state::Portal;

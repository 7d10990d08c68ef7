//! Staff pages that span areas.

mod account;
mod area;
pub(crate) mod attention;
mod audit_page;
mod home;
pub(super) mod links;
mod privacy;
mod sign_in;
mod team;

pub use area::AREA;

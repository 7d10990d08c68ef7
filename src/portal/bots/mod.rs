//! The bot page, and the addresses that the bots come from.

pub(crate) mod addresses;
mod api;
mod area;
mod changes;
pub(super) mod links;
pub(crate) mod logs;
mod markdown;
mod pages;
mod rentals;
mod reverse_dns;
pub(crate) mod signing;
mod snippets;
mod visits;

pub use area::AREA;

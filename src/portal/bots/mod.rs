//! The bot page, and the addresses that the bots come from.

pub mod addresses;
pub mod api;
pub mod logs;
mod markdown;
pub mod pages;
mod rentals;
mod reverse_dns;
mod snippets;
mod visits;

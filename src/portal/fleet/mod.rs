//! Those who act on the list: workers with their leases, and stores with their purges.

mod api;
mod area;
pub(crate) mod evidence;
pub(super) mod links;
pub(crate) mod open_purges;
mod pages;
mod purges;
pub(crate) mod stores;
mod turns;
pub(crate) mod workers;

pub use area::AREA;

//! The routes for workers and indexers.

pub mod checks;
mod downloads;
pub mod feed;
pub mod purges;

//! The routes for workers and indexers.

pub(crate) mod following;
pub(crate) mod purges;
pub(crate) mod turns;

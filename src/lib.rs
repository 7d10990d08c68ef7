//! The self-service portal for a web crawler, and the engine that its workers share.
//!
//! A worker needs the `crawler` feature alone, and starts at [`crawler`].

#[cfg(feature = "portal")]
pub mod cli;
#[cfg(feature = "crawler")]
pub mod crawler;
mod duration;
pub mod exclusions;
pub mod names;
#[cfg(feature = "portal")]
pub mod portal;
pub mod profile;
pub mod robots;

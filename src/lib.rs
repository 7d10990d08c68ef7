//! The self-service portal for a web crawler, and the engine that its workers share.
//!
//! A worker needs the `crawler` feature alone, and starts at `crawler::Worker`. [`robots`] needs no feature.

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// Much of the engine serves only the portal, so only a build with it can tell what is unused.
#![cfg_attr(not(feature = "portal"), allow(dead_code, unused_imports))]

#[cfg(feature = "portal")]
mod cli;
#[cfg(feature = "crawler")]
pub mod crawler;
mod duration;
#[cfg(feature = "portal")]
mod error;
pub mod exclusions;
#[cfg(feature = "portal")]
mod i18n;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
pub mod names;
#[cfg(feature = "crawler")]
mod pacing;
#[cfg(feature = "portal")]
mod portal;
mod profile;
pub mod robots;
#[cfg(feature = "portal")]
mod sidecar;
pub mod signals;

#[cfg(feature = "portal")]
#[doc(hidden)]
pub use cli::main;

//! The worker's side: one [`Gate`] decides whether a bot may fetch a URL, and a [`Fetcher`]
//! on top of it keeps the profile's promises. [`Worker::start`] sets both up.

mod body;
mod clock;
mod dns;
mod failure;
mod fetcher;
mod gate;
mod guard;
mod http;
mod lease;
mod list_copy;
mod mirror;
mod mirror_folder;
mod pacing;
mod portal_client;
mod portal_feed;
mod robots_cache;
mod robots_fetch;
mod sealed_file;
mod worker;

pub use body::read_body;
pub use clock::Clock;
pub use dns::{Dns, DnsError, TxtAnswer};
pub use failure::Failure;
pub use fetcher::{FetchError, Fetcher, Page};
pub use gate::{Decision, ExclusionSource, Gate, GateError, GateReason};
pub use guard::Guard;
pub use http::{Http, Network, NetworkError};
pub use list_copy::ListCopy;
pub use mirror::{Feed, ListView, Mirror, Stale, SyncError};
pub use portal_client::{PortalClient, PortalError};
pub use robots_fetch::{Hop, Outcome, RobotsFetch};
pub use worker::{StartError, Worker, WorkerSettings};

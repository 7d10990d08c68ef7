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
mod request;
mod robots_cache;
mod robots_fetch;
mod sealed_file;
mod worker;

pub(crate) use self::internal::*;
pub use self::{
    clock::Clock,
    failure::Failure,
    fetcher::{FetchError, Fetcher, Page},
    gate::{Decision, Gate, GateError, GateReason},
    http::{Network, NetworkError},
    mirror::{ListView, Mirror, Stale},
    portal_client::{PortalClient, PortalError},
    worker::{StartError, Worker, WorkerSettings},
};

/// What the rest of the crate uses.
pub(crate) mod internal {
    pub use super::{
        dns::{Dns, DnsError},
        gate::ExclusionSource,
        guard::Guard,
        http::Http,
        list_copy::ListCopy,
        mirror::{Feed, SyncError},
        portal_client::API_PATH,
        request::{Answer, ForVisitor, Hop, Request, Stop},
        robots_fetch::{Outcome, RobotsFetch},
    };
}

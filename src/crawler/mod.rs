//! The worker's side: one [`Gate`] decides whether a bot may fetch a URL, and a [`Fetcher`]
//! on top of it keeps the profile's promises. [`Worker::start`] sets both up.

mod body;
mod clock;
mod connections;
mod decision;
mod dns;
mod errands;
mod failure;
mod fetcher;
mod file_fetch;
mod follower;
mod gate;
mod guard;
mod http;
mod lease;
mod list_copy;
mod mirror;
mod mirror_folder;
mod portal_client;
mod portal_feed;
mod request;
mod sealed_file;
mod site_cache;
mod site_files;
mod turns;
mod worker;

pub(crate) use self::internal::*;
pub use self::{
    clock::Clock,
    decision::{Decision, GateError, GateReason},
    failure::Failure,
    fetcher::{FetchError, Fetcher, Page},
    gate::Gate,
    http::{Network, NetworkError},
    mirror::{ListView, Mirror, Stale},
    portal_client::{PortalClient, PortalError},
    worker::{StartError, Worker, WorkerSettings},
};

/// What the rest of the crate uses.
pub(crate) mod internal {
    pub use super::{
        body::unpacked,
        connections::open_files_limit,
        decision::Listing,
        dns::{Dns, DnsError},
        errands::{ForPage, Refusal, host_key},
        fetcher::MAX_PAGE_BYTES,
        file_fetch::{FileFetch, Outcome, ROBOTS_PATH},
        gate::{Assessment, ExclusionSource},
        guard::Guard,
        http::{Http, tls_client_config},
        list_copy::ListCopy,
        mirror::{Feed, SyncError},
        portal_client::API_PATH,
        request::{Answer, ForVisitor, Hop, Request, Stop, redirect_target},
        site_files::SiteFiles,
        turns::{
            BackOffs, Batch, Fleet, Ledger, MAX_BATCH, Patience, Reply, Signature, Ticket, Turns,
        },
    };
}

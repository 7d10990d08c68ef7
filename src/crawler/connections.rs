//! Keeps the number of open sockets below the process's limit, however many sites are visited.
//!
//! The HTTP library keeps an idle connection to every site that it has seen, with no bound on their sum. So a client is
//! used for a limited number of sites and then replaced. Dropping it closes its idle connections.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;
use reqwest::Client;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::{Position, Url};

use super::Failure;

/// Each idle connection holds buffers, so memory bounds them too.
const MOST_SITES_PER_CLIENT: usize = 1024;

/// How many files and sockets this process may have open.
pub fn open_files_limit() -> usize {
    #[cfg(unix)]
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let limit = None::<u64>;
    limit.unwrap_or(u64::MAX).min(1 << 16) as usize
}

pub(super) struct Connections {
    /// The client for new sites, and the one before it.
    clients: Mutex<[Option<Generation>; 2]>,
    sites_per_client: usize,
    pub idle_per_site: usize,
    requests: Arc<Semaphore>,
}

struct Generation {
    client: Client,
    sites: HashSet<Box<str>>,
}

impl Default for Connections {
    /// With 1,024 files, up to 256 connections idle and 102 requests run. Each of those may need several sockets for DNS.
    fn default() -> Self {
        let files = open_files_limit();
        Self {
            clients: Mutex::default(),
            sites_per_client: (files / 16).clamp(1, MOST_SITES_PER_CLIENT),
            idle_per_site: if files < 1 << 14 { 2 } else { 8 },
            requests: Semaphore::new((files / 10).max(1)).into(),
        }
    }
}

impl Connections {
    pub async fn room_for_request(&self) -> OwnedSemaphorePermit {
        let room = self.requests.clone().acquire_owned().await;
        room.expect("the semaphore is never closed")
    }

    pub fn client_for(
        &self,
        url: &Url,
        build: impl FnOnce() -> Result<Client, Failure>,
    ) -> Result<Client, Failure> {
        let site = &url[..Position::AfterPort];
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = clients
            .iter()
            .flatten()
            .find(|known| known.sites.contains(site))
        {
            return Ok(known.client.clone());
        }
        let newest = match &mut *clients {
            [Some(newest), _] if newest.sites.len() < self.sites_per_client => newest,
            [newest, older] => {
                let client = build()?;
                *older = newest.take();
                newest.insert(Generation {
                    client,
                    sites: HashSet::default(),
                })
            }
        };
        newest.sites.insert(site.into());
        Ok(newest.client.clone())
    }
}

//! The only HTTP client for addresses that visitors or sites choose. The guard checks every connection.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use ipnet::IpNet;
use reqwest::{Response, dns, header, redirect};
use serde::Deserialize;
use tokio::sync::OnceCell;
use url::{Host, Url};

use super::{Dns, DnsError, Failure, Guard, failure::failure_of};

/// Any other port would let visitors probe services that are not web servers.
const WEB_PORTS: [u16; 4] = [80, 443, 8080, 8443];

const MAX_HEADERS: usize = 1000;
/// How many addresses of one name server are asked.
/// Several are needed, since some may be down or use an IP version that this machine cannot reach.
const MAX_ADDRESSES_ASKED: usize = 4;

/// The `[network]` settings. More fields may come, so end with `..Network::default()`.
#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Network {
    /// The DNS resolvers to use. If empty, the system's resolvers are used.
    pub resolvers: Vec<SocketAddr>,
    /// Non-public networks that may be contacted, on any port.
    #[serde(deserialize_with = "crate::names::networks")]
    pub allow: Vec<IpNet>,
    /// Where a zone's own name servers listen; other than 53 only in tests.
    pub name_server_port: u16,
    /// Where proof files are fetched, in place of 443 and 80; set only in tests.
    pub proof_file_port: Option<u16>,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            resolvers: Vec::new(),
            allow: Vec::new(),
            name_server_port: 53,
            proof_file_port: None,
        }
    }
}

/// The system names no resolver, and the settings name none either.
#[derive(Debug, thiserror::Error)]
#[error("cannot set up DNS lookups; set network.resolvers")]
pub struct NetworkError(#[from] hickory_resolver::net::NetError);

/// A client for GET requests with no cookies, no proxy and no automatic redirects.
#[derive(Clone)]
pub struct Http {
    resolver: GuardedResolver,
    name_server_port: u16,
    /// Built on first use, because loading the system's certificates takes a while.
    client: Arc<OnceCell<reqwest::Client>>,
}

impl Http {
    pub fn new(network: &Network) -> Result<Self, NetworkError> {
        Ok(Self {
            resolver: GuardedResolver {
                dns: Dns::through(&network.resolvers)?,
                guard: Guard::new(&network.allow),
            },
            name_server_port: network.name_server_port,
            client: Arc::default(),
        })
    }

    pub fn dns(&self) -> &Dns {
        &self.resolver.dns
    }

    /// A direct line to a name server that a zone names, if the guard admits it.
    pub async fn name_server(&self, host: &str) -> Result<Dns, Failure> {
        let addresses = self
            .resolver
            .admitted_addresses(host)
            .await?
            .into_iter()
            .take(MAX_ADDRESSES_ASKED);
        let sockets: Vec<_> = addresses
            .map(|address| SocketAddr::new(address, self.name_server_port))
            .collect();
        Dns::at(&sockets).map_err(|_| Failure::Dns)
    }

    /// Only [`Request::send`](super::request::Request::send) calls this, once for each redirect.
    pub(super) async fn get(&self, url: &Url, user_agent: &str) -> Result<Response, Failure> {
        self.admit(url).await?;
        let client = self
            .client
            .get_or_try_init(async || self.build_client())
            .await?;
        let request = client
            .get(url.clone())
            .header(header::USER_AGENT, user_agent)
            // Servers disagree on what `deflate` means, so it is read but not asked for.
            .header(header::ACCEPT_ENCODING, "gzip, br, zstd");
        request.send().await.map_err(|error| failure_of(&error))
    }

    /// Checks what the resolver never sees: literal addresses and the port.
    async fn admit(&self, url: &Url) -> Result<(), Failure> {
        let guard = &self.resolver.guard;
        let is_web_port = url.port().is_none_or(|port| WEB_PORTS.contains(&port));
        let addresses: Vec<IpAddr> = match url.host().ok_or(Failure::NoSuchHost)? {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(_) if is_web_port => return Ok(()),
            Host::Domain(name) => self.resolver.admitted_addresses(name).await?,
        };
        if !addresses.iter().all(|address| guard.admits(*address)) {
            Err(Failure::NotPublic)
        } else if !is_web_port && !addresses.iter().all(|address| guard.lists(*address)) {
            Err(Failure::Port)
        } else {
            Ok(())
        }
    }

    #[expect(clippy::disallowed_methods, reason = "this is the guarded client")]
    fn build_client(&self) -> Result<reqwest::Client, Failure> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .dns_resolver(self.resolver.clone())
            // This time is divided among a host's addresses, so that a silent address leaves time for the next.
            .connect_timeout(Duration::from_secs(10))
            // Sites send malformed headers because browsers accept them, so this client accepts them too.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_HEADERS)
            .http2_max_header_list_size(256 << 10)
            // reqwest's gzip decoder stops after the first of several gzip members, so `read_body` decompresses
            // instead.
            .no_gzip()
            .pool_idle_timeout(Duration::from_secs(15))
            .build();
        client.map_err(|error| {
            tracing::error!(?error, "cannot set up TLS; are CA certificates installed?");
            Failure::Tls
        })
    }
}

/// Applies the guard to the very DNS answer that the connection uses.
/// With a separate check beforehand, a second answer could lead to a private address.
#[derive(Clone)]
struct GuardedResolver {
    dns: Dns,
    guard: Guard,
}

impl GuardedResolver {
    /// Never an empty list.
    async fn admitted_addresses(&self, host: &str) -> Result<Vec<IpAddr>, Failure> {
        let mut addresses = match self.dns.addresses(host).await {
            Ok(addresses) if !addresses.is_empty() => addresses,
            Ok(_) | Err(DnsError::NoSuchName) => return Err(Failure::NoSuchHost),
            Err(DnsError::Failed | DnsError::Referral) => return Err(Failure::Dns),
        };
        addresses.retain(|address| self.guard.admits(*address));
        if addresses.is_empty() {
            return Err(Failure::NotPublic);
        }
        Ok(addresses)
    }
}

impl dns::Resolve for GuardedResolver {
    fn resolve(&self, name: dns::Name) -> dns::Resolving {
        let resolver = self.clone();
        Box::pin(async move {
            let addresses = resolver.admitted_addresses(name.as_str()).await?;
            let with_port = addresses
                .into_iter()
                .map(|address| SocketAddr::new(address, 0));
            Ok(Box::new(with_port) as dns::Addrs)
        })
    }
}

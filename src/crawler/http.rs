//! The only HTTP client for addresses that visitors or sites choose. The guard checks every connection.

use std::{
    net::{IpAddr, SocketAddr},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use ipnet::IpNet;
use moka::future::Cache;
use reqwest::{Response, dns, redirect};
use rustls_platform_verifier::BuilderVerifierExt;
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use url::{Host, Url};

use super::{Dns, DnsError, Failure, Guard, connections::Connections, failure::failure_of};

/// Any other port would let visitors probe services that are not web servers.
const WEB_PORTS: [u16; 4] = [80, 443, 8080, 8443];

const MAX_HEADERS: usize = 1000;
/// How many addresses of one name server are asked.
/// Several are needed, since some may be down or use an IP version that this machine cannot reach.
const MAX_ADDRESSES_ASKED: usize = 4;

/// A host's addresses are looked up again after this. They are kept a little longer, for the request that is about to leave.
const ADDRESSES_FRESH: Duration = Duration::from_secs(10);
const ADDRESSES_KEPT: Duration = Duration::from_secs(15);
const MOST_HOSTS_KEPT: u64 = 10_000;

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

/// A client with no cookies, no proxy and no automatic redirects.
#[derive(Clone)]
pub struct Http {
    resolver: Resolver,
    name_server_port: u16,
    /// Built on first use, because loading the system's certificates takes a while.
    tls: Arc<OnceLock<Result<rustls::ClientConfig, Failure>>>,
    connections: Arc<Connections>,
}

impl Http {
    pub fn new(network: &Network) -> Result<Self, NetworkError> {
        Ok(Self {
            resolver: Resolver(Arc::new(GuardedResolver {
                dns: Dns::through(&network.resolvers)?,
                guard: Guard::new(&network.allow),
                looked_up: Cache::builder()
                    .time_to_live(ADDRESSES_KEPT)
                    .max_capacity(MOST_HOSTS_KEPT)
                    .build(),
            })),
            name_server_port: network.name_server_port,
            tls: Arc::default(),
            connections: Arc::default(),
        })
    }

    pub fn dns(&self) -> &Dns {
        &self.resolver.0.dns
    }

    /// A direct line to a name server that a zone names, if the guard admits it.
    pub async fn name_server(&self, host: &str) -> Result<Dns, Failure> {
        let addresses = self.resolver.0.admitted_addresses(host).await?;
        let addresses = addresses.iter().copied().take(MAX_ADDRESSES_ASKED);
        let sockets: Vec<_> = addresses
            .map(|address| SocketAddr::new(address, self.name_server_port))
            .collect();
        Dns::at(&sockets).map_err(|_| Failure::Dns)
    }

    /// Only [`Request::send`](super::request::Request::send) calls this, once for each redirect.
    pub(super) async fn send(&self, request: reqwest::Request) -> Result<Response, Failure> {
        self.admit(request.url()).await?;
        let client = self
            .connections
            .client_for(request.url(), || self.build_client())?;
        client
            .execute(request)
            .await
            .map_err(|error| failure_of(&error))
    }

    /// Waits until one more request would not exhaust the process's sockets.
    pub(super) async fn room_for_request(&self) -> OwnedSemaphorePermit {
        self.connections.room_for_request().await
    }

    /// Resolves the host ahead of a request, so that no lookup comes between its turn and its leaving.
    pub(super) async fn look_up(&self, url: &Url) -> Result<Arc<[IpAddr]>, Failure> {
        let (Some(name), resolver) = (url.domain(), &self.resolver.0) else {
            return self.addresses_of(url).await;
        };
        match resolver.looked_up.get(name).await {
            Some((addresses, at)) if at.elapsed() < ADDRESSES_FRESH => Ok(addresses),
            _ => {
                let _room = self.room_for_request().await;
                let addresses = Box::pin(resolver.admitted_addresses(name)).await?;
                resolver
                    .looked_up
                    .insert(name.into(), (addresses.clone(), Instant::now()))
                    .await;
                Ok(addresses)
            }
        }
    }

    /// A literal address is given as it is, whether or not the guard admits it.
    async fn addresses_of(&self, url: &Url) -> Result<Arc<[IpAddr]>, Failure> {
        match url.host().ok_or(Failure::NoSuchHost)? {
            Host::Ipv4(address) => Ok([address.into()].into()),
            Host::Ipv6(address) => Ok([address.into()].into()),
            Host::Domain(name) => self.resolver.0.addresses_to_use(name).await,
        }
    }

    /// Checks what the resolver never sees: literal addresses and the port.
    async fn admit(&self, url: &Url) -> Result<(), Failure> {
        let is_web_port = url.port().is_none_or(|port| WEB_PORTS.contains(&port));
        if is_web_port && url.domain().is_some() {
            return Ok(());
        }
        let (guard, addresses) = (&self.resolver.0.guard, self.addresses_of(url).await?);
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
        let tls = self
            .tls
            .get_or_init(|| tls_for_sites().map_err(cannot_set_up));
        let client = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone()?)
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
            // Another crate may turn on reqwest's decoders. `read_body` decompresses, and the proxy must not.
            .no_gzip()
            .no_brotli()
            .no_deflate()
            .no_zstd()
            .pool_idle_timeout(Duration::from_secs(15))
            .pool_max_idle_per_host(self.connections.idle_per_site)
            .build();
        client.map_err(cannot_set_up)
    }
}

fn cannot_set_up(error: impl std::fmt::Debug) -> Failure {
    tracing::error!(?error, "cannot set up TLS; are CA certificates installed?");
    Failure::Tls
}

/// Trusts the system's roots, which `SSL_CERT_FILE` overrides.
pub fn tls_client_config() -> Result<rustls::ClientConfig, rustls::Error> {
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let config = rustls::ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?;
    Ok(config.with_platform_verifier()?.with_no_client_auth())
}

fn tls_for_sites() -> Result<rustls::ClientConfig, rustls::Error> {
    let mut config = tls_client_config()?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

/// Applies the guard to the very DNS answer that the connection uses.
/// With a separate check beforehand, a second answer could lead to a private address.
struct GuardedResolver {
    dns: Dns,
    guard: Guard,
    /// What [`Http::look_up`] has found. The DNS cache keeps no "no such record", so it would ask again for IPv6 each time.
    looked_up: Cache<String, (Arc<[IpAddr]>, Instant)>,
}

#[derive(Clone)]
struct Resolver(Arc<GuardedResolver>);

impl GuardedResolver {
    async fn addresses_to_use(&self, host: &str) -> Result<Arc<[IpAddr]>, Failure> {
        match self.looked_up.get(host).await {
            Some((addresses, _)) => Ok(addresses),
            None => Box::pin(self.admitted_addresses(host)).await,
        }
    }

    /// Never an empty list.
    async fn admitted_addresses(&self, host: &str) -> Result<Arc<[IpAddr]>, Failure> {
        let mut addresses = match self.dns.addresses(host).await {
            Ok(addresses) if !addresses.is_empty() => addresses,
            Ok(_) | Err(DnsError::NoSuchName) => return Err(Failure::NoSuchHost),
            Err(DnsError::Failed | DnsError::Referral) => return Err(Failure::Dns),
        };
        addresses.retain(|address| self.guard.admits(*address));
        if addresses.is_empty() {
            return Err(Failure::NotPublic);
        }
        Ok(addresses.into())
    }
}

impl dns::Resolve for Resolver {
    fn resolve(&self, name: dns::Name) -> dns::Resolving {
        let resolver = self.clone();
        Box::pin(async move {
            let addresses = resolver.0.addresses_to_use(name.as_str()).await?;
            let with_port =
                Vec::from_iter(addresses.iter().map(|address| SocketAddr::new(*address, 0)));
            Ok(Box::new(with_port.into_iter()) as dns::Addrs)
        })
    }
}

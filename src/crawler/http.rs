//! The one way out to addresses that others choose. Every connection passes the guard.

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
use crate::names::parse_url;

/// Any other port would let visitors probe services that are not web servers.
const WEB_PORTS: [u16; 4] = [80, 443, 8080, 8443];

/// RFC 9309 section 2.3.1.2 asks for at least five.
pub(super) const MAX_REDIRECTS: usize = 5;

const MAX_HEADERS: usize = 1000;
/// Of one name server. Some may be down, or of a family that this machine cannot reach.
const MAX_ADDRESSES_ASKED: usize = 4;

/// The `[network]` settings.
#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Network {
    /// Empty for the system's.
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

    /// Sends one request. The caller follows redirects, so that each hop comes through here.
    pub async fn get(&self, url: &Url, user_agent: &str) -> Result<Response, Failure> {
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
            // Shared out among a name's addresses, so that a silent one leaves time for the next.
            .connect_timeout(Duration::from_secs(10))
            // Browsers read such headers, so sites send them.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_HEADERS)
            .http2_max_header_list_size(256 << 10)
            // Its decoder stops after the first of several members, so `read_body` does this.
            .no_gzip()
            .pool_idle_timeout(Duration::from_secs(15))
            .build();
        client.map_err(|error| {
            tracing::error!(?error, "cannot set up TLS; are CA certificates installed?");
            Failure::Tls
        })
    }
}

/// Where a response redirects to, if it is a redirect.
pub(super) fn redirect_target(response: &Response) -> Result<Option<Url>, Failure> {
    if !response.status().is_redirection() {
        return Ok(None);
    }
    let location = response.headers().get(header::LOCATION);
    let location = location.map(|value| String::from_utf8_lossy(value.as_bytes()));
    let target = location.and_then(|location| response.url().join(&location).ok());
    let target = target.and_then(|target| parse_url(target.as_str()).ok());
    target.map(Some).ok_or(Failure::BadRedirect)
}

/// Filters as the connection is made, so that a second DNS answer cannot slip past the guard.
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

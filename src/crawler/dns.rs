//! Lookups through the operator's resolver, or at one name server directly.

use std::{
    net::{IpAddr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use futures_util::{FutureExt, StreamExt, stream::FuturesUnordered};
use hickory_resolver::{
    TokioResolver,
    config::{LookupIpStrategy, NameServerConfig, ResolveHosts, ResolverConfig, ResolverOpts},
    net::{self, NetError, runtime::TokioRuntimeProvider},
    proto::rr::{Name, RData, RecordType},
    system_conf::read_system_conf,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DnsError {
    #[error("the name does not exist")]
    NoSuchName,
    #[error("the name server failed or did not answer")]
    Failed,
    #[error("the name server points to another one")]
    Referral,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TxtAnswer {
    /// Each record with its strings joined.
    pub texts: Vec<String>,
    /// Where a CNAME at the name points.
    pub alias: Option<String>,
}

#[derive(Clone)]
pub struct Dns {
    /// One resolver for each server.
    /// A single resolver for several servers would give up as soon as one of them refuses.
    resolvers: Arc<[TokioResolver]>,
    /// The index of the resolver that gave the latest answer. It is asked first, since its cache may hold the next one.
    fastest: Arc<AtomicUsize>,
}

impl Dns {
    /// Uses these resolvers, or the system's if none is given.
    pub(super) fn through(resolvers: &[SocketAddr]) -> Result<Self, NetError> {
        if resolvers.is_empty() {
            let (system, options) = read_system_conf()?;
            return Self::build(system.name_servers().to_vec(), options);
        }
        Self::build(resolvers.iter().map(server).collect(), without_hosts_file())
    }

    /// Asks one authoritative server directly, at these addresses.
    /// Such a server has no cache, so new records show at once.
    pub(super) fn at(name_server: &[SocketAddr]) -> Result<Self, NetError> {
        let mut options = without_hosts_file();
        options.recursion_desired = false;
        Self::build(name_server.iter().map(server).collect(), options)
    }

    fn build(servers: Vec<NameServerConfig>, mut options: ResolverOpts) -> Result<Self, NetError> {
        let is_recursive = options.recursion_desired;
        options.ip_strategy = LookupIpStrategy::Ipv4AndIpv6;
        options.timeout = Duration::from_secs(if is_recursive { 4 } else { 2 });
        options.attempts = usize::from(is_recursive);
        // "No such record" is never cached, so that a record is found as soon as its owner has published it.
        options.negative_max_ttl = Some(Duration::ZERO);
        options.positive_max_ttl = Some(Duration::from_secs(60));
        let resolver = |server| {
            let config = ResolverConfig::from_name_servers(vec![server]);
            TokioResolver::builder_with_config(config, TokioRuntimeProvider::default())
                .with_options(options.clone())
                .build()
        };
        Ok(Self {
            resolvers: servers
                .into_iter()
                .map(resolver)
                .collect::<Result<_, _>>()?,
            fastest: Arc::default(),
        })
    }

    /// Asks all servers at once and takes the first answer. "No such record" counts as an answer too.
    async fn ask<'a, T, Answer: Future<Output = Result<T, NetError>>>(
        &'a self,
        question: impl Fn(&'a TokioResolver) -> Answer,
    ) -> Result<T, NetError> {
        let (count, first) = (self.resolvers.len(), self.fastest.load(Ordering::Relaxed));
        let asked = (0..count).map(|turn| (first + turn) % count);
        let mut answers: FuturesUnordered<_> = asked
            .map(|index| question(&self.resolvers[index]).map(move |answer| (index, answer)))
            .collect();
        let mut failure = NetError::NoConnections;
        while let Some((index, answer)) = answers.next().await {
            match answer {
                Err(error) if !is_answer(&error) => failure = error,
                answer => {
                    self.fastest.store(index, Ordering::Relaxed);
                    return answer;
                }
            }
        }
        Err(failure)
    }

    pub async fn addresses(&self, host: &str) -> Result<Vec<IpAddr>, DnsError> {
        let name = absolute(host)?;
        let found = self.ask(|resolver| resolver.lookup_ip(name.clone())).await;
        found
            .map(|found| found.iter().collect())
            .or_else(no_records)
    }

    /// The zone's name servers, or none if no zone begins at this name.
    pub async fn name_servers(&self, zone: &str) -> Result<Vec<String>, DnsError> {
        let records = self.records(zone, RecordType::NS).await?;
        let is_alias = records.iter().any(|data| matches!(data, RData::CNAME(_)));
        let servers = records.iter().filter_map(|data| match data {
            RData::NS(server) if !is_alias => Some(relative(&server.0)),
            _ => None,
        });
        Ok(servers.collect())
    }

    /// The zone that holds a name, read from the zone's SOA record.
    /// Servers send that record either as the answer or along with "no such record".
    pub async fn zone_of(&self, name: &str) -> Option<String> {
        let name = absolute(name).ok()?;
        match self
            .ask(|resolver| resolver.lookup(name.clone(), RecordType::SOA))
            .await
        {
            Ok(found) => {
                let mut records = found.answers().iter().chain(found.authorities());
                let start = records.find(|record| matches!(record.data, RData::SOA(_)));
                Some(relative(&start?.name))
            }
            Err(NetError::Dns(net::DnsError::NoRecordsFound(answer))) => {
                Some(relative(&answer.soa?.name))
            }
            Err(_) => None,
        }
    }

    pub async fn txt(&self, name: &str) -> Result<TxtAnswer, DnsError> {
        let mut answer = TxtAnswer::default();
        for data in self.records(name, RecordType::TXT).await? {
            match data {
                RData::TXT(txt) => {
                    let text = String::from_utf8_lossy(&txt.txt_data.concat()).into_owned();
                    answer.texts.push(text);
                }
                RData::CNAME(target) if answer.alias.is_none() => {
                    answer.alias = Some(relative(&target.0));
                }
                _ => {}
            }
        }
        Ok(answer)
    }

    /// The names that an address's PTR records give, through a CNAME too.
    pub async fn names_of(&self, address: IpAddr) -> Result<Vec<String>, DnsError> {
        let records = self
            .records(&Name::from(address).to_ascii(), RecordType::PTR)
            .await?;
        let names = records.iter().filter_map(|data| match data {
            RData::PTR(name) => Some(relative(&name.0)),
            _ => None,
        });
        Ok(names.collect())
    }

    /// Whether the host has this address. Only the matching record type (A or AAAA) is looked up, so that an answer for
    /// the other type cannot hide a failed lookup.
    pub async fn has_address(&self, host: &str, address: IpAddr) -> Result<bool, DnsError> {
        let kind = if address.is_ipv4() {
            RecordType::A
        } else {
            RecordType::AAAA
        };
        Ok(self
            .records(host, kind)
            .await?
            .iter()
            .any(|data| data.ip_addr() == Some(address)))
    }

    /// Where a CNAME at this name points.
    pub async fn alias(&self, name: &str) -> Result<Option<String>, DnsError> {
        let records = self.records(name, RecordType::CNAME).await?;
        Ok(records.iter().find_map(|data| match data {
            RData::CNAME(target) => Some(relative(&target.0)),
            _ => None,
        }))
    }

    /// Bypasses the cache, because these lookups decide whether an owner's proof is accepted.
    async fn records(&self, name: &str, kind: RecordType) -> Result<Vec<RData>, DnsError> {
        let name = absolute(name)?;
        for resolver in self.resolvers.iter() {
            resolver.clear_lookup_cache(name.clone(), kind);
        }
        let found = self
            .ask(|resolver| resolver.lookup(name.clone(), kind))
            .await;
        found
            .map(|found| {
                found
                    .answers()
                    .iter()
                    .map(|record| record.data.clone())
                    .collect()
            })
            .or_else(no_records)
    }
}

fn without_hosts_file() -> ResolverOpts {
    let mut options = ResolverOpts::default();
    options.use_hosts_file = ResolveHosts::Never;
    options
}

fn is_answer(error: &NetError) -> bool {
    matches!(error, NetError::Dns(net::DnsError::NoRecordsFound(_)))
}

fn server(address: &SocketAddr) -> NameServerConfig {
    let mut server = NameServerConfig::udp_and_tcp(address.ip());
    for connection in &mut server.connections {
        connection.port = address.port();
    }
    server
}

/// Built from labels, so that no search suffix is tried and an inner `_` is accepted.
fn absolute(name: &str) -> Result<Name, DnsError> {
    let labels = name.trim_end_matches('.').split('.').map(str::as_bytes);
    Name::from_labels(labels).map_err(|_| DnsError::NoSuchName)
}

fn relative(name: &Name) -> String {
    name.to_ascii().trim_end_matches('.').to_ascii_lowercase()
}

/// A name that exists without such records gives an empty answer; all else is an error.
fn no_records<T>(error: NetError) -> Result<Vec<T>, DnsError> {
    match error {
        _ if error.is_nx_domain() => Err(DnsError::NoSuchName),
        NetError::Dns(net::DnsError::NoRecordsFound(answer)) => match (answer.ns, answer.soa) {
            (Some(_), None) => Err(DnsError::Referral),
            _ => Ok(Vec::new()),
        },
        _ => Err(DnsError::Failed),
    }
}

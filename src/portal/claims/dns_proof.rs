//! Looks for a proof record, and works out why if it is missing.
//!
//! The zone's own name servers are asked first, so that an early try leaves no miss in the
//! resolver's cache. Only the resolver can say "found", so its DNSSEC check counts.

use std::{
    collections::{HashMap, hash_map::Entry},
    time::Duration,
};

use futures_util::future::join_all;

use super::{Finding, Observation, ProofRecord};
use crate::crawler::{Dns, DnsError, Http};

const MAX_NAME_SERVERS: usize = 4;
const MAX_ALIASES: usize = 4;
const TIME_LIMIT: Duration = Duration::from_secs(25);

/// What one server says about one name.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Sight {
    Proof,
    OtherCode,
    /// With its target.
    Alias(String),
    /// Among the servers of an alias's target.
    Disagreement,
    Nothing,
    Referral,
    Failed,
}

/// A server to ask, and the resolver for what lies outside its zone.
struct Witness<'a> {
    direct: Option<(String, Dns)>,
    resolver: &'a Dns,
}

impl Witness<'_> {
    /// A zone's own server stops at an alias, whose target may lie elsewhere.
    async fn see(&self, name: &str, record: &ProofRecord) -> Sight {
        let Some((_, server)) = &self.direct else {
            return sight(self.resolver, name, record).await;
        };
        match server.alias(name).await {
            Ok(None) => sight(server, name, record).await,
            Ok(Some(target)) => Sight::Alias(target),
            Err(error) => error.into(),
        }
    }

    fn says(&self, finding: Finding) -> Observation {
        let server = self.direct.as_ref().map(|(name, _)| name.clone());
        Observation { finding, server }
    }
}

impl From<DnsError> for Sight {
    fn from(error: DnsError) -> Self {
        match error {
            DnsError::NoSuchName => Self::Nothing,
            DnsError::Referral => Self::Referral,
            DnsError::Failed => Self::Failed,
        }
    }
}

async fn sight(dns: &Dns, name: &str, record: &ProofRecord) -> Sight {
    match dns.txt(name).await {
        Ok(answer) if answer.texts.iter().any(|text| record.is_in(text)) => Sight::Proof,
        Ok(answer) if answer.texts.iter().any(|text| record.resembles(text)) => Sight::OtherCode,
        Ok(answer) => answer.alias.map_or(Sight::Nothing, Sight::Alias),
        Err(error) => error.into(),
    }
}

pub async fn look(http: &Http, record: &ProofRecord) -> Observation {
    let resolver = Witness {
        direct: None,
        resolver: http.dns(),
    };
    let looked = tokio::time::timeout(TIME_LIMIT, look_with(http, &resolver, record)).await;
    looked.unwrap_or_else(|_| resolver.says(Finding::ServerFailure))
}

async fn look_with(http: &Http, resolver: &Witness<'_>, record: &ProofRecord) -> Observation {
    let (zone, mut answers) = ask_the_zone(http, &record.name(), record.zone(), record).await;
    // The zone's servers usually all name the same target, which is followed once.
    let mut followed = HashMap::new();
    for (_, seen) in &mut answers {
        if let Sight::Alias(target) = seen {
            *seen = match followed.entry(target.clone()) {
                Entry::Occupied(known) => Sight::clone(known.get()),
                Entry::Vacant(new) => new
                    .insert(follow_alias(http, seen.clone(), record).await)
                    .clone(),
            };
        }
    }
    let lacking = answers.iter().find(|(_, seen)| *seen != Sight::Proof);
    match lacking {
        Some((server, _)) if answers.iter().any(|(_, seen)| *seen == Sight::Proof) => {
            server.says(Finding::ServersDisagree)
        }
        Some((server, seen)) => server.says(explain(server, seen, &zone, record).await),
        None => resolver.says(match resolver.see(&record.name(), record).await {
            Sight::Proof => Finding::Found,
            Sight::Failed | Sight::Referral => Finding::ServerFailure,
            _ if !answers.is_empty() => Finding::ResolverLags,
            seen => explain(resolver, &seen, &zone, record).await,
        }),
    }
}

/// What an alias's target shows, or the alias if that is nothing. There too, the zone is asked before the resolver.
async fn follow_alias(http: &Http, mut seen: Sight, record: &ProofRecord) -> Sight {
    for _ in 0..MAX_ALIASES {
        let Sight::Alias(target) = &seen else { break };
        let (_, answers) = ask_the_zone(
            http,
            target,
            psl::domain_str(target).unwrap_or(target),
            record,
        )
        .await;
        let has_proof = answers.iter().any(|(_, there)| *there == Sight::Proof);
        let lacking = answers
            .into_iter()
            .map(|(_, there)| there)
            .find(|there| *there != Sight::Proof);
        let there = match lacking {
            Some(_) if has_proof => Sight::Disagreement,
            Some(there) => there,
            None => sight(http.dns(), target, record).await,
        };
        if there == Sight::Nothing {
            break;
        }
        seen = there;
    }
    seen
}

/// The zone that holds a name, and what those of its servers that can be reached say.
///
/// Goes down from the registered domain, so that the resolver is not asked for a name that
/// does not exist yet.
async fn ask_the_zone<'a>(
    http: &'a Http,
    name: &str,
    registered: &str,
    record: &ProofRecord,
) -> (String, Vec<(Witness<'a>, Sight)>) {
    let starts = name.rmatch_indices('.').map(|(dot, _)| dot + 1).chain([0]);
    let zones = starts
        .map(|start| &name[start..])
        .filter(|zone| zone.len() >= registered.len());
    for zone in zones.collect::<Vec<_>>() {
        let mut servers = http.dns().name_servers(zone).await.unwrap_or_default();
        if servers.is_empty() && zone != registered {
            continue;
        }
        servers.sort();
        servers.truncate(MAX_NAME_SERVERS);
        let ask = async |server: String| {
            let dns = http.name_server(&server).await.ok()?;
            let witness = Witness {
                direct: Some((server, dns)),
                resolver: http.dns(),
            };
            let seen = witness.see(name, record).await;
            (seen != Sight::Failed).then_some((witness, seen))
        };
        let mut answers: Vec<_> = join_all(servers.into_iter().map(ask))
            .await
            .into_iter()
            .flatten()
            .collect();
        let reached = answers.len();
        answers.retain(|(_, seen)| *seen != Sight::Referral);
        if reached == 0 || !answers.is_empty() {
            return (zone.to_owned(), answers);
        }
    }
    (registered.to_owned(), Vec::new())
}

async fn explain(witness: &Witness<'_>, seen: &Sight, zone: &str, record: &ProofRecord) -> Finding {
    let doubled = format!("{}.{zone}", record.name());
    let (at_doubled, at_domain) = tokio::join!(
        witness.see(&doubled, record),
        witness.see(record.domain.as_str(), record)
    );
    let is_unregistered =
        async || witness.resolver.name_servers(record.zone()).await == Err(DnsError::NoSuchName);
    match seen {
        _ if at_doubled == Sight::Proof => Finding::NameDoubled,
        _ if at_domain == Sight::Proof => Finding::OnDomainItself,
        Sight::OtherCode => Finding::OtherCode,
        Sight::Disagreement => Finding::ServersDisagree,
        Sight::Alias(_) => Finding::Alias,
        _ if witness.direct.is_none() && is_unregistered().await => Finding::NoSuchDomain,
        _ => Finding::NotYet,
    }
}

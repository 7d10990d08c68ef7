//! Looks for a proof record, and works out why if it is missing.
//!
//! The zone's own name servers are asked first, so that an early try leaves no miss in the
//! resolver's cache. Only the resolver can say "found", so its DNSSEC check counts.

use std::{
    collections::{HashMap, hash_map::Entry},
    time::Duration,
};

use futures_util::future::join_all;

use super::{Observation, ProofFinding, ProofRecord};
use crate::{
    crawler::{Dns, DnsError, Http},
    names::Host,
    profile::Profile,
};

const MAX_NAME_SERVERS: usize = 4;
const MAX_ALIASES: usize = 4;
const TIME_LIMIT: Duration = Duration::from_secs(25);
/// Limits the search for a new claim's zone, because a visitor is waiting.
/// After a timeout, the first look for the proof finds the zone.
const ZONE_TIME_LIMIT: Duration = Duration::from_secs(2);

/// What one server says about one name.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Sight {
    Proof,
    /// A record with the wrong value, and what is wrong with it.
    WrongValue(ProofFinding),
    /// The name is an alias (CNAME) for this target.
    Alias(String),
    /// The name is an alias, and only some name servers of its target have the proof.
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

impl<'a> Witness<'a> {
    fn resolver(http: &'a Http) -> Self {
        Self {
            direct: None,
            resolver: http.dns(),
        }
    }

    /// Asks for the record.
    /// A zone's own server is asked for an alias first, because it cannot follow one out of its zone.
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

    /// The zone that holds the domain. None where that must be the registered domain, or if nobody answers.
    async fn zone_of(&self, record: &ProofRecord) -> Option<Host> {
        let (domain, registered) = (&record.domain, record.registered());
        if domain.as_str() == registered {
            return None;
        }
        let dns = self
            .direct
            .as_ref()
            .map_or(self.resolver, |(_, server)| server);
        let zone = Host::try_from(dns.zone_of(domain.as_str()).await?).ok()?;
        // If the domain is an alias, the answer names the zone of its target. Such a zone is ignored.
        (domain.is_within(&zone) && zone.as_str().len() >= registered.len()).then_some(zone)
    }

    fn says(&self, finding: ProofFinding) -> Observation {
        let server = self.direct.as_ref().map(|(name, _)| name.clone());
        Observation {
            finding,
            server,
            zone: None,
        }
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
    let answer = match dns.txt(name).await {
        Ok(answer) => answer,
        Err(error) => return error.into(),
    };
    // Of several records, the proof counts first and another claim's code last, because that code says the least about
    // this owner's mistake.
    let findings = answer.texts.iter().filter_map(|text| record.judge(text));
    match findings.min_by_key(|finding| {
        (
            *finding != ProofFinding::Found,
            *finding == ProofFinding::OtherCode,
        )
    }) {
        Some(ProofFinding::Found) => Sight::Proof,
        Some(mistake) => Sight::WrongValue(mistake),
        None => answer.alias.map_or(Sight::Nothing, Sight::Alias),
    }
}

/// The zone in which a new claim's record belongs, so that its short name is right from the start.
pub async fn find_zone(http: &Http, profile: &Profile, domain: &Host) -> Option<Host> {
    let record = ProofRecord::new(ProofRecord::label(profile), domain, "");
    if domain.as_str() == record.registered() {
        return None;
    }
    let find = async {
        let answers = ask_the_zone(http, &record.name(), record.registered(), &record).await;
        match answers.first() {
            Some((server, _)) => server.zone_of(&record).await,
            None => Witness::resolver(http).zone_of(&record).await,
        }
    };
    tokio::time::timeout(ZONE_TIME_LIMIT, find).await.ok()?
}

pub async fn look(http: &Http, record: &ProofRecord) -> Observation {
    let resolver = Witness::resolver(http);
    let looked = tokio::time::timeout(TIME_LIMIT, look_with(http, &resolver, record)).await;
    looked.unwrap_or_else(|_| resolver.says(ProofFinding::ServerFailure))
}

async fn look_with(http: &Http, resolver: &Witness<'_>, record: &ProofRecord) -> Observation {
    let mut answers = ask_the_zone(http, &record.name(), record.registered(), record).await;
    let zone = answers
        .first()
        .map_or(resolver, |(server, _)| server)
        .zone_of(record)
        .await;
    let record = &record.clone().in_zone(zone.as_ref());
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
    let observation = match lacking {
        Some((server, _)) if answers.iter().any(|(_, seen)| *seen == Sight::Proof) => {
            server.says(ProofFinding::ServersDisagree)
        }
        Some((server, seen)) => server.says(explain(server, seen, record).await),
        None => resolver.says(match resolver.see(&record.name(), record).await {
            Sight::Proof => ProofFinding::Found,
            Sight::Failed | Sight::Referral => ProofFinding::ServerFailure,
            _ if !answers.is_empty() => ProofFinding::ResolverLags,
            seen => explain(resolver, &seen, record).await,
        }),
    };
    Observation {
        zone,
        ..observation
    }
}

/// Follows an alias and says what its target holds. If the target holds nothing, the alias itself is returned.
/// The target's own name servers are asked before the resolver.
async fn follow_alias(http: &Http, mut seen: Sight, record: &ProofRecord) -> Sight {
    for _ in 0..MAX_ALIASES {
        let Sight::Alias(target) = &seen else { break };
        let answers = ask_the_zone(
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

/// Asks the name servers of the zone that holds a name. Servers that cannot be reached are left out.
///
/// Goes down from the registered domain, so that the resolver is not asked for a name that
/// does not exist yet.
async fn ask_the_zone<'a>(
    http: &'a Http,
    name: &str,
    registered: &str,
    record: &ProofRecord,
) -> Vec<(Witness<'a>, Sight)> {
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
            return answers;
        }
    }
    Vec::new()
}

async fn explain(witness: &Witness<'_>, seen: &Sight, record: &ProofRecord) -> ProofFinding {
    let is_there = async |(name, finding): (String, ProofFinding)| {
        (witness.see(&name, record).await == Sight::Proof).then_some(finding)
    };
    let misplaced = join_all(record.wrong_names().into_iter().map(is_there)).await;
    let is_unregistered = async || {
        witness.resolver.name_servers(record.registered()).await == Err(DnsError::NoSuchName)
    };
    match (misplaced.into_iter().flatten().next(), seen) {
        (Some(finding), _) | (_, &Sight::WrongValue(finding)) => finding,
        (_, Sight::Disagreement) => ProofFinding::ServersDisagree,
        (_, Sight::Alias(_)) => ProofFinding::Alias,
        _ if witness.direct.is_none() && is_unregistered().await => ProofFinding::NoSuchDomain,
        _ => ProofFinding::NotYet,
    }
}

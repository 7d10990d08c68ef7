//! What applies to a claim's site now. It is read from the copy of the list that answers workers.

use std::{borrow::Cow, time::Duration};

use super::{
    Claim, Method, RequestTerms,
    outcome::{Fate, Met, Obstacle},
    store::Request,
    terms::{Kind, is_tenant},
};
use crate::{
    crawler::ListView,
    exclusions::{Effect, Entry, Scope, Source, Target},
    i18n::{Language, Message},
    names::UrlParts,
    portal::{
        entries,
        platform::{Error, Portal, Result},
    },
    profile::Profile,
};

/// Limits how many entries for parts of the site are loaded, since others may have made any number of them.
const MOST_PARTS: i64 = 1000;
const MOST_BYTES_OF_PARTS: usize = 1 << 20;
/// How long after its last proof a claim may see others' entries for parts of the site.
/// After that, the domain may well have a new owner.
const SIGHT_LIFETIME: Duration = Duration::from_secs(365 * 86_400);

pub struct InForce {
    pub site: Target,
    /// Each bot, with the strictest effect that holds for the site as a whole.
    pub bots: Vec<(String, Option<Effect>)>,
    /// The widest first.
    pub entries: Vec<Applying>,
    pub gap: Option<Gap>,
    /// Whether mirrors obey entries for the site that a restore took off the list.
    pub has_vanished: bool,
}

/// Why some entries for the site may be left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// The claim has no current proof. Anyone can start a claim, and the paths that others excluded can be private.
    NeedsProof,
    TooMany,
}

pub struct Applying {
    /// As workers get it.
    pub entry: Entry,
    /// Its bots as they are called today.
    bots: Vec<String>,
    pub source: Source,
    /// The claim's own request that made it.
    pub request: Option<i64>,
    /// Whether a stricter entry leaves it without effect for now.
    pub is_outdone: bool,
    /// Without a current proof, nobody is told whether staff or an owner made it.
    shows_source: bool,
}

impl InForce {
    pub async fn of(portal: &Portal, claim: &Claim, requests: &[Request]) -> Result<Self> {
        entries::feed::sync(portal)
            .await
            .map_err(|_| Error::Stale)?;
        let (site, now) = (claim.site(), portal.clock.now());
        let sees_parts = claim.retired_at.is_none()
            && claim
                .proved_at
                .is_some_and(|at| now < at.0 + SIGHT_LIFETIME);
        let own: Vec<_> = requests.iter().map(|request| request.id).collect();
        let mut stored = entries::standing_of_requests(&portal.db, &own).await?;
        stored.extend(entries::standing_over(portal, &site.host).await?);
        let mut gap = Some(Gap::NeedsProof);
        if sees_parts {
            let mut parts = entries::standing_within(portal, &site.host, MOST_PARTS).await?;
            let mut bytes = 0;
            let is_full = parts.len() as i64 == MOST_PARTS;
            parts.retain(|stored| {
                bytes += stored.entry.target.text_length();
                bytes <= MOST_BYTES_OF_PARTS
            });
            gap = (is_full || bytes > MOST_BYTES_OF_PARTS).then_some(Gap::TooMany);
            stored.extend(parts);
        }
        stored.sort_by_key(|stored| stored.id);
        stored.dedup_by_key(|stored| stored.id);

        let host = Target::host(site.host.clone());
        let is_shown = |(entry, _, request): &(Entry, Source, Option<i64>)| {
            let is_part =
                site.contains(&entry.target) && !is_tenant(&entry.target.host, &claim.domain);
            !entry.effect.has_ended(now)
                && (request.is_some() || entry.target.contains(&host) || sees_parts && is_part)
        };
        let names = || portal.profile().bots.iter().map(|bot| &bot.name);
        let (bots, mut entries) = portal.mirror.consult(|list| {
            let held = stored
                .into_iter()
                .filter(|stored| list.holds(&stored.entry));
            let held = held.map(|stored| {
                let request = stored.request_id.filter(|id| own.contains(id));
                (stored.entry, stored.source, request)
            });
            let applying = |(entry, source, request): (Entry, _, _)| Applying {
                is_outdone: is_outdone(list, names(), &entry),
                bots: portal.profile().current_names(&entry.bots),
                shows_source: sees_parts,
                entry,
                source,
                request,
            };
            (
                Vec::from_iter(names().map(|bot| (bot.clone(), strictest(list, &site, bot)))),
                Vec::from_iter(held.filter(is_shown).map(applying)),
            )
        })?;
        entries.sort_by_cached_key(|Applying { entry, .. }| {
            let target = &entry.target;
            (target.scope, target.host.reversed(), entry.clone())
        });
        let vanished = entries::vanished::missing_within(portal, &site.host).await?;
        let mut vanished = vanished
            .into_iter()
            .map(|listed| (listed.entry, listed.provenance.source, None));
        let has_vanished = vanished.any(|entry| is_shown(&entry));
        Ok(Self {
            has_vanished,
            site,
            bots,
            entries,
            gap,
        })
    }

    pub fn is_site_removed(&self) -> bool {
        self.bots
            .iter()
            .all(|(_, effect)| *effect == Some(Effect::Removed))
    }

    /// Whether every entry of this request is on the list.
    pub fn holds(&self, request: &Request) -> bool {
        let made = |applying: &&Applying| applying.request == Some(request.id);
        self.entries.iter().filter(made).count() == request.terms.0.entries().len()
    }

    /// What a request would do to each entry, if it were carried out now.
    pub fn fates<'a>(
        &'a self,
        profile: &Profile,
        terms: &RequestTerms,
        proof: Method,
    ) -> impl Iterator<Item = (&'a Applying, Fate)> {
        self.entries
            .iter()
            .map(move |applying| (applying, terms.fate_of(profile, proof, applying.met())))
    }

    /// Why a request that was carried out does not have its whole effect now.
    pub fn obstacles(&self, profile: &Profile, request: &Request) -> Vec<Obstacle> {
        let (terms, proof) = (&request.terms.0, request.proved_by.unwrap_or_default());
        let at_the_time = request
            .outcome
            .as_ref()
            .map(|outcome| &outcome.0.still_applies);
        // Entries that came after a lift are no obstacles to it.
        let counts = |obstacle: &Obstacle| match terms.kind {
            Kind::Lift => at_the_time.is_some_and(|known| known.contains(obstacle)),
            _ => self.holds(request),
        };
        let obstacle = |(_, fate)| match fate {
            Fate::Remains(obstacle) => Some(obstacle),
            _ => None,
        };
        let mut obstacles: Vec<_> = self
            .fates(profile, terms, proof)
            .filter_map(obstacle)
            .collect();
        obstacles.sort();
        obstacles.dedup();
        obstacles.retain(counts);
        obstacles
    }
}

impl Applying {
    fn met(&self) -> Met<'_> {
        Met {
            entry: &self.entry,
            source: self.source,
            is_own: self.request.is_some(),
        }
    }

    /// Such as "Paused until 1 March 2027 for all bots".
    pub fn effect(&self, language: Language) -> Message {
        let bots = match self.bots.is_empty() {
            true => language.say(&Message::new("now-all-bots")),
            false => language.list(&self.bots),
        };
        Message::new("now-entry")
            .with("effect", effect_in_words(self.entry.effect, language))
            .with("bots", bots)
    }

    /// Who asked, without naming anyone.
    pub fn origin(&self) -> Message {
        match self.request {
            Some(_) => Message::new("now-yours"),
            None if !self.shows_source => Message::new("now-not-yours"),
            None if self.source.is_owner() => Message::new("now-another-proof"),
            None => Message::new("now-staff"),
        }
    }

    pub fn text(&self, language: Language) -> String {
        let parts = [
            entries::coverage(&self.entry.target),
            self.effect(language),
            self.origin(),
        ];
        let [covered, effect, origin] = parts.map(|part| language.say(&part));
        format!("{covered}: {effect}. {origin}")
    }
}

pub fn effect_in_words(effect: Effect, language: Language) -> String {
    language.say(&match effect {
        Effect::Removed => Message::new("now-removed"),
        Effect::Paused { until } => {
            Message::new("now-paused").with("until", language.deadline(until))
        }
        Effect::Slowed { delay } => Message::new("now-slowed").with(
            "delay",
            language.duration(Duration::from_secs(delay.into())),
        ),
    })
}

/// Whether the entry applies to at least one of these bots, and a stricter entry overrides it for every such bot.
fn is_outdone<'a>(
    list: &ListView<'_>,
    bots: impl Iterator<Item = &'a String>,
    entry: &Entry,
) -> bool {
    let is_stricter = |effect: Effect| effect.is_stricter_than(entry.effect);
    let mut bound = bots.filter(|bot| entry.concerns(Some(bot))).peekable();
    bound.peek().is_some()
        && bound.all(|bot| strictest(list, &entry.target, bot).is_some_and(is_stricter))
}

/// What the list tells a worker about every address that the target covers.
fn strictest(list: &ListView<'_>, target: &Target, bot: &str) -> Option<Effect> {
    list.status(&AnyAddress::in_target(target), Some(bot))
        .strictest()
}

/// An address inside a target that no narrower entry covers.
struct AnyAddress {
    host: String,
    path: String,
}

impl AnyAddress {
    fn in_target(target: &Target) -> Self {
        // Makes up an address that no narrower entry can match: no entry's name holds a `~`, and no entry's path is
        // empty.
        let (label, end) = match target.scope {
            Scope::Domain => ("~.", ""),
            Scope::Prefix => ("", "/%00"),
            Scope::Host | Scope::Url => ("", ""),
        };
        Self {
            host: format!("{label}{}", target.host),
            path: format!("{}{end}", target.path()),
        }
    }
}

impl UrlParts for AnyAddress {
    fn host_name(&self) -> &str {
        &self.host
    }

    fn path_and_query(&self) -> Cow<'_, str> {
        self.path.as_str().into()
    }
}

use std::{borrow::Cow, iter};

use foldhash::HashMap;
use jiff::Timestamp;
use memchr::{memchr, memrchr_iter};

use super::{
    Effect, Entry, Listed, Provenance, Scope, Status, Target, entry::concern, filter::HostFilter,
    includes_bots, store::KeyStore,
};
use crate::names::{UrlParts, canonical_path};

/// An entry apart from its host and path. Few distinct ones exist, so they are stored by number.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Details {
    scope: Scope,
    bots: Vec<String>,
    effect: Effect,
    provenance: Provenance,
}

fn key_of(Entry { target, .. }: &Entry) -> Cow<'_, str> {
    match &target.path {
        Some(path) => format!("{}{path}", target.host).into(),
        None => target.host.as_str().into(),
    }
}

/// The list in memory. Equal entries count separately: lifting one leaves the other.
#[derive(Debug, Clone)]
pub struct EntrySet {
    /// Keyed by host and path.
    entries: KeyStore,
    /// Rules out most unlisted hosts quickly. A lifted entry's host stays in the filter until the filter is rebuilt.
    filter: HostFilter,
    details: Vec<Details>,
    detail_numbers: HashMap<Details, u32>,
    /// How many entries with a path each host has. Most hosts have none, so their URLs' paths need not be parsed.
    path_entries_by_host: HashMap<Box<str>, u32>,
    longest_key: usize,
    /// Whether any entry is for a whole top-level domain. If none is, as is usual, each URL needs one lookup less.
    has_top_level_entry: bool,
}

impl Default for EntrySet {
    fn default() -> Self {
        // Number 0 takes the least room, so the commonest details get it.
        let full_removal = Details {
            scope: Scope::Domain,
            bots: Vec::new(),
            effect: Effect::Removed,
            provenance: Provenance::default(),
        };
        Self {
            entries: KeyStore::default(),
            filter: HostFilter::for_hosts(0),
            details: vec![full_removal.clone()],
            detail_numbers: HashMap::from_iter([(full_removal, 0)]),
            path_entries_by_host: HashMap::default(),
            longest_key: 0,
            has_top_level_entry: false,
        }
    }
}

impl EntrySet {
    pub fn with_capacity(entries: usize) -> Self {
        Self {
            entries: KeyStore::with_capacity(entries),
            filter: HostFilter::for_hosts(entries),
            ..Self::default()
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.listed().map(|listed| listed.entry)
    }

    /// Every entry with its provenance, in no particular order.
    pub fn listed(&self) -> impl Iterator<Item = Listed> {
        self.entries.iter().map(|(key, number)| {
            let details = &self.details[number as usize];
            let target = str::from_utf8(key)
                .ok()
                .and_then(|key| Target::from_canonical(details.scope, key));
            let entry = Entry {
                target: target.expect("each key was made from a target"),
                bots: details.bots.clone(),
                effect: details.effect,
            };
            Listed {
                entry,
                provenance: details.provenance.clone(),
            }
        })
    }

    pub fn contains(&self, entry: &Entry) -> bool {
        self.find(entry, |details| details.bots == entry.bots)
            .is_some()
    }

    /// Whether the entry is there with its kind of provenance, and for at least the bots that it was made for.
    pub fn accounts_for(&self, Listed { entry, provenance }: &Listed) -> bool {
        let asked = provenance.asked_of(&entry.bots);
        let fits = |details: &Details| {
            // An entry made for an unknown bot applies to all bots only until that name is known.
            // So it cannot replace an entry that was made for all bots.
            let is_wide_enough = !asked.is_empty() || details.provenance.named_bots.is_empty();
            is_wide_enough
                && includes_bots(&details.bots, asked)
                && details.provenance.stands_in_for(provenance)
        };
        self.find(entry, fits).is_some()
    }

    /// Finds a stored entry with this target and effect whose details pass `fits`. Returns its index in `self.details`.
    fn find(&self, entry: &Entry, fits: impl Fn(&Details) -> bool) -> Option<u32> {
        let mut found = None;
        self.entries
            .for_each_number(key_of(entry).as_bytes(), |number| {
                let details = &self.details[number as usize];
                if (details.scope, details.effect) == (entry.target.scope, entry.effect)
                    && fits(details)
                {
                    found = Some(number);
                }
            });
        found
    }

    /// Gives back the memory that loading left unused.
    pub fn shrink(&mut self) {
        self.entries.shrink();
    }

    pub fn add(&mut self, entry: &Entry, provenance: Provenance) {
        let numbered = self.detail_numbers.entry(Details {
            scope: entry.target.scope,
            bots: entry.bots.clone(),
            effect: entry.effect,
            provenance,
        });
        let number = *numbered.or_insert_with_key(|details| {
            self.details.push(details.clone());
            self.details.len() as u32 - 1
        });
        let key = key_of(entry);
        self.entries.insert(key.as_bytes(), number);
        self.filter.insert(entry.target.host.as_str().as_bytes());
        if self.filter.is_full() {
            self.enlarge_filter();
        }
        self.has_top_level_entry |= !key.contains('.');
        self.longest_key = self.longest_key.max(key.len());
        if entry.target.path.is_some() {
            let host = entry.target.host.as_str().into();
            *self.path_entries_by_host.entry(host).or_default() += 1;
        }
    }

    fn enlarge_filter(&mut self) {
        self.filter = HostFilter::for_hosts(self.len() + self.len() / 2);
        for (key, _) in self.entries.iter() {
            self.filter
                .insert(&key[..memchr(b'/', key).unwrap_or(key.len())]);
        }
    }

    /// Takes one such entry off the list, and says whether there was one. It prefers the one with this provenance.
    pub fn lift(&mut self, entry: &Entry, provenance: &Provenance) -> bool {
        let find = |wanted: Option<&Provenance>| {
            self.find(entry, |details| {
                details.bots == entry.bots
                    && wanted.is_none_or(|wanted| *wanted == details.provenance)
            })
        };
        let number = [Some(provenance), Some(&Provenance::default()), None]
            .into_iter()
            .find_map(find);
        self.remove(entry, number)
    }

    /// Lifts every entry that has this entry's target and effect, and was made only for bots that this entry covers.
    pub fn lift_included_in(&mut self, entry: &Entry) {
        let is_included = |details: &Details| {
            includes_bots(&entry.bots, details.provenance.asked_of(&details.bots))
        };
        while self.remove(entry, self.find(entry, is_included)) {}
    }

    fn remove(&mut self, entry: &Entry, number: Option<u32>) -> bool {
        let (key, host) = (key_of(entry), entry.target.host.as_str());
        let lifted = number.is_some_and(|number| self.entries.remove(key.as_bytes(), number));
        if lifted
            && entry.target.path.is_some()
            && let Some(count) = self.path_entries_by_host.get_mut(host)
        {
            *count -= 1;
            if *count == 0 {
                self.path_entries_by_host.remove(host);
            }
        }
        lifted
    }

    /// What the list says about a URL, for one bot or for any.
    #[inline(always)]
    pub fn status(&self, url: &impl UrlParts, bot: Option<&str>, now: Timestamp) -> Status {
        match self.filter.may_concern(url.host_name().as_bytes()) {
            true => self.look_up(url, bot, now),
            false => Status::default(),
        }
    }

    /// Makes [`status`](Self::status) faster for these URLs, by loading their records into the CPU's cache together.
    pub fn prefetch<'a>(&self, urls: impl Iterator<Item = &'a (impl UrlParts + 'a)>) {
        let hosts = urls.map(|url| url.host_name().as_bytes());
        let concerned = hosts.filter(|host| self.filter.may_concern(host));
        self.entries
            .prefetch(concerned.flat_map(|host| iter::once(host).chain(self.names_above(host))));
    }

    /// The host's parent domains, shortest first. Domains that no entry could be for are left out.
    fn names_above<'a>(&self, host: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let names = memrchr_iter(b'.', host).map(|dot| &host[dot + 1..]);
        names
            .skip(usize::from(!self.has_top_level_entry))
            .take_while(|name| name.len() <= self.longest_key)
    }

    /// Kept out of line, so that the usual answer takes few instructions.
    #[inline(never)]
    fn look_up(&self, url: &impl UrlParts, bot: Option<&str>, now: Timestamp) -> Status {
        let mut status = Status::default();
        self.visit_covering(url, bot, |_, details| {
            status = status.and(Status::of(details.effect, now))
        });
        status
    }

    /// The slow-downs that cover a URL. Each is its delay in seconds, and a text that names its target and bots.
    pub fn slow_downs(&self, url: &impl UrlParts, bot: &str) -> Vec<(u32, String)> {
        let mut found = Vec::new();
        self.visit_covering(
            url,
            Some(bot),
            |key,
             Details {
                 scope,
                 bots,
                 effect,
                 ..
             }| {
                let name = || {
                    format!(
                        "{scope} {} {}",
                        String::from_utf8_lossy(key),
                        bots.join(",")
                    )
                };
                found.extend(effect.delay().map(|delay| (delay, name())));
            },
        );
        found
    }

    fn visit_covering(
        &self,
        url: &impl UrlParts,
        bot: Option<&str>,
        mut visit: impl FnMut(&[u8], &Details),
    ) {
        let host = url.host_name();
        let mut consider = |key: &[u8], is_covering: fn(Scope) -> bool| {
            self.entries.for_each_number(key, |number| {
                let details = &self.details[number as usize];
                if is_covering(details.scope) && concern(&details.bots, bot) {
                    visit(key, details);
                }
            });
        };
        for name in self.names_above(host.as_bytes()) {
            consider(name, |scope| scope == Scope::Domain);
        }
        consider(host.as_bytes(), |scope| {
            matches!(scope, Scope::Domain | Scope::Host)
        });
        if self.path_entries_by_host.contains_key(host) {
            let key = format!("{host}{}", canonical_path(&url.path_and_query()));
            consider(key.as_bytes(), |scope| scope == Scope::Url);
            if let Some(page) = super::tracking::without_tracking(&key) {
                consider(page.as_bytes(), |scope| scope == Scope::Url);
            }
            let path_end = key.find('?').unwrap_or(key.len());
            let slashes = key[..path_end].match_indices('/').map(|(at, _)| at);
            let segment_edges = slashes.chain(iter::once(path_end));
            for edge in segment_edges.take_while(|edge| *edge <= self.longest_key) {
                consider(&key.as_bytes()[..edge], |scope| scope == Scope::Prefix);
            }
        }
    }
}

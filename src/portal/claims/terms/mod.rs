//! A request's terms: what the owner asks for, apart from what has become of it.
//!
//! Released names call them a wish: a column, two schemas and the codes of errors.

mod examples;
mod input;
mod words;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::{examples::Examples, input::RequestInput};
use crate::{
    exclusions::{Effect, Entry, Scope, Target},
    names::Host,
    profile::Profile,
};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    #[default]
    Remove,
    Pause,
    Slow,
    Lift,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = Wish)]
pub struct RequestTerms {
    pub kind: Kind,
    pub targets: Vec<Target>,
    /// Empty for all bots.
    pub bots: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub until: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<u32>,
    /// Whether it may end the claim's own removal of the same target and bots.
    #[serde(default)]
    pub replace: bool,
}

/// Whether the host is someone else's site, as under `github.io`, that the holder of `domain` merely hosts.
pub fn is_tenant(host: &Host, domain: &Host) -> bool {
    let registered = host.registered();
    registered.is_some_and(|registered| registered.len() > domain.as_str().len())
}

impl RequestTerms {
    pub fn effect(&self) -> Effect {
        Effect::implied_by(self.until, self.delay)
    }

    /// The request as it is once the owner has confirmed that it may end a removal.
    pub fn confirmed(&self) -> Self {
        Self {
            replace: true,
            ..self.clone()
        }
    }

    pub fn repeats(&self, other: &Self) -> bool {
        self.confirmed() == other.confirmed()
    }

    pub fn is_within(&self, reach: &Target) -> bool {
        self.targets.iter().all(|target| reach.contains(target))
    }

    /// The entries that the request adds to the list. A lift adds none.
    pub fn entries(&self) -> Vec<Entry> {
        let entry = |target: &Target| Entry {
            target: target.clone(),
            bots: self.bots.clone(),
            effect: self.effect(),
        };
        self.targets
            .iter()
            .filter(|_| self.kind != Kind::Lift)
            .map(entry)
            .collect()
    }

    /// Whether a path of it holds a `*`, which is no wildcard.
    pub fn has_star(&self) -> bool {
        self.targets.iter().any(Target::has_star)
    }

    /// Whether this request replaces every entry that the earlier request would add.
    pub fn supersedes(&self, profile: &Profile, earlier: &Self) -> bool {
        earlier.kind != Kind::Lift
            && earlier
                .entries()
                .iter()
                .all(|entry| self.matches(profile, entry))
    }

    /// The part of the request that a proof covering `reach` allows, or `None` if it allows nothing.
    ///
    /// Where the bare domain only redirects to `www`, the pages that the owner named there live on `www`.
    pub fn provable(&self, domain: &Host, reach: &Target) -> Option<Self> {
        let moved_to_www = || {
            let www = domain.child("www").filter(|www| *www == reach.host)?;
            let mut moved = self.clone();
            for target in moved
                .targets
                .iter_mut()
                .filter(|target| target.host == *domain)
            {
                target.host = www.clone();
            }
            moved.within(reach)
        };
        moved_to_www().or_else(|| self.within(reach))
    }

    fn within(&self, reach: &Target) -> Option<Self> {
        let narrowed = self.targets.iter().map(|target| {
            if target.contains(reach) {
                reach
            } else {
                target
            }
        });
        let mut targets: Vec<_> = narrowed
            .filter(|target| reach.contains(target))
            .cloned()
            .collect();
        targets.sort();
        targets.dedup();
        (!targets.is_empty()).then(|| Self {
            targets,
            ..self.clone()
        })
    }

    /// Whether it reaches the sites of tenants.
    pub fn concerns_tenants(&self, domain: &Host) -> bool {
        self.targets.iter().any(|target| {
            is_tenant(&target.host, domain)
                || target.scope == Scope::Domain
                    && (target.host.is_public_suffix() || target.host.is_above_suffix())
        })
    }
}

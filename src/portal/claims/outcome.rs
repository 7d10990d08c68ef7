//! What a request does to the entries that stand: which it lifts or replaces, and which remain in its way.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Method, RequestTerms, terms::Kind};
use crate::{
    exclusions::{Effect, Entry, Source, includes_bots},
    portal::{
        entries::{StoredEntry, Writer},
        platform::Result,
    },
    profile::Profile,
};

/// What a request did to other entries, and why anything still applied then.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct Outcome {
    /// How many entries it took off the list.
    pub lifted: usize,
    /// The claim's earlier requests whose entries it replaced.
    pub replaced: Vec<i64>,
    pub still_applies: Vec<Obstacle>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    /// Staff made or imported the entry.
    Operator,
    /// It covers more names, paths or bots than the lift.
    Wider,
    /// DNS proved it, and this claim has only a file.
    NeedsDns,
    /// An owner's entry asks for more than this pause or slow-down, and the stricter one counts.
    Stricter,
}

/// What a request does to one standing entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Untouched,
    /// It is lifted or replaced.
    Ends,
    Remains(Obstacle),
}

/// A standing entry, as a request meets it.
pub struct Met<'a> {
    pub entry: &'a Entry,
    pub source: Source,
    /// Whether an earlier request of the same claim made it.
    pub is_own: bool,
}

impl RequestTerms {
    /// Whether it has the entry's target and bots, and so takes its place.
    pub fn matches(&self, profile: &Profile, entry: &Entry) -> bool {
        let [own, others] = [&self.bots, &entry.bots].map(|bots| profile.current_names(bots));
        let has_same_bots = includes_bots(&own, &others) && includes_bots(&others, &own);
        self.kind != Kind::Lift && has_same_bots && self.targets.contains(&entry.target)
    }

    /// Whether taking this entry's place would end a removal, which the owner must confirm.
    pub fn would_end_removal(&self, profile: &Profile, entry: &Entry) -> bool {
        self.kind != Kind::Remove && entry.effect == Effect::Removed && self.matches(profile, entry)
    }

    /// Whether this request would end a removal that an earlier request asks for, before that one is carried out.
    pub fn would_end_removal_in(&self, profile: &Profile, earlier: &Self) -> bool {
        (earlier.entries().iter()).any(|entry| self.would_end_removal(profile, entry))
    }

    pub fn fate_of(
        &self,
        profile: &Profile,
        proof: Method,
        Met {
            entry,
            source,
            is_own,
        }: Met<'_>,
    ) -> Fate {
        let [own, others] = [&self.bots, &entry.bots].map(|bots| profile.current_names(bots));
        let overlaps = self
            .targets
            .iter()
            .any(|target| target.overlaps(&entry.target))
            && (self.bots.is_empty() || self.bots.iter().any(|bot| entry.concerns(Some(bot))));
        let may_lift = proof == Method::Dns || source == Source::FileClaim;
        let is_inside = includes_bots(&own, &others)
            && self
                .targets
                .iter()
                .any(|target| target.contains(&entry.target));
        let is_replaced = is_own
            && may_lift
            && self.matches(profile, entry)
            && (self.replace || !self.would_end_removal(profile, entry));
        // The claim's own removal of a part is no obstacle: an owner who removes one part and slows the rest wants
        // both.
        let covers_all = includes_bots(&others, &own)
            && self
                .targets
                .iter()
                .any(|target| entry.target.contains(target));
        let is_own_removal_of_part = is_own && entry.effect == Effect::Removed && !covers_all;
        let stands_in_way = entry.effect.is_stricter_than(self.effect()) && !is_own_removal_of_part;
        match self.kind {
            _ if !overlaps => Fate::Untouched,
            _ if is_replaced => Fate::Ends,
            kind if kind != Kind::Lift && !stands_in_way => Fate::Untouched,
            _ if !source.is_owner() => Fate::Remains(Obstacle::Operator),
            Kind::Lift if !is_inside => Fate::Remains(Obstacle::Wider),
            Kind::Lift if !may_lift => Fate::Remains(Obstacle::NeedsDns),
            Kind::Lift => Fate::Ends,
            _ => Fate::Remains(Obstacle::Stricter),
        }
    }

    /// Takes off the list what this request ends. Returns the outcome, and the requests that made those entries.
    ///
    /// `own` holds the ids of the claim's earlier requests.
    pub async fn settle(
        &self,
        writer: &mut Writer<'_>,
        standing: &[StoredEntry],
        proof: Method,
        own: &[i64],
        now: Timestamp,
    ) -> Result<(Outcome, Vec<i64>)> {
        let (mut outcome, mut ended) = (Outcome::default(), Vec::new());
        for stored in standing.iter().filter(|stored| stored.applies_at(now)) {
            let met = Met {
                entry: &stored.entry,
                source: stored.source,
                is_own: stored.request_id.is_some_and(|id| own.contains(&id)),
            };
            match self.fate_of(writer.profile(), proof, met) {
                Fate::Untouched => {}
                Fate::Remains(obstacle) => outcome.still_applies.push(obstacle),
                Fate::Ends => {
                    writer.lift(stored, "").await?;
                    outcome.lifted += 1;
                    ended.extend(stored.request_id);
                }
            }
        }
        outcome.still_applies.sort();
        outcome.still_applies.dedup();
        ended.sort_unstable();
        ended.dedup();
        if self.kind != Kind::Lift {
            outcome.replaced.clone_from(&ended);
        }
        Ok((outcome, ended))
    }
}

//! How far a request has come, by what workers and indexers have confirmed.

use serde::Serialize;

use super::store::{Request, RequestState};
use crate::portal::{
    entries,
    fleet::{
        evidence::{Deletion, Evidence, StorePart},
        workers::Confirmation,
    },
    platform::{Portal, Result, db::Time},
};

#[derive(Serialize, utoipa::ToSchema)]
pub struct Progress {
    #[serde(flatten)]
    pub request: Request,
    /// How many of its entries apply now.
    pub standing_entries: usize,
    /// When an entry of it was last lifted or replaced.
    pub lifted_at: Option<Time>,
    /// Whether a later request of the claim took the place of an entry of it.
    pub is_replaced: bool,
    /// When its pause ran out.
    pub ended_at: Option<Time>,
    /// None while a mirror has yet to confirm.
    pub confirmation: Option<Confirmation>,
    pub deletion: Option<Deletion>,
    pub awaits_deletion: bool,
    /// What each store has confirmed.
    pub stores: Vec<StorePart>,
}

impl Progress {
    pub async fn of_all(portal: &Portal, requests: &[Request]) -> Result<Vec<Self>> {
        let outcomes = requests
            .iter()
            .filter_map(|request| request.outcome.as_ref());
        let replaced: Vec<_> = outcomes.flat_map(|outcome| &outcome.0.replaced).collect();
        let mut all = Vec::new();
        for request in requests {
            all.push(Self::of(portal, request.clone(), replaced.contains(&&request.id)).await?);
        }
        Ok(all)
    }

    async fn of(portal: &Portal, request: Request, is_replaced: bool) -> Result<Self> {
        let entries = entries::of_request(portal, request.id).await?;
        let (mut confirmation, mut deletions, mut awaits_deletion) = (None, Vec::new(), false);
        let mut stores = Vec::new();
        for stored in &entries {
            let evidence = Evidence::of(portal, stored).await?;
            // Confirmations follow the list's order, so the last entry's covers the others.
            confirmation = evidence.confirmation;
            let deletion = evidence.deletion();
            deletions.extend(deletion);
            awaits_deletion |=
                stored.purge_after.is_some() && stored.lifted_at.is_none() && deletion.is_none();
            for part in evidence.stores {
                // A lifted entry's purge is no longer due.
                if stored.lifted_at.is_none() || part.confirmed_at.is_some() {
                    part.add_to(&mut stores);
                }
            }
        }
        let deletion = deletions
            .into_iter()
            .reduce(Deletion::and)
            .filter(|_| !awaits_deletion);
        let now = portal.clock.now();
        let standing_entries = entries
            .iter()
            .filter(|stored| stored.applies_at(now))
            .count();
        let has_run_out =
            standing_entries == 0 && entries.iter().any(|stored| stored.lifted_at.is_none());
        Ok(Self {
            standing_entries,
            is_replaced,
            ended_at: request.terms.0.until.filter(|_| has_run_out).map(Time),
            lifted_at: entries.iter().filter_map(|stored| stored.lifted_at).max(),
            request,
            confirmation,
            deletion,
            awaits_deletion,
            stores,
        })
    }

    /// Whether staff, workers or an indexer have yet to act.
    pub fn is_open(&self) -> bool {
        self.request.state == RequestState::Held
            || self.awaits_deletion
            || self.standing_entries > 0 && self.confirmation.is_none()
    }
}

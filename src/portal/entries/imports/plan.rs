//! What an import would do.

use std::{collections::BTreeMap, time::Duration};

use super::{
    batches::ROWS_AT_ONCE,
    store::{self, Era, Ids, Imported},
};
use crate::{
    exclusions::{Listed, Scope, Tally},
    portal::{
        entries::{check_size, history, indexing::needs_purge},
        platform::{Portal, Result},
    },
};

#[derive(Default)]
pub struct Plan {
    pub(super) new: Vec<Listed>,
    /// The entries that it has in common with earlier imports, by the import that brought them.
    pub(super) shared: BTreeMap<i64, Ids>,
    /// The count and checksum of all entries in the file. They show whether this import repeats an earlier one.
    pub(super) tally: Tally,
    pub(super) is_purged: bool,
    pub(super) era: Era,
    pub(in crate::portal::entries) purge_delay: Duration,
    /// Whether this import must fail if another is applied or undone meanwhile, since that may make this one needless.
    pub(in crate::portal::entries) gives_way: bool,
}

impl Plan {
    /// Sets apart what earlier imports list already. Entries of staff and owners are independent of imports.
    pub async fn of(portal: &Portal, mut entries: Vec<Listed>, purges_all: bool) -> Result<Self> {
        let profile = portal.profile();
        let mut plan = Self {
            era: store::era(&portal.db).await?,
            ..Self::default()
        };
        for Listed { entry, provenance } in &mut entries {
            provenance.is_purged |= purges_all && needs_purge(profile, entry);
            plan.is_purged |= provenance.is_purged;
            plan.tally.add(Tally::of(entry));
        }
        // The entries are sorted like the database index, so that each statement touches few pages of the index.
        entries.sort_by_cached_key(|listed| listed.entry.target.host.reversed());
        if plan.era.applied > 0 {
            let mut is_new = Vec::with_capacity(entries.len());
            for entries in entries.chunks(ROWS_AT_ONCE) {
                is_new.extend(plan.note_shared(portal, entries).await?);
            }
            let mut is_new = is_new.into_iter();
            entries.retain(|_| is_new.next() == Some(true));
        }
        if !entries.is_empty() {
            let size = history::head(&portal.db).await?.tally.size;
            check_size(size + entries.len() as i64, "file")?;
        }
        plan.new = entries;
        Ok(plan)
    }

    /// Adds every entry, even if it is listed already.
    pub(in crate::portal::entries) fn adding(new: Vec<Listed>) -> Self {
        Self {
            tally: new.iter().map(|listed| Tally::of(&listed.entry)).sum(),
            new,
            ..Self::default()
        }
    }

    /// Says of each entry whether it is new.
    async fn note_shared(&mut self, portal: &Portal, entries: &[Listed]) -> Result<Vec<bool>> {
        let mut hosts: Vec<_> = entries
            .iter()
            .map(|listed| &listed.entry.target.host)
            .collect();
        hosts.dedup();
        let mut found = store::standing_on(&portal.db, &hosts).await?;
        // An entry that is listed without a purge cannot stand in for one that asks for a purge.
        // So entries with a purge are sorted last, where they replace equal entries in the map.
        found.sort_by_key(|found| found.listed.provenance.is_purged);
        let standing: foldhash::HashMap<_, _> = (found.iter())
            .map(|found| ((&found.listed.entry, found.listed.provenance.source), found))
            .collect();
        let is_new = |Listed { entry, provenance }: &Listed| {
            let cover = standing.get(&(entry, provenance.source));
            let cover =
                cover.filter(|cover| cover.listed.provenance.is_purged >= provenance.is_purged);
            if let Some(Imported { id, import, .. }) = cover {
                self.shared.entry(*import).or_default().insert(*id..=*id);
            }
            cover.is_none()
        };
        Ok(entries.iter().map(is_new).collect())
    }

    pub fn new_entries(&self) -> &[Listed] {
        &self.new
    }

    pub fn size(&self) -> usize {
        self.tally.size as usize
    }

    /// What the new entries cover, so that staff see whether subdomains are included.
    pub fn count_by_scope(&self) -> BTreeMap<Scope, usize> {
        let mut counts = BTreeMap::new();
        for listed in &self.new {
            *counts.entry(listed.entry.target.scope).or_default() += 1;
        }
        counts
    }

    /// How many of the new entries have their pages deleted.
    pub fn purge_count(&self) -> usize {
        self.new
            .iter()
            .filter(|listed| listed.provenance.is_purged)
            .count()
    }

    /// An earlier import that holds all that this one would.
    pub(super) async fn twin(&self, portal: &Portal) -> Result<Option<i64>> {
        if !self.new.is_empty() {
            return Ok(None);
        }
        for (twin,) in store::standing_twins(&portal.db, self.tally, self.is_purged).await? {
            let held = store::shares_of(&portal.db, twin).await?;
            let of_others = self.shared.iter().filter(|(import, _)| **import != twin);
            let mut ranges = of_others.flat_map(|(_, ids)| ids.iter());
            if ranges.all(|range| held.gaps(range).next().is_none()) {
                return Ok(Some(twin));
            }
        }
        Ok(None)
    }

    /// Whether the plan may be out of date, because other imports were applied or undone after it was made.
    pub(super) fn is_overtaken(&self, now: Era) -> bool {
        !self.shared.is_empty() && now.undone != self.era.undone
            || self.gives_way && now != self.era
    }
}

use crate::exclusions::{Change, Changes, EntrySet, Listed, MAX_ENTRIES, Tally};

/// Entries with their running tally.
#[derive(Debug, Clone, Default)]
pub struct ListCopy {
    entries: EntrySet,
    tally: Tally,
}

impl ListCopy {
    pub fn expecting(tally: Tally) -> Self {
        let size = usize::try_from(tally.size).unwrap_or_default();
        Self {
            entries: EntrySet::with_capacity(size.min(MAX_ENTRIES)),
            tally: Tally::default(),
        }
    }

    pub fn add(&mut self, Listed { entry, provenance }: &Listed) {
        self.entries.add(entry, provenance.clone());
        self.tally.add(Tally::of(entry));
    }

    pub fn entries(&self) -> &EntrySet {
        &self.entries
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub(super) fn shrink(&mut self) {
        self.entries.shrink();
    }

    /// Whether these changes lead to the tally that they promise.
    pub(super) fn fits(&self, changes: &Changes) -> bool {
        let mut tally = self.tally;
        changes
            .changes
            .iter()
            .for_each(|change| tally.apply(change));
        tally == changes.head.tally
    }

    /// Applies the changes. The caller must first check them with [`fits`](Self::fits).
    pub(super) fn apply(&mut self, changes: &Changes) {
        for change in &changes.changes {
            match change {
                Change::Add(Listed { entry, provenance }) => {
                    self.entries.add(entry, provenance.clone())
                }
                Change::Lift(Listed { entry, provenance }) => {
                    _ = self.entries.lift(entry, provenance)
                }
            }
        }
        self.tally = changes.head.tally;
    }
}

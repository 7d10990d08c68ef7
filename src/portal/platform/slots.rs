//! Limits how much work visitors can have under way, so that one visitor cannot use up all the capacity.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use super::{Error, Result, limits::Visitor};

/// Each visitor's slots share a lock, by which they can take turns.
type Turn = Arc<tokio::sync::Mutex<()>>;

#[derive(Default)]
struct Taken {
    in_all: usize,
    by_visitor: HashMap<Visitor, (usize, Turn)>,
}

#[derive(Clone)]
pub struct Slots {
    per_visitor: usize,
    in_all: usize,
    taken: Arc<Mutex<Taken>>,
}

/// Permission for one piece of a visitor's work. Dropping the slot frees it.
pub struct Slot {
    slots: Slots,
    visitor: Visitor,
    pub(super) turn: Turn,
}

impl Slots {
    pub fn new(per_visitor: usize, in_all: usize) -> Self {
        Self {
            per_visitor,
            in_all,
            taken: Arc::default(),
        }
    }

    pub fn take(&self, visitor: Visitor) -> Result<Slot> {
        let mut taken = self.taken();
        let own = taken
            .by_visitor
            .get(&visitor)
            .map_or(0, |(count, _)| *count);
        if own == self.per_visitor || taken.in_all == self.in_all {
            return Err(Error::TooMany {
                retry_after: Duration::from_secs(5),
            });
        }
        taken.in_all += 1;
        let (count, turn) = taken.by_visitor.entry(visitor).or_default();
        *count += 1;
        Ok(Slot {
            slots: self.clone(),
            visitor,
            turn: turn.clone(),
        })
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut taken = self.slots.taken();
        taken.in_all -= 1;
        match taken.by_visitor.get_mut(&self.visitor) {
            Some((count, _)) if *count > 1 => *count -= 1,
            _ => _ = taken.by_visitor.remove(&self.visitor),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_one_visitor_nor_all_get_more_than_their_share() {
        let (slots, visitor) = (Slots::new(2, 3), |last| {
            Visitor::at([192, 0, 2, last].into())
        });
        let mut held = Vec::from([1, 1, 1, 2, 3].map(|last| slots.take(visitor(last)).ok()));
        assert_eq!(
            Vec::from_iter(held.iter().map(Option::is_some)),
            [true, true, false, true, false]
        );
        held.remove(0);
        assert!(slots.take(visitor(1)).is_ok());
        held.clear();
        assert!(slots.taken().by_visitor.is_empty());
    }
}

//! A multiset of short keys, each with a small number, in little more memory than the keys take.

use std::{hash::BuildHasher, hint::black_box};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A record is its key's length and the key. This first byte marks the long form instead,
/// which has a four-byte length and a four-byte number other than 0.
const LONG_FORM: u8 = u8::MAX;

#[derive(Debug, Clone, Default)]
pub(super) struct KeyStore {
    records: Vec<u8>,
    offsets: HashTable<u32>,
    hasher: RandomState,
    unused_bytes: usize,
}

struct Record<'a> {
    key: &'a [u8],
    number: u32,
    bytes: usize,
}

#[inline]
fn record_at(records: &[u8], offset: u32) -> Record<'_> {
    let record = &records[offset as usize..];
    let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| record[at + byte]));
    let (header, length, number) = match record[0] {
        LONG_FORM => (9, word(1) as usize, word(5)),
        length => (1, usize::from(length), 0),
    };
    Record {
        key: &record[header..header + length],
        number,
        bytes: header + length,
    }
}

impl KeyStore {
    pub fn with_capacity(keys: usize) -> Self {
        Self {
            offsets: HashTable::with_capacity(keys),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], u32)> {
        let records = self
            .offsets
            .iter()
            .map(|offset| record_at(&self.records, *offset));
        records.map(|record| (record.key, record.number))
    }

    /// Leaves a little room, so that the next keys do not move all the others.
    pub fn shrink(&mut self) {
        self.records
            .shrink_to(self.records.len() + self.records.len() / 64);
    }

    pub fn insert(&mut self, key: &[u8], number: u32) {
        // Doubling would leave up to half of a large list unused.
        if self.records.spare_capacity_mut().len() < key.len() + 9 {
            self.records
                .reserve_exact(key.len() + 9 + self.records.len() / 4);
        }
        let offset = u32::try_from(self.records.len()).expect("the list's keys exceed 4 GiB");
        match u8::try_from(key.len()) {
            Ok(length) if length != LONG_FORM && number == 0 => self.records.push(length),
            _ => {
                self.records.push(LONG_FORM);
                self.records.extend((key.len() as u32).to_le_bytes());
                self.records.extend(number.to_le_bytes());
            }
        }
        self.records.extend_from_slice(key);
        let hash_at = |offset: &u32| self.hasher.hash_one(record_at(&self.records, *offset).key);
        self.offsets
            .insert_unique(hash_at(&offset), offset, hash_at);
    }

    /// Removes one copy, and says whether there was one.
    pub fn remove(&mut self, key: &[u8], number: u32) -> bool {
        let is_match = |offset: &u32| {
            let record = record_at(&self.records, *offset);
            record.key == key && record.number == number
        };
        let Ok(found) = self.offsets.find_entry(self.hasher.hash_one(key), is_match) else {
            return false;
        };
        self.unused_bytes += record_at(&self.records, found.remove().0).bytes;
        if self.unused_bytes > self.records.len() / 2 {
            self.compact();
        }
        true
    }

    /// Visits the numbers stored under a key.
    #[inline]
    pub fn for_each_number(&self, key: &[u8], mut visit: impl FnMut(u32)) {
        // The closure always returns false, so `find` calls it for every candidate. This is the table's fastest loop.
        self.offsets.find(self.hasher.hash_one(key), |offset| {
            let record = record_at(&self.records, *offset);
            if record.key == key {
                visit(record.number);
            }
            false
        });
    }

    /// Loads these keys' records into the CPU's cache. One lookup waits for memory three times in a row.
    /// Doing each stage for all keys before the next stage lets those waits overlap.
    pub fn prefetch<'a>(&self, keys: impl Iterator<Item = &'a [u8]>) {
        let hashes: Vec<_> = keys.map(|key| self.hasher.hash_one(key)).collect();
        let found = hashes
            .iter()
            .filter_map(|hash| self.offsets.iter_hash(*hash).next());
        let offsets: Vec<&u32> = found.collect();
        black_box(
            offsets
                .into_iter()
                .fold(0, |all, offset| all ^ self.records[*offset as usize]),
        );
    }

    fn compact(&mut self) {
        let mut compacted = Self::with_capacity(self.len());
        self.iter()
            .for_each(|(key, number)| compacted.insert(key, number));
        *self = compacted;
    }
}

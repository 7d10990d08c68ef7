//! A Bloom filter that stands before the list. For most hosts it says with one read of memory that no entry concerns them.
//!
//! An entry for `example.org` also covers `a.shop.example.org`, so a plain filter would need one probe for each label.
//! This one stores each name under its *anchor*, which every name below it shares. The anchor is the name's shortest
//! ending of whole labels that has at least eight bytes. Of a longer ending, the last sixteen bytes count.
//!
//! | Name | Anchor |
//! |---|---|
//! | `example.org` | `example.org`, since `org` is too short |
//! | `a.shop.example.org` | `example.org` too |
//! | `www.bbc.co.uk` | `bbc.co.uk`, since `co.uk` is too short |
//!
//! Say the list holds `example.org`. The hash of its anchor picks one word of the filter, and sets three bits in it.
//! `a.shop.example.org` has the same anchor and finds all three bits set, so the list is asked. `example.com` almost
//! always misses a bit, so the answer is "no entry" at once. A chance hit costs only a needless lookup.
//!
//! A listed name such as `t.co` is too short for an anchor, and `x.t.co` would not find it. The filter therefore notes
//! which short lengths occur, and also probes each host's ending of such a length.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

/// More than `co.uk` and `com.au` have, which too many hosts share.
const ANCHOR_BYTES: usize = 8;
const HOSTS_PER_WORD: usize = 8;

#[derive(Debug, Clone)]
pub(super) struct HostFilter {
    words: Vec<u64>,
    hasher: RandomState,
    /// A name too short for an anchor stands for itself. One bit for each such length that occurs.
    short_lengths: u8,
    inserted: usize,
}

/// In arithmetic, since a loop over the bytes ends unpredictably, which costs more than the probe.
#[inline]
fn anchor(host: &[u8]) -> u128 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let start = host.len().saturating_sub(16);
    let (Some(front), Some(back)) = (host[start..].first_chunk(), host.last_chunk()) else {
        return host
            .iter()
            .fold(0, |bytes, byte| bytes << 8 | u128::from(*byte));
    };
    let overlap = 16 - (host.len() - start) as u32;
    let front = u64::from_be_bytes(*front).unbounded_shr(8 * overlap);
    let zero_at_dots = front ^ (ONES * u64::from(b'.'));
    let dots = zero_at_dots.wrapping_sub(ONES) & !zero_at_dots & ONES << 7;
    let after_last_dot = ((dots & dots.wrapping_neg()) >> 7).wrapping_sub(1);
    u128::from(front & after_last_dot) << 64 | u128::from(u64::from_be_bytes(*back))
}

impl HostFilter {
    /// Has room for a quarter more.
    pub fn for_hosts(count: usize) -> Self {
        Self {
            words: vec![0; (count + count / 4) / HOSTS_PER_WORD + 1],
            hasher: RandomState::default(),
            short_lengths: 0,
            inserted: 0,
        }
    }

    /// It stays right when it is full, but says "maybe" more often.
    pub fn is_full(&self) -> bool {
        self.inserted > self.words.len() * HOSTS_PER_WORD
    }

    pub fn insert(&mut self, host: &[u8]) {
        if host.len() < ANCHOR_BYTES {
            self.short_lengths |= 1 << host.len();
        }
        let (word, bits) = self.place(host);
        self.words[word] |= bits;
        self.inserted += 1;
    }

    /// False only if neither this host nor a name above it was inserted.
    #[inline]
    pub fn may_concern(&self, host: &[u8]) -> bool {
        let mut lengths = self.short_lengths;
        while lengths != 0 {
            let length = lengths.trailing_zeros() as usize;
            if let Some([b'.', ending @ ..]) = host.get(host.len().wrapping_sub(length + 1)..)
                && self.has(ending)
            {
                return true;
            }
            lengths &= lengths - 1;
        }
        self.has(host)
    }

    #[inline]
    fn has(&self, name: &[u8]) -> bool {
        let (word, bits) = self.place(name);
        self.words[word] & bits == bits
    }

    /// The hash's high end picks the word, and its low end three bits in it.
    #[inline]
    fn place(&self, name: &[u8]) -> (usize, u64) {
        let hash = self.hasher.hash_one(anchor(name));
        let word = (u128::from(hash) * self.words.len() as u128) >> 64;
        let bit = |shift: u32| 1 << (hash >> shift & 63);
        (word as usize, bit(0) | bit(6) | bit(12))
    }
}

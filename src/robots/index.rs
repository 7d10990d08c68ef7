//! For files with many rules: finds the few whose text occurs in a path at all.

use std::sync::{
    OnceLock,
    atomic::{AtomicU32, Ordering},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::pattern::WILDCARD;

const MIN_RULES: usize = 1024;
/// The index is built only after this many checks. Building costs about as much as these, and most sites get fewer.
const CHECKS_BEFORE_BUILDING: u32 = 64;
/// Bounds how many keys can end at one position of a path.
const MAX_KEY_BYTES: usize = 24;

#[derive(Debug, Default)]
pub(super) struct LazyIndex {
    checks: AtomicU32,
    index: OnceLock<Option<Index>>,
}

impl LazyIndex {
    pub fn for_rules(count: usize) -> Option<Box<Self>> {
        (count >= MIN_RULES).then(Box::default)
    }

    pub fn memory_bytes(rules: usize, pattern_bytes: usize) -> usize {
        rules * 32 + pattern_bytes.min(rules * MAX_KEY_BYTES) * 16
    }

    pub fn get<'a, I>(&self, patterns: impl FnOnce() -> I) -> Option<&Index>
    where
        I: Iterator<Item = &'a [u8]>,
    {
        if self.index.get().is_none()
            && self.checks.fetch_add(1, Ordering::Relaxed) < CHECKS_BEFORE_BUILDING
        {
            return None;
        }
        self.index.get_or_init(|| Index::new(patterns())).as_ref()
    }
}

#[derive(Debug)]
pub(super) struct Index {
    keys: AhoCorasick,
    /// Rule numbers, ordered by key; those of key `k` start at `starts[k]`.
    rules: Box<[u32]>,
    starts: Box<[u32]>,
}

impl Index {
    fn new<'a>(patterns: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let mut keyed = rarest_pieces(&patterns.collect::<Vec<_>>());
        keyed.sort_unstable();
        let (mut keys, mut starts) = (Vec::new(), vec![0]);
        for same_key in keyed.chunk_by(|a, b| a.0 == b.0) {
            keys.push(same_key[0].0);
            starts.push(starts[starts.len() - 1] + same_key.len() as u32);
        }
        let keys = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .dense_depth(1)
            .prefilter(false)
            .build(keys);
        Some(Self {
            keys: keys.ok()?,
            rules: keyed.iter().map(|(_, rule)| *rule).collect(),
            starts: starts.into(),
        })
    }

    /// The numbers of all rules that can match, each once.
    pub fn candidates(&self, path: &[u8]) -> impl Iterator<Item = usize> {
        let found = self.keys.find_overlapping_iter(path);
        let mut keys: Vec<usize> = found.map(|found| found.pattern().as_usize()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter()
            .flat_map(|key| &self.rules[self.starts[key] as usize..self.starts[key + 1] as usize])
            .map(|rule| *rule as usize)
    }
}

/// For each pattern, the literal piece that the fewest other patterns share.
fn rarest_pieces<'a>(patterns: &[&'a [u8]]) -> Vec<(&'a [u8], u32)> {
    let pieces = |pattern: &'a [u8]| {
        let literal = pattern.split(|byte| *byte == WILDCARD);
        literal.flat_map(|piece| piece.rchunks(MAX_KEY_BYTES))
    };
    let mut uses = foldhash::HashMap::<&[u8], u32>::default();
    for piece in patterns.iter().flat_map(|pattern| pieces(pattern)) {
        *uses.entry(piece).or_default() += 1;
    }
    // A pattern of wildcards alone gets the empty key, which every path holds.
    let rarest = |pattern: &&'a [u8]| {
        let rarity = |piece: &&[u8]| (uses[piece], usize::MAX - piece.len());
        pieces(pattern).min_by_key(rarity).unwrap_or_default()
    };
    patterns.iter().map(rarest).zip(0..).collect()
}

//! Path patterns: their stored form and the one matcher.

use memchr::{memchr, memmem};

use crate::names::{is_canonical, push_canonical};

/// Stands for `*` in a stored pattern. Canonical paths are ASCII, so they never hold it.
pub(super) const WILDCARD: u8 = 0xFF;

/// Which bytes occur in a text. A pattern with a byte that the path lacks cannot match,
/// which rules out most patterns in one instruction.
#[derive(Debug, Clone, Copy)]
pub(super) struct ByteSet(u64);

impl ByteSet {
    const NOT_CANONICAL: u64 = 1 << 63;
    const STAR: u64 = 1 << 62;
    const BITS: [u64; 256] = {
        let mut bits = [0; 256];
        let mut index = 0;
        while index < 256 {
            let byte = index as u8;
            bits[index] = match byte {
                WILDCARD => Self::NOT_CANONICAL,
                b'*' => Self::STAR,
                b'a'..=b'z' => 1 << (byte - b'a'),
                b'0'..=b'9' => 1 << (26 + byte - b'0'),
                b'A'..=b'Z' => 1 << (36 + (byte - b'A') % 13),
                _ if is_canonical(byte) => 1 << (49 + byte % 13),
                _ => 1 << (49 + byte % 13) | Self::NOT_CANONICAL,
            };
            index += 1;
        }
        bits
    };

    #[inline]
    pub fn of(text: &[u8]) -> Self {
        let bit = |byte: &u8| Self::BITS[usize::from(*byte)];
        Self(text.iter().fold(0, |set, byte| set | bit(byte)))
    }

    /// False also for a text with escapes, which may or may not need respelling.
    pub fn is_surely_canonical(self) -> bool {
        self.0 & Self::NOT_CANONICAL == 0
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

/// What is known about a stored pattern besides its bytes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub has_wildcard: bool,
    /// The pattern ended in `$`, which is not stored.
    pub is_anchored: bool,
}

/// One pattern by itself, for other standards whose paths match as these do.
#[derive(Debug)]
pub struct PathRule(Box<[u8]>, Shape);

impl PathRule {
    pub fn new(written: &[u8]) -> Self {
        let mut stored = Vec::new();
        let (shape, _) = store(written, &mut stored);
        Self(stored.into(), shape)
    }

    pub fn matches(&self, canonical_path: &str) -> bool {
        matches(&self.0, self.1, canonical_path.as_bytes())
    }

    pub fn length(&self) -> usize {
        self.0.len() + usize::from(self.1.is_anchored)
    }
}

/// Appends the stored form of a rule's value, and returns the bytes that a path needs to match it.
#[inline]
pub(super) fn store(value: &[u8], out: &mut Vec<u8>) -> (Shape, ByteSet) {
    let unanchored = value.strip_suffix(b"$");
    let value = unanchored.unwrap_or(value);
    let mut bytes = ByteSet::of(value);
    let shape = Shape {
        has_wildcard: bytes.0 & ByteSet::STAR != 0,
        is_anchored: unanchored.is_some(),
    };
    let start = out.len();
    if !bytes.is_surely_canonical() {
        for piece in value.split(|byte| *byte == b'*') {
            push_canonical(piece, out);
            out.push(WILDCARD);
        }
        out.pop();
        bytes = ByteSet::of(&out[start..]);
    } else if shape.has_wildcard {
        let stored = |byte: &u8| if *byte == b'*' { WILDCARD } else { *byte };
        out.extend(value.iter().map(stored));
    } else {
        out.extend_from_slice(value);
    }
    let literal_bytes = bytes.0 & !(ByteSet::STAR | ByteSet::NOT_CANONICAL);
    (shape, ByteSet(literal_bytes))
}

#[inline]
pub(super) fn matches(pattern: &[u8], shape: Shape, path: &[u8]) -> bool {
    match (shape.has_wildcard, shape.is_anchored) {
        (false, false) => path.starts_with(pattern),
        (false, true) => path == pattern,
        (true, is_anchored) => matches_with_wildcards(pattern, is_anchored, path).is_some(),
    }
}

/// Matches each literal piece at its first occurrence.
/// That leaves the most room for the rest, so no backtracking is needed.
fn matches_with_wildcards(pattern: &[u8], is_anchored: bool, path: &[u8]) -> Option<()> {
    let mut pieces = pattern.split(|byte| *byte == WILDCARD);
    let mut rest = path.strip_prefix(pieces.next()?)?;
    if is_anchored {
        rest = rest.strip_suffix(pieces.next_back()?)?;
    }
    for piece in pieces {
        let at = match piece {
            [] => 0,
            [byte] => memchr(*byte, rest)?,
            _ => memmem::find(rest, piece)?,
        };
        rest = &rest[at + piece.len()..];
    }
    Some(())
}

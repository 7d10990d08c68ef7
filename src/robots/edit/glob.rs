//! A rule's pattern as the set of paths that it matches.

use crate::robots::pattern::{self, Shape, WILDCARD};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Glob {
    stored: Vec<u8>,
    is_anchored: bool,
}

/// Whether one is the start of the other.
fn agree<'a>(
    first: impl IntoIterator<Item = &'a u8>,
    second: impl IntoIterator<Item = &'a u8>,
) -> bool {
    first.into_iter().zip(second).all(|(a, b)| a == b)
}

impl Glob {
    pub fn new(value: &[u8]) -> Self {
        let mut stored = Vec::new();
        let (Shape { is_anchored, .. }, _) = pattern::store(value, &mut stored);
        Self {
            stored,
            is_anchored,
        }
    }

    /// Of the rules that match a path, the longest decides.
    pub fn length(&self) -> usize {
        self.stored.len() + usize::from(self.is_anchored)
    }

    pub fn matches_everything(&self) -> bool {
        matches!(&self.stored[..], [b'/', rest @ ..] if rest.iter().all(|byte| *byte == WILDCARD))
            && !self.is_one_path()
    }

    fn is_one_path(&self) -> bool {
        self.is_anchored && !self.stored.contains(&WILDCARD)
    }

    /// The text before its first wildcard.
    fn start(&self) -> &[u8] {
        self.stored
            .split(|byte| *byte == WILDCARD)
            .next()
            .unwrap_or_default()
    }

    /// The text that every matching path ends in.
    fn end(&self) -> &[u8] {
        let last = self.stored.rsplit(|byte| *byte == WILDCARD).next();
        last.filter(|_| self.is_anchored).unwrap_or_default()
    }

    /// Whether it matches every path that the other does.
    ///
    /// This pattern is matched against the text of `other` as if that were a path.
    /// A wildcard in `other` can then be matched only by a wildcard.
    pub fn contains(&self, other: &Self) -> bool {
        let shape = Shape {
            has_wildcard: self.stored.contains(&WILDCARD),
            is_anchored: self.is_anchored,
        };
        let open_end: &[u8] = if other.is_anchored { &[] } else { &[WILDCARD] };
        self.matches_everything()
            || other.stored.starts_with(self.start())
                && pattern::matches(&self.stored, shape, &[&other.stored, open_end].concat())
    }

    /// Whether some path matches both patterns.
    /// Only their starts and ends can conflict, because the middle of a path can hold whatever both ask for.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self.is_one_path(), other.is_one_path()) {
            (true, _) => other.contains(self),
            (_, true) => self.contains(other),
            _ => {
                agree(self.start(), other.start())
                    && agree(self.end().iter().rev(), other.end().iter().rev())
            }
        }
    }

    /// A pattern for exactly the paths that match both, if one is found: `/uploads/` and `/*.pdf$` give
    /// `/uploads/*.pdf$`.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.narrowing(other).or_else(|| other.narrowing(self))
    }

    fn narrowing(&self, wild: &Self) -> Option<Self> {
        let is_folder = !self.is_anchored && !self.stored.contains(&WILDCARD);
        let added = self
            .stored
            .strip_prefix(wild.start())
            .filter(|_| is_folder)?;
        let rest = &wild.stored[wild.start().len()..];
        let next_piece = rest.split(|byte| *byte == WILDCARD).nth(1)?;
        // The text after the wildcard must not be able to start inside the folder's name.
        // If it could, the combined pattern would miss paths that match both.
        let lies_behind = (0..added.len()).all(|at| !agree(&added[at..], next_piece));
        lies_behind.then(|| Self {
            stored: [&self.stored, rest].concat(),
            is_anchored: wild.is_anchored,
        })
    }

    /// Adds `*` until the pattern has this length, so that it wins over shorter rules and still matches the same paths.
    /// `None` for a pattern of one exact path, which a `*` would widen.
    pub fn padded_to(&self, length: usize) -> Option<Self> {
        let mut stored = self.stored.clone();
        let (at, stars) = (self.start().len(), length.saturating_sub(self.length()));
        stored.splice(at..at, std::iter::repeat_n(WILDCARD, stars));
        (!self.is_one_path()).then_some(Self { stored, ..*self })
    }

    /// As a rule spells it.
    pub fn text(&self) -> String {
        self.spelled_with("*") + if self.is_anchored { "$" } else { "" }
    }

    /// A path that it matches.
    pub fn example(&self) -> String {
        self.spelled_with("example")
    }

    fn spelled_with(&self, wildcard: &str) -> String {
        let piece = |piece| {
            String::from_utf8_lossy(piece)
                .replace('*', "%2A")
                .replace('$', "%24")
        };
        Vec::from_iter(self.stored.split(|byte| *byte == WILDCARD).map(piece)).join(wildcard)
    }
}

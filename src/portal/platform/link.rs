//! Typed addresses of pages, so that no path is spelt twice.
//!
//! An area declares `const CONVERSATION: DeskLink<1> = DeskLink::new("/inbox/{id}")` and routes that pattern.
//! `CONVERSATION.of(7)` then prints as `/bot/admin/inbox/7`. A link with a blank left in it does not print.

use std::{borrow::Cow, fmt};

use crate::i18n::Language;

/// All pages lie below this path, so that the portal fits into the operator's own site.
pub const ROOT: &str = "/bot";
pub const DESK: &str = "/bot/admin";

/// Where a link lies. It is a type, so that a page cannot be routed in the wrong place.
pub struct Public;
pub struct Desk;
pub struct Fixed;

/// A page that exists in each language, such as `/bot/de/check`.
pub type PublicLink<const BLANKS: usize = 0> = Link<Public, BLANKS>;
/// A page for staff.
pub type DeskLink<const BLANKS: usize = 0> = Link<Desk, BLANKS>;
/// An address below [`ROOT`] that is the same in all languages.
pub type FixedLink<const BLANKS: usize = 0> = Link<Fixed, BLANKS>;

pub struct Link<Place, const BLANKS: usize> {
    pattern: Cow<'static, str>,
    place: std::marker::PhantomData<Place>,
}

impl<Place, const BLANKS: usize> Link<Place, BLANKS> {
    pub const fn new(pattern: &'static str) -> Self {
        Self {
            pattern: Cow::Borrowed(pattern),
            place: std::marker::PhantomData,
        }
    }

    /// The path below the link's place, with its blanks in braces.
    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    fn filled(&self, values: [&dyn fmt::Display; BLANKS]) -> Link<Place, 0> {
        let mut values = values.iter();
        let parts = self
            .pattern
            .split('/')
            .map(|part| match part.starts_with('{') {
                true => values.next().map(ToString::to_string).unwrap_or_default(),
                false => part.to_owned(),
            });
        Link {
            pattern: Vec::from_iter(parts).join("/").into(),
            place: self.place,
        }
    }
}

impl<Place> Link<Place, 1> {
    pub fn of(&self, value: impl fmt::Display) -> Link<Place, 0> {
        self.filled([&value])
    }
}

impl<Place> Link<Place, 2> {
    pub fn of(&self, first: impl fmt::Display, second: impl fmt::Display) -> Link<Place, 0> {
        self.filled([&first, &second])
    }
}

/// Where the public pages in one language begin.
pub fn language_root(language: Language) -> String {
    format!("{ROOT}/{language}")
}

impl PublicLink {
    pub fn in_language(&self, language: Language) -> String {
        language_root(language) + self.pattern()
    }
}

impl fmt::Display for DeskLink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{DESK}{}", self.pattern)
    }
}

impl fmt::Display for FixedLink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{ROOT}{}", self.pattern)
    }
}

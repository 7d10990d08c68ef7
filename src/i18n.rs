//! Translations. Each folder in `locales/` is a language.

use std::{borrow::Cow, collections::BTreeMap, fmt, str::FromStr, sync::LazyLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{names::NameError, profile::Localized};

#[derive(rust_embed::Embed)]
#[folder = "locales"]
struct Files;

struct Catalog {
    code: String,
    bundle: FluentBundle<FluentResource>,
}

static CATALOGS: LazyLock<Vec<Catalog>> = LazyLock::new(|| {
    let mut sources = BTreeMap::<String, String>::new();
    for path in Files::iter() {
        if let (Some((code, _)), Some(file)) = (path.split_once('/'), Files::get(&path)) {
            let source = sources.entry(code.to_owned()).or_default();
            source.push_str(&String::from_utf8_lossy(&file.data));
        }
    }
    sources.into_iter().map(Catalog::new).collect()
});

impl Catalog {
    /// The files are compiled in and tested, so a fault in them is a bug.
    fn new((code, source): (String, String)) -> Self {
        let language = code
            .parse()
            .expect("a locale folder is named for its language");
        let resource = FluentResource::try_new(source)
            .unwrap_or_else(|(_, errors)| panic!("locales/{code}: {errors:?}"));
        let mut bundle = FluentBundle::new_concurrent(vec![language]);
        // Isolation marks are invisible and would end up in copied DNS records.
        bundle.set_use_isolating(false);
        bundle
            .add_resource(resource)
            .expect("each key is defined once");
        Self { code, bundle }
    }
}

#[derive(Clone, Copy)]
pub struct Language(&'static Catalog);

impl Language {
    pub fn all() -> impl Iterator<Item = Self> {
        CATALOGS.iter().map(Self)
    }

    pub fn english() -> Self {
        Self::find("en").expect("locales/en exists")
    }

    pub fn find(code: &str) -> Option<Self> {
        Self::all().find(|language| language.code().eq_ignore_ascii_case(code))
    }

    /// The best language for an `Accept-Language` header.
    pub fn preferred(header: &str) -> Self {
        accept_language::parse_with_quality(header)
            .iter()
            .filter(|(_, weight)| *weight > 0.0)
            .find_map(|(tag, _)| Self::find(tag).or_else(|| Self::find(tag.split('-').next()?)))
            .unwrap_or_else(Self::english)
    }

    pub fn code(self) -> &'static str {
        &self.0.code
    }

    /// The language's name for itself.
    pub fn name(self) -> String {
        self.say(&Message::new("language-name"))
    }

    pub fn say(self, message: &Message) -> String {
        self.format(message, None).unwrap_or_else(|| {
            debug_assert!(false, "locales/{self} lacks `{}`", message.key);
            message.key.to_string()
        })
    }

    /// One of a message's attributes, such as a field's `hint`, if it has it.
    pub fn attribute(self, message: &Message, attribute: &str) -> Option<String> {
        self.format(message, Some(attribute))
    }

    fn format(self, message: &Message, attribute: Option<&str>) -> Option<String> {
        let found = self.0.bundle.get_message(&message.key)?;
        let pattern = match attribute {
            Some(name) => found.get_attribute(name)?.value(),
            None => found.value()?,
        };
        let mut arguments = FluentArgs::with_capacity(message.arguments.len());
        for (name, value) in &message.arguments {
            match value {
                Argument::Text(text) => arguments.set(name.as_ref(), text.as_str()),
                Argument::Number(number) => arguments.set(name.as_ref(), *number),
            }
        }
        let mut errors = Vec::new();
        let text = self
            .0
            .bundle
            .format_pattern(pattern, Some(&arguments), &mut errors);
        debug_assert!(
            errors.is_empty(),
            "locales/{self}, `{}`: {errors:?}",
            message.key
        );
        Some(text.into_owned())
    }

    pub fn time(self, time: Timestamp) -> String {
        time.strftime(&self.say(&Message::new("format-time")))
            .to_string()
    }

    pub fn date(self, time: Timestamp) -> String {
        time.strftime(&self.say(&Message::new("format-date")))
            .to_string()
    }

    /// The date, with the time unless that is the start of the day.
    pub fn deadline(self, time: Timestamp) -> String {
        match time.as_second() % 86_400 {
            0 => self.date(time),
            _ => self.time(time),
        }
    }

    /// A duration in the largest unit that it fills exactly.
    pub fn duration(self, duration: std::time::Duration) -> String {
        let units = [
            ("unit-hours", 3_600_000),
            ("unit-minutes", 60_000),
            ("unit-seconds", 1000),
        ];
        let milliseconds = u64::try_from(duration.as_millis()).unwrap_or(u64::MAX);
        let fits = |(_, size): &(&str, u64)| milliseconds >= *size && milliseconds % size == 0;
        let (key, size) = units
            .into_iter()
            .find(fits)
            .unwrap_or(("unit-milliseconds", 1));
        self.say(&Message::new(key).with("count", milliseconds / size))
    }

    /// "a, b and c".
    pub fn list(self, items: &[impl AsRef<str>]) -> String {
        let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
        match items.as_slice() {
            [first @ .., last] if !first.is_empty() => self.say(
                &Message::new("format-list")
                    .with("first", first.join(", "))
                    .with("last", *last),
            ),
            _ => items.concat(),
        }
    }

    /// This language's version of a text from the profile, or else the English one.
    pub fn pick(self, text: &Localized) -> &str {
        let own = text.get(self.code()).or_else(|| text.get("en"));
        own.map_or("", String::as_str)
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code())
    }
}

/// A stored language that is no longer offered reads as English.
impl FromStr for Language {
    type Err = std::convert::Infallible;

    fn from_str(code: &str) -> Result<Self, Self::Err> {
        Ok(Self::find(code).unwrap_or_else(Self::english))
    }
}

impl Serialize for Language {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Ok(language) = String::deserialize(deserializer)?.parse();
        Ok(language)
    }
}

/// Something to say, in no language yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    key: Cow<'static, str>,
    arguments: Vec<(Cow<'static, str>, Argument)>,
}

impl Message {
    pub fn new(key: impl Into<Cow<'static, str>>) -> Self {
        Self {
            key: key.into(),
            arguments: Vec::new(),
        }
    }

    /// The message `<family>-<variant>`, for one value of an enum.
    pub fn variant(family: &str, variant: impl Into<&'static str>) -> Self {
        Self::new(format!("{family}-{}", variant.into()))
    }

    pub fn with(mut self, name: &'static str, value: impl IntoArgument) -> Self {
        self.arguments.push((name.into(), value.to_argument()));
        self
    }

    pub fn key(&self) -> &str {
        &self.key
    }
}

impl From<NameError> for Message {
    fn from(error: NameError) -> Self {
        Self::variant("name-error", error)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Text(String),
    /// Numbers choose between plural forms.
    Number(f64),
}

pub trait IntoArgument {
    fn to_argument(&self) -> Argument;
}

impl<T: IntoArgument + ?Sized> IntoArgument for &T {
    fn to_argument(&self) -> Argument {
        T::to_argument(self)
    }
}

/// A host is shown in Unicode, because people would not recognise its punycode form.
impl IntoArgument for crate::names::Host {
    fn to_argument(&self) -> Argument {
        Argument::Text(self.to_unicode())
    }
}

macro_rules! arguments {
    (text: $($text:ty),*; numbers: $($number:ty),*) => {
        $(impl IntoArgument for $text {
            fn to_argument(&self) -> Argument {
                Argument::Text(self.to_string())
            }
        })*
        $(impl IntoArgument for $number {
            fn to_argument(&self) -> Argument {
                Argument::Number(*self as f64)
            }
        })*
    };
}

arguments!(text: str, String, url::Url; numbers: u16, u32, u64, i64, usize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_follows_the_weights() {
        for (header, expected) in [
            ("de-AT,en;q=0.8", "de"),
            ("de;q=0.5, en-GB;q=0.9", "en"),
            ("fr, DE;q=0.1", "de"),
            ("de;q=0", "en"),
            ("", "en"),
        ] {
            assert_eq!(Language::preferred(header).code(), expected, "{header}");
        }
    }
}

//! The value of an `X-Robots-Tag` header or a robots meta tag, such as `ExampleBot: noindex, max-snippet: 20`.

use jiff::{
    Timestamp, civil,
    fmt::{rfc2822, strtime::BrokenDownTime},
    tz::Offset,
};

use super::{Family, Source, is_separator};

/// Words that deny no use, and are no mistake.
pub(super) const HARMLESS: [&str; 14] = [
    "all",
    "archive",
    "follow",
    "index",
    "indexifembedded",
    "noarchive",
    "nocache",
    "nofollow",
    "noimageindex",
    "noodp",
    "nositelinkssearchbox",
    "notranslate",
    "noydir",
    "snippet",
];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Directive<'a> {
    pub word: &'a str,
    /// Empty for a word that takes none.
    pub value: &'a str,
}

pub(super) fn is_known(word: &str) -> bool {
    HARMLESS.contains(&word)
        || Family::RobotsTag.uses_of(word).is_some()
        || word.starts_with("max-")
}

/// The first word, and what follows it and its colon. The flag says whether it has a colon.
fn next_word(text: &str) -> Option<(&str, bool, &str)> {
    let text = text.trim_start_matches(|letter| is_separator(letter) || letter == ':');
    let (word, rest) = text.split_at(
        text.find(|letter| is_separator(letter) || letter == ':')
            .unwrap_or(text.len()),
    );
    let after_colon = rest.trim_start().strip_prefix(':');
    (!word.is_empty()).then_some((word, after_colon.is_some(), after_colon.unwrap_or(rest)))
}

/// A time such as `15:00` and a zone such as `gmt-01:00` have colons too, but a digit follows those.
fn is_name(word: &str, has_colon: bool, rest: &str) -> bool {
    let is_word = word == "all" || !is_known(word) && !word.ends_with("-after");
    has_colon
        && is_word
        && !rest
            .trim_start()
            .starts_with(|letter: char| letter.is_ascii_digit())
}

/// A date has commas and spaces of its own, so it runs up to the next directive or name.
fn split_date(text: &str) -> (&str, &str) {
    let mut rest = text;
    while let Some((word, has_colon, later)) = next_word(rest) {
        if is_known(word) || is_name(word, has_colon, later) {
            break;
        }
        rest = later;
    }
    (
        text[..text.len() - rest.len()].trim_matches(is_separator),
        rest,
    )
}

/// The directives for a bot with this chain, unknown words too. `text` is in lower case. Only a header has names.
pub(super) fn directives<'a>(
    mut text: &'a str,
    chain: &[impl AsRef<str>],
    source: Source,
) -> Vec<Directive<'a>> {
    let is_in_chain = |word: &str| {
        chain.iter().any(|name| {
            name.as_ref()
                .eq_ignore_ascii_case(word.split('/').next().unwrap_or_default())
        })
    };
    // A name may have others before it, as in `ExampleBot, OtherBot: noindex`.
    let (mut found, mut applies, mut follows_our_name) = (Vec::new(), true, false);
    while let Some((word, has_colon, rest)) = next_word(text) {
        let (value, later) = match word {
            _ if source == Source::Header && is_name(word, has_colon, rest) => {
                applies = std::mem::take(&mut follows_our_name)
                    || is_in_chain(word)
                    || ["*", "all", "robots"].contains(&word);
                text = rest;
                continue;
            }
            "unavailable_after" => split_date(rest),
            _ if has_colon && word.starts_with("max-") && !rest.trim_start().starts_with(',') => {
                next_word(rest).map_or(("", rest), |(value, _, later)| (value, later))
            }
            _ => ("", rest),
        };
        follows_our_name = is_in_chain(word) || follows_our_name && !is_known(word);
        found.extend((applies && !is_in_chain(word)).then_some(Directive { word, value }));
        text = later;
    }
    found
}

/// Reads the forms of ISO 8601, RFC 822 and RFC 850. A date without a zone is in UTC. Of other forms, only the day counts.
pub(super) fn date(text: &str) -> Option<Timestamp> {
    exact_time(text).or_else(|| day_in(text))
}

fn day_in(text: &str) -> Option<Timestamp> {
    const FORMS: [&str; 7] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d %B %Y",
        "%d %b %Y",
        "%B %d %Y",
        "%b %d %T %Y",
        "%b %d %Y",
    ];
    let words = Vec::from_iter(super::words(text).take(6));
    // The first word may be a weekday.
    let texts = [0, 1].map(|skipped| words.get(skipped..).unwrap_or_default().join(" "));
    let read = |text: &String| {
        FORMS.into_iter().find_map(|form| {
            BrokenDownTime::parse_prefix(form, text)
                .ok()?
                .0
                .to_date()
                .ok()
        })
    };
    Offset::UTC
        .to_timestamp(texts.iter().find_map(read)?.into())
        .ok()
}

fn exact_time(text: &str) -> Option<Timestamp> {
    let text = text
        .trim_start_matches(|letter: char| !letter.is_ascii_digit())
        .to_ascii_uppercase();
    let in_utc = |text: &str| {
        Offset::UTC
            .to_timestamp(text.parse::<civil::DateTime>().ok()?)
            .ok()
    };
    let iso = text
        .parse()
        .ok()
        .or_else(|| in_utc(text.trim_end_matches(|letter: char| !letter.is_ascii_digit())));
    let (day, time) = text.split_once(' ').unwrap_or((&text, ""));
    let as_in_mail = |ending| {
        let text = format!("{} {time} {ending}", day.replace('-', " "));
        rfc2822::DateTimeParser::new()
            .parse_timestamp(text.trim())
            .ok()
    };
    iso.or_else(|| ["", "GMT", "00:00 GMT"].into_iter().find_map(as_in_mail))
}

//! Turns what people type into values that cannot be wrong.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use lettre::Address;

use crate::{
    exclusions::typed::{Mistake, Reading, TargetReader},
    i18n::Message,
    names::{NameError, trim_pasted},
};

pub const MAX_TARGETS: usize = 100;

/// Accepts an address as it is copied from a mail program, and spells its domain in ASCII.
pub fn email(typed: &str) -> Result<Address, Message> {
    let typed = trim_pasted(typed);
    if typed.is_empty() {
        return Err(Message::new("input-email-empty"));
    }
    let bare = match typed
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once('<'))
    {
        Some((_name, address)) => address,
        None => typed.trim_start_matches("mailto:"),
    };
    let address = bare.rsplit_once('@').and_then(|(user, domain)| {
        let domain = idna::domain_to_ascii(domain).ok()?;
        let is_plausible = domain.contains('.') && !domain.starts_with('[') && bare.len() <= 254;
        Address::new(user, domain).ok().filter(|_| is_plausible)
    });
    address.ok_or(Message::new("input-email"))
}

/// The start of a day in UTC, as 2027-03-31 or 31.03.2027, or an exact time in RFC 3339.
///
/// Dates with slashes are refused, since 01/02 means different days to different people.
pub fn date(typed: &str) -> Result<Timestamp, Message> {
    let typed = trim_pasted(typed);
    let day = |format: &str| {
        let day = Date::strptime(format, typed)
            .ok()
            .filter(|day| day.year() > 1970)?;
        TimeZone::UTC.to_timestamp(day.into()).ok()
    };
    let parsed = day("%Y-%m-%d")
        .or_else(|| day("%d.%m.%Y"))
        .or_else(|| typed.parse().ok());
    parsed.ok_or(Message::new("input-date"))
}

pub fn number(typed: &str) -> Option<u32> {
    trim_pasted(typed).parse().ok()
}

/// Reads a list of targets, each with the text that it was read from.
pub fn targets<'a>(
    reader: TargetReader<'_>,
    typed: &'a str,
) -> Result<Vec<(&'a str, Reading)>, Message> {
    let explain = |typed, mistake: Mistake| {
        Message::variant("target", mistake).with("typed", shortened(typed, 60))
    };
    let read = reader.list(typed).take(MAX_TARGETS + 1);
    let read: Vec<_> = read
        .map(|(typed, reading)| Ok((typed, reading.map_err(|why| explain(typed, why))?)))
        .collect::<Result<_, Message>>()?;
    match read.len() {
        1..=MAX_TARGETS => Ok(read),
        _ => Err(Message::new("targets-count").with("limit", MAX_TARGETS)),
    }
}

/// Parses a field unless it was left empty.
pub fn optional<T, E>(
    typed: &str,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, E> {
    (!trim_pasted(typed).is_empty())
        .then(|| parse(typed))
        .transpose()
}

/// Text of several lines that must not be empty.
pub fn text(typed: &str, most_characters: usize) -> Result<String, Message> {
    let text = within(trim_pasted(typed).replace("\r\n", "\n"), most_characters)?;
    if text.is_empty() {
        return Err(Message::new("input-text-empty"));
    }
    Ok(text)
}

/// Text on one line, safe for a mail header or a terminal.
pub fn line(typed: &str, most_characters: usize) -> Result<String, Message> {
    within(one_line(trim_pasted(typed)), most_characters)
}

pub fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn shortened(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn within(text: String, most_characters: usize) -> Result<String, Message> {
    if text.chars().count() > most_characters {
        return Err(Message::new("input-too-long").with("limit", most_characters));
    }
    Ok(text)
}

/// The error message for a bad URL. It quotes the URL, because the user may have typed several.
pub fn url_error(error: NameError, typed: &str) -> Message {
    Message::variant("check-url-error", error).with("url", shortened(typed, 60))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_paste_them() {
        for (typed, expected) in [
            (" Web@Example.ORG ", "Web@example.org"),
            ("\"Team, Web\" <web@example.org>", "web@example.org"),
            ("mailto:web@müller.example", "web@xn--mller-kva.example"),
        ] {
            assert_eq!(email(typed).unwrap().to_string(), expected);
        }
    }

    #[test]
    fn an_address_is_one_recipient_and_one_line() {
        for typed in [
            "a@example.org, b@example.org",
            "a@example.org\r\nBcc: b@example.org",
            "a@b",
            "a",
        ] {
            assert!(email(typed).is_err(), "{typed}");
        }
    }
}

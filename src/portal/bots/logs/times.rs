//! The time in a log line, however it is spelled.

use std::{ops::RangeInclusive, sync::LazyLock};

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, Time},
    tz::Offset,
};
use regex::{Captures, Regex};

use super::{clients::chosen_by_client, fields::Field, names::Role};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum When {
    /// The text gives no time, as with a bare address. The address is then judged as of now.
    Unstated,
    Unreadable,
    At {
        /// In UTC if the line names no zone.
        likeliest: Timestamp,
        /// Every time that it could mean: in any zone, and with day and month either way round.
        possible: Vec<RangeInclusive<Timestamp>>,
    },
}

/// No zone is further from UTC.
const WIDEST_OFFSET: SignedDuration = SignedDuration::from_hours(14);
/// In English, then where German differs.
const MONTHS: [&str; 12] = [
    "jan",
    "feb",
    "mar mär mrz",
    "apr",
    "may mai",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct okt",
    "nov",
    "dec dez",
];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?: ^ | [\ \[] ) (?:
          (?<year> [0-9]{4}) [-/.] (?<month> [0-9]{1,2}) [-/.] (?<day> [0-9]{1,2})
        | (?<day_first> [0-9]{1,2}) \.? [-/\ ] (?<name_second> [A-Za-zä]{3,9}) \.? [-/\ ] (?<year_third> [0-9]{4})
        | (?<name_first> [A-Z][a-zä]{2,8}) \.? \ (?<day_second> [0-9]{1,2}) (?: st|nd|rd|th )? (?: \ (?<year_after> [0-9]{4}) )?
        | (?<first> [0-9]{1,2}) (?<mark> [-/.]) (?<second> [0-9]{1,2}) [-/.] (?<year_last> [0-9]{4} | [0-9]{2})
        ) (?:
          (?: [T:_] | \ (?: @\ | at\ | -\ )? )
          (?<hour> [0-9]{1,2}) : (?<minute> [0-9]{2}) (?: : (?<seconds> [0-9]{2}) (?: [.,] [0-9]+ )? )?
          (?: \ (?<half> [AaPp]) [Mm] )?
          (?: \ ? (?<utc> Z | UTC | GMT) )? (?: \ ? (?<offset> [-+] [0-9]{2} :? [0-9]{2}) )?
          (?: (?: \ [A-Z]{3,4})? \ (?<year_behind> 20[0-9]{2}) (?-u: \b) )?
          | [.?!;)]? (?: [\ \]] | $ )
        )";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Matches a time of day, a year, or digits that may be both.
/// Text with such a trace is not judged as of now, even if its date cannot be read.
static TRACE_OF_DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?: ^ | \ ) (?: [0-9]{1,2} : [0-9]{2} | 20[0-9]{2} | 20[0-9]{6} (?: T? [0-9]{6} Z? )? ) [.,?]? (?: \  | $ )";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn find(fields: &[Field], now: Timestamp) -> When {
    let request = fields
        .iter()
        .position(Field::is_request)
        .unwrap_or(fields.len());
    let chosen = chosen_by_client(fields, request);
    // A quoted field is searched only if it starts like a date. Other quoted text may have come from the client.
    let is_eligible = |(index, field): &(usize, &Field)| match field.role {
        Role::Time => field.value.len() >= 5,
        Role::Unknown if field.is_enclosed => {
            let text = field.value.replace(',', "");
            let is_at_start =
                |pattern: &Regex| pattern.find(&text).is_some_and(|found| found.start() == 0);
            !chosen.contains(index) && (is_at_start(&DATE) || is_at_start(&TRACE_OF_DATE))
        }
        role => role == Role::Unknown,
    };
    let mut eligible: Vec<_> = fields
        .iter()
        .enumerate()
        .filter(is_eligible)
        .map(|(_, field)| field)
        .collect();
    if eligible
        .iter()
        .any(|field| field.is_from_record && field.role == Role::Time)
    {
        // Durations are dropped. In the joined text, one could stand between a date and its time of day.
        eligible.retain(|field| {
            !field.is_from_record
                || field.value.len() >= 8
                    && field
                        .value
                        .parse::<f64>()
                        .ok()
                        .is_none_or(|number| number > 1e9)
        });
    }
    let text = Vec::from_iter(
        eligible
            .iter()
            .map(|field| field.value.trim_end_matches(',')),
    )
    .join(" ")
    .replace(", ", " ");
    let dates = DATE
        .captures_iter(&text)
        .filter_map(|found| date_in(&found, now));
    let counts = eligible
        .iter()
        .enumerate()
        .filter(|(index, field)| *index < 3 || field.role == Role::Time);
    let counted = counts.filter_map(|(_, field)| since_1970(&field.value, now));
    let exact = counted.map(|at| {
        (
            0,
            When::At {
                likeliest: at,
                possible: vec![at..=at],
            },
        )
    });
    let looks_like_time = |word: &str| {
        word.matches(':').count() >= 2
            && !word.contains("::")
            && word
                .split(':')
                .nth(1)
                .is_some_and(|minute| minute.len() == 2 && minute.parse::<u8>().is_ok())
    };
    let mut found: Vec<_> = dates.chain(exact).collect();
    let least = found.iter().map(|(vagueness, _)| *vagueness).min();
    found.retain(|(vagueness, _)| Some(*vagueness) == least);
    match found.into_iter().map(|(_, when)| when).reduce(either) {
        Some(when) => when,
        None if text.split(' ').any(looks_like_time) || TRACE_OF_DATE.is_match(&text) => {
            When::Unreadable
        }
        None => When::Unstated,
    }
}

/// Of two equally exact times, the earlier is likelier the request's, and the later a forwarder's.
fn either(one: When, other: When) -> When {
    match (one, other) {
        (
            When::At {
                likeliest,
                possible,
            },
            When::At {
                likeliest: second,
                possible: more,
            },
        ) => When::At {
            likeliest: likeliest.min(second),
            possible: [possible, more].concat(),
        },
        _ => When::Unreadable,
    }
}

/// Reads a Unix time in seconds, milliseconds, microseconds or nanoseconds.
fn since_1970(text: &str, now: Timestamp) -> Option<Timestamp> {
    let digits = text
        .split('.')
        .next()
        .filter(|digits| [10, 13, 16, 19].contains(&digits.len()))?;
    text.parse::<f64>().ok()?;
    let at = Timestamp::from_second(digits.get(..10)?.parse().ok()?).ok()?;
    (at <= now + WIDEST_OFFSET).then_some(at)
}

/// Reads a matched date, and scores how vague it is (0 is exact).
/// The score lets a line's own exact time win over a vague time that a log forwarder added.
fn date_in(found: &Captures<'_>, now: Timestamp) -> Option<(u8, When)> {
    let text = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| found.name(name))
            .map(|part| part.as_str())
    };
    let small = |names: &[&str]| text(names).and_then(|digits| digits.parse::<i8>().ok());
    let days_and_months = match (
        small(&["first"]).zip(small(&["second"])),
        text(&["name_first", "name_second"]),
    ) {
        (Some(pair), _) if text(&["mark"]) == Some(".") => vec![pair],
        (Some((first, second)), _) => vec![(first, second), (second, first)],
        (None, Some(name)) => vec![(small(&["day_first", "day_second"])?, month_called(name)?)],
        (None, None) => vec![(small(&["day"])?, small(&["month"])?)],
    };
    let time = match small(&["hour"]) {
        Some(hour) => {
            let hour = text(&["half"]).map_or(hour, |half| {
                hour % 12
                    + if half.eq_ignore_ascii_case("p") {
                        12
                    } else {
                        0
                    }
            });
            Some(
                Time::new(
                    hour,
                    small(&["minute"])?,
                    small(&["seconds"]).unwrap_or(0).min(59),
                    0,
                )
                .ok()?,
            )
        }
        None => None,
    };
    let year = text(&[
        "year",
        "year_third",
        "year_after",
        "year_last",
        "year_behind",
    ])
    .and_then(|digits| digits.parse::<i16>().ok());
    // A version such as `1.2.10` is no date.
    if time.is_none() && year.is_none_or(|year| year < 1990) {
        return None;
    }
    let offset = text(&["offset"])
        .and_then(offset_of)
        .or(text(&["utc"]).map(|_| Offset::UTC));
    let at = |year: i16, (day, month)| {
        let date = Date::new(if year < 100 { year + 2000 } else { year }, month, day).ok()?;
        offset
            .unwrap_or(Offset::UTC)
            .to_timestamp(date.to_datetime(time.unwrap_or_default()))
            .ok()
    };
    let this_year = Offset::UTC.to_datetime(now).year();
    let reading = |day_and_month| match year {
        Some(year) => at(year, day_and_month).filter(|_| year < 3000),
        // Without a year, the date means the latest such day that has passed.
        None => (this_year - 4..=this_year + 1)
            .rev()
            .filter_map(|year| at(year, day_and_month))
            .find(|at| *at <= now + WIDEST_OFFSET),
    };
    let year_first = || {
        let day = small(&["year_last"]).filter(|_| text(&["mark"]) == Some("-"))?;
        at(small(&["first"])?.into(), (day, small(&["second"])?))
    };
    let others = days_and_months.into_iter().filter_map(reading);
    let readings: Vec<_> = year_first().into_iter().chain(others).collect();
    let margin = if offset.is_some() {
        SignedDuration::ZERO
    } else {
        WIDEST_OFFSET
    };
    let length = SignedDuration::from_hours(if time.is_some() { 0 } else { 24 });
    let vagueness =
        4 * u8::from(time.is_none()) + 2 * u8::from(year.is_none()) + u8::from(offset.is_none());
    let when = When::At {
        likeliest: *readings
            .iter()
            .min_by_key(|at| **at > now + WIDEST_OFFSET)?,
        possible: readings
            .iter()
            .map(|at| *at - margin..=*at + length + margin)
            .collect(),
    };
    Some((vagueness, when))
}

fn month_called(name: &str) -> Option<i8> {
    let name = name.to_lowercase();
    let is_it = |starts: &&str| starts.split(' ').any(|start| name.starts_with(start));
    MONTHS.iter().position(is_it).map(|index| index as i8 + 1)
}

fn offset_of(text: &str) -> Option<Offset> {
    let number: i32 = text.replace(':', "").parse().ok()?;
    Offset::from_seconds(number / 100 * 3600 + number % 100 * 60).ok()
}

//! Reads who sent a request, and when, from any log.
//!
//! A line is cut into fields, each with a name if the log gives one. A field's name, or else its place beside the
//! request, says whether an address in it is the client's. Nothing here knows one product's format.

mod clients;
mod fields;
mod names;
mod times;

use jiff::Timestamp;
use serde_json::value::RawValue;

use self::fields::{Field, Layout};
pub use self::{
    clients::{Sender, Senders, is_private},
    times::When,
};
use crate::names::trim_pasted;

/// Longer than any server's limit on a request.
const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct Visit {
    pub senders: Senders,
    pub when: When,
}

pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// A log line has at most one visit. Any other text has one visit for each address in it.
    pub visits: Vec<Visit>,
}

/// Each line, apart from blank ones and a table's header.
pub fn read(log: &str, now: Timestamp) -> impl Iterator<Item = Line<'_>> {
    let mut layout = Layout::default();
    records(log)
        .flat_map(unbundled)
        .filter_map(move |(number, text)| {
            let text = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
            let visits = visits(&layout.fields(text)?, now);
            Some(Line {
                number,
                text,
                visits,
            })
        })
}

/// Splits a log into lines, or into objects if it is a JSON array or JSON spread over several lines.
/// Each record comes with the number of its first line.
fn records(log: &str) -> Box<dyn Iterator<Item = (usize, &str)> + '_> {
    let whole = trim_pasted(log);
    let spread = || {
        let first_line = whole.lines().next()?.trim();
        let values = serde_json::Deserializer::from_str(whole).into_iter::<&RawValue>();
        (first_line == "{").then(|| values.collect::<Result<Vec<_>, _>>().ok())?
    };
    let is_object = |value: &&RawValue| value.get().starts_with('{');
    let objects = serde_json::from_str::<Vec<&RawValue>>(whole)
        .ok()
        .or_else(spread);
    if let Some(objects) = objects.filter(|objects| objects.iter().all(is_object)) {
        let (mut number, mut counted) = (1, 0);
        return Box::new(objects.into_iter().map(move |object| {
            let start = object.get().as_ptr().addr() - log.as_ptr().addr();
            number += log[counted..start].matches('\n').count();
            counted = start;
            (number, object.get())
        }));
    }
    let lines = log
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(trim_pasted);
    Box::new((1..).zip(lines).filter(|(_, line)| !line.is_empty()))
}

/// Azure bundles requests as `{"records": […]}`.
fn unbundled((number, text): (usize, &str)) -> Vec<(usize, &str)> {
    #[derive(serde::Deserialize)]
    struct Bundle<'a> {
        #[serde(borrow)]
        records: Vec<&'a RawValue>,
    }
    match text
        .contains("\"records\"")
        .then(|| serde_json::from_str(text))
    {
        Some(Ok(Bundle { records })) => {
            Vec::from_iter(records.iter().map(|record| (number, record.get())))
        }
        _ => vec![(number, text)],
    }
}

fn visits(fields: &[Field], now: Timestamp) -> Vec<Visit> {
    let (when, has_request) = (
        times::find(fields, now),
        fields.iter().any(Field::is_request),
    );
    if when == When::Unstated && !has_request && !fields.iter().any(|field| field.is_from_record) {
        let alone = |sender| Visit {
            senders: Senders::only(sender),
            when: When::Unstated,
        };
        return clients::all(fields).map(alone).collect();
    }
    let when = if when == When::Unstated {
        When::Unreadable
    } else {
        when
    };
    Vec::from_iter(clients::of_request(fields).map(|senders| Visit { senders, when }))
}

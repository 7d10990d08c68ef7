//! Cuts a line into fields: JSON, a row of a table, or words with quotes and brackets among them.

use serde_json::Value;

use super::names::{Role, role};
use crate::names::parse_address;

const METHODS: [&str; 10] = [
    "GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "PATCH", "CONNECT", "PROPFIND", "TRACE",
];
const SEPARATORS: [char; 3] = [',', ';', '|'];
/// How many levels deep a log line may be nested inside other records.
const MAX_DEPTH: usize = 2;

#[derive(Debug)]
pub struct Field {
    pub role: Role,
    pub value: String,
    /// It stood in quotes or brackets, so its words belong together.
    pub is_enclosed: bool,
    /// From JSON or a table with a header, and so surely from a log.
    pub is_from_record: bool,
}

impl Field {
    fn new(role: Role, value: &str, is_enclosed: bool) -> Self {
        Self {
            role,
            value: value.to_owned(),
            is_enclosed,
            is_from_record: false,
        }
    }

    /// A method, alone or at the start of a request line.
    pub fn is_request(&self) -> bool {
        starts_with_method(&self.value)
    }

    pub fn is_number(&self) -> bool {
        self.value.parse::<u64>().is_ok()
    }

    pub fn is_quoted_without_name(&self) -> bool {
        self.is_enclosed && self.role == Role::Unknown && !self.is_from_record
    }

    /// Some logs put the query into a field of its own, right after such a path.
    pub fn is_bare_path(&self) -> bool {
        self.role == Role::Unknown && !self.is_enclosed && self.value.starts_with('/')
    }
}

fn starts_with_method(text: &str) -> bool {
    METHODS.contains(&text.split(' ').next().unwrap_or_default())
}

/// The columns that a header has named for the lines below it.
#[derive(Default)]
pub struct Layout {
    columns: Vec<Role>,
}

impl Layout {
    /// None for a header or a comment.
    pub fn fields(&mut self, line: &str) -> Option<Vec<Field>> {
        if let Some(names) = line.strip_prefix("#Fields:") {
            self.columns = names.split_whitespace().map(role).collect();
            return None;
        }
        if ["#Software:", "#Version:", "#Date:", "#Remark:"]
            .iter()
            .any(|start| line.starts_with(start))
        {
            return None;
        }
        let cells = cells(line);
        if let Some(names) = cells
            .as_ref()
            .filter(|_| !line.contains(|letter: char| letter.is_ascii_digit()))
        {
            self.columns = names.iter().map(|name| role(name)).collect();
            return None;
        }
        let row = cells.unwrap_or_else(|| line.split(' ').collect());
        if row.len() != self.columns.len() || !self.columns.contains(&Role::Client) {
            return Some(of_line(line, 0));
        }
        let named = |(role, cell): (&Role, &str)| Field {
            is_from_record: true,
            ..Field::new(*role, unquoted(cell), true)
        };
        Some(self.columns.iter().zip(row).map(named).collect())
    }
}

fn of_line(line: &str, depth: usize) -> Vec<Field> {
    let fields = match (json_in(line), cells(line)) {
        (Some((before, json)), _) => {
            let mut fields = of_words(before);
            flatten("", "", &json, &mut fields);
            fields
        }
        (None, Some(cells)) => cells.into_iter().flat_map(of_cell).collect(),
        (None, None) => of_words(line),
    };
    let unwrap = |field: Field| match field.role {
        Role::Message if depth < MAX_DEPTH && field.value.contains(' ') => {
            of_line(field.value.trim(), depth + 1)
        }
        _ => vec![field],
    };
    fields.into_iter().flat_map(unwrap).collect()
}

/// Finds a JSON object in the line, and returns it with the text before it, which a log forwarder may add.
/// A brace after a quotation mark is ignored, because the client may have written it.
fn json_in(line: &str) -> Option<(&str, Value)> {
    let start = line
        .find('{')
        .filter(|start| !line[..*start].contains('"'))?;
    let json = serde_json::Deserializer::from_str(&line[start..])
        .into_iter()
        .next()?;
    Some((&line[..start], json.ok()?))
}

fn flatten(parent: &str, key: &str, json: &Value, fields: &mut Vec<Field>) {
    let text = match json {
        Value::Object(members) => {
            return members
                .iter()
                .for_each(|(name, value)| flatten(key, name, value, fields));
        }
        Value::Array(items) => {
            return items
                .iter()
                .for_each(|item| flatten(parent, key, item, fields));
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    fields.push(Field {
        is_from_record: true,
        ..Field::new(role(&format!("{parent} {key}")), &text, true)
    });
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell)
}

/// None unless the line is a row of a table. In another line, a separator may be part of a URL or a user agent.
fn cells(line: &str) -> Option<Vec<&str>> {
    let split = |separator: char| {
        let mut is_quoted = false;
        let cells = line.split(|letter| {
            is_quoted ^= letter == '"' && separator != '\t';
            letter == separator && !is_quoted
        });
        let cells: Vec<_> = cells.map(str::trim).collect();
        let first: Vec<_> = cells[0].split(' ').collect();
        let is_short = first.len() <= 5
            && !first
                .iter()
                .any(|word| starts_with_method(word) || word.starts_with('/'));
        (cells.len() >= 3 && is_short && !cells[0].contains('{')).then_some(cells)
    };
    // The separator that occurs first is taken, because the server writes the start of a line.
    // Tabs are tried before all others, because no client can put a tab into a log.
    let rows = || SEPARATORS.into_iter().filter_map(split);
    split('\t').or_else(|| rows().min_by_key(|cells| cells[0].len()))
}

fn of_cell(cell: &str) -> Vec<Field> {
    let is_quoted = unquoted(cell) != cell && !unquoted(cell).replace("\"\"", "").contains('"');
    match named(cell) {
        _ if is_quoted => vec![Field::new(Role::Unknown, unquoted(cell), true)],
        // CEF has all its named values in the last cell.
        _ if cell.split(' ').filter_map(named).count() > 3 => of_words(cell),
        Some((role, value)) if !cell.contains('"') => vec![Field::new(role, value, true)],
        _ if cell.contains(['"', '[']) || !cell.contains(' ') => of_words(cell),
        _ => vec![Field::new(Role::Unknown, cell, true)],
    }
}

/// `name=value` or `name:value`.
fn named(word: &str) -> Option<(Role, &str)> {
    let (name, value) = word.split_once(['=', ':'])?;
    let is_name = name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    let is_other = value.starts_with("//")
        || parse_address(word.trim_end_matches([',', '.', '?', '!'])).is_some();
    // `grep` puts a file's name in front.
    let is_file = name.contains("log") && word[name.len()..].starts_with(':');
    (is_name && !is_other && !is_file).then(|| (role(name), value))
}

fn of_words(mut rest: &str) -> Vec<Field> {
    let (mut fields, mut label) = (Vec::<Field>::new(), Role::Unknown);
    loop {
        rest = rest.trim_start_matches([' ', '\t', ',', ';', ']', ')']);
        let Some(first) = rest.chars().next() else {
            return fields;
        };
        let word = &rest[..rest.find([' ', '\t']).unwrap_or(rest.len())];
        if first == '[' && parse_address(word.trim_end_matches([',', ']'])).is_none() {
            rest = &rest[1..];
        } else if let Some((inner, after)) = enclosed(rest) {
            let parts = inner.splitn(if first == '{' { usize::MAX } else { 1 }, '|');
            fields.extend(parts.map(|part| Field::new(label, part, true)));
            (rest, label) = (after, Role::Unknown);
        } else if let Some((role, value)) =
            named(word).filter(|_| !fields.last().is_some_and(Field::is_bare_path))
        {
            (rest, label) = (&rest[word.len() - value.len()..], role);
            if !value.is_empty() && enclosed(rest).is_none() {
                fields.push(Field::new(role, value, false));
                (rest, label) = (&rest[value.len()..], Role::Unknown);
            }
        } else {
            fields.push(Field::new(label, word, false));
            // As in `[client 192.0.2.5]`. Any other word before an address may be a machine's name.
            let is_label = ["client", "hostname", "uri", "referer"].contains(&word);
            (rest, label) = (
                &rest[word.len()..],
                if is_label { role(word) } else { Role::Unknown },
            );
        }
    }
}

/// Splits a text that starts with a quote or bracket into the enclosed part and the rest.
/// If the closing mark is missing, the whole text counts as enclosed.
fn enclosed(text: &str) -> Option<(&str, &str)> {
    let close = match text.chars().next()? {
        quote @ ('"' | '\'') => quote,
        '(' => ')',
        '{' => '}',
        _ => return None,
    };
    let inner = &text[1..];
    // Servers escape a quote in different ways, but only the closing one stands at a field's end.
    let is_end = |at: &usize| {
        let escapes = inner[..*at]
            .bytes()
            .rev()
            .take_while(|byte| *byte == b'\\')
            .count();
        escapes % 2 == 0
            && inner[at + 1..]
                .chars()
                .next()
                .is_none_or(|next| " \t,;:.?]".contains(next))
    };
    let end = inner.match_indices(close).map(|(at, _)| at).find(is_end);
    Some(end.map_or((inner, ""), |end| (&inner[..end], &inner[end + 1..])))
}

//! Tables as spreadsheets save them: any common separator, a header or none, titles above it.

use csv::StringRecord;

use super::{Options, Reader, Refusal, SkipReason, line, own_rows, rules};
use crate::exclusions::export::CSV_HEADER;

const SEPARATORS: [u8; 4] = *b"\t;,|";
const SAMPLE_ROWS: usize = 200;
/// Headings of a column of addresses, without case, spaces and a plural ending.
const HEADINGS: [&str; 14] = [
    "target",
    "domain",
    "domainname",
    "domäne",
    "host",
    "hostname",
    "fqdn",
    "url",
    "site",
    "website",
    "webseite",
    "internetadresse",
    "webadresse",
    "link",
];

pub struct Layout {
    separator: u8,
    /// The header's line, and its cells as [`heading`] spells them.
    header: Option<(u64, Vec<String>)>,
    column: usize,
}

type Row = (u64, StringRecord);

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // With UTF-8 input and rows of any length, no row can fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let numbered = records.map(move |record| {
        // The CSV reader reports the position before any blank lines that it skipped, so those lines are added.
        let line = record.position().map_or(0, |at| {
            at.line()
                + text
                    .bytes()
                    .skip(at.byte() as usize)
                    .take_while(|byte| *byte == b'\n')
                    .count() as u64
        });
        (line, record)
    });
    numbered.filter(|(_, record)| record.iter().any(|cell| !cell.is_empty()))
}

fn heading(cell: &str) -> String {
    cell.to_lowercase()
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}

fn is_known_heading(heading: &str) -> bool {
    HEADINGS
        .iter()
        .any(|known| matches!(heading.strip_prefix(known), Some("" | "s" | "n")))
}

fn is_comment((_, record): &Row) -> bool {
    let is_number = record[0]
        .strip_prefix('#')
        .is_some_and(|rest| rest.parse::<u64>().is_ok());
    line::is_comment(&record[0]) && !is_number
}

fn has_target(row: &Row) -> bool {
    !is_comment(row) && row.1.iter().any(line::has_target)
}

impl Layout {
    /// `None` if the text is a list of lines.
    pub fn of(text: &str, options: &Options) -> Result<Option<Self>, Refusal> {
        let samples = SEPARATORS.map(|separator| {
            (
                separator,
                rows(text, separator).take(SAMPLE_ROWS).collect::<Vec<_>>(),
            )
        });
        let split_rows = |sample: &[Row]| {
            sample
                .iter()
                .filter(|row| row.1.len() > 1 && has_target(row))
                .count()
        };
        // A separator that yields a header beats one that only splits more rows, since URLs may hold any separator.
        let has_header = |sample: &[Row]| {
            let mut above = sample.iter().take_while(|row| !has_target(row));
            split_rows(sample) > 0
                && above.any(|row| {
                    row.1.len() > 1 && row.1.iter().any(|cell| is_known_heading(&heading(cell)))
                })
        };
        let (separator, sample) = samples
            .into_iter()
            .rev()
            .max_by_key(|(_, sample)| (has_header(sample), split_rows(sample)))
            .unwrap_or_default();
        let first_data = sample.iter().position(has_target).unwrap_or(sample.len());
        let (above, data) = sample.split_at(first_data);
        let data: Vec<_> = data.iter().filter(|row| !is_comment(row)).collect();

        let headings = |row: &Row| row.1.iter().map(heading).collect::<Vec<_>>();
        let is_named = |row: &&Row| {
            headings(row)
                .iter()
                .any(|heading| is_known_heading(heading))
                && (row.1.len() > 1 || !is_comment(row))
        };
        let is_split = split_rows(&sample) * 2 > data.len();
        let unnamed = || {
            above
                .last()
                .filter(|row| is_split && row.1.len() > 1 && !is_comment(row))
        };
        let header = above
            .iter()
            .rfind(is_named)
            .or_else(unnamed)
            .map(|row| (row.0, headings(row)));
        let starts_with = |test: fn(&str) -> bool| data.iter().any(|(_, record)| test(&record[0]));
        let is_other_format = || {
            let has_rules = text
                .lines()
                .take(SAMPLE_ROWS)
                .any(|line| rules::read(line).is_some() || line.contains("##"));
            has_rules
                || starts_with(|cell| cell.starts_with("0.0.0.0") || cell.starts_with("127.0.0.1"))
        };
        let is_one_row_of_names =
            data.len() == 1 && separator != b'|' && data[0].1.iter().all(line::has_target);
        if header.is_none() && options.column.is_none() {
            if !is_split || is_one_row_of_names || is_other_format() {
                return Ok(None);
            }
            let is_quoted = text
                .lines()
                .take(SAMPLE_ROWS)
                .any(|line| line.starts_with('"'));
            if separator != b'\t'
                && !is_quoted
                && starts_with(|cell| cell.replace("//", "").contains('/'))
            {
                return Err(Refusal::UnclearSeparator);
            }
        }
        let column = choose_column(
            header.as_ref().map_or(&[], |(_, headings)| headings),
            &data,
            options,
        )?;
        Ok(Some(Self {
            separator,
            header,
            column,
        }))
    }

    pub fn read(&self, text: &str, reader: &mut Reader<'_>) -> Result<(), Refusal> {
        let (header_line, headings) = self.header.clone().unwrap_or_default();
        let own_columns =
            CSV_HEADER.map(|name| headings.iter().position(|heading| heading == name));
        let is_own_export =
            own_columns[0].is_some() && own_columns[1..4].iter().any(Option::is_some);
        for row in rows(text, self.separator).filter(|row| row.0 > header_line) {
            let (number, record) = &row;
            let cell = record.get(self.column).unwrap_or_default();
            if record.iter().any(|cell| self.holds_rows(cell)) {
                return Err(Refusal::OpenQuote(*number));
            } else if line::is_comment(cell)
                || record[0].starts_with("# ")
                || headings.get(self.column) == Some(&heading(cell))
            {
                continue;
            } else if reader.options.column.is_none() && self.may_be_exception(record) {
                reader.skip(*number, SkipReason::Exception, cell);
            } else if is_own_export {
                let cells = own_columns.map(|column| {
                    column
                        .and_then(|column| record.get(column))
                        .unwrap_or_default()
                });
                let lacks_effect = own_columns[3].is_some() && cells[3].is_empty();
                let entry = if lacks_effect {
                    Err(SkipReason::BadTerms)
                } else {
                    own_rows::read(cells, reader.options)
                };
                reader.note(*number, cell, entry)?;
            } else if cell.is_empty() {
                reader.skip(
                    *number,
                    SkipReason::NoAddress,
                    &record.iter().collect::<Vec<_>>().join(" "),
                );
            } else {
                cell.lines()
                    .try_for_each(|text| reader.line(*number, text))?;
            }
        }
        Ok(())
    }

    /// Whether a cell marks the row as allowed. `OK` does so in a mail server's access list, but counts only in a table
    /// without a header. Under a header it is more likely a status.
    fn may_be_exception(&self, record: &StringRecord) -> bool {
        let is_action = |cell: &str| {
            line::is_exception(cell) || self.header.is_none() && cell.eq_ignore_ascii_case("ok")
        };
        record.len() > 1 && record.iter().any(is_action)
    }

    /// Whether a cell has swallowed later rows because its closing quote is missing.
    /// A cell of several lines is fine unless those lines look like rows.
    fn holds_rows(&self, cell: &str) -> bool {
        let is_row = |text: &str| {
            let cells: Vec<_> = text.split(char::from(self.separator)).collect();
            cells.len() > 1
                && cells
                    .get(self.column)
                    .is_some_and(|cell| line::has_target(cell))
        };
        cell.lines().skip(1).any(is_row)
    }
}

fn choose_column(headings: &[String], data: &[&Row], options: &Options) -> Result<usize, Refusal> {
    let width = data
        .iter()
        .map(|(_, record)| record.len())
        .max()
        .unwrap_or_default()
        .max(headings.len());
    if let Some(wanted) = &options.column {
        let by_number = wanted
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1));
        let by_heading = headings.iter().position(|found| *found == heading(wanted));
        return by_heading
            .or(by_number)
            .filter(|column| *column < width)
            .ok_or(Refusal::UnknownColumn);
    }
    let targets_in = |column: usize| {
        data.iter()
            .filter(|(_, record)| record.get(column).is_some_and(line::has_target))
            .count()
    };
    let mut columns: Vec<_> = (0..width)
        .filter(|column| targets_in(*column) > 0)
        .collect();
    let is_named = |column: &usize| {
        headings
            .get(*column)
            .is_some_and(|heading| is_known_heading(heading))
    };
    if columns.iter().any(is_named) {
        columns.retain(is_named);
    } else if let Some(most) = columns.iter().map(|column| targets_in(*column)).max() {
        columns.retain(|column| targets_in(*column) * 2 > most);
    }
    match columns[..] {
        [] => Ok(0),
        [column] => Ok(column),
        _ => {
            let name = |column: &usize| {
                headings
                    .get(*column)
                    .cloned()
                    .unwrap_or_else(|| (column + 1).to_string())
            };
            Err(Refusal::SeveralColumns(columns.iter().map(name).collect()))
        }
    }
}

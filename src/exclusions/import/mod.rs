//! Reads the lists that operators already keep: names, URLs, hosts files, blocking rules and tables.

mod line;
mod own_rows;
mod packed;
mod rules;
mod table;

use serde::Serialize;

use super::{Entry, Listed, MAX_ENTRIES, Scope};

/// The limit on a file's size, both before and after unpacking.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// Lines are limited because splitting one into words or cells takes many times its size in memory.
const MAX_LINE_BYTES: usize = 256 << 10;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `Host` and `Domain` apply only to names without a path; `Prefix` and `Url` apply to every address.
    /// If unset, a name means the domain with its subdomains.
    pub scope: Option<Scope>,
    /// A table's column by its heading or its number, where the file does not make it plain.
    pub column: Option<String>,
    /// The bots that a row may name.
    pub bots: Vec<String>,
}

#[derive(Debug, Default)]
pub struct List {
    /// Sorted, each once.
    pub entries: Vec<Listed>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Skipped {
    pub line: u64,
    pub reason: SkipReason,
    pub text: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SkipReason {
    NoAddress,
    TooLong,
    NotUtf8,
    PublicSuffix,
    /// A wildcard or a line of robots.txt.
    Pattern,
    /// The part after `#` names the page.
    Fragment,
    /// An ad blocker's rule that blocks no whole domain: it hides an element, names a path or makes an exception.
    AdblockRule,
    /// A DNS server's rule that allows a name or sends it elsewhere.
    DnsRule,
    /// Another cell in the row, or a heading above, suggests that the address is meant to be allowed.
    Exception,
    /// A hosts file's own plumbing, such as `localhost`.
    LocalName,
    Ambiguous,
    /// A row of our own CSV export has an invalid scope, bot, effect or provenance.
    BadTerms,
    Repeated,
}

/// Why nothing of a file is imported.
#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    Empty,
    WebPage,
    NotText,
    /// A packed file that cannot be unpacked.
    Damaged,
    TooLarge,
    /// The names of the sheets that hold addresses.
    SeveralSheets(Vec<String>),
    TooMany,
    /// The number of a line past the limit.
    LongLine(u64),
    /// The headings or numbers of the columns that hold addresses.
    SeveralColumns(Vec<String>),
    UnknownColumn,
    /// A separator inside paths may be part of them, or start a column.
    UnclearSeparator,
    /// The line where a quotation mark opens a cell that swallows further rows.
    OpenQuote(u64),
}

pub fn read(file: &[u8], options: &Options) -> Result<List, Refusal> {
    let file = packed::unpack(file)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&file);
    // Lines are counted first, so that a list that is too long is refused before the costly parsing.
    let likely_entries = text
        .lines()
        .filter(|line| line.contains('.') && !line::is_comment(line))
        .take(MAX_ENTRIES + 1)
        .count();
    if likely_entries > MAX_ENTRIES {
        return Err(Refusal::TooMany);
    }

    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim_start().starts_with('<') {
        return Err(Refusal::WebPage);
    }
    if text.contains('\0') {
        return Err(Refusal::NotText);
    }
    if let Some(index) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        return Err(Refusal::LongLine(index as u64 + 1));
    }
    let mut reader = Reader {
        options,
        found: Vec::with_capacity(likely_entries),
        skipped: Vec::new(),
        is_among_exceptions: false,
    };
    match table::Layout::of(&text, options)? {
        Some(layout) => layout.read(&text, &mut reader)?,
        None => (1..)
            .zip(text.lines())
            .try_for_each(|(number, text)| reader.line(number, text))?,
    }
    let list = reader.finish();
    if list.entries.is_empty() && list.skipped.is_empty() {
        return Err(Refusal::Empty);
    }
    Ok(list)
}

struct Reader<'a> {
    options: &'a Options,
    found: Vec<(Listed, u64)>,
    skipped: Vec<Skipped>,
    is_among_exceptions: bool,
}

impl Reader<'_> {
    fn line(&mut self, number: u64, text: &str) -> Result<(), Refusal> {
        if let Some(starts_exceptions) = line::starts_exceptions(text)
            .filter(|_| !line::is_comment(text) && !line::has_target(text))
        {
            self.is_among_exceptions = starts_exceptions;
        }
        for mut target in line::targets(text, self.options.scope) {
            if self.is_among_exceptions && target.is_ok() {
                target = Err(SkipReason::Exception);
            }
            self.note(
                number,
                text,
                target.map(|target| Entry::removal(target).into()),
            )?;
        }
        Ok(())
    }

    fn note(
        &mut self,
        line: u64,
        text: &str,
        entry: Result<Listed, SkipReason>,
    ) -> Result<(), Refusal> {
        match entry {
            Ok(entry) => self.found.push((entry, line)),
            Err(reason) => self.skip(line, reason, text),
        }
        if self.found.len().max(self.skipped.len()) > MAX_ENTRIES {
            Err(Refusal::TooMany)
        } else {
            Ok(())
        }
    }

    fn skip(&mut self, line: u64, reason: SkipReason, text: &str) {
        let text = text.trim().chars().take(120).collect();
        self.skipped.push(Skipped { line, reason, text });
    }

    fn finish(mut self) -> List {
        let mut found = std::mem::take(&mut self.found);
        found.sort_unstable();
        found.dedup_by(|(listed, line), (earlier, _)| {
            let is_repeated = listed == earlier;
            if is_repeated {
                self.skip(
                    *line,
                    SkipReason::Repeated,
                    &listed.entry.target.to_string(),
                );
            }
            is_repeated
        });
        self.skipped.sort_by_key(|skipped| skipped.line);
        self.skipped.dedup();
        List {
            entries: found.into_iter().map(|(entry, _)| entry).collect(),
            skipped: self.skipped,
        }
    }
}

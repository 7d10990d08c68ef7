use std::io::{self, BufWriter, Write};

use serde::Serialize;

pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// Prints the value as JSON if that was asked for, and the lines otherwise.
    pub fn print(
        &self,
        value: &impl Serialize,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if self.is_json {
            serde_json::to_writer(&mut out, value)?;
            writeln!(out)?;
        } else {
            for line in lines {
                writeln!(out, "{}", printable(line.as_ref()))?;
            }
        }
        out.flush()
    }

    /// Prints a line while the work goes on.
    /// With `--json` it prints nothing, since the final result has the same facts.
    pub fn progress(&self, line: &str) -> io::Result<()> {
        if self.is_json {
            Ok(())
        } else {
            self.print(&(), [line])
        }
    }

    /// For a list too long to hold in memory.
    pub fn list(&self) -> List {
        List {
            out: BufWriter::new(io::stdout()),
            is_json: self.is_json,
            is_empty: true,
        }
    }
}

pub struct List {
    out: BufWriter<io::Stdout>,
    is_json: bool,
    is_empty: bool,
}

impl List {
    pub fn item(&mut self, value: &impl Serialize, line: &str) -> io::Result<()> {
        if !self.is_json {
            return writeln!(self.out, "{}", printable(line));
        }
        self.out.write_all(if std::mem::take(&mut self.is_empty) {
            b"["
        } else {
            b","
        })?;
        Ok(serde_json::to_writer(&mut self.out, value)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.is_json {
            writeln!(self.out, "{}]", if self.is_empty { "[" } else { "" })?;
        }
        self.out.flush()
    }
}

/// Replaces control characters, so that text from a mail or a site cannot send commands to the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'),
        "\u{FFFD}",
    )
}

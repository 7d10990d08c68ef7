use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use memchr::{memchr2, memchr3, memrchr2};

use super::directive::{self, Directive, Key};

/// RFC 9309 section 2.5. A caller that reads one byte more lets the cut be noticed.
pub const MAX_FILE_BYTES: usize = 500 * 1024;

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The part of a robots.txt that counts: whole lines within the size limit.
#[derive(Debug)]
pub struct RobotsFile<'a> {
    text: Cow<'a, [u8]>,
    pub is_utf16: bool,
    pub is_cut: bool,
    starts_with_tag: bool,
}

impl<'a> RobotsFile<'a> {
    pub fn new(served: &'a [u8]) -> Self {
        let is_cut = served.len() > MAX_FILE_BYTES;
        // One byte past the limit shows whether the last line ends exactly there.
        let served = &served[..served.len().min(MAX_FILE_BYTES + 1)];
        let utf16 = Encoding::for_bom(served).filter(|(encoding, _)| *encoding != UTF_8);
        let mut text = match utf16 {
            Some((encoding, _)) => Cow::Owned(encoding.decode(served).0.into_owned().into_bytes()),
            None => Cow::Borrowed(without_utf8_mark(served)),
        };
        let starts_with_tag = text.trim_ascii_start().starts_with(b"<");
        if is_cut {
            // The cut-off last line is dropped, because half a rule would match more paths than the whole rule.
            let end = memrchr2(b'\n', b'\r', &text).map_or(0, |last| last + 1);
            match &mut text {
                Cow::Borrowed(text) => *text = &text[..end],
                Cow::Owned(text) => text.truncate(end),
            }
        }
        Self {
            text,
            is_utf16: utf16.is_some(),
            is_cut,
            starts_with_tag,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.text
    }

    /// The file as text with the same rules.
    ///
    /// In a rule, a byte that is not UTF-8 becomes its percent-escape, which matches the same paths.
    /// In a comment, such a byte is read as Latin-1.
    pub fn to_text(&self) -> String {
        let mut text = String::with_capacity(self.text.len());
        for Line {
            whole,
            before_comment,
        } in Lines(&self.text)
        {
            for chunk in before_comment.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
            }
            for chunk in whole[before_comment.len()..].utf8_chunks() {
                text.push_str(chunk.valid());
                text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
            }
        }
        text
    }

    /// Each line with its line break, in the order that verdicts number them.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        Lines(&self.text).map(|line| line.whole)
    }

    /// Like [`lines`](Self::lines), but for the result of [`to_text`](Self::to_text), which may be past the size limit.
    pub fn lines_of(text: &str) -> impl Iterator<Item = &[u8]> {
        Lines(text.as_bytes()).map(|line| line.whole)
    }

    /// Each line that is more than a comment, with its number and without the comment.
    #[inline]
    pub(super) fn statements(&self) -> impl Iterator<Item = (u32, &[u8])> {
        (1..)
            .zip(Lines(&self.text))
            .map(|(number, line)| (number, line.before_comment.trim_ascii()))
            .filter(|(_, statement)| !statement.is_empty())
    }

    #[inline]
    pub(super) fn for_each_directive<'s>(&'s self, mut visit: impl FnMut(Directive<'s>)) {
        for (number, statement) in self.statements() {
            directive::read(number, statement, &mut visit);
        }
    }

    /// Whether the site answered with a web page in place of the file.
    pub fn is_web_page(&self) -> bool {
        if !self.starts_with_tag {
            return false;
        }
        // A script may have a line such as `userAgent: x`, but hardly a rule below it.
        let (mut has_agent, mut has_rule) = (false, false);
        self.for_each_directive(|directive| {
            let names_path = matches!(directive.value, [] | [b'/' | b'*', ..]);
            has_rule |= has_agent && directive.key.is_rule() && names_path;
            has_agent |= directive.key == Key::UserAgent;
        });
        !has_rule
    }
}

/// Skips the UTF-8 byte order mark. Like Google's parser, it also skips a mark that has lost its last bytes.
fn without_utf8_mark(served: &[u8]) -> &[u8] {
    let matching = served.iter().zip(UTF8_MARK).take_while(|(a, b)| a == b);
    &served[matching.count()..]
}

struct Line<'a> {
    whole: &'a [u8],
    before_comment: &'a [u8],
}

/// Splits at CR, LF and CRLF.
struct Lines<'a>(&'a [u8]);

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let text = self.0;
        let stop = match text.first()? {
            b'\n' | b'\r' | b'#' => 0,
            _ => memchr3(b'\n', b'\r', b'#', text).unwrap_or(text.len()),
        };
        let end = match text.get(stop) {
            Some(b'#') => memchr2(b'\n', b'\r', &text[stop..]).map_or(text.len(), |at| stop + at),
            _ => stop,
        };
        let line_break = match text[end..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        let (whole, rest) = text.split_at(end + line_break);
        self.0 = rest;
        Some(Line {
            whole,
            before_comment: &text[..stop],
        })
    }
}

use std::ops::Range;

use crate::robots::{RobotsFile, directive::Directive, groups::Outline};

/// Applies what `plan` asks for, and leaves every other byte as it was.
pub fn edit(
    text: &str,
    plan: impl FnOnce(&Outline<'_>, &mut Edits<'_>) -> Option<()>,
) -> Option<String> {
    let file = RobotsFile::new(text.as_bytes());
    let mut edits = Edits {
        text,
        replacements: Vec::new(),
    };
    plan(&Outline::of(&file), &mut edits)?;
    Some(edits.apply())
}

/// Replacements of byte ranges in one text.
pub struct Edits<'a> {
    text: &'a str,
    replacements: Vec<(Range<usize>, String)>,
}

impl Edits<'_> {
    fn range_of(&self, directive: &Directive<'_>) -> Range<usize> {
        let start = directive.written.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + directive.written.len()
    }

    pub fn replace(&mut self, directive: &Directive<'_>, with: String) {
        self.replacements.push((self.range_of(directive), with));
    }

    pub fn insert_above(&mut self, directive: &Directive<'_>, line: &str) {
        let at = self.range_of(directive).start;
        self.replacements.push((at..at, format!("{line}\n")));
    }

    pub fn insert_below(&mut self, directive: &Directive<'_>, lines: &str) {
        let end = self.range_of(directive).end;
        let at = self.text[end..]
            .find(['\r', '\n'])
            .map_or(self.text.len(), |more| end + more);
        self.replacements.push((at..at, format!("\n{lines}")));
    }

    pub fn add_group(
        &mut self,
        outline: &Outline<'_>,
        name: &str,
        lines: impl IntoIterator<Item = String>,
    ) {
        let group =
            Vec::from_iter([format!("User-agent: {name}")].into_iter().chain(lines)).join("\n");
        let (at, lines) = match (outline.groups.first(), outline.groups.last()) {
            // A last group with no rule would run on into ours.
            (Some(first), Some(last)) if last.rules().next().is_none() => (
                self.range_of(&first.directives[0]).start,
                format!("{group}\n\n"),
            ),
            _ if self.text.trim().is_empty() => (self.text.len(), format!("{group}\n")),
            _ if self.text.ends_with(['\n', '\r']) => (self.text.len(), format!("\n{group}\n")),
            _ => (self.text.len(), format!("\n\n{group}\n")),
        };
        // The new group goes before other insertions at this place, since those belong to the group below it.
        self.replacements.insert(0, (at..at, lines));
    }

    fn apply(mut self) -> String {
        let line_break = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        self.replacements
            .sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut done) = (String::new(), 0);
        for (range, lines) in &self.replacements {
            result.push_str(&self.text[done..range.start]);
            result.push_str(&lines.replace('\n', line_break));
            done = range.end;
        }
        result + &self.text[done..]
    }
}

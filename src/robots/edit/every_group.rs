//! Adds lines of another standard to every group.

use super::splice::edit;

/// Each crawler reads only its own group, so every group gets the lines, and `*` gets a group if it has none.
///
/// The lines with the numbers in `replaced` become comments.
pub fn add_to_every_group(text: &str, lines: &str, replaced: &[u32]) -> Option<String> {
    edit(text, |outline, edits| {
        for old in outline
            .directives()
            .filter(|old| replaced.contains(&old.line))
        {
            edits.replace(old, format!("# {}", String::from_utf8_lossy(old.written)));
        }
        for group in &outline.groups {
            edits.insert_below(group.agents().last()?, lines);
        }
        if outline.applying(&[""; 0]).is_empty() {
            edits.add_group(outline, "*", [lines.to_owned(), "Disallow:".to_owned()]);
        }
        Some(())
    })
}

//! Adds lines of another standard to every group.

use super::splice::edit;
use crate::robots::{MAX_FILE_BYTES, OtherLine};

/// Each crawler reads only its own group, so every group gets the lines that it lacks, and `*` gets a group if it has none.
///
/// `replacements` has new texts for some lines, in the order of their numbers. None if the file would grow too large.
pub fn add_to_every_group(
    text: &str,
    missing_from: impl Fn(&[OtherLine<'_>]) -> Vec<String>,
    replacements: &[(u32, String)],
) -> Option<String> {
    edit(text, |outline, edits| {
        for old in outline.directives().filter(|old| old.is_extension()) {
            if let Ok(index) = replacements.binary_search_by_key(&old.line, |(number, _)| *number) {
                edits.replace(old, replacements[index].1.clone());
            }
        }
        let mut room = MAX_FILE_BYTES;
        for group in &outline.groups {
            // Only what follows the last agent is meant for all of them.
            let last_agent = group.agents().last()?;
            let own = group
                .directives
                .iter()
                .filter(|line| line.line > last_agent.line);
            let lines = missing_from(&Vec::from_iter(
                own.filter_map(|line| OtherLine::of(line, None)),
            ))
            .join("\n");
            room = room.checked_sub(lines.len())?;
            if !lines.is_empty() {
                edits.insert_below(last_agent, &lines);
            }
        }
        if outline.applying(&[""; 0]).is_empty() {
            edits.add_group(
                outline,
                "*",
                missing_from(&[])
                    .into_iter()
                    .chain(["Disallow:".to_owned()]),
            );
        }
        Some(())
    })
}

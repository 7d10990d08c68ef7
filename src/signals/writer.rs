//! Writes "search yes, AI no" into an owner's robots.txt.

use super::{
    Family, Preferences, Use, Uses,
    robots_txt::{SignalLine, lines},
};
use crate::robots::{
    EditError, Glob, MAX_FILE_BYTES, OtherLine, RobotsFile, Suggestion, add_to_every_group,
    editable,
};

const AI: Uses = Uses::of(&[Use::AiInput, Use::AiTrain]);

fn content_signal(line: &OtherLine<'_>) -> Option<(Glob, Preferences)> {
    let SignalLine { path, said, .. } =
        SignalLine::read(line).filter(|line| line.family == Family::ContentSignal)?;
    Some((Glob::new(if path.is_empty() { b"/" } else { path }), said?))
}

/// `search` is what to say about search, if anything.
fn no_ai_line(path: &Glob, search: Option<bool>) -> String {
    let path = Some(path.text())
        .filter(|path| path != "/")
        .map(|path| path + " ")
        .unwrap_or_default();
    let search = search.map_or("", |is_allowed| {
        if is_allowed {
            "search=yes, "
        } else {
            "search=no, "
        }
    });
    format!("Content-Signal: {path}{search}ai-input=no, ai-train=no")
}

/// Denies both uses for AI below `paths`, to every crawler. It changes no rule, and lifts no other no.
pub fn suggest_no_ai(text: &str, paths: &[String]) -> Result<Suggestion, EditError> {
    let before = editable(text, paths)?;
    let (file, paths) = (
        RobotsFile::new(before.as_bytes()),
        Vec::from_iter(paths.iter().map(|path| Glob::new(path.as_bytes()))),
    );
    let (mut replacements, mut denies_search) = (Vec::new(), false);
    for line in lines(&file, &[""; 0]) {
        let Some((old, said)) = content_signal(&line) else {
            continue;
        };
        denies_search |= said.denies.contains(Use::Search);
        if (said.allows & AI).is_empty() {
            continue;
        }
        if paths.iter().any(|ours| ours.contains(&old)) {
            let search = said
                .mentions()
                .contains(Use::Search)
                .then(|| !said.denies.contains(Use::Search));
            replacements.push((line.number, no_ai_line(&old, search)));
        } else if paths
            .iter()
            .any(|ours| old.length() > ours.length() && ours.overlaps(&old))
        {
            return Err(EditError::SignalInTheWay);
        }
    }
    // A group needs no new line where one of its own, for the same path, says no already or will.
    let missing_from = |own: &[OtherLine<'_>]| {
        let denied = |line: &OtherLine<'_>| {
            let (path, said) = content_signal(line)?;
            Some((
                path,
                if replacements
                    .binary_search_by_key(&line.number, |(number, _)| *number)
                    .is_ok()
                {
                    AI
                } else {
                    said.denies
                },
            ))
        };
        let own = Vec::from_iter(own.iter().filter_map(denied));
        let is_missing = |ours: &&Glob| {
            own.iter()
                .filter(|(path, _)| path == *ours)
                .fold(AI, |left, (_, denies)| left - *denies)
                != Uses::NONE
        };
        paths
            .iter()
            .filter(is_missing)
            .map(|path| no_ai_line(path, (!denies_search).then_some(true)))
            .collect()
    };
    let text = add_to_every_group(&before, missing_from, &replacements)
        .filter(|text| text.len() <= MAX_FILE_BYTES);
    Ok(Suggestion {
        text: text.ok_or(EditError::TooLarge)?,
        kept_apart: Vec::new(),
        examples: paths.iter().map(Glob::example).collect(),
    })
}

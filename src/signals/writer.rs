//! Writes "search yes, AI no" into an owner's robots.txt.

use super::{
    Family, FileSignals, Use, Uses,
    robots_txt::{SignalLine, lines},
};
use crate::{
    names::canonical_path,
    robots::{
        EditError, MAX_FILE_BYTES, PathRule, RobotsFile, Suggestion, add_to_every_group, editable,
        example_of,
    },
};

const AI: Uses = Uses::of(&[Use::AiInput, Use::AiTrain]);

/// Denies both uses for AI below `paths`, to every crawler. It changes no rule, and lifts no other no.
pub fn suggest_no_ai(
    text: &str,
    chains: &[Vec<String>],
    paths: &[String],
) -> Result<Suggestion, EditError> {
    let before = editable(text, paths)?;
    let (file, examples) = (
        RobotsFile::new(before.as_bytes()),
        Vec::from_iter(paths.iter().map(|path| example_of(path))),
    );
    let (mut replaced, mut denies_search, mut has_yes) = (Vec::new(), false, false);
    for line in lines(&file, &[""; 0]) {
        let Some(SignalLine {
            family: Family::ContentSignal,
            path,
            said: Some(said),
        }) = SignalLine::read(&line)
        else {
            continue;
        };
        let path = if path.is_empty() {
            "/".into()
        } else {
            String::from_utf8_lossy(path)
        };
        let is_within = |ours: &String| {
            PathRule::new(ours.as_bytes()).matches(&canonical_path(&example_of(&path)))
        };
        denies_search |= said.denies.contains(Use::Search);
        if !(said.allows & AI).is_empty() && paths.iter().any(is_within) {
            has_yes = true;
            // A line that also denies search must stay. No wins against it unless its path is longer.
            match said.denies.contains(Use::Search) {
                false => replaced.push(line.number),
                true if paths.iter().any(|ours| *ours == path) => {}
                true => return Err(EditError::SignalInTheWay),
            }
        }
    }
    let is_denied = |text: &str| {
        chains
            .iter()
            .map(Vec::as_slice)
            .chain([&[][..]])
            .all(|chain| {
                let signals = FileSignals::of(text.as_bytes(), chain);
                let denied = |path: &String| {
                    signals
                        .causes(&canonical_path(path), AI)
                        .iter()
                        .fold(Uses::NONE, |all, cause| all | cause.denies)
                };
                examples.iter().all(|path| denied(path) == AI)
            })
    };
    let line = |path: &String| {
        let path = if path == "/" {
            String::new()
        } else {
            format!("{path} ")
        };
        format!(
            "Content-Signal: {path}{}ai-input=no, ai-train=no",
            if denies_search { "" } else { "search=yes, " }
        )
    };
    let text = match !has_yes && is_denied(&before) {
        true => Some(before.clone()),
        false => add_to_every_group(
            &before,
            &Vec::from_iter(paths.iter().map(line)).join("\n"),
            &replaced,
        ),
    };
    match text {
        Some(text) if text.len() > MAX_FILE_BYTES => Err(EditError::TooLarge),
        Some(text) if is_denied(&text) => Ok(Suggestion {
            text,
            kept_apart: Vec::new(),
            examples,
        }),
        _ => Err(EditError::SignalInTheWay),
    }
}

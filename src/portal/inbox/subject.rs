//! What a subject says about its thread.

use crate::portal::platform::input;

const ANSWER_PREFIXES: [&str; 4] = ["re", "aw", "antw", "sv"];

/// The subject without `Re:` and without this conversation's number. The other side's ticket number stays.
pub fn bare_subject(subject: &str, conversation: i64) -> String {
    let mut bare = subject.trim();
    while let Some((_, rest)) = bare
        .split_once(':')
        .filter(|(prefix, _)| ANSWER_PREFIXES.contains(&prefix.to_lowercase().as_str()))
    {
        bare = rest.trim_start();
    }
    input::one_line(&bare.replace(&format!("[#{conversation}]"), ""))
}

/// Some relays replace our Message-ID, so the subject carries the conversation's number too.
pub fn references_in(subject: &str) -> impl Iterator<Item = i64> + '_ {
    let after_marks = subject.split("[#").skip(1);
    after_marks.filter_map(|rest| rest.split_once(']')?.0.parse().ok())
}

/// The word before the first colon, in lower case.
fn prefix(subject: &str) -> String {
    let before = subject
        .split_once(':')
        .map_or("", |(before, _)| before.trim());
    before
        .rsplit([' ', ']'])
        .next()
        .unwrap_or(before)
        .to_lowercase()
}

pub fn is_forward(subject: &str) -> bool {
    ["fw", "fwd", "wg", "tr", "rv"].contains(&prefix(subject).as_str())
}

pub fn is_answer(subject: &str) -> bool {
    ANSWER_PREFIXES.contains(&prefix(subject).as_str()) || references_in(subject).next().is_some()
}

//! What a subject says about its thread.

use crate::portal::platform::input;

/// The subject without `Re:` and without this conversation's number. The other side's ticket number stays.
pub fn bare_subject(subject: &str, conversation: i64) -> String {
    let mut bare = subject.trim();
    while let Some((_, rest)) = bare
        .split_once(':')
        .filter(|(prefix, _)| ["re", "aw", "antw"].contains(&prefix.to_lowercase().as_str()))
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

pub fn is_forward(subject: &str) -> bool {
    let prefix = subject.split_once(':').map(|(prefix, _)| {
        prefix
            .rsplit([' ', ']'])
            .next()
            .unwrap_or(prefix)
            .to_lowercase()
    });
    prefix.is_some_and(|prefix| ["fw", "fwd", "wg", "tr", "rv"].contains(&prefix.as_str()))
}

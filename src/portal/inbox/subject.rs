//! What a subject says about its thread.

use crate::portal::platform::input;

/// The subject without `Re:` and without our reference.
pub fn bare_subject(subject: &str) -> String {
    let mut bare = subject.trim();
    while let Some((_, rest)) = bare
        .split_once(':')
        .filter(|(prefix, _)| ["re", "aw", "antw"].contains(&prefix.to_lowercase().as_str()))
    {
        bare = rest.trim_start();
    }
    let reference = reference_in(bare).map(|id| format!("[#{id}]"));
    input::one_line(&reference.map_or(bare.to_owned(), |reference| bare.replace(&reference, "")))
}

/// Some relays replace our Message-ID, so the subject carries the conversation's number too.
pub fn reference_in(subject: &str) -> Option<i64> {
    subject.rsplit_once("[#")?.1.split_once(']')?.0.parse().ok()
}

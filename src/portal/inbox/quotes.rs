//! The earlier messages that a mail quotes or forwards.

use super::subject::{is_answer, is_forward};
use crate::portal::platform::input;

fn starts_forward(line: &str) -> bool {
    let words = line.trim_matches(['-', ' ', ':', '\n']).to_lowercase();
    [
        "forwarded message",
        "weitergeleitete nachricht",
        "weitergeleiteten nachricht",
    ]
    .iter()
    .any(|mark| words.ends_with(mark))
}

/// The addresses in the `From` lines of forwarded mail.
pub fn forwarded_authors<'a>(subject: &str, text: &'a str) -> impl Iterator<Item = String> + 'a {
    let lines = without_history(subject, text).0.lines();
    let authors = lines.filter_map(|line| {
        let (name, value) = line.trim_start_matches(['>', ' ', '*']).split_once(':')?;
        let mut words = value.split([' ', '<', '>', '[', ']', '"', ',']);
        ["From", "Von", "De", "Van", "Da"]
            .contains(&name.trim())
            .then(|| words.find_map(|word| input::email(word).ok()))?
    });
    authors.map(|address| address.to_string()).take(5)
}

fn is_outlook_header(text: &str) -> bool {
    let mut names = text
        .lines()
        .map(|line| line.split_once(": ").map(|(name, _)| name));
    matches!(names.next(), Some(Some("From" | "Von")))
        && matches!(names.next(), Some(Some("Sent" | "Gesendet")))
}

/// Splits off the history at a message's end. Quotes with answers between them stay, and so does forwarded mail.
pub fn without_history<'a>(subject: &str, text: &'a str) -> (&'a str, &'a str) {
    if is_forward(subject) {
        return (text, "");
    }
    let is_divider = |line: &str| {
        line.starts_with("-----")
            && ["Original Message", "Ursprüngliche Nachricht"]
                .iter()
                .any(|words| line.contains(words))
    };
    let (mut start, mut position, mut previous) = (None, 0, None);
    for line in text.split_inclusive('\n') {
        if !line.starts_with('>') && starts_forward(line) {
            return (text, "");
        } else if is_divider(line) || is_outlook_header(&text[position..]) {
            // Outlook puts the same lines above a mail that it forwards.
            if !is_answer(subject) {
                return (text, "");
            }
            start = start.or(Some(position));
            break;
        } else if line.starts_with('>') {
            start = start.or(previous).or(Some(position));
        } else if !line.trim().is_empty() {
            // "… wrote:" belongs to the quote that follows it.
            (start, previous) = (None, line.trim_end().ends_with(':').then_some(position));
        }
        position += line.len();
    }
    match start.map(|start| text.split_at(start)) {
        Some((own, history)) if !own.trim().is_empty() => (own.trim_end(), history),
        _ => (text, ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_history_at_the_end_is_folded() {
        assert_eq!(
            without_history("Re: x", "Yes.\n\nYou wrote:\n\n> Which?\n> All?\n"),
            ("Yes.", "You wrote:\n\n> Which?\n> All?\n")
        );
        assert_eq!(
            without_history("Re: x", "Yes.\n-----Original Message-----\nFrom: x").0,
            "Yes."
        );
        assert_eq!(
            without_history("Re: x", "Ja.\nVon: x\nGesendet: y\n\nAlle?").0,
            "Ja."
        );
        for whole in [
            "> Which site?\nexample.org\n> All of it?\nyes",
            "> only a quote",
            "See this.\n\nBegin forwarded message:\n\n> From: a@example.org\n> Remove it",
            "",
        ] {
            assert_eq!(without_history("Re: x", whole), (whole, ""));
        }
    }
}

//! The text that a mail's sender saw, however MIME wraps it.

use std::collections::HashSet;

use mail_parser::{Message, MessagePart, MimeHeaders, PartType};

use super::html;

const MAX_INLINE_FILES: usize = 5;
const MAX_INLINE_FILE_BYTES: usize = 20_000;
/// How many words of the HTML part are compared with the plain part, to see whether both say the same.
const COMPARED_WORDS: usize = 200;

/// The body, then the short texts and the forwarded mails that a mail program shows below it.
pub fn with_inline_parts(message: &Message<'_>, body: String) -> String {
    let below = message.attachments().filter_map(|part| match &part.body {
        PartType::Message(forwarded) => Some(as_forwarded(forwarded)),
        PartType::Text(text) if text.len() <= MAX_INLINE_FILE_BYTES && is_inline(part) => {
            Some(text.to_string())
        }
        _ => None,
    });
    let texts = [body].into_iter().chain(below.take(MAX_INLINE_FILES));
    Vec::from_iter(texts.map(|text| text.trim().to_owned())).join("\n\n")
}

fn is_inline(part: &MessagePart<'_>) -> bool {
    part.is_content_type("text", "plain")
        && !part
            .content_disposition()
            .is_some_and(|how| how.is_attachment())
}

fn as_forwarded(message: &Message<'_>) -> String {
    let author = message.from().and_then(|from| from.first()?.address());
    format!(
        "---------- Forwarded message ----------\nFrom: {}\nSubject: {}\n\n{}",
        author.unwrap_or_default(),
        message.subject().unwrap_or_default(),
        own_text(message)
    )
}

/// The mail's text. The plain part is preferred, because it keeps line breaks and quotes best.
/// The HTML part is used if the plain part lacks most of its words, or all links.
pub fn own_text(message: &Message<'_>) -> String {
    let plain = joined(message.text_bodies());
    if message.text_body == message.html_body {
        return plain;
    }
    let rich = joined(message.html_bodies());
    let known: HashSet<_> = words(&plain).take(100 * COMPARED_WORDS).collect();
    let (shared, missing): (Vec<_>, Vec<_>) = words(&rich)
        .take(COMPARED_WORDS)
        .partition(|word| known.contains(word));
    if shared.len() < missing.len() || rich.contains("http") && !plain.contains("http") {
        rich
    } else {
        plain
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split_whitespace()
        .filter(|word| !word.starts_with("http"));
    words.map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()))
}

fn joined<'a>(parts: impl Iterator<Item = &'a MessagePart<'a>>) -> String {
    let texts = parts.filter_map(|part| {
        let has = |name, value: &str| {
            let found = part.content_type().and_then(|kind| kind.attribute(name));
            found.is_some_and(|found| found.eq_ignore_ascii_case(value))
        };
        match &part.body {
            PartType::Text(text) if has("format", "flowed") => {
                Some(unflowed(text, has("delsp", "yes")))
            }
            PartType::Text(text) => Some(text.to_string()),
            PartType::Html(markup) => Some(html::to_text(markup)),
            _ => None,
        }
    });
    Vec::from_iter(texts).join("\n\n")
}

/// RFC 3676: a line that ends in a space goes on in the next one, if that is quoted as deeply.
fn unflowed(text: &str, deletes_space: bool) -> String {
    let (mut whole, mut open_depth) = (String::new(), None);
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let (depth, content) = (
            line.len() - unquoted.len(),
            unquoted.strip_prefix(' ').unwrap_or(unquoted),
        );
        if open_depth != Some(depth) {
            whole += &format!("\n{}", "> ".repeat(depth));
        }
        let is_open = content.ends_with(' ') && content != "-- ";
        whole += &content[..content.len() - usize::from(is_open && deletes_space)];
        open_depth = is_open.then_some(depth);
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::unflowed;

    #[test]
    fn flowed_lines_are_joined() {
        assert_eq!(
            unflowed(
                "Take \r\nit out.\r\n> Wh \r\n> at \r\n>> x\r\n-- \r\nSam",
                false
            ),
            "\nTake it out.\n> Wh at \n> > x\n-- \nSam"
        );
        assert_eq!(
            unflowed("https://example.org/a \r\nb", true),
            "\nhttps://example.org/ab"
        );
    }
}

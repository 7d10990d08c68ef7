//! Keeps a mail from exhausting the parser, by its nesting or by the number of its parts.

use std::borrow::Cow;

use mail_parser::{HeaderName, Message, MessageParser, MimeHeaders, PartType};
use memchr::{memchr, memmem};

const MOST_ENCODED: usize = 20;

const MEMORY_BYTES: usize = 256 << 20;
/// The estimated bytes of memory that the parser needs for each part, header and token.
const PART: usize = 1500;
const HEADER: usize = 130;
const TOKEN: usize = 60;

/// The longest start of the mail that the parser can read within `MEMORY_BYTES`.
///
/// Only the parser knows where the headers are.
/// So this counts everything that could begin a part, a header or a token in a header.
pub fn affordable(raw: &[u8]) -> &[u8] {
    let (mut cost, mut start, mut may_have_tokens) = (0, 0, false);
    let dashes = memmem::Finder::new(b"--");
    for line in raw.split_inclusive(|byte| *byte == b'\n') {
        let boundaries = dashes
            .find_iter(line)
            .filter(|at| line.get(at + 2..at + 4) != Some(b"--"))
            .count();
        if !matches!(line[0], b' ' | b'\t') || boundaries > 0 {
            let name = memchr(b':', line).map(|colon| line[..colon].trim_ascii());
            // The names of structured headers end in a letter. This tells them from most lines of a log or a table.
            may_have_tokens = name.is_some_and(|name| {
                boundaries > 0 || name.last().is_some_and(u8::is_ascii_alphabetic)
            });
            cost += name.map_or(0, |_| HEADER);
        }
        cost += boundaries * PART;
        if may_have_tokens {
            // As in `message/rfc822` and `message/global`.
            let is_nested = |text: &[u8]| {
                text.eq_ignore_ascii_case(b"822") || text.eq_ignore_ascii_case(b"bal")
            };
            cost += TOKEN
                * line
                    .iter()
                    .filter(|byte| b",;:<@(\"\\?\n".contains(byte))
                    .count();
            cost += PART * usize::from(line.windows(3).any(is_nested));
        }
        if cost > MEMORY_BYTES {
            break;
        }
        start += line.len();
    }
    &raw[..start]
}

/// Parses a mail on a thread with a large stack.
/// The parser recurses once for each level of nesting, and a stack overflow would end the process.
pub fn with_parsed<T: Send>(
    raw: &[u8],
    read: impl FnOnce(&Message<'_>) -> Option<T> + Send,
) -> Option<T> {
    let work = || read(&MessageParser::default().parse(&*sealed(raw)?)?);
    let thread =
        std::thread::Builder::new().stack_size((raw.len() * 128).clamp(2 << 20, 512 << 20));
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok()?)
}

/// Turns each attached mail that is encoded (as in base64) into a plain attachment.
/// Otherwise the parser would copy the whole text once for each level of nesting inside it.
fn sealed(raw: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut raw = Cow::Borrowed(raw);
    for _ in 0..=MOST_ENCODED {
        let Some(at) = first_encoded_mail(&raw) else {
            return Some(raw);
        };
        // The new header goes after the part's own, because the parser uses the last `Content-Type`.
        raw.to_mut().splice(
            at..at,
            *b"Content-Type: application/octet-stream; name=forwarded.eml\r\n",
        );
    }
    None
}

/// The offset at which the part headers of the first encoded, attached mail end.
fn first_encoded_mail(raw: &[u8]) -> Option<usize> {
    let without_decoding = MessageParser::new()
        .with_mime_headers()
        .ignore_header(HeaderName::ContentTransferEncoding);
    let message = without_decoding.parse(raw)?;
    let mut parts: Vec<_> = message.parts.iter().rev().collect();
    let mut is_in_digest = false;
    while let Some(part) = parts.pop() {
        is_in_digest |= part.is_content_type("multipart", "digest");
        let is_mail = ["rfc822", "global"]
            .iter()
            .any(|kind| part.is_content_type("message", kind))
            || is_in_digest && part.content_type().is_none();
        let mut encodings = part
            .headers
            .iter()
            .filter(|header| header.name == HeaderName::ContentTransferEncoding);
        let is_plain = |value: &[u8]| {
            [&b"7bit"[..], b"8bit", b"binary"]
                .iter()
                .any(|plain| value.trim_ascii().eq_ignore_ascii_case(plain))
        };
        if is_mail
            && !encodings.all(|header| {
                raw.get(header.offset_start as usize..header.offset_end as usize)
                    .is_some_and(is_plain)
            })
        {
            return part.headers.last().map(|header| header.offset_end as usize);
        }
        if let PartType::Message(inner) = &part.body {
            parts.extend(inner.parts.iter().rev());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::affordable;

    #[test]
    fn floods_of_structure_are_cut_and_attached_logs_are_not() {
        let is_whole = |head: &str, piece: &str, count: usize| {
            let mail = format!("From: a@example.org\n{head}{}", piece.repeat(count));
            affordable(mail.as_bytes()).len() == mail.len()
        };
        assert!(is_whole(
            "\n",
            "{\"ts\":1822,\"request\":{\"uri\":\"https://a/\",\"a\":[\"b\",\"c\"]}}\n",
            200_000
        ));
        assert!(!is_whole("", "Content-Type: message/rfc822\n\n", 200_000));
        assert!(!is_whole("To: ", ",", 5_000_000));
        assert!(!is_whole("", "a:\n", 1_500_000));
    }
}

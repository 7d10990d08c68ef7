//! Keeps a mail from exhausting the parser, by its nesting or by the number of its parts.

use std::borrow::Cow;

use mail_parser::{HeaderName, Message, MessageParser, MimeHeaders, PartType};

const MOST_ENCODED: usize = 20;

const MEMORY_BYTES: usize = 256 << 20;

/// The start of the mail that the parser can hold. It keeps a record for each part, header, address and comment,
/// so this counts the characters that can begin one. Encoded attachments have almost none.
pub fn affordable(raw: &[u8]) -> &[u8] {
    let mut cost = 0;
    let end = raw.windows(3).position(|bytes| {
        cost += match bytes {
            [b'-', b'-', b'-'] => 0,
            // A boundary, or the heart of `rfc822` or `global`.
            [b'-', b'-', _] | b"822" | [b'o' | b'O', b'b' | b'B', b'a' | b'A'] => 1500,
            [b':', ..] => 130,
            [b',' | b';' | b'<' | b'@' | b'(' | b'"' | b'\\' | b'?', ..]
            | [b'\n', b' ' | b'\t', _] => 60,
            _ => 0,
        };
        cost > MEMORY_BYTES
    });
    &raw[..end.unwrap_or(raw.len())]
}

/// The parser's types recurse once for each level, and a stack overflow ends the process.
pub fn with_parsed<T: Send>(
    raw: &[u8],
    read: impl FnOnce(&Message<'_>) -> Option<T> + Send,
) -> Option<T> {
    let work = || read(&MessageParser::default().parse(&*sealed(raw)?)?);
    let thread =
        std::thread::Builder::new().stack_size((raw.len() * 128).clamp(2 << 20, 512 << 20));
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok()?)
}

/// Within an encoded mail the parser copies the whole text for each level, so such a mail becomes a plain attachment.
fn sealed(raw: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut raw = Cow::Borrowed(raw);
    for _ in 0..=MOST_ENCODED {
        let Some(at) = first_encoded_mail(&raw) else {
            return Some(raw);
        };
        // Of two such headers the last counts.
        raw.to_mut().splice(
            at..at,
            *b"Content-Type: application/octet-stream; name=forwarded.eml\r\n",
        );
    }
    None
}

/// Where its headers end.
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

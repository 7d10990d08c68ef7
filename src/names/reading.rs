//! Names and addresses as people paste them and read them.

/// Whether a character shows nothing. Chat programs and web pages put such marks around copied text.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(
            letter,
            '\u{AD}'
                | '\u{61C}'
                | '\u{180E}'
                | '\u{200B}'..='\u{200F}'
                | '\u{202A}'..='\u{202E}'
                | '\u{2060}'..='\u{2069}'
                | '\u{FEFF}'
        )
}

/// The text without the spaces and invisible characters around it.
#[inline]
pub fn trim_pasted(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// A host, URL or email address with its letters in Unicode: `xn--mller-kva.example/%C3%A4` gives `müller.example/ä`.
///
/// Pasting the result gives the same address again.
#[cfg(feature = "portal")]
pub fn readable(address: &str) -> String {
    let host_start = address.find("://").map_or(0, |at| at + "://".len());
    let path_start = address[host_start..]
        .find('/')
        .map_or(address.len(), |at| host_start + at);
    let (before_path, path) = address.split_at(path_start);
    let host_start = before_path.rfind('@').map_or(host_start, |at| at + 1);
    let (before_host, host) = before_path.split_at(host_start);
    let (host, port) = host.split_at(host.find(':').unwrap_or(host.len()));
    let host = match idna::domain_to_unicode(host) {
        (unicode, Ok(())) if host.contains("xn--") => unicode,
        _ => host.to_owned(),
    };
    format!("{before_host}{host}{port}{}", readable_path(path))
}

/// Only letters and digits beyond ASCII lose their escapes. Other characters could hide or change the meaning.
#[cfg(feature = "portal")]
pub fn readable_path(mut path: &str) -> String {
    let mut shown = String::new();
    while let Some(first) = path.chars().next() {
        let escaped_letter = |bytes: usize| {
            let escapes = path.get(..bytes * 3).filter(|_| first == '%')?;
            let text = percent_encoding::percent_decode_str(escapes).decode_utf8();
            let letter: char = text.ok()?.parse().ok()?;
            letter.is_alphanumeric().then_some((letter, escapes.len()))
        };
        let (letter, length) = (2..=4)
            .find_map(escaped_letter)
            .unwrap_or((first, first.len_utf8()));
        shown.push(letter);
        path = &path[length..];
    }
    shown
}

#[cfg(all(test, feature = "portal"))]
mod tests {
    use super::*;

    #[test]
    fn letters_are_shown_and_other_escapes_stay() {
        for (address, expected) in [
            ("xn--mller-kva.example", "müller.example"),
            ("Web@xn--mller-kva.example", "Web@müller.example"),
            (
                "https://xn--mller-kva.example:8443/%C3%A4%E6%97%A5",
                "https://müller.example:8443/ä日",
            ),
            (
                "a.example/%2F%20%E2%80%AE%FF%",
                "a.example/%2F%20%E2%80%AE%FF%",
            ),
            ("[2001:db8::5]/a@b", "[2001:db8::5]/a@b"),
        ] {
            assert_eq!(readable(address), expected);
        }
    }
}

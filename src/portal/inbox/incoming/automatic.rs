//! Recognises mail that a program wrote, and reports of failed delivery among it.

use mail_parser::{Message, MimeHeaders};

pub fn is_automatic(message: &Message<'_>, from: &str) -> bool {
    report_type(message).is_some()
        || is_marked_automatic(message)
        || from.to_lowercase().starts_with("mailer-daemon")
}

/// For an automatic mail.
pub fn is_bounce(message: &Message<'_>, raw: &[u8], from: &str, text: &str) -> bool {
    let is_from = |name| from.to_lowercase().starts_with(name);
    let is_about_delivery = match report_type(message) {
        Some(kind) => kind.eq_ignore_ascii_case("delivery-status"),
        None => {
            (is_from("mailer-daemon") || is_from("postmaster"))
                && (message.header_raw("X-Failed-Recipients").is_some()
                    || names_lasting_error(text))
        }
    };
    is_about_delivery && !reports_no_failure(raw)
}

fn report_type<'a>(message: &'a Message<'_>) -> Option<&'a str> {
    message.content_type()?.attribute("report-type")
}

/// RFC 3834, and what responders use in its place. `Precedence: list` is a person behind a group alias.
fn is_marked_automatic(message: &Message<'_>) -> bool {
    let value = |name| {
        message
            .header_raw(name)
            .map(|value| value.trim().to_lowercase())
    };
    value("Auto-Submitted").is_some_and(|value| value != "no")
        || value("Return-Path").is_some_and(|value| value == "<>")
        || value("Precedence").is_some_and(|value| value == "auto_reply")
        || ["X-Autoreply", "X-Autorespond", "X-Failed-Recipients"]
            .into_iter()
            .any(|name| value(name).is_some())
}

pub fn lines_after<'a>(raw: &'a [u8], name: &'a str) -> impl Iterator<Item = String> + 'a {
    let lines = raw.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    let named = lines.filter_map(move |line| {
        line.split_at_checked(name.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(name.as_bytes()))
    });
    named.map(|(_, value)| String::from_utf8_lossy(value.trim_ascii()).into_owned())
}

/// RFC 3464: a report may also say that a mail is only delayed, or was delivered.
fn reports_no_failure(raw: &[u8]) -> bool {
    let actions: Vec<_> = lines_after(raw, "Action:").collect();
    !actions.is_empty()
        && !actions
            .iter()
            .any(|action| action.to_lowercase().starts_with("failed"))
}

/// Whether the first SMTP reply code in a notice is one like `550` or `5.1.1`, and not a `451`.
fn names_lasting_error(text: &str) -> bool {
    let mut words = text
        .split([' ', '\n', '\t', '-', '#', '(', ')', ':'])
        .map(str::as_bytes);
    let code = words.find(|word| {
        matches!(
            word,
            [b'4' | b'5', b'0'..=b'5', b'0'..=b'9'] | [b'4' | b'5', b'.', b'0'..=b'7', b'.', ..]
        )
    });
    code.is_some_and(|code| code[0] == b'5')
}

//! Recognises the mail that needs no one's attention: notes of absence, and reports on delivery.
//!
//! `Auto-Submitted: auto-generated` alone does not count. Ticket systems and forwarding rules put it on people's mail.

use std::sync::LazyLock;

use mail_parser::{HeaderName, Message, MessageParser, MimeHeaders};
use regex::bytes::Regex;

/// The part of a notice in which it says what happened.
const NOTICE_BYTES: usize = 2000;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static ABSENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)^(\[[^\]]*\]|\W)*(auto\S* ?(reply|response|antwo|svar)|auto:|out of (the )?office|abwesen|\S+ autom..?ti(que|ca))",
    )
});
static FAILED_RECIPIENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(?:Final-Recipient:\s*rfc822;|X-Failed-Recipients:)\s*<?([^\s<>,]+)")
});
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)undeliver|unzustellbar|returned mail|failure notice|delivery (status|fail|report|error|problem)|not delivered",
    )
});
static DELAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)delay|^warning|verz..gert|still being retried|will (retry|keep trying|continue)|not yet been delivered",
    )
});
/// A reply code such as `550` or `5.1.1`.
static LASTING_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)[\s#(:](5[0-5]\d|5\.[0-7]\.\d+)[\s)-]"));
static ACTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?im-u)^\s*Action:\s*(failed|delayed|delivered|relayed|expanded)"));
/// The header with its folded lines.
static MESSAGE_ID: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)Message-ID:(\s*[^\r\n]{1,998}(?:\r?\n[ \t]+[^\r\n:]{1,998}){0,3})")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Automatic {
    /// A mail could not be delivered.
    Bounce,
    /// A note of absence, a read receipt, or word of a delay.
    Notice,
}

/// None for a person's mail. `text` is the mail's own text.
pub fn kind_of(message: &Message<'_>, from: &str, text: &str) -> Option<Automatic> {
    let header = |name: &str| {
        message
            .header_raw(name)
            .map(|value| value.trim().to_lowercase())
    };
    let report = message
        .content_type()
        .and_then(|kind| kind.attribute("report-type"))
        .map(str::to_lowercase);
    if report.as_deref() == Some("feedback-report") || header("X-XARF").is_some() {
        return None;
    }
    let (from, subject) = (
        from.to_lowercase(),
        message.subject().unwrap_or_default().as_bytes(),
    );
    let (submitted, start) = (
        header("Auto-Submitted").unwrap_or_default(),
        &text.as_bytes()[..text.len().min(NOTICE_BYTES)],
    );
    let has_no_sender = header("Return-Path")
        .is_some_and(|path| path == "<>" || path.starts_with("<mailer-daemon"));
    let is_marked = submitted.starts_with("auto-") || has_no_sender;
    let is_from_server =
        from.starts_with("mailer-daemon") || header("X-Failed-Recipients").is_some();
    let is_from_postmaster = from.starts_with("postmaster") || from.starts_with("post_master");
    let may_be_report = report.is_some() || is_marked || is_from_server || is_from_postmaster;
    let is_absence = is_marked && ABSENCE.is_match(subject);

    if may_be_report && !is_absence {
        // RFC 3464 says what became of the mail. Older servers only have words for it.
        let actions = contents(message).flat_map(|content| ACTION.captures_iter(content));
        let has_failed = actions
            .map(|action| action[1].eq_ignore_ascii_case(b"failed"))
            .max();
        let is_answer =
            submitted.starts_with("auto-generated") && !is_from_postmaster && !has_no_sender;
        // A postmaster may be a person, who writes about "delivery problems".
        let has_evidence = report.is_some()
            || subject.starts_with(b"Un")
            || LASTING_CODE.is_match(start)
            || MESSAGE_ID.is_match(text.as_bytes());
        let is_report = is_from_server
            || report.as_deref() == Some("delivery-status")
            || FAILURE.is_match(subject) && !is_answer && (is_marked || has_evidence)
            || is_from_postmaster && is_marked && LASTING_CODE.is_match(start);
        let is_delay =
            DELAY.is_match(subject) || DELAY.is_match(start) && !LASTING_CODE.is_match(start);
        match has_failed.or(is_report.then_some(!is_delay)) {
            Some(true) => return Some(Automatic::Bounce),
            Some(false) => return Some(Automatic::Notice),
            None => {}
        }
    }
    let is_responder = submitted.starts_with("auto-replied")
        || header("Precedence").is_some_and(|value| value == "auto_reply")
        || ["X-Autoreply", "X-Autorespond"]
            .into_iter()
            .any(|name| header(name).is_some());
    (is_absence
        || is_responder
        || has_no_sender && !submitted.starts_with("auto-generated")
        || report.is_some())
    .then_some(Automatic::Notice)
}

/// Whether this may be a bounce without any of the usual marks.
/// The only sign of such a bounce is that the attached mail is ours, which the caller has to check.
pub fn may_be_returned(message: &Message<'_>, from: &str) -> bool {
    let is_from = |name| from.to_lowercase().starts_with(name);
    ["postmaster", "no-reply", "noreply"]
        .into_iter()
        .any(is_from)
        && message.attachments().any(|part| part.is_message())
}

/// The content of each part, decoded, and then the raw mail.
/// The raw mail is included because many bounces break MIME's rules.
fn contents<'a>(message: &'a Message<'_>) -> impl Iterator<Item = &'a [u8]> {
    let decoded = message.parts.iter().map(|part| part.contents());
    decoded.chain([&*message.raw_message])
}

/// The Message-IDs that a bounce quotes, in any of its parts and in any encoding.
pub fn quoted_ids<'a>(
    message: &'a Message<'_>,
    text: &'a str,
) -> impl Iterator<Item = String> + 'a {
    let texts = contents(message).chain([text.as_bytes()]);
    let values = texts.flat_map(|content| MESSAGE_ID.captures_iter(content));
    values.filter_map(|found| {
        // Read as a subject, the value is unfolded and its encoded words are decoded.
        let header = [b"Subject: ", found[1].trim_ascii(), b"\n\n"].concat();
        let parsed = MessageParser::new()
            .header_text(HeaderName::Subject)
            .parse_headers(&header)?;
        let value = parsed.subject()?;
        let id = match value.split_once('<') {
            Some((_, rest)) => rest.split('>').next()?,
            None => value.split_whitespace().next()?,
        };
        Some(id.split_whitespace().collect())
    })
}

/// The addresses that a bounce names as those it did not reach.
pub fn failed_recipients<'a>(message: &'a Message<'_>) -> impl Iterator<Item = String> + 'a {
    let found = contents(message).flat_map(|content| FAILED_RECIPIENT.captures_iter(content));
    found.map(|found| String::from_utf8_lossy(&found[1]).to_lowercase())
}

//! Reads what the inbox needs out of a mail.

use mail_parser::{Address, HeaderValue, Message, MessageParser, MessagePart, MimeHeaders};
use memchr::memmem;

use super::{
    automatic::{self, Automatic},
    body,
    bounds::{affordable, with_parsed},
    signed,
};
use crate::{
    i18n::Language,
    portal::{
        inbox::{MAX_SUBJECT_CHARACTERS, language::language_of, store::Attachment},
        platform::{input, sha256_hex},
    },
};

const MAX_TEXT_CHARACTERS: usize = 200_000;
const MAX_REFERENCES: usize = 30;
const MAX_ATTACHMENTS: usize = 200;
const MAX_COPIES: usize = 20;

pub struct Mail {
    pub from: String,
    /// `Reply-To` or else `From`, if it is a valid address.
    pub answer_to: Option<String>,
    /// The author's name, as the mail gives it.
    pub name: String,
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub subject: String,
    pub text: String,
    pub language: Language,
    pub attachments: Vec<Attachment>,
    pub message_id: Option<String>,
    /// The mails that it answers, nearest first.
    pub references: Vec<String>,
    pub is_automatic: bool,
    /// If it reports a failed delivery: the Message-IDs that it quotes.
    pub bounced_ids: Vec<String>,
    /// In lower case.
    pub failed_recipients: Vec<String>,
}

/// A hash that recognises a mail which arrives twice, even if the two routes added different headers.
/// The body is hashed too, so that nobody can suppress a mail by sending its Message-ID first.
pub fn fingerprint(raw: &[u8]) -> String {
    let unix: Vec<u8> = raw.iter().copied().filter(|byte| *byte != b'\r').collect();
    let header_end = memmem::find(&unix, b"\n\n");
    let body = &unix[header_end.unwrap_or(0)..];
    let head = header_end.map_or(&unix[..], |end| &unix[..end + 2]);
    let headers = MessageParser::default().parse_headers(affordable(head));
    let named = ["Message-ID", "From", "Reply-To", "Date", "Subject"].map(|name| {
        headers
            .as_ref()
            .and_then(|headers| headers.header_raw(name))
            .map(input::one_line)
    });
    let whole_if_headless = named.iter().all(Option::is_none).then(|| sha256_hex(&unix));
    sha256_hex(format!(
        "{named:?} {} {whole_if_headless:?}",
        sha256_hex(body.trim_ascii())
    ))
}

impl Mail {
    /// Never fails. A mail that cannot be parsed, even one that makes the parser panic, is shown as raw text.
    pub fn parse(raw: &[u8]) -> Self {
        let start = affordable(raw);
        let mut mail = with_parsed(start, Self::read).unwrap_or_else(|| Self::unreadable(start));
        if start.len() < raw.len() {
            // The last attachment would be cut short.
            mail.attachments.pop();
            mail.text += "\n\n[This mail is too intricate to show whole. Download the original.]";
        }
        mail
    }

    fn read(message: &Message<'_>) -> Option<Self> {
        if message.from().is_none()
            && message.subject().is_none()
            && message.content_type().is_none()
        {
            return None;
        }
        let (from, subject) = (
            first_address(message.from()).unwrap_or_default(),
            message.subject().unwrap_or_default(),
        );
        let valid = |address: &str| {
            input::email(address)
                .ok()
                .map(|address| address.to_string())
        };
        let own_text = body::own_text(message);
        let automatic = automatic::kind_of(message, &from, &own_text);
        let (mut bounced_ids, mut failed_recipients) = (Vec::new(), Vec::new());
        if automatic.map_or_else(
            || automatic::may_be_returned(message, &from),
            |kind| kind == Automatic::Bounce,
        ) {
            failed_recipients.extend(automatic::failed_recipients(message).take(2 * MAX_COPIES));
            let quoted = automatic::quoted_ids(message, &own_text).take(MAX_REFERENCES);
            bounced_ids.extend(quoted.filter(|id| is_message_id(id)));
            bounced_ids.extend(ids(message.in_reply_to()).take(usize::from(automatic.is_some())));
        }
        let mut attachments = listed(message);
        let mut text = match automatic {
            Some(_) if !own_text.trim().is_empty() => own_text,
            _ => body::with_inline_parts(message, own_text),
        };
        let read_signed = |inner: &Message<'_>| {
            Some((
                body::with_inline_parts(inner, body::own_text(inner)),
                listed(inner),
            ))
        };
        if let Some((signed_text, files)) = with_signed(message, read_signed) {
            text = format!("{text}\n\n{signed_text}");
            attachments.extend(files);
        }
        let text = tidy(&text);
        let addresses = |header: Option<&Address<'_>>| {
            let named = header.into_iter().flat_map(Address::iter);
            named
                .filter_map(|named| valid(named.address()?))
                .take(MAX_COPIES)
                .collect()
        };
        let name = message.from().and_then(|from| from.first()?.name());
        Some(Self {
            answer_to: first_address(message.reply_to())
                .and_then(|address| valid(&address))
                .or_else(|| valid(&from)),
            name: input::shortened(name.unwrap_or_default(), 200),
            to: addresses(message.to()),
            cc: addresses(message.cc()),
            language: language_of(subject, &text),
            subject: input::shortened(&input::one_line(subject), MAX_SUBJECT_CHARACTERS),
            attachments,
            message_id: message
                .message_id()
                .filter(|id| is_message_id(id))
                .map(str::to_owned),
            references: ids(message.in_reply_to())
                .chain(ids(message.references()).rev())
                .take(MAX_REFERENCES)
                .collect(),
            bounced_ids,
            failed_recipients,
            from: valid(&from).unwrap_or(from),
            is_automatic: automatic.is_some(),
            text,
        })
    }

    pub fn unreadable(raw: &[u8]) -> Self {
        Self {
            from: String::new(),
            answer_to: None,
            name: String::new(),
            to: Vec::new(),
            cc: Vec::new(),
            subject: String::new(),
            text: tidy(&String::from_utf8_lossy(raw)),
            language: Language::english(),
            attachments: Vec::new(),
            message_id: None,
            references: Vec::new(),
            is_automatic: false,
            bounced_ids: Vec::new(),
            failed_recipients: Vec::new(),
        }
    }
}

fn with_signed<T: Send>(
    message: &Message<'_>,
    read: impl FnOnce(&Message<'_>) -> Option<T> + Send,
) -> Option<T> {
    with_parsed(affordable(&signed::content(message)?), read)
}

fn files<'a>(message: &'a Message<'_>) -> impl Iterator<Item = (String, &'a [u8])> {
    let parts = message.attachments().take(MAX_ATTACHMENTS).enumerate();
    parts.map(|(index, part)| (name_of(index, part), part.contents()))
}

fn listed(message: &Message<'_>) -> Vec<Attachment> {
    let attachment = |(name, content): (String, &[u8])| Attachment {
        name,
        bytes: content.len(),
    };
    files(message).map(attachment).collect()
}

/// Each attachment's name and content. Those inside a signature come last.
pub fn attachments(raw: &[u8]) -> Vec<(String, Vec<u8>)> {
    let owned = |message: &Message<'_>| {
        Some(Vec::from_iter(
            files(message).map(|(name, content)| (name, content.to_vec())),
        ))
    };
    let all = with_parsed(affordable(raw), |message| {
        let mut all = owned(message)?;
        all.extend(with_signed(message, owned).unwrap_or_default());
        Some(all)
    });
    all.unwrap_or_default()
}

fn name_of(index: usize, part: &MessagePart<'_>) -> String {
    let name = part
        .attachment_name()
        .map(|name| input::shortened(&input::one_line(name), 150));
    let extension = if part.is_message() {
        "eml"
    } else if part.is_text() {
        "txt"
    } else {
        "bin"
    };
    name.filter(|name| !name.is_empty())
        .unwrap_or_else(|| format!("part-{}.{extension}", index + 1))
}

fn tidy(text: &str) -> String {
    input::shortened(text.trim(), MAX_TEXT_CHARACTERS).replace("\r\n", "\n")
}

fn first_address(header: Option<&Address<'_>>) -> Option<String> {
    let first = header?.first()?;
    Some(input::shortened(
        &input::one_line(first.address().or(first.name())?),
        254,
    ))
}

/// Whether an id is safe to use, since our replies repeat it in their headers.
fn is_message_id(id: &str) -> bool {
    (1..=250).contains(&id.len())
        && id
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'<' | b'>'))
}

fn ids<'a>(header: &'a HeaderValue<'_>) -> impl DoubleEndedIterator<Item = String> + 'a {
    let ids = header.as_text_list().unwrap_or_default().iter();
    ids.filter(|id| is_message_id(id)).map(|id| id.to_string())
}

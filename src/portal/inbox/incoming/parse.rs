//! Reads what the inbox needs out of a mail.

use mail_parser::{
    Address, HeaderValue, Message, MessageParser, MessagePart, MimeHeaders, PartType,
};
use memchr::memmem;

use super::{
    automatic::{self, lines_after},
    bounds::{affordable, with_parsed},
};
use crate::portal::{
    inbox::{MAX_SUBJECT_CHARACTERS, store::Attachment},
    platform::{i18n::Language, input, sha256_hex},
};

const MAX_TEXT_CHARACTERS: usize = 200_000;
const MAX_REFERENCES: usize = 30;
const MAX_ATTACHMENTS: usize = 200;

pub struct Mail {
    pub from: String,
    /// `Reply-To` or else `From`, if it is a valid address.
    pub answer_to: Option<String>,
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
}

/// The same for a mail that arrives twice by different ways, which add different headers.
/// The body counts too, so that nobody can suppress a mail by sending its Message-ID first.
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
    /// Even a mail that makes the parser panic must appear.
    pub fn parse(raw: &[u8]) -> Self {
        let start = affordable(raw);
        let mut mail = with_parsed(start, |message| Self::read(message, start))
            .unwrap_or_else(|| Self::unreadable(start));
        if start.len() < raw.len() {
            // The last attachment would be cut short.
            mail.attachments.pop();
            mail.text += "\n\n[This mail is too intricate to show whole. Download the original.]";
        }
        mail
    }

    fn read(message: &Message<'_>, raw: &[u8]) -> Option<Self> {
        if message.from().is_none()
            && message.subject().is_none()
            && message.content_type().is_none()
        {
            return None;
        }
        let bodies = message.text_bodies().filter_map(|part| match &part.body {
            PartType::Text(text) => Some(text.to_string()),
            PartType::Html(html) => Some(super::html::to_text(html)),
            _ => None,
        });
        let text = tidy(&bodies.collect::<Vec<_>>().join("\n\n"));
        let (from, subject) = (
            first_address(message.from()).unwrap_or_default(),
            message.subject().unwrap_or_default(),
        );
        let valid = |address: &str| {
            input::email(address)
                .ok()
                .map(|address| address.to_string())
        };
        let is_automatic = automatic::is_automatic(message, &from);
        let bounced_ids = if is_automatic && automatic::is_bounce(message, raw, &from, &text) {
            quoted_ids(raw)
        } else {
            Vec::new()
        };
        let attachments = message.attachments().take(MAX_ATTACHMENTS).enumerate();
        Some(Self {
            answer_to: first_address(message.reply_to())
                .and_then(|address| valid(&address))
                .or_else(|| valid(&from)),
            language: Language::of_text(&format!("{subject} {text}")),
            subject: input::shortened(&input::one_line(subject), MAX_SUBJECT_CHARACTERS),
            attachments: attachments
                .map(|(index, part)| Attachment {
                    name: name_of(index, part),
                    bytes: part.contents().len(),
                })
                .collect(),
            message_id: message
                .message_id()
                .filter(|id| is_message_id(id))
                .map(str::to_owned),
            references: ids(message.in_reply_to())
                .chain(ids(message.references()).rev())
                .take(MAX_REFERENCES)
                .collect(),
            bounced_ids,
            from: valid(&from).unwrap_or(from),
            is_automatic,
            text,
        })
    }

    pub fn unreadable(raw: &[u8]) -> Self {
        Self {
            from: String::new(),
            answer_to: None,
            subject: String::new(),
            text: tidy(&String::from_utf8_lossy(raw)),
            language: Language::english(),
            attachments: Vec::new(),
            message_id: None,
            references: Vec::new(),
            is_automatic: false,
            bounced_ids: Vec::new(),
        }
    }
}

/// An attachment's name and content.
pub fn attachment(raw: &[u8], index: usize) -> Option<(String, Vec<u8>)> {
    with_parsed(affordable(raw), |message| {
        let part = message.attachments().nth(index)?;
        Some((name_of(index, part), part.contents().to_vec()))
    })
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

/// These ids go back out in our headers.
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

fn quoted_ids(raw: &[u8]) -> Vec<String> {
    let ids = lines_after(raw, "Message-ID:").chain(lines_after(raw, "In-Reply-To:").take(1));
    ids.map(|id| id.trim_matches(['<', '>']).to_owned())
        .filter(|id| is_message_id(id))
        .take(MAX_REFERENCES)
        .collect()
}

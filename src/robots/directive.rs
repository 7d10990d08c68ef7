//! Reads one line, accepting the slips that Google's parser accepts.

use std::time::Duration;

use memchr::memchr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    UserAgent,
    Allow,
    Disallow,
    CrawlDelay,
    Sitemap,
    Other,
}

impl Key {
    pub fn is_rule(self) -> bool {
        matches!(self, Self::Allow | Self::Disallow)
    }

    pub fn spelling(self) -> &'static str {
        match self {
            Self::UserAgent => "User-agent",
            Self::Allow => "Allow",
            Self::Disallow => "Disallow",
            Self::CrawlDelay => "Crawl-delay",
            Self::Sitemap => "Sitemap",
            Self::Other => "",
        }
    }
}

/// A mistake that this reader forgives and others may not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
    Misspelt,
    NoColon,
    SharesLine,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Directive<'a> {
    pub line: u32,
    pub key: Key,
    pub value: &'a [u8],
    pub slip: Option<Slip>,
    /// The directive as it stands in the file.
    pub written: &'a [u8],
}

impl<'a> Directive<'a> {
    /// The name that a `User-agent` line addresses: `*`, or the token that the value starts with.
    #[inline]
    pub fn agent(&self) -> &'a [u8] {
        match self.value {
            [b'*'] => b"*",
            [b'*', next, ..] if next.is_ascii_whitespace() => b"*",
            value => {
                &value[..value
                    .iter()
                    .take_while(|byte| is_token_byte(**byte))
                    .count()]
            }
        }
    }

    /// The position of this line's agent in a bot's chain: the names that the bot obeys, best first. `*` comes last.
    #[inline]
    pub fn rank_in(&self, chain: &[impl AsRef<str>]) -> Option<usize> {
        match self.agent() {
            b"" => None,
            b"*" => Some(chain.len()),
            agent => chain
                .iter()
                .position(|name| agent.eq_ignore_ascii_case(name.as_ref().as_bytes())),
        }
    }

    pub fn is_for(&self, name: &str) -> bool {
        self.agent().eq_ignore_ascii_case(name.as_bytes())
    }

    /// The directive as every crawler understands it.
    pub fn tidy(&self) -> String {
        let value = String::from_utf8_lossy(self.value);
        if self.key == Key::Other {
            return value.into_owned();
        }
        format!("{}: {value}", self.key.spelling())
            .trim_end()
            .to_owned()
    }

    /// Whether it is a line such as `Content-Signal: ai-train=no`, which others may read as part of its group.
    pub fn is_extension(&self) -> bool {
        let name = memchr(b':', self.written).map(|colon| self.written[..colon].trim_ascii_end());
        let is_key = |name: &[u8]| !name.is_empty() && name.iter().copied().all(is_token_byte);
        self.key == Key::Other && name.is_some_and(is_key)
    }

    pub fn delay(&self) -> Option<Duration> {
        let seconds = str::from_utf8(self.value).ok()?.parse().ok()?;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// Whether a `User-agent` line can carry this name. RFC 9309 omits digits, but real bots use them.
pub fn is_product_token(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(is_token_byte)
}

pub(super) fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// Hands over the directives of a line: one, unless a whole group is typed on it.
#[inline]
pub(super) fn read<'a>(line: u32, statement: &'a [u8], visit: &mut impl FnMut(Directive<'a>)) {
    let directive = read_one(line, statement);
    if directive.key == Key::UserAgent && next_key(directive.value).is_some() {
        read_group(line, statement, visit);
    } else {
        visit(directive);
    }
}

#[cold]
fn read_group<'a>(line: u32, mut rest: &'a [u8], visit: &mut impl FnMut(Directive<'a>)) {
    while !rest.is_empty() {
        let (written, later) = rest.split_at(next_key(rest).unwrap_or(rest.len()));
        visit(Directive {
            slip: Some(Slip::SharesLine),
            ..read_one(line, written.trim_ascii())
        });
        rest = later;
    }
}

/// Where a known key with its colon follows white space.
#[inline]
pub(super) fn next_key(text: &[u8]) -> Option<usize> {
    (1..text.len()).find(|&at| {
        text[at - 1].is_ascii_whitespace()
            && known_key(&text[at..])
                .is_some_and(|(_, rest, _)| rest.trim_ascii_start().starts_with(b":"))
    })
}

#[inline(always)]
fn read_one(line: u32, written: &[u8]) -> Directive<'_> {
    let (key, value, slip) = match known_key(written) {
        Some((key, [b':', value @ ..], slip)) => (key, value, slip),
        Some((key, rest, slip)) => match irregular_value(rest) {
            Some((value, separator_slip)) => (key, value, slip.or(separator_slip)),
            None => (Key::Other, written, None),
        },
        None => (Key::Other, written, None),
    };
    Directive {
        line,
        key,
        value: value.trim_ascii_start(),
        slip,
        written,
    }
}

/// The value after a key that no colon follows directly.
#[cold]
fn irregular_value(rest: &[u8]) -> Option<(&[u8], Option<Slip>)> {
    let word_length = rest.iter().position(u8::is_ascii_whitespace);
    let after_word = word_length.map(|length| rest[length..].trim_ascii_start());
    let lone_value = after_word.filter(|value| !value.iter().any(u8::is_ascii_whitespace));
    match (memchr(b':', rest), lone_value) {
        (None, value) => Some((value?, Some(Slip::NoColon))),
        // The colon belongs to the value: `Sitemap https://…`.
        (Some(colon), Some(value))
            if word_length < Some(colon) && (value[0] == b'/' || value.starts_with(b"http")) =>
        {
            Some((value, Some(Slip::NoColon)))
        }
        (Some(colon), _) => {
            let has_extra_letters = !rest[..colon].trim_ascii().is_empty();
            let slip = has_extra_letters.then_some(Slip::Misspelt);
            Some((&rest[colon + 1..], slip))
        }
    }
}

/// The key that the text starts with, and the text after it.
#[inline(always)]
fn known_key(text: &[u8]) -> Option<(Key, &[u8], Option<Slip>)> {
    let (key, rest) = match text.first()?.to_ascii_lowercase() {
        b'd' => (Key::Disallow, after(text, b"disallow")),
        b'u' => (Key::UserAgent, after(text, b"user-agent")),
        b'a' => (Key::Allow, after(text, b"allow")),
        b's' => (Key::Sitemap, after(text, b"sitemap")),
        b'c' => (Key::CrawlDelay, after(text, b"crawl-delay")),
        _ => return None,
    };
    match rest {
        Some(rest) => Some((key, rest, None)),
        None => Some((key, after_misspelling(text, key)?, Some(Slip::Misspelt))),
    }
}

#[cold]
fn after_misspelling(text: &[u8], key: Key) -> Option<&[u8]> {
    let misspellings: &[&str] = match key {
        Key::Disallow => &["dissallow", "dissalow", "disalow", "diasllow", "disallaw"],
        Key::UserAgent => &["useragent", "user agent"],
        Key::Sitemap => &["site-map"],
        Key::CrawlDelay => &["crawldelay", "crawl delay"],
        Key::Allow | Key::Other => &[],
    };
    misspellings
        .iter()
        .find_map(|word| after(text, word.as_bytes()))
}

#[inline(always)]
fn after<'a>(text: &'a [u8], lower_case_word: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(lower_case_word.len())?;
    // No early exit, so that the compiler compares the word in one go.
    let difference = start
        .iter()
        .zip(lower_case_word)
        .fold(0, |difference, (byte, expected)| {
            let case_bit = u8::from(expected.is_ascii_lowercase()) << 5;
            difference | ((byte | case_bit) ^ expected)
        });
    (difference == 0).then_some(rest)
}

//! What a conversation is about: the sites and addresses that it names.

use std::net::IpAddr;

use super::{
    Conversation, InboxMessage,
    disguises::{refanged, unwrapped},
    store::MessageKind,
};
use crate::{
    names::{Host, has_scheme, parse_url},
    portal::platform::Portal,
};

const MOST: usize = 8;
const MAX_WORDS: usize = 5000;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Mentions {
    pub domains: Vec<Host>,
    /// Those with a path.
    pub pages: Vec<url::Url>,
    pub addresses: Vec<IpAddr>,
}

fn note<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) {
    if list.len() < most && !list.contains(&item) {
        list.push(item);
    }
}

/// The parts of a word that may name a site or an IP address.
/// A URL stays whole, without the punctuation around it. Any other word is split at brackets and separators.
fn candidates(word: &str) -> Vec<&str> {
    const PUNCTUATION: [char; 7] = ['.', ',', ';', '!', '?', '\'', '*'];
    let Some(start) = word
        .find("https://")
        .into_iter()
        .chain(word.find("http://"))
        .min()
    else {
        let parts = word
            .split(['(', ')', '[', ']', ';', ','])
            .flat_map(|part| part.splitn(if part.contains('/') { 1 } else { 2 }, '='));
        return parts
            .map(|part| {
                part.trim_start_matches("IP:")
                    .trim_start_matches(['+', '*', '\''])
                    .trim_end_matches(PUNCTUATION)
            })
            .collect();
    };
    let mut url = word[start..].trim_end_matches(PUNCTUATION);
    for (open, close) in [('(', ')'), ('[', ']')] {
        if url.matches(close).count() > url.matches(open).count() {
            url = url.strip_suffix(close).unwrap_or(url);
        }
    }
    vec![url]
}

/// Whether a word such as `setup.py` is probably a file name, although its ending is also a top-level domain.
/// With `www.` or a scheme before it, the word counts as a site.
fn is_file_name(word: &str) -> bool {
    word.split_once('.')
        .is_some_and(|(_, ending)| ["py", "zip", "md", "mov"].contains(&ending))
}

/// The operator's own domains. They do not count as mentions, because every quoted user agent names them.
fn own_domains(portal: &Portal) -> Vec<Host> {
    let (operator, start) = (&portal.profile().operator, portal.link("/"));
    let names = [
        Some(start.as_str()),
        operator.contact.rsplit('@').next(),
        operator.website.as_ref().map(url::Url::as_str),
    ];
    names
        .into_iter()
        .filter_map(|name| Host::parse(name?).ok())
        .collect()
}

impl Mentions {
    pub fn in_text(portal: &Portal, text: &str) -> Self {
        Self::in_texts([text].into_iter(), &own_domains(portal))
    }

    pub fn of(portal: &Portal, conversation: &Conversation, messages: &[InboxMessage]) -> Self {
        let received = messages
            .iter()
            .filter(|message| message.kind == MessageKind::Received);
        let texts = conversation
            .domain
            .iter()
            .map(Host::as_str)
            .chain([conversation.subject.as_str()]);
        Self::in_texts(
            texts.chain(received.map(|message| message.text.as_str())),
            &own_domains(portal),
        )
    }

    fn in_texts<'a>(texts: impl Iterator<Item = &'a str>, own: &[Host]) -> Self {
        let (mut found, texts) = (Self::default(), Vec::from_iter(texts.map(refanged)));
        let words = texts.iter().flat_map(|text| {
            text.split(|letter: char| letter.is_whitespace() || "<>\"„“”".contains(letter))
        });
        for word in words
            .flat_map(candidates)
            .filter(|word| word.contains(['.', ':']))
            .take(MAX_WORDS)
        {
            if let Some(address) =
                crate::names::parse_address(word).filter(|address| !address.is_unspecified())
            {
                note(&mut found.addresses, address, MOST);
            } else if let Ok(url) = parse_url(word.trim_end_matches(':')).map(unwrapped)
                && let Ok(host) = Host::of(&url)
                && host
                    .registered()
                    .is_some_and(|name| own.iter().all(|own| own.registered() != Some(name)))
                && (has_scheme(word) || host.has_known_suffix() && !is_file_name(word))
            {
                let without_www = host
                    .as_str()
                    .strip_prefix("www.")
                    .and(host.parent())
                    .filter(|whole| !whole.is_public_suffix());
                note(&mut found.domains, without_www.unwrap_or(host), MOST);
                if url.path() != "/" || url.query().is_some() {
                    note(&mut found.pages, url, 100);
                }
            }
        }
        found
    }
}

/// Whether both the writer's address and the one for answers lie in the same registered domain as a site.
pub fn is_from(conversation: &Conversation, messages: &[InboxMessage], site: &Host) -> bool {
    let authors = messages.iter().take(1).map(|first| &first.author);
    authors.chain([&conversation.sender]).all(|address| {
        let domain = address
            .rsplit_once('@')
            .and_then(|(_, domain)| Host::parse(domain).ok());
        domain.is_some_and(|domain| {
            domain.registered().is_some() && domain.registered() == site.registered()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sites_and_addresses_are_found_and_our_own_and_file_names_are_not() {
        let text = "Stop on www.Example.org, z.B. <https://shop.example.com/a?b=1>. See robots.txt, mail me@mail.example.de.\n\
            192.0.2.5 - - \"GET / HTTP/1.1\" \"ExampleBot/1.0 (+https://example.net/bot)\" and 2001:db8::5.";
        let found = Mentions::in_texts([text].into_iter(), &["example.net".parse().unwrap()]);
        assert_eq!(
            found.domains.iter().map(Host::as_str).collect::<Vec<_>>(),
            ["example.org", "shop.example.com"]
        );
        assert_eq!(
            found.pages,
            ["https://shop.example.com/a?b=1".parse().unwrap()]
        );
        assert_eq!(
            found.addresses,
            ["192.0.2.5", "2001:db8::5"].map(|address| address.parse::<IpAddr>().unwrap())
        );
    }

    #[test]
    fn brackets_of_a_url_stay_and_those_of_the_sentence_go() {
        let text = "(https://example.org/wiki/A_(B)), https://example.org/?a[]=1 IP:192.0.2.5 ip=192.0.2.6 example.com;example.net setup.py";
        let found = Mentions::in_texts([text].into_iter(), &[]);
        assert_eq!(
            found.pages,
            [
                "https://example.org/wiki/A_(B)",
                "https://example.org/?a[]=1"
            ]
            .map(|url| url.parse().unwrap())
        );
        assert_eq!((found.addresses.len(), found.domains.len()), (2, 3));
    }
}

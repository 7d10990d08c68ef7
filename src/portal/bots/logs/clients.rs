//! Which of a line's addresses may be the sender's.

use std::net::IpAddr;

use super::{fields::Field, names::Role};
use crate::names::parse_address;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sender {
    pub address: IpAddr,
    /// Another machine connected, and named this address.
    pub is_forwarded: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Senders {
    /// The forwarded ones first, from the origin on.
    pub all: Vec<Sender>,
    /// How many of the first the line says that the request came from. The others may be proxies, or the server.
    pub named: usize,
}

impl Senders {
    pub(super) fn only(sender: Sender) -> Self {
        Self {
            all: vec![sender],
            named: 1,
        }
    }
}

/// An address whose end is masked, as in `192.0.2.xxx`, reads as one that ends in zero.
fn address_in(word: &str) -> Option<IpAddr> {
    let word = word.trim_start_matches("for=").trim_matches(['"', '\\']);
    let word = word.trim_end_matches(['.', '?', '!', ')']);
    let unmasked = || {
        let known = word.trim_end_matches(['x', 'X', '*', '#', '.']);
        let missing = 3_usize
            .checked_sub(known.matches('.').count())
            .filter(|_| word.matches('.').count() == 3)?;
        format!("{known}{}", ".0".repeat(missing)).parse().ok()
    };
    let before_port = || {
        word.rsplit_once(':')?
            .0
            .parse::<IpAddr>()
            .ok()
            .map(|address| address.to_canonical())
    };
    let exact = parse_address(word).or_else(|| parse_address(word.strip_suffix([']', ':'])?));
    exact.or_else(unmasked).or_else(before_port)
}

/// Empty unless the field holds nothing but addresses.
fn addresses_in(field: &Field) -> Vec<IpAddr> {
    let is_filler = |word: &&str| {
        ["", "-", "unknown", "+"].contains(word)
            || ["by=", "proto=", "host="]
                .iter()
                .any(|key| word.starts_with(key))
    };
    let list = field.value.replace("%20", " ");
    let words = list
        .split([',', ';', ' ', '+'])
        .filter(|word| !is_filler(word));
    words
        .map(address_in)
        .collect::<Option<_>>()
        .unwrap_or_default()
}

/// `grep` puts a file's name and a line's number in front of a line.
fn after_prefix(word: &str) -> Option<IpAddr> {
    // `12:2001:db8::5` is an address too, but IANA has not handed out its block.
    let is_in_use = |address: &IpAddr| match address {
        IpAddr::V4(_) => true,
        IpAddr::V6(address) => {
            matches!(address.segments()[0], 0x2001..=0x2003 | 0x2400..=0x241f | 0x2600..=0x263f | 0x2800..=0x280f | 0x2a00..=0x2a1f | 0x2c00..=0x2c0f | 0xfc00..)
                || address.is_loopback()
        }
    };
    let rests = (1..=3).filter_map(|parts| word.splitn(parts, ':').last());
    let readings = rests.filter_map(|rest| Some(rest.parse::<IpAddr>().ok()?.to_canonical()));
    readings.min_by_key(|address| !is_in_use(address))
}

/// Every address in a text that is no log line.
pub fn all(fields: &[Field]) -> impl Iterator<Item = Sender> {
    let words = fields
        .iter()
        .flat_map(|field| field.value.split([' ', ',', ';']));
    words.filter_map(address_in).map(|address| Sender {
        address,
        is_forwarded: false,
    })
}

/// How strongly a line says that an address is the sender's, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Forwarded,
    Client,
    Unexplained,
    /// In the W3C's order of fields, the server stands before the method if the client follows it.
    BeforeMethod,
}

pub fn of_request(fields: &[Field]) -> Option<Senders> {
    let request = fields
        .iter()
        .position(Field::is_request)
        .unwrap_or(fields.len());
    let mut lists: Vec<_> = fields.iter().map(addresses_in).collect();
    if let Some(address) = fields
        .first()
        .filter(|first| !first.is_enclosed)
        .and_then(|first| after_prefix(&first.value))
    {
        lists[0] = vec![address];
    }
    if lists[..request].iter().any(|list| !list.is_empty()) {
        for index in chosen_by_client(fields, request) {
            lists[index].clear();
        }
    }
    let is_common_client = |index: usize| is_followed_by_identity(&fields[index + 1..]);
    let mut found = Vec::new();
    for (index, (field, list)) in fields
        .iter()
        .zip(&lists)
        .enumerate()
        .filter(|(_, (_, list))| !list.is_empty())
    {
        let has_port = field.value.parse::<std::net::SocketAddr>().is_ok();
        let claim = match field.role {
            Role::Forwarded => Claim::Forwarded,
            Role::Client => Claim::Client,
            _ if is_common_client(index) => Claim::Client,
            Role::Other | Role::Time => continue,
            _ if field.is_from_record => Claim::Unexplained,
            // The head of a list such as `192.0.2.5, 10.0.0.4 - -`.
            _ if field.value.ends_with(',') || list.len() > 1 => Claim::Forwarded,
            _ if field.is_enclosed && !has_port && !found.is_empty() => Claim::Forwarded,
            _ if index + 1 == request && !fields[request].is_enclosed => Claim::BeforeMethod,
            _ => Claim::Unexplained,
        };
        found.extend(list.iter().map(|address| (claim, *address)));
    }
    found.sort_by_key(|(claim, _)| *claim);
    let (strongest, first) = *found.first()?;
    let connected = found
        .iter()
        .find(|(claim, _)| *claim != Claim::Forwarded)
        .map(|(_, address)| *address);
    let sender = |(claim, address): &(Claim, IpAddr)| Sender {
        address: *address,
        is_forwarded: Some(*address) != connected
            && (*claim == Claim::Forwarded || *address != first),
    };
    Some(Senders {
        named: match strongest {
            Claim::Forwarded => found
                .iter()
                .filter(|(claim, _)| *claim == strongest)
                .count(),
            _ => 1,
        },
        all: found.iter().map(sender).collect(),
    })
}

/// The Common Log Format has `- user [time` after the client.
fn is_followed_by_identity(after: &[Field]) -> bool {
    matches!(after, [identity, _, time, ..] if identity.value == "-" && time.value.starts_with(|letter: char| letter.is_ascii_digit()) && time.value.contains(':'))
}

/// The places of a referrer and a user agent without a name: after the request's status and size, or right after it.
pub(super) fn chosen_by_client(fields: &[Field], request: usize) -> Vec<usize> {
    let is_unnamed = |field: &Field| field.role == Role::Unknown && !field.is_from_record;
    let is_quoted = |index: usize| {
        fields
            .get(index)
            .is_some_and(|field| field.is_enclosed && is_unnamed(field))
    };
    let is_number = |index: usize| {
        fields
            .get(index)
            .is_some_and(|field| field.value == "-" || field.value.parse::<u64>().is_ok())
    };
    match request {
        at if is_number(at + 1) && is_number(at + 2) && is_quoted(at + 3) && is_quoted(at + 4) => {
            vec![at + 3, at + 4]
        }
        at if is_quoted(at) && is_quoted(at + 1) => vec![at + 1],
        _ => Vec::new(),
    }
}

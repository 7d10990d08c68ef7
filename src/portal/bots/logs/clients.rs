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
    /// The possible senders. Forwarded addresses come first, starting with the original client.
    pub all: Vec<Sender>,
    /// How many addresses at the start of `all` the line gives as the request's source.
    /// The remaining addresses may be proxies, or the server.
    pub named: usize,
    /// Further addresses that the line does not explain. Such an address counts as forwarded if it stands where no
    /// referrer or user agent would.
    pub stray: Vec<Sender>,
}

impl Senders {
    pub(super) fn only(sender: Sender) -> Self {
        Self {
            all: vec![sender],
            named: 1,
            stray: Vec::new(),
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
    // `12:2001:db8::5` is a valid address too, but its block is unassigned. So readings in blocks in use are preferred.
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
    /// The address stands right before the method. In W3C logs that is the server, if another address follows later.
    BeforeMethod,
    /// Fluentd and LTSV call the client `host`. Others mean the server by that.
    Host,
    Stray,
}

pub fn of_request(fields: &[Field]) -> Option<Senders> {
    let is_status = |field: &Field| matches!(field.value.parse(), Ok(200..=442 | 444..=599));
    // An unknown method, or no request line at all, still stands in quotes before the status.
    let is_request = |index: &usize| {
        let field = &fields[*index];
        field.is_request()
            || field.is_quoted_without_name()
                && follows_time(fields, *index)
                && fields.get(index + 1).is_some_and(is_status)
    };
    let request = (0..fields.len()).find(is_request).unwrap_or(fields.len());
    let mut lists: Vec<_> = fields.iter().map(addresses_in).collect();
    if let Some(address) = fields
        .first()
        .filter(|first| !first.is_enclosed)
        .and_then(|first| after_prefix(&first.value))
    {
        lists[0] = vec![address];
    }
    let chosen = chosen_by_client(fields, request);
    if request > 1 || lists[..request].iter().any(|list| !list.is_empty()) {
        chosen.iter().for_each(|index| lists[*index].clear());
    }
    // nginx's default format and most others put `X-Forwarded-For` right after the user agent.
    let forwarded_at = chosen.get(1).map(|agent| agent + 1);
    let status = (request..fields.len()).find(|index| is_status(&fields[*index]));
    let is_query = |index: usize| {
        let is_before_client = |status| (index + 2..status).any(|later| !lists[later].is_empty());
        index == request + 2
            && fields[index - 1].is_bare_path()
            && fields.get(index + 1).is_some_and(Field::is_number)
            && status.is_some_and(is_before_client)
    };
    let mut found: Vec<(Claim, Sender)> = Vec::new();
    for (index, (field, list)) in fields.iter().zip(&lists).enumerate() {
        let (after, is_first) = (&fields[index + 1..], found.is_empty());
        let first_word = field.value.split(',').next().unwrap_or_default();
        let has_port = first_word.parse::<std::net::SocketAddr>().is_ok();
        let is_behind_proxy = found
            .first()
            .is_some_and(|(_, peer)| is_private(peer.address));
        let claim = match field.role {
            _ if list.is_empty() => continue,
            // In a line of bare words that has named its client by place, `ip=…` is a query or a user agent.
            Role::Forwarded | Role::Client
                if !is_first && is_in_bare_row(fields, request, index) =>
            {
                Claim::Stray
            }
            Role::Forwarded => Claim::Forwarded,
            Role::Client => Claim::Client,
            _ if is_followed_by_identity(after) => Claim::Client,
            Role::Other | Role::Time => continue,
            Role::Host => Claim::Host,
            _ if field.is_from_record => Claim::Unexplained,
            // The W3C's order is method, path, query, port, user and client.
            _ if is_query(index) => continue,
            // Syslog names its machine before the program, as in `haproxy[811]:`.
            _ if after.first().is_some_and(|next| next.value.ends_with("]:")) => continue,
            _ if Some(index) == forwarded_at
                && field.is_enclosed
                && (!has_port || is_behind_proxy) =>
            {
                Claim::Forwarded
            }
            _ if index > request && has_port && (field.is_enclosed || !is_first) => continue,
            _ if index > request && field.is_enclosed && fields[index - 1].is_enclosed => {
                Claim::Stray
            }
            _ if !is_first && status.is_some_and(|status| index > status) => Claim::Stray,
            // The head of a list such as `192.0.2.5, 10.0.0.4 - -`.
            _ if is_first && (field.value.ends_with(',') || list.len() > 1) => Claim::Forwarded,
            _ if index < request && field.is_enclosed && is_behind_proxy => Claim::Forwarded,
            _ if index + 1 == request
                && after.first().is_some_and(|method| !method.is_enclosed) =>
            {
                Claim::BeforeMethod
            }
            _ => Claim::Unexplained,
        };
        let is_forwarded = is_clear_of_clients_text(fields, request, index);
        found.extend(list.iter().map(|&address| {
            (
                claim,
                Sender {
                    address,
                    is_forwarded,
                },
            )
        }));
    }
    ranked(found)
}

fn ranked(mut found: Vec<(Claim, Sender)>) -> Option<Senders> {
    found.sort_by_key(|(claim, _)| *claim);
    let count = |wanted: Claim| found.iter().filter(|(claim, _)| *claim <= wanted).count();
    let forwarded = count(Claim::Forwarded);
    // If no field is marked as the client, the likeliest address is taken as the client.
    let counted = count(Claim::Client).max(count(Claim::Host).min(forwarded + 1));
    let (senders, rest) = found.split_at(counted);
    let connected = senders.get(forwarded).map(|(_, sender)| sender.address);
    let sender = |(_, Sender { address, .. }): &(Claim, Sender)| Sender {
        address: *address,
        is_forwarded: Some(*address) != connected,
    };
    let stray = rest.iter().filter(|(claim, _)| *claim != Claim::Host);
    (!senders.is_empty()).then(|| Senders {
        all: senders.iter().map(sender).collect(),
        named: forwarded.max(1),
        stray: stray.map(|(_, sender)| *sender).collect(),
    })
}

/// Documentation ranges count as public, so that examples work.
pub fn is_private(address: IpAddr) -> bool {
    address.is_loopback()
        || match address {
            IpAddr::V4(address) => {
                let is_carriers = matches!(address.octets(), [100, 64..=127, ..]);
                address.is_private() || address.is_link_local() || is_carriers
            }
            IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
        }
}

/// The Common Log Format ends its time with `]`.
fn follows_time(fields: &[Field], index: usize) -> bool {
    fields[..index]
        .last()
        .is_some_and(|field| field.value.ends_with(']'))
}

/// Whether a named field follows a lone method and fields without names or, with no method, is the only named one.
fn is_in_bare_row(fields: &[Field], request: usize, index: usize) -> bool {
    let named = |fields: &[Field]| {
        fields
            .iter()
            .filter(|field| field.role != Role::Unknown)
            .count()
    };
    match fields.get(request) {
        Some(method) => index > request && !method.is_enclosed && named(&fields[..=request]) == 0,
        None => named(fields) == 1 && !fields[index].is_from_record,
    }
}

/// The Common Log Format has `- user [time` after the client.
fn is_followed_by_identity(after: &[Field]) -> bool {
    matches!(after, [identity, _, time, ..] if identity.value == "-" && time.value.starts_with(|letter: char| letter.is_ascii_digit()) && time.value.contains(':'))
}

/// The indexes of the unnamed fields that hold the referrer and the user agent, whose text the client chooses.
/// They follow the request's status and size, or a single one follows the request directly.
pub(super) fn chosen_by_client(fields: &[Field], request: usize) -> Vec<usize> {
    let is_quoted = |index: usize| fields.get(index).is_some_and(Field::is_quoted_without_name);
    let is_number = |index: usize| {
        fields
            .get(index)
            .is_some_and(|field| field.value == "-" || field.is_number())
    };
    match request {
        at if is_number(at + 1) && is_number(at + 2) && is_quoted(at + 3) && is_quoted(at + 4) => {
            vec![at + 3, at + 4]
        }
        at if is_quoted(at) && is_quoted(at + 1) => vec![at + 1],
        _ => Vec::new(),
    }
}

/// Whether this place cannot hold the referrer or the user agent, even in an unknown format.
///
/// The referrer and user agent follow the request side by side. A field is neither if it stands before the request,
/// after two quoted fields, or alone at the end after a number.
fn is_clear_of_clients_text(fields: &[Field], request: usize, index: usize) -> bool {
    let is_pair = |pair: &[Field]| pair.iter().all(Field::is_quoted_without_name);
    let is_last = index + 1 == fields.len();
    match fields.get(request + 1..index) {
        _ if fields[index].is_from_record => true,
        // A log that labels the client's field would label a forwarded address too, so this unlabelled field is not
        // one.
        _ if fields.iter().any(|field| field.role == Role::Client) => false,
        Some(between) => {
            between.windows(2).any(is_pair)
                || is_last && between.last().is_some_and(Field::is_number)
        }
        None => request < fields.len(),
    }
}

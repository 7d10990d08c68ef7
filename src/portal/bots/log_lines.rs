//! Reads the client and the time out of access-log lines: Apache's and nginx's, and Caddy's JSON.

use std::net::IpAddr;

use jiff::Timestamp;
use serde_json::Value;

use crate::names::parse_address;

#[derive(Debug, PartialEq, Eq)]
pub struct Visit {
    pub address: IpAddr,
    pub at: Option<Timestamp>,
}

/// A log line gives its client, and any other text each address in it.
pub fn visits(line: &str) -> Vec<Visit> {
    let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{FEFF}');
    let words = || {
        line.split([' ', '\t', ',', ';'])
            .filter(|word| !word.is_empty())
    };
    if !line.contains('"') && time_in(line).is_none() {
        let bare = words().filter_map(|word| parse_address(word.trim_end_matches(['.', '?', '!'])));
        return bare.map(|address| Visit { address, at: None }).collect();
    }
    let json = line
        .find("{\"")
        .filter(|start| !line[..*start].contains('"'))
        .and_then(|start| serde_json::from_str(&line[start..]).ok());
    let in_caddy = |entry| {
        caddy(entry).map(|visit| Visit {
            at: visit.at.or_else(|| time_in(line)),
            ..visit
        })
    };
    json.as_ref()
        .map_or_else(|| common(line), in_caddy)
        .into_iter()
        .collect()
}

/// Looks only before the first quote. A time with no zone, as Caddy's console writes it, is in UTC.
fn time_in(line: &str) -> Option<Timestamp> {
    let head = line.trim_start_matches('"').split('"').next()?;
    let time = |text: &str| {
        Timestamp::strptime("%d/%b/%Y:%H:%M:%S %z", text)
            .ok()
            .or_else(|| text.parse().ok())
    };
    let console = || Timestamp::strptime("%Y/%m/%d %T%z", format!("{}+0000", head.get(..19)?)).ok();
    head.split(['[', ']'])
        .chain(head.split([' ', '\t', ',']))
        .find_map(time)
        .or_else(console)
}

/// The client stands before the time and the quoted request, whose text the client chose.
fn common(line: &str) -> Option<Visit> {
    let head = line.trim_start_matches('"').split('"').next()?;
    // `grep` puts a file's name and a line's number in front, syslog a host, and a virtual host may be an address with a port.
    let in_word = |word: &str| {
        let rests = (1..=3).filter_map(|parts| word.splitn(parts, ':').last());
        let readings = rests.filter_map(|rest| rest.parse().ok());
        readings.min_by_key(|address| !is_in_use(address))
    };
    let words = || {
        head.rsplit(": ")
            .flat_map(|part| part.split([' ', '\t', ',']))
    };
    let address: IpAddr = words()
        .find_map(in_word)
        .or_else(|| words().find_map(parse_address))?;
    // nginx's default format ends with X-Forwarded-For, whose last address the site's own proxy wrote.
    let is_proxy =
        address.is_loopback() || matches!(address, IpAddr::V4(address) if address.is_private());
    let forwarded = line
        .split('"')
        .nth(7)
        .filter(|_| is_proxy)
        .and_then(|list| parse_address(list.rsplit(',').next()?.trim()));
    Some(Visit {
        address: forwarded.unwrap_or(address).to_canonical(),
        at: time_in(line),
    })
}

/// Whether IANA has handed out its block. `12:2001:db8::5` is an address too, but only to a parser.
fn is_in_use(address: &IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(_) => true,
        IpAddr::V6(address) => {
            matches!(address.segments()[0], 0x2001..=0x2003 | 0x2400..=0x241f | 0x2600..=0x263f | 0x2800..=0x280f | 0x2a00..=0x2a1f | 0x2c00..=0x2c0f | 0xfc00..)
                || address.is_loopback()
        }
    }
}

/// Caddy can count in seconds, milliseconds or nanoseconds.
fn milliseconds(count: f64) -> i64 {
    (count
        * match count {
            ..1e11 => 1e3,
            ..1e14 => 1.0,
            _ => 1e-6,
        }) as i64
}

fn caddy(entry: &Value) -> Option<Visit> {
    let mut clients = ["client_ip", "remote_ip", "remote_addr"]
        .into_iter()
        .filter_map(|key| entry["request"][key].as_str());
    let at = match &entry["ts"] {
        Value::String(text) => text.parse().ok(),
        seconds => seconds
            .as_f64()
            .and_then(|seconds| Timestamp::from_millisecond(milliseconds(seconds)).ok()),
    };
    Some(Visit {
        address: clients.find_map(parse_address)?,
        at,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_format_gives_the_client_and_the_time() {
        let request = r#""GET /?a=198.51.100.1 HTTP/1.1" 200 5 "-" "ExampleBot/1.0 [01/Jan/2020:00:00:00 +0000]""#;
        for line in [
            format!("192.0.2.5 - - [02/Jan/2027:09:00:00 +0100] {request}"),
            format!("example.org:443 192.0.2.5 - - [02/Jan/2027:03:00:00 -0500] {request}"),
            format!("203.0.113.1:443 ::ffff:192.0.2.5 - - [02/Jan/2027:08:00:00 +0000] {request}"),
            format!("access.log.1:192.0.2.5 - - [2027-01-02T08:00:00+00:00] {request}"),
            format!("access.log:12:192.0.2.5 - - [02/Jan/2027:08:00:00 +0000] {request}"),
            format!("Jan 2 203.0.113.9 nginx: 192.0.2.5 - - [02/Jan/2027:08:00:00 +0000] {request}"),
            format!("10.0.0.1 - - [02/Jan/2027:08:00:00 +0000] {request} \"198.51.100.1, 192.0.2.5\""),
            r#"{"ts":1798876800000,"request":{"client_ip":"192.0.2.5"}}"#.into(),
            r#"2027/01/02 08:00:00.123 INFO handled request {"request":{"client_ip":"192.0.2.5"}}"#.into(),
            r#"{"ts":1798876800.0,"request":{"remote_ip":"10.0.0.1","client_ip":"192.0.2.5"}}"#.into(),
            r#"Jan 02 caddy[7]: {"ts":"2027-01-02T08:00:00Z","request":{"remote_addr":"192.0.2.5:4711"}}"#.into(),
        ] {
            let expected = Visit { address: "192.0.2.5".parse().unwrap(), at: "2027-01-02T08:00:00Z".parse().ok() };
            assert_eq!(visits(&line), [expected], "{line}");
        }
    }

    #[test]
    fn a_line_number_is_no_part_of_an_ipv6_client() {
        for front in ["", "12:", "2345:", "access.log:12:"] {
            for client in ["2001:db8::5", "2001:2030::1", "fd00:2001::1", "::1"] {
                let found = visits(&format!("{front}{client} - - \"GET /\""));
                assert_eq!(found[0].address.to_string(), client, "{front}");
            }
        }
    }

    #[test]
    fn bare_addresses_have_no_time_and_an_address_in_the_request_is_no_client() {
        let found = visits("Is [2001:DB8::5]:443 yours, or 192.0.2.5?");
        assert_eq!(
            found
                .iter()
                .map(|visit| (visit.address.to_string(), visit.at))
                .collect::<Vec<_>>(),
            [("2001:db8::5".into(), None), ("192.0.2.5".into(), None)]
        );
        assert_eq!(
            visits(r#"host.example - - [02/Jan/2027:09:00:00 +0100] "GET 192.0.2.5""#),
            []
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn whatever_the_client_sent_the_line_keeps_its_address(sent in "(\\PC|\\{\"|\\[|\\]|198\\.51\\.100\\.1 ){0,30}") {
            let found = visits(&format!("192.0.2.5 - - [02/Jan/2027:09:00:00 +0100] \"{sent}"));
            prop_assert_eq!(found[0].address.to_string(), "192.0.2.5");
        }
    }
}

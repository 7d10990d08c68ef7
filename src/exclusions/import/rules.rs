//! The rules of ad blockers and DNS servers. Each format also has rules that allow a name, or send it elsewhere.

use std::net::IpAddr;

use super::{
    SkipReason,
    line::{Found, target},
};
use crate::exclusions::Scope;

const NO_BLOCK: Found = Err(SkipReason::DnsRule);

/// None if the line is in none of these formats.
pub fn read(line: &str) -> Option<Vec<Found>> {
    let single = || {
        adblock_rule(line)
            .or_else(|| match_pattern(line))
            .or_else(|| unbound_zone(line))
            .or_else(|| policy_record(line))
    };
    dnsmasq_option(line).or_else(|| Some(vec![single()?]))
}

/// Only `||example.org^` blocks a whole domain, whatever the kind of request.
fn adblock_rule(line: &str) -> Option<Found> {
    let before_path = line.split(['/', ' ', '\t']).next().unwrap_or_default();
    let hides_element = ["##", "#@#", "#?#", "#$#", "#%#"]
        .iter()
        .any(|mark| before_path.contains(mark));
    let Some(rule) = line.strip_prefix("||") else {
        let is_rule = hides_element || line.starts_with("@@") || line.starts_with('|');
        return is_rule.then_some(Err(SkipReason::AdblockRule));
    };
    let (pattern, options) = rule.split_once('$').unwrap_or((rule, ""));
    let is_whole = options
        .split(',')
        .all(|option| matches!(option, "" | "important" | "all" | "document" | "doc"));
    let name = pattern.trim_end_matches(['^', '|']);
    Some(
        match is_whole && !name.contains(['/', '*', '^', ':', '?']) {
            true => target(name, Some(Scope::Domain)),
            false => Err(SkipReason::AdblockRule),
        },
    )
}

/// A browser extension's pattern, such as `*://*.example.org/*`.
fn match_pattern(line: &str) -> Option<Found> {
    let pattern = line.strip_prefix("*://")?;
    Some(match pattern.ends_with("/*") {
        true => target(pattern, None),
        false => Err(SkipReason::Pattern),
    })
}

/// Such as `address=/a.example/b.example/0.0.0.0`.
fn dnsmasq_option(line: &str) -> Option<Vec<Found>> {
    let (option, rest) = line.split_once("=/")?;
    let is_address = match option {
        "address" => true,
        "local" | "server" => false,
        _ => return None,
    };
    let (names, answer) = rest.split_whitespace().next()?.rsplit_once('/')?;
    let leads_nowhere = |address: IpAddr| address.is_unspecified() || address.is_loopback();
    // After `server=`, `#` means the usual server and blocks nothing. After `address=`, it means the null address.
    if answer.is_empty() || is_address && (answer == "#" || answer.parse().is_ok_and(leads_nowhere))
    {
        return Some(names.split('/').map(|name| target(name, None)).collect());
    }
    Some(vec![NO_BLOCK])
}

/// Such as `local-zone: "example.org" always_nxdomain`.
fn unbound_zone(line: &str) -> Option<Found> {
    const BLOCKS: [&str; 8] = [
        "always_deny",
        "always_null",
        "always_nxdomain",
        "always_refuse",
        "deny",
        "inform_deny",
        "refuse",
        "static",
    ];
    let mut words = line.strip_prefix("local-zone:")?.split_whitespace();
    Some(match (words.next(), words.next()) {
        (Some(name), Some(kind)) if BLOCKS.contains(&kind) => target(name, None),
        _ => NO_BLOCK,
    })
}

/// A record of a response policy zone, such as `example.org CNAME .`. Subdomains have a record of their own.
fn policy_record(line: &str) -> Option<Found> {
    let mut words = line.split_whitespace();
    let name = words.next()?;
    let is_lifetime_or_class =
        |word: &str| word.parse::<u32>().is_ok() || word.eq_ignore_ascii_case("IN");
    words
        .find(|word| !is_lifetime_or_class(word))
        .filter(|kind| kind.eq_ignore_ascii_case("CNAME"))?;
    // A label such as `rpz-ip` or `rpz-nsdname` makes the record match an address or a name server, not a site.
    let is_about_name = !name.contains(".rpz-");
    // A name with a final dot has the name of the policy zone at its end.
    if name.ends_with('.') && name.contains(".rpz") {
        return Some(Err(SkipReason::Ambiguous));
    }
    Some(match words.next() {
        Some("." | "*." | "rpz-drop.") if is_about_name => target(name, Some(Scope::Host)),
        _ => NO_BLOCK,
    })
}

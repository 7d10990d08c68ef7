use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;
use serde::{Deserialize, Deserializer, de};

/// Reads an address as logs and proxies write it: perhaps in brackets, with a port, or IPv4 within IPv6.
pub fn parse_address(text: &str) -> Option<IpAddr> {
    let with_port = || text.parse::<SocketAddr>().ok().map(|address| address.ip());
    let address = text
        .trim_matches(['[', ']'])
        .parse()
        .ok()
        .or_else(with_port);
    address.map(|address: IpAddr| address.to_canonical())
}

/// Reads one address, or a range in CIDR form. A typo must not widen it, so host bits are refused.
pub fn parse_network(typed: &str) -> Result<IpNet, String> {
    let typed = typed.trim_matches(super::is_blank);
    let single = typed.parse::<IpAddr>().map(IpNet::from);
    match single.or_else(|_| typed.parse::<IpNet>()) {
        Ok(network) if network == network.trunc() => Ok(network),
        Ok(network) => Err(format!(
            "`{typed}` starts inside its range; write {} or {}",
            network.trunc(),
            network.addr()
        )),
        Err(_) => Err(format!(
            "`{typed}` is no address, nor a range such as 192.0.2.0/24"
        )),
    }
}

/// For `#[serde(deserialize_with)]`.
pub fn networks<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<IpNet>, D::Error> {
    let typed = Vec::<String>::deserialize(deserializer)?;
    let parsed = typed
        .iter()
        .map(|typed| parse_network(typed).map_err(de::Error::custom));
    parsed.collect()
}

//! Decides which addresses a visitor or a site may lead us to.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::Arc,
};

use ipnet::{IpNet, Ipv4Net, Ipv6Net};

const fn v4(a: u8, b: u8, c: u8, length: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, 0), length)
}

const fn v6(a: u16, b: u16, length: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0), length)
}

/// IANA's special-purpose registry (RFC 6890) where it is not globally reachable, and multicast.
const RESERVED_V4: [Ipv4Net; 15] = [
    v4(0, 0, 0, 8),
    v4(10, 0, 0, 8),
    v4(100, 64, 0, 10),
    v4(127, 0, 0, 8),
    v4(169, 254, 0, 16),
    v4(172, 16, 0, 12),
    v4(192, 0, 0, 24),
    v4(192, 0, 2, 24),
    v4(192, 88, 99, 24),
    v4(192, 168, 0, 16),
    v4(198, 18, 0, 15),
    v4(198, 51, 100, 24),
    v4(203, 0, 113, 24),
    v4(224, 0, 0, 4),
    v4(240, 0, 0, 4),
];
const GLOBAL_UNICAST: Ipv6Net = v6(0x2000, 0, 3);
/// The reserved ranges inside global unicast.
/// In order, they are for protocol assignments, documentation, 6to4 and again documentation.
const RESERVED_V6: [Ipv6Net; 4] = [
    v6(0x2001, 0, 23),
    v6(0x2001, 0xdb8, 32),
    v6(0x2002, 0, 16),
    v6(0x3fff, 0, 20),
];
/// RFC 6052: an IPv4 address as DNS64 presents it.
const NAT64: Ipv6Net = v6(0x64, 0xff9b, 96);

/// Admits public addresses, and the networks that the operator lists.
#[derive(Debug, Clone, Default)]
pub struct Guard {
    allow: Arc<[IpNet]>,
}

impl Guard {
    pub fn new(allow: &[IpNet]) -> Self {
        Self {
            allow: allow.into(),
        }
    }

    pub fn admits(&self, address: IpAddr) -> bool {
        is_public(address) || self.lists(address)
    }

    pub(super) fn lists(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        self.allow.iter().any(|network| network.contains(&address))
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !RESERVED_V4.iter().any(|range| range.contains(&address)),
        IpAddr::V6(address) if NAT64.contains(&address) => {
            is_public(Ipv4Addr::from_bits(address.to_bits() as u32).into())
        }
        IpAddr::V6(address) => {
            GLOBAL_UNICAST.contains(&address)
                && !RESERVED_V6.iter().any(|range| range.contains(&address))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(guard: &Guard, address: &str) -> bool {
        guard.admits(address.parse().unwrap())
    }

    #[test]
    fn reserved_addresses_are_refused_in_every_spelling() {
        let reserved = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.31.255.255 192.0.2.1 \
            192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 \
            64:ff9b::10.0.0.1 64:ff9b:1::1 fc00::1 fe80::1 ff02::1 2001:db8::1 2001::1 2002:7f00:1::";
        for address in reserved.split_whitespace() {
            assert!(!admits(&Guard::default(), address), "{address}");
        }
    }

    #[test]
    fn neighbours_of_reserved_ranges_are_public() {
        let public = "192.0.78.1 100.128.0.1 172.32.0.1 198.20.0.1 223.255.255.255 2a01:4f8::1 \
            2001:200::1 64:ff9b::192.0.78.1 ::ffff:192.0.78.1";
        for address in public.split_whitespace() {
            assert!(admits(&Guard::default(), address), "{address}");
        }
    }

    #[test]
    fn the_allow_list_opens_its_networks_alone() {
        let guard = Guard::new(&["127.0.0.2/32".parse().unwrap()]);
        assert!(admits(&guard, "127.0.0.2"));
        assert!(admits(&guard, "::ffff:127.0.0.2"));
        assert!(!admits(&guard, "127.0.0.3"));
    }
}

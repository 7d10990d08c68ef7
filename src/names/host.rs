use std::{fmt, net::IpAddr, str::FromStr};

use serde::{Deserialize, Serialize};
use url::Url;

use super::{NameError, parse_url};

/// The host of a URL as it is compared: lower-case ASCII with no final dot.
#[inline]
pub fn host_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_end_matches('.')
}

/// A valid host name or IP address, spelled as [`host_of`] spells it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(try_from = "String")]
pub struct Host(String);

impl Host {
    /// Reads a name as people paste it: a whole URL, capitals, umlauts, a final dot.
    pub fn parse(typed: &str) -> Result<Self, NameError> {
        Self::of(&parse_url(typed)?)
    }

    pub fn of(url: &Url) -> Result<Self, NameError> {
        host_of(url).to_owned().try_into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_ip_address(&self) -> bool {
        self.0.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    }

    /// Such as `org.example.`: a name and all below it then share a prefix.
    pub fn reversed(&self) -> String {
        self.0.rsplit('.').flat_map(|label| [label, "."]).collect()
    }

    /// The name with its umlauts, for people to read.
    pub fn to_unicode(&self) -> String {
        idna::domain_to_unicode(&self.0).0
    }

    /// Whether this is that name, or lies below it.
    pub fn is_within(&self, domain: &Self) -> bool {
        let below = self.0.strip_suffix(&domain.0);
        below.is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
    }

    /// The name one label further down, such as `www.example.org`. None if that is no valid name.
    pub fn child(&self, label: &str) -> Option<Self> {
        format!("{label}.{self}").try_into().ok()
    }

    /// This name without its first label.
    pub fn parent(&self) -> Option<Self> {
        let (_, parent) = self.0.split_once('.')?;
        (!self.is_ip_address()).then(|| Self(parent.to_owned()))
    }
}

/// Underscores are not allowed in host names, but working sites use them.
fn is_label(label: &[u8]) -> bool {
    (1..=63).contains(&label.len())
        && label
            .iter()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

/// For names that are canonical already, such as stored ones.
impl TryFrom<String> for Host {
    type Error = NameError;

    fn try_from(canonical: String) -> Result<Self, NameError> {
        let is_name = canonical.len() <= 253
            && canonical
                .as_bytes()
                .split(|byte| *byte == b'.')
                .all(is_label);
        // URLs read a host that ends in a number as an IPv4 address.
        let ends_in_number =
            canonical
                .rsplit('.')
                .next()
                .is_some_and(|last| match last.strip_prefix("0x") {
                    Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
                    None => last.bytes().all(|byte| byte.is_ascii_digit()),
                });
        let host = Self(canonical);
        if is_name && !ends_in_number || host.is_ip_address() {
            Ok(host)
        } else {
            Err(NameError::Malformed)
        }
    }
}

impl FromStr for Host {
    type Err = NameError;

    fn from_str(typed: &str) -> Result<Self, NameError> {
        Self::parse(typed)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The name that was registered, or rented under a suffix such as `github.io`. Where there is none, it is the host.
#[cfg(feature = "crawler")]
pub fn registered_domain_of(url: &Url) -> &str {
    let host = host_of(url);
    url.domain()
        .and_then(|_| psl::domain_str(host))
        .unwrap_or(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_names_are_tidied() {
        for (typed, expected) in [
            (" HTTPS://Example.ORG/ ", "example.org"),
            ("example.org.", "example.org"),
            ("Müller.example", "xn--mller-kva.example"),
            ("my_blog.example.org/a?b", "my_blog.example.org"),
            ("[2001:DB8:0::5]", "[2001:db8::5]"),
        ] {
            assert_eq!(Host::parse(typed).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn names_that_dns_cannot_hold_are_refused() {
        let long_label = format!("{}.example", "a".repeat(64));
        for typed in ["a..example", "*.example.org", "a,b.example", &long_label] {
            assert_eq!(Host::parse(typed), Err(NameError::Malformed), "{typed}");
        }
    }
}

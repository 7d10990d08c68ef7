//! Where one party's names end and other people's begin, by the Public Suffix List.

use super::Host;

const ABOVE_SUFFIXES: &str = include_str!("above_suffixes.txt");

impl Host {
    /// The name that was registered, or rented under a suffix such as `github.io`.
    pub fn registered(&self) -> Option<&str> {
        psl::domain_str(self.as_str()).filter(|_| !self.is_ip_address())
    }

    /// Whether unrelated people hold the names below this one, as under `co.uk` and `github.io`.
    pub fn is_public_suffix(&self) -> bool {
        self.registered().is_none() && !self.is_ip_address()
    }

    /// A public suffix that a registry runs, as against one that a company offers.
    pub fn is_registry_suffix(&self) -> bool {
        let suffix = psl::suffix(self.as_str().as_bytes());
        self.is_public_suffix()
            && suffix.is_some_and(|suffix| suffix.typ() == Some(psl::Type::Icann))
    }

    /// Whether the name ends in a known suffix, which tells a host in running text from a file such as `robots.txt`.
    /// `.example` and `.test` count too; RFC 2606 reserves them.
    pub fn has_known_suffix(&self) -> bool {
        let suffix = psl::suffix(self.as_str().as_bytes());
        suffix.is_some_and(|suffix| {
            suffix.is_known() || matches!(suffix.as_bytes(), b"example" | b"test")
        })
    }

    /// Whether a public suffix lies somewhere below, as `s3.amazonaws.com` does below `amazonaws.com`.
    pub fn is_above_suffix(&self) -> bool {
        ABOVE_SUFFIXES.lines().any(|name| name == self.as_str())
    }
}

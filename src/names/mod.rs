//! The one place that normalises URLs, host names, networks and percent-escapes.

mod escapes;
mod host;
mod lazy_url;
mod network;
mod reading;
#[cfg(feature = "portal")]
mod suffixes;
mod web_url;

pub(crate) use self::internal::*;
pub use self::{
    lazy_url::{LazyUrl, UrlParts},
    web_url::parse_url,
};

/// What the rest of the crate uses.
pub(crate) mod internal {
    #[cfg(feature = "crawler")]
    pub use super::host::registered_domain_of;
    #[cfg(feature = "portal")]
    pub use super::reading::{readable, readable_path};
    pub use super::{
        escapes::{canonical_path, is_canonical, push_canonical},
        host::{Host, host_of},
        network::{networks, parse_address, parse_network},
        reading::{is_blank, trim_pasted},
        web_url::{MAX_URL_BYTES, has_scheme, path_and_query},
    };
}

/// Why a text is not a usable URL or host name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum NameError {
    /// There is no text.
    #[error("the address is empty")]
    Empty,
    /// The text is past the limit.
    #[error("the address is longer than the limit of 8 KiB")]
    TooLong,
    /// The scheme is not one of the web.
    #[error("only http and https addresses are supported")]
    Scheme,
    /// The text cannot be read.
    #[error("this is not a domain or web address")]
    Malformed,
}

//! The one place that normalises URLs, host names, networks and percent-escapes.

mod escapes;
mod host;
mod lazy_url;
mod network;
mod reading;
#[cfg(feature = "portal")]
mod suffixes;
mod web_url;

pub use escapes::{canonical_path, is_canonical, push_canonical};
pub use host::{Host, host_of};
pub use lazy_url::{LazyUrl, UrlParts};
pub use network::{networks, parse_address, parse_network};
pub use reading::{is_blank, trim_pasted};
#[cfg(feature = "portal")]
pub use reading::{readable, readable_path};
pub use web_url::{MAX_URL_BYTES, has_scheme, parse_url, path_and_query};

/// Why a text is not a usable URL or host name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum NameError {
    #[error("the address is empty")]
    Empty,
    #[error("the address is longer than the limit of 8 KiB")]
    TooLong,
    #[error("only http and https addresses are supported")]
    Scheme,
    #[error("this is not a domain or web address")]
    Malformed,
}

//! Most questions to the list are settled by the host, and parsing the path would take a third of their time.

use std::borrow::Cow;

use url::Url;

use super::{MAX_URL_BYTES, NameError, host_of, parse_url, path_and_query};

/// What the exclusion list reads of a URL.
pub trait UrlParts {
    /// In lower case and ASCII, with no dot at its end.
    fn host_name(&self) -> &str;
    /// Such as `/shop?page=2`.
    fn path_and_query(&self) -> Cow<'_, str>;
}

impl UrlParts for Url {
    #[inline]
    fn host_name(&self) -> &str {
        host_of(self)
    }

    fn path_and_query(&self) -> Cow<'_, str> {
        path_and_query(self).into()
    }
}

impl<T: UrlParts> UrlParts for &T {
    #[inline]
    fn host_name(&self) -> &str {
        T::host_name(self)
    }

    fn path_and_query(&self) -> Cow<'_, str> {
        T::path_and_query(self)
    }
}

/// Reads as [`parse_url`] does, but parses the path only when it is asked for.
#[derive(Debug)]
pub struct LazyUrl<'a> {
    start: Url,
    typed: &'a str,
}

impl<'a> LazyUrl<'a> {
    /// Parses only up to the slash that ends the host. No path is invalid, so if that part parses, the whole URL does.
    pub fn parse(typed: &'a str) -> Result<Self, NameError> {
        const AFTER_SCHEME: usize = "https://".len();
        let slash = typed
            .as_bytes()
            .get(AFTER_SCHEME..)
            .and_then(|rest| memchr::memchr(b'/', rest));
        let start = slash
            .filter(|_| typed.len() <= MAX_URL_BYTES)
            .and_then(|at| parse_url(&typed[..=AFTER_SCHEME + at]).ok());
        let start = start.map_or_else(|| parse_url(typed), Ok)?;
        Ok(Self { start, typed })
    }
}

impl UrlParts for LazyUrl<'_> {
    #[inline]
    fn host_name(&self) -> &str {
        host_of(&self.start)
    }

    fn path_and_query(&self) -> Cow<'_, str> {
        let whole = parse_url(self.typed).expect("its start has parsed");
        path_and_query(&whole).to_owned().into()
    }
}

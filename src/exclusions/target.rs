use std::fmt;

use serde::{Deserialize, Serialize};

use super::tracking::without_tracking;
use crate::names::{Host, NameError, canonical_path, parse_url, path_and_query};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    /// A name and all names below it.
    Domain,
    Host,
    /// A path on one host and all below it: `/cart` covers `/cart/x` but not `/cartoons`.
    Prefix,
    /// One path with its query, on one host. Tracking parameters such as `utm_source` may be added to it.
    Url,
}

/// What an entry covers, under any scheme and port.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Target {
    pub host: Host,
    pub scope: Scope,
    /// Canonical; present for a prefix (with no final slash) and a URL.
    pub path: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("a prefix cannot hold a query; use the scope `url`, or leave the query out")]
    QueryInPrefix,
}

impl Target {
    pub fn domain(host: Host) -> Self {
        Self {
            scope: Scope::Domain,
            host,
            path: None,
        }
    }

    /// One host, without its subdomains.
    pub fn host(host: Host) -> Self {
        Self {
            scope: Scope::Host,
            ..Self::domain(host)
        }
    }

    /// Takes an address literally, so `*` is a character like any other.
    ///
    /// Unless `scope` says otherwise, a name is a domain, a path a prefix, and a query one URL.
    pub fn parse(typed: &str, scope: Option<Scope>) -> Result<Self, TargetError> {
        let url = parse_url(typed)?;
        let path = canonical_path(path_and_query(&url));
        let prefix = path.trim_end_matches('/');
        let scope = scope.unwrap_or(match url.query() {
            Some(_) => Scope::Url,
            None if prefix.is_empty() => Scope::Domain,
            None => Scope::Prefix,
        });
        let (scope, path) = match scope {
            Scope::Domain | Scope::Host => (scope, None),
            Scope::Prefix if url.query().is_some() => return Err(TargetError::QueryInPrefix),
            Scope::Prefix if prefix.is_empty() => (Scope::Host, None),
            Scope::Prefix => (scope, Some(prefix.to_owned())),
            Scope::Url => (scope, Some(path.to_string())),
        };
        let host = Host::of(&url)?;
        // URL parsers take a bare number or a date for an IPv4 address.
        if matches!(url.host(), Some(url::Host::Ipv4(_))) && !typed.contains(host.as_str()) {
            return Err(NameError::Malformed.into());
        }
        Ok(Self { scope, host, path })
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub(super) fn from_canonical(scope: Scope, text: &str) -> Option<Self> {
        let (host, path) = text.split_at(text.find('/').unwrap_or(text.len()));
        Some(Self {
            scope,
            host: host.to_owned().try_into().ok()?,
            path: (!path.is_empty()).then(|| path.to_owned()),
        })
    }

    #[cfg(feature = "portal")]
    pub fn covers_public_suffix(&self) -> bool {
        self.scope == Scope::Domain && self.host.is_public_suffix()
    }

    /// Whether every URL that `other` covers, this covers too.
    pub fn contains(&self, other: &Self) -> bool {
        let below = other.path().strip_prefix(self.path());
        match self.scope {
            Scope::Domain => other.host.is_within(&self.host),
            _ if self.host != other.host || other.scope == Scope::Domain => false,
            Scope::Host => true,
            Scope::Prefix => {
                below.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
            }
            Scope::Url if other.scope != Scope::Url => false,
            Scope::Url => {
                self == other || without_tracking(other.path()).as_deref() == Some(self.path())
            }
        }
    }

    /// The spellings that sites serve as one page: the URL without tracking parameters, both with and without a final
    /// slash. A target of any other scope is returned unchanged.
    #[cfg(feature = "portal")]
    pub fn spellings(self) -> Vec<Self> {
        if self.scope != Scope::Url {
            return vec![self];
        }
        let page = without_tracking(self.path()).unwrap_or_else(|| self.path().to_owned());
        let (path, query) = page.split_at(page.find('?').unwrap_or(page.len()));
        let bare = path.strip_suffix('/').unwrap_or(path);
        let paths = [bare.to_owned(), format!("{bare}/")]
            .into_iter()
            .filter(|path| !path.is_empty());
        paths
            .map(|path| Self {
                path: Some(path + query),
                ..self.clone()
            })
            .collect()
    }

    /// Whether any URL is covered by both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }

    /// Whether its path holds a `*`, which whoever typed it probably took for a wildcard.
    pub fn has_star(&self) -> bool {
        self.path().contains('*')
    }

    /// In bytes, as it is displayed.
    pub fn text_length(&self) -> usize {
        self.host.as_str().len() + self.path().len()
    }

    pub fn path(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.host, self.path())
    }
}

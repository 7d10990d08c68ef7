//! Adds up all sources.

use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use super::{Allowance, FileSignals, PageSignals, TDM, TDM_PATH, TdmFile, Uses};
use crate::names::canonical_path;

/// A page with thousands of tags says nothing more after these.
const MOST_REASONS: usize = 20;

/// What one bot may do with one page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Permissions {
    /// Which of the bot's uses are left.
    #[cfg_attr(feature = "portal", schema(value_type = BTreeMap<String, bool>))]
    pub uses: Allowance,
    /// Whether it may follow the page's links.
    pub follow: bool,
    /// The most characters that an excerpt may have, if the page sets a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<u32>,
    /// The signals that deny any of its uses.
    pub reasons: Vec<Cause>,
}

/// A signal that denies a use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Cause {
    /// Where it stands.
    pub source: Source,
    /// The line, header or tag, shortened if it is long.
    pub text: String,
    /// Its number, if it is a line of robots.txt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Those of the bot's uses that it denies.
    #[cfg_attr(feature = "portal", schema(value_type = Vec<super::Use>))]
    pub denies: Uses,
}

/// Where a signal stands.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema), schema(as = SignalSource))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// The operator's exclusion list.
    List,
    /// The site's robots.txt.
    RobotsTxt,
    /// The site's `/.well-known/tdmrep.json`.
    TdmFile,
    /// A header of the answer.
    Header,
    /// A meta tag in the page.
    MetaTag,
}

impl Cause {
    pub(crate) fn new(source: Source, text: &str, denies: Uses) -> Self {
        Self {
            source,
            text: super::excerpt(text),
            line: None,
            denies,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{} (robots.txt, line {line})", self.text),
            None => formatter.write_str(&self.text),
        }
    }
}

/// All that is known about one URL.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub path_and_query: &'a str,
    pub robots_txt: &'a FileSignals,
    pub tdm_file: Option<&'a TdmFile>,
    /// None before the fetch.
    pub page: Option<&'a PageSignals>,
}

impl Sources<'_> {
    /// For a bot with these names and uses.
    pub fn permissions(self, chain: &[impl AsRef<str>], uses: Uses, now: Timestamp) -> Permissions {
        let (mut permissions, path) = (Permissions::all(uses), canonical_path(self.path_and_query));
        for cause in self.robots_txt.causes(&path, uses) {
            permissions.deny(cause);
        }
        let by_file = || {
            let location = self.tdm_file?.reserving(&path)?;
            Some(Cause::new(
                Source::TdmFile,
                &format!("tdmrep.json reserves {location}"),
                TDM.denies,
            ))
        };
        if let Some(cause) = self
            .page
            .and_then(PageSignals::tdm_reservation)
            .unwrap_or_else(by_file)
        {
            permissions.deny(cause);
        }
        if let Some(page) = self.page {
            page.restrict(&mut permissions, chain, now);
        }
        permissions
    }
}

pub fn holds_signals(path: &str) -> bool {
    ["/robots.txt", TDM_PATH].contains(&path)
}

impl Permissions {
    pub(crate) fn all(uses: Uses) -> Self {
        Self {
            uses: Allowance::of(uses, Uses::NONE),
            follow: true,
            snippet: None,
            reasons: Vec::new(),
        }
    }

    /// Before the fetch: whether no use is left. The files that hold signals can always be fetched.
    pub(crate) fn forbids_fetching(&self, path: &str) -> bool {
        self.uses.left.is_empty() && !holds_signals(path)
    }

    pub(crate) fn deny(&mut self, mut cause: Cause) {
        let before = self.uses;
        cause.denies = cause.denies & (before.left | before.denied);
        self.uses = before.and(Allowance::of(cause.denies, cause.denies));
        let is_worth_telling = self.uses != before
            || self.reasons.len() < MOST_REASONS && !self.reasons.contains(&cause);
        if is_worth_telling && !cause.denies.is_empty() {
            self.reasons.push(cause);
        }
    }
}

/// Such as `search; not ai_input: X-Robots-Tag: nosnippet`.
impl fmt::Display for Permissions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.uses.left.is_empty() {
            true => formatter.write_str("no use is left")?,
            false => self.uses.left.fmt(formatter)?,
        }
        self.reasons
            .iter()
            .try_for_each(|cause| write!(formatter, "; not {}: {cause}", cause.denies))
    }
}

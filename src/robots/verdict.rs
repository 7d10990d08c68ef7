use std::fmt;

use serde::{Deserialize, Serialize};

/// What robots.txt says about one URL and one bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// What decided.
    pub reason: Reason,
    /// The name in the bot's chain whose group applies, or `*`.
    pub group: Option<&'a str>,
    /// The line of the deciding rule, counted from 1.
    pub line: Option<u32>,
}

impl Verdict<'_> {
    /// Whether the bot may fetch the URL.
    pub fn allowed(&self) -> bool {
        self.reason.allows()
    }
}

/// Why robots.txt allows or forbids a URL.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The longest matching rule is an `Allow`.
    AllowRule,
    /// The longest matching rule is a `Disallow`.
    DisallowRule,
    /// A group applies, and none of its rules matches.
    NoMatchingRule,
    /// The file has no group for this bot and none for `*`.
    NoGroup,
    /// RFC 9309 section 2.2.2: the file itself may always be fetched.
    RobotsTxtItself,
    /// RFC 9309 section 2.3.1.3: a 4xx answer restricts nothing.
    NoFile,
    /// RFC 9309 section 2.3.1.4: while the file cannot be read, the site is closed.
    Unreachable,
}

impl Reason {
    /// Whether this reason lets the bot fetch the URL.
    pub fn allows(self) -> bool {
        !matches!(self, Self::DisallowRule | Self::Unreachable)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::AllowRule => "robots.txt allows it",
            Self::DisallowRule => "robots.txt disallows it",
            Self::NoMatchingRule => "no rule in robots.txt matches",
            Self::NoGroup => "robots.txt has no group for this bot",
            Self::RobotsTxtItself => "robots.txt itself is always allowed",
            Self::NoFile => "the site has no robots.txt",
            Self::Unreachable => "robots.txt cannot be read",
        })
    }
}

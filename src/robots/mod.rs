//! Reads robots.txt (RFC 9309) and decides what a bot may fetch. No I/O.
//!
//! ```
//! use botportal::robots::Robots;
//!
//! let robots = Robots::parse(b"User-agent: *\nDisallow: /shop/", &["ExampleBot"]);
//! let verdict = robots.verdict("/shop/cart");
//! assert!(!verdict.allowed());
//! assert_eq!(verdict.line, Some(2));
//! ```

mod directive;
mod edit;
mod file;
mod findings;
mod groups;
mod index;
mod other_lines;
mod pattern;
mod rules;
mod verdict;

pub(crate) use self::internal::*;
pub use self::{
    file::MAX_FILE_BYTES,
    rules::Robots,
    verdict::{Reason, Verdict},
};

/// What the rest of the crate uses.
pub(crate) mod internal {
    pub use super::{
        directive::is_product_token,
        edit::{EditError, Glob, Suggestion, add_to_every_group, editable, suggest_block},
        file::RobotsFile,
        findings::{Finding, FindingCode, Severity, findings, is_within_edits},
        groups::applying_lines,
        other_lines::{OtherLine, other_lines},
        pattern::PathRule,
    };
}

//! Works out what a page may be used for, from the signals that its site sends. No I/O.
//!
//! A **use** is something that the operator does with a page, such as listing it in search. A **signal** is how a site
//! says no to one, such as `noindex`. A use is allowed unless a signal denies it.
//!
//! ```
//! use botportal::signals::{Use, Uses};
//!
//! let left = Uses::of(&[Use::Search, Use::AiInput]) - Uses::of(&[Use::AiInput]);
//! assert_eq!(left.to_string(), "search");
//! ```

mod findings;
mod html;
mod page;
mod permissions;
mod preferences;
mod robots_tag;
mod robots_txt;
mod table;
mod tdm;
mod uses;
mod writer;

pub(crate) use self::internal::*;
use self::preferences::Preferences;
pub use self::{
    permissions::{Cause, Permissions, Source},
    uses::{Allowance, Use, Uses},
};

/// What the rest of the crate uses.
pub(crate) mod internal {
    pub use super::{
        findings::{file_findings, page_findings},
        html::{MetaTag, TagReader},
        page::PageSignals,
        permissions::{Sources, holds_signals},
        robots_txt::FileSignals,
        table::{Family, SIGNALS, TDM},
        tdm::{TDM_PATH, TdmFile},
        writer::suggest_no_ai,
    };
}

fn is_separator(letter: char) -> bool {
    letter == ',' || letter == ';' || letter.is_whitespace()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A site's text, on one line and short enough to be shown.
fn excerpt(text: &str) -> String {
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    text.chars().take(300).map(printable).collect()
}

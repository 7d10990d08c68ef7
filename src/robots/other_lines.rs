//! Lines that RFC 9309 does not define, for readers of other standards.

use super::{
    RobotsFile,
    directive::{Directive, Key},
};

#[derive(Debug, Clone, Copy)]
pub struct OtherLine<'a> {
    pub number: u32,
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub written: &'a [u8],
    /// Its group's position in the bot's chain. `*` comes after the chain, and lines outside any group last. None for another bot's group.
    pub rank: Option<usize>,
}

impl<'a> OtherLine<'a> {
    pub(super) fn of(directive: &Directive<'a>, rank: Option<usize>) -> Option<Self> {
        let written = (directive.key == Key::Other).then_some(directive.written)?;
        let colon = memchr::memchr(b':', written)?;
        Some(Self {
            number: directive.line,
            key: written[..colon].trim_ascii(),
            value: written[colon + 1..].trim_ascii(),
            written,
            rank,
        })
    }
}

/// A key for which `is_rule` holds ends a list of agents, as `Disallow` does. That concerns only these lines.
pub fn other_lines<'a>(
    file: &'a RobotsFile<'_>,
    chain: &[impl AsRef<str>],
    is_rule: impl Fn(&[u8]) -> bool,
) -> Vec<OtherLine<'a>> {
    let (mut lines, mut rank, mut is_listing_agents) = (Vec::new(), Some(chain.len() + 1), false);
    file.for_each_directive(|directive| match directive.key {
        Key::UserAgent => {
            let earlier = rank.filter(|_| is_listing_agents);
            (rank, is_listing_agents) = (
                earlier.into_iter().chain(directive.rank_in(chain)).min(),
                true,
            );
        }
        Key::Allow | Key::Disallow => is_listing_agents = false,
        Key::Other => {
            let line = OtherLine::of(&directive, rank);
            is_listing_agents &= !line.is_some_and(|line| is_rule(line.key));
            lines.extend(line);
        }
        Key::CrawlDelay | Key::Sitemap => {}
    });
    lines
}

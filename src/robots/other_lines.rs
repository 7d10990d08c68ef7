//! Lines that RFC 9309 does not define, for readers of other standards.

use super::{RobotsFile, directive::Key};

#[derive(Debug, Clone, Copy)]
pub struct OtherLine<'a> {
    pub number: u32,
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub written: &'a [u8],
    /// Its group's position in the bot's chain. `*` comes after the chain, and lines outside any group last. None for another bot's group.
    pub rank: Option<usize>,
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
            if let Some(colon) = memchr::memchr(b':', directive.written) {
                let (number, written) = (directive.line, directive.written);
                let (key, value) = (
                    written[..colon].trim_ascii(),
                    written[colon + 1..].trim_ascii(),
                );
                is_listing_agents &= !is_rule(key);
                lines.push(OtherLine {
                    number,
                    key,
                    value,
                    written,
                    rank,
                });
            }
        }
        Key::CrawlDelay | Key::Sitemap => {}
    });
    lines
}

//! robots.txt lines for owners who block the bots by hand.

use crate::profile::Profile;

/// The path in the example for blocking part of a site.
pub const EXAMPLE_PATH: &str = "/account/";

/// A robots.txt group that blocks all our bots from this path.
/// A bot that falls back on another bot's group needs no `User-agent` line of its own.
pub fn group_blocking(profile: &Profile, path: &str) -> String {
    let named = profile
        .bots
        .iter()
        .filter(|bot| bot.falls_back_on.is_none());
    let agents: String = named
        .map(|bot| format!("User-agent: {}\n", bot.name))
        .collect();
    format!("{agents}Disallow: {path}")
}

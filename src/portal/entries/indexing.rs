//! Which entries concern an index.

use crate::{
    exclusions::{Effect, Entry},
    profile::Profile,
};

/// Those of the entry's bots that keep an index.
pub fn indexing_bots(profile: &Profile, entry: &Entry) -> impl Iterator<Item = String> {
    let bots = (profile.bots.iter()).filter(|bot| bot.keeps_index && bot.is_named_in(&entry.bots));
    bots.map(|bot| bot.name.clone())
}

/// Whether an entry needs a purge. Pass the entry with the bots that it was made for.
/// A bot that the profile does not know causes no purge, because a purge cannot be undone.
pub fn needs_purge(profile: &Profile, entry: &Entry) -> bool {
    entry.effect == Effect::Removed && indexing_bots(profile, entry).next().is_some()
}

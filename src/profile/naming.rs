//! What a bot's name means after the operator has renamed or retired bots.

use super::{Bot, Profile};

pub(crate) fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}

impl Bot {
    /// Its name, then its former ones.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.former_names)
    }

    /// Letter case does not count, as in robots.txt.
    pub fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// An empty list stands for all bots.
    pub fn is_named_in(&self, names: &[String]) -> bool {
        names.is_empty() || names.iter().any(|name| self.answers_to(name))
    }
}

impl Profile {
    /// Finds a bot by its name or a former one.
    pub fn bot(&self, name: &str) -> Option<&Bot> {
        self.bots.iter().find(|bot| bot.answers_to(name))
    }

    /// Every name that the profile explains: current, former and retired.
    pub fn known_names(&self) -> impl Iterator<Item = &String> {
        let of_bots = self.bots.iter().flat_map(Bot::names);
        of_bots.chain(&self.operator.retired_bots)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.known_names()
            .any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The names that workers get in an entry that was made for the bots in `named`. An empty list stands for all bots.
    ///
    /// The result has every name of each bot, since a worker that started before a renaming still uses the old name.
    /// An unknown name could be any bot's, so it makes the entry apply to all bots.
    pub fn bound_names(&self, named: &[String]) -> Vec<String> {
        if !named.iter().all(|name| self.knows(name)) {
            return Vec::new();
        }
        let bots = named.iter().filter_map(|name| self.bot(name));
        without_repeats(named.iter().chain(bots.flat_map(Bot::names)))
    }

    /// The names as the bots are called today. Retired ones are left out, unless there are no others.
    pub fn current_names(&self, names: &[String]) -> Vec<String> {
        let active = names
            .iter()
            .filter(|name| !is_among(name, &self.operator.retired_bots));
        match without_repeats(active.map(|name| self.bot(name).map_or(name, |bot| &bot.name))) {
            current if current.is_empty() => names.to_vec(),
            current => current,
        }
    }
}

pub(crate) fn without_repeats<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut distinct = Vec::new();
    for name in names {
        if !is_among(name, &distinct) {
            distinct.push(name.clone());
        }
    }
    distinct
}

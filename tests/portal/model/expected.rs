//! What should hold, in the plainest terms. It shares no code with the portal.

/// The search bot's names, in the order in which it gets them.
pub const SEARCH_NAMES: [&str; 3] = ["FirstBot", "SecondBot", "ThirdBot"];
pub const OTHER_BOT: &str = "Example-AI";
pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;

/// Each target with its scope, and the indices of the `URLS` that it covers. Every target has a URL that no narrower one covers.
pub const TARGETS: [(&str, &str, &[usize]); 6] = [
    ("domain", "example.org", &[0, 1, 2, 3, 4, 5]),
    ("host", "example.org", &[1, 2, 3]),
    ("prefix", "example.org/shop", &[2, 3]),
    ("url", "example.org/shop/sale", &[3]),
    ("domain", "blog.example.org", &[4, 5]),
    ("host", "blog.example.org", &[5]),
];
pub const URLS: [&str; 7] = [
    "https://www.example.org/",
    "https://example.org/shopping",
    "https://example.org/shop/cart",
    "https://example.org/shop/sale",
    "https://old.blog.example.org/",
    "https://blog.example.org/",
    "https://example.com/",
];

/// From the mildest to the strictest. Times are seconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Slowed(u32),
    Paused(i64),
    Removed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Owner(usize),
    Staff,
    /// An owner's entry that came back after a restore, without its request.
    SomeOwner,
    Import,
}

impl Author {
    pub fn is_owner(self) -> bool {
        matches!(self, Self::Owner(_) | Self::SomeOwner)
    }
}

/// A target and the bots, of which `None` means all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub target: usize,
    pub bot: Option<usize>,
}

impl Place {
    fn covers(self, url: usize, bot: usize) -> bool {
        TARGETS[self.target].2.contains(&url) && self.bot.is_none_or(|own| own == bot)
    }

    /// Every pair of URL and bot that it covers.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        let all = (0..URLS.len()).flat_map(|url| [(url, 0), (url, 1)]);
        all.filter(move |(url, bot)| self.covers(*url, *bot))
    }
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub place: Place,
    pub effect: Effect,
    pub author: Author,
    /// When its purge is due, until that is confirmed.
    pub purge_at: Option<i64>,
    /// The standing imports that list it.
    pub imports: Vec<i64>,
}

/// A request. Without an effect, it is a lift.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wish {
    pub place: Place,
    pub effect: Option<Effect>,
    pub replace: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Owner {
    pub code_issued_at: i64,
    /// Whether the record in DNS has the claim's current code.
    pub is_published: bool,
    pub is_retired: bool,
    pub proved_at: i64,
    pub waiting: Vec<Wish>,
    pub waiting_since: Option<i64>,
}

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub now: i64,
    pub entries: Vec<Entry>,
    pub owners: [Owner; 2],
    pub imports: Vec<i64>,
    /// How often the search bot was renamed.
    pub renamings: usize,
}

impl Model {
    pub fn bot(&self, index: usize) -> &'static str {
        [SEARCH_NAMES[self.renamings], OTHER_BOT][index]
    }

    pub fn import(&mut self, id: i64, places: &[Place]) {
        if !self.imports.contains(&id) {
            self.imports.push(id);
        }
        for place in places {
            let is_it = |entry: &Entry| (entry.place, entry.author) == (*place, Author::Import);
            if !self.entries.iter().any(is_it) {
                self.add(*place, Effect::Removed, Author::Import);
            }
            self.entries
                .iter_mut()
                .find(|entry| is_it(entry))
                .unwrap()
                .imports
                .push(id);
        }
    }

    pub fn undo(&mut self, id: i64) {
        self.imports.retain(|other| *other != id);
        self.entries.retain_mut(|entry| {
            entry.imports.retain(|other| *other != id);
            entry.author != Author::Import || !entry.imports.is_empty()
        });
    }

    pub fn add(&mut self, place: Place, effect: Effect, author: Author) {
        let delay = match author {
            Author::Owner(_) | Author::SomeOwner => Some(0),
            Author::Staff => Some(HOUR),
            Author::Import => None,
        };
        // Only the first bot keeps an index.
        let is_indexed = effect == Effect::Removed && place.bot != Some(1);
        let purge_at = delay.filter(|_| is_indexed).map(|delay| self.now + delay);
        self.entries.push(Entry {
            place,
            effect,
            author,
            purge_at,
            imports: Vec::new(),
        });
    }

    /// False if the request is refused, because it would end a removal unconfirmed.
    pub fn ask(&mut self, who: usize, wish: Wish) -> bool {
        let owner = &mut self.owners[who];
        let removal = (wish.place, Some(Effect::Removed));
        let own = self
            .entries
            .iter()
            .filter(|entry| entry.author == Author::Owner(who));
        let has_removal = own
            .map(|entry| (entry.place, Some(entry.effect)))
            .any(|own| own == removal)
            || owner
                .waiting
                .iter()
                .any(|waiting| (waiting.place, waiting.effect) == removal);
        let is_milder = wish.effect.is_some_and(|effect| effect != Effect::Removed);
        if owner.waiting.last() != Some(&wish) {
            if has_removal && is_milder && !wish.replace {
                return false;
            }
            let is_superseded = |earlier: &Wish| {
                earlier.place == wish.place && earlier.effect.is_some() && wish.effect.is_some()
            };
            owner.waiting.retain(|earlier| !is_superseded(earlier));
            owner.waiting.push(wish);
        }
        if self.now >= owner.code_issued_at + 30 * DAY {
            (owner.code_issued_at, owner.is_published) = (self.now, false);
        }
        owner.waiting_since = Some(self.now);
        self.look(who);
        true
    }

    pub fn look(&mut self, who: usize) {
        let owner = &mut self.owners[who];
        if !owner.is_published || owner.waiting_since.take().is_none() {
            return;
        }
        (owner.is_retired, owner.proved_at) = (false, self.now);
        for wish in std::mem::take(&mut owner.waiting) {
            match wish.effect {
                None => self.lift(who, wish.place),
                Some(effect) => {
                    self.entries.retain(|entry| {
                        (entry.author, entry.place) != (Author::Owner(who), wish.place)
                    });
                    self.add(wish.place, effect, Author::Owner(who));
                }
            }
        }
    }

    fn lift(&mut self, who: usize, place: Place) {
        let (now, other) = (self.now, 1 - who);
        let is_lifted = |entry: &mut Entry| {
            entry.author.is_owner()
                && applies(entry, now)
                && entry.place.pairs().all(|(url, bot)| place.covers(url, bot))
        };
        let lifted: Vec<_> = self.entries.extract_if(.., is_lifted).collect();
        if lifted
            .iter()
            .any(|entry| entry.author == Author::Owner(other))
        {
            let other = &mut self.owners[other];
            (other.code_issued_at, other.is_published, other.is_retired) = (now, false, true);
            other.waiting_since = other.waiting_since.map(|_| now);
        }
    }

    pub fn pass(&mut self, seconds: i64) {
        self.now += seconds;
        for owner in &mut self.owners {
            if owner
                .waiting_since
                .take_if(|since| self.now >= *since + 14 * DAY)
                .is_some()
            {
                owner.waiting.clear();
            }
        }
    }

    pub fn standing(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| applies(entry, self.now))
    }

    pub fn effects(&self, url: usize, bot: usize) -> impl Iterator<Item = Effect> {
        let covering = self
            .standing()
            .filter(move |entry| entry.place.covers(url, bot));
        covering.map(|entry| entry.effect)
    }

    /// Without a current proof, an owner sees their own entries and those for the whole host.
    pub fn shown_to(&self, who: usize) -> impl Iterator<Item = &Entry> {
        let owner = &self.owners[who];
        let sees_all = !owner.is_retired && self.now < owner.proved_at + 365 * DAY;
        self.standing().filter(move |entry| {
            sees_all || entry.author == Author::Owner(who) || entry.place.target < 2
        })
    }
}

fn applies(entry: &Entry, now: i64) -> bool {
    !matches!(entry.effect, Effect::Paused(until) if until <= now)
}

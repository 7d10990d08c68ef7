//! A request in words.

use super::{Kind, RequestTerms};
use crate::{
    i18n::{Language, Message},
    portal::{entries, platform::Portal},
    profile::{Bot, Profile},
};

pub struct Description {
    /// What happens, ending in "This covers:".
    pub effect: String,
    pub covered: Vec<String>,
    /// A warning, if another bot will keep visiting with a user agent that looks like that of a bot in the request.
    pub shared_name: Option<String>,
}

impl RequestTerms {
    /// Whether pages are deleted from an index.
    pub fn deletes(&self, profile: &Profile) -> bool {
        let is_indexed = |bot: &Bot| bot.keeps_index && bot.is_named_in(&self.bots);
        self.kind == Kind::Remove && profile.bots.iter().any(is_indexed)
    }

    pub fn describe(&self, portal: &Portal, language: Language) -> Description {
        let profile = portal.profile();
        let names = match self.bots.is_empty() {
            true => profile.bots.iter().map(|bot| bot.name.clone()).collect(),
            false => profile.current_names(&self.bots),
        };
        let delay = std::time::Duration::from_secs(self.delay.unwrap_or_default().into());
        let until = self.until.map(|until| language.deadline(until));
        let effect = Message::variant("terms", self.kind)
            .with("bots", language.list(&names))
            .with("count", names.len())
            .with("index", if self.deletes(profile) { "yes" } else { "no" })
            .with("operator", &profile.operator.name)
            .with("until", until.unwrap_or_default())
            .with("delay", language.duration(delay));
        let covered = self.targets.iter().map(entries::coverage);
        Description {
            effect: language.say(&effect),
            covered: covered.map(|target| language.say(&target)).collect(),
            shared_name: self.shared_name(profile, language),
        }
    }

    fn shared_name(&self, profile: &Profile, language: Language) -> Option<String> {
        let agent = |bot: &Bot| profile.conduct(bot).user_agent;
        let (asked, others): (Vec<_>, Vec<_>) = profile
            .bots
            .iter()
            .partition(|bot| bot.is_named_in(&self.bots));
        let looks_like_an_asked_one = |other: &&Bot| {
            let sent = agent(other).to_ascii_lowercase();
            asked.iter().any(|bot| {
                agent(bot) == agent(other) || sent.contains(&bot.name.to_ascii_lowercase())
            })
        };
        let lookalikes: Vec<_> = others.into_iter().filter(looks_like_an_asked_one).collect();
        let names: Vec<_> = lookalikes.iter().map(|bot| &bot.name).collect();
        let first = lookalikes.first().filter(|_| self.kind != Kind::Lift)?;
        let message = Message::new("terms-shared-name")
            .with("bots", language.list(&names))
            .with("count", names.len())
            .with("agent", agent(first));
        Some(language.say(&message))
    }

    /// The description as plain text.
    pub fn text(&self, portal: &Portal, language: Language) -> String {
        let described = self.describe(portal, language);
        let mut text = described.effect;
        text.extend(described.covered.iter().map(|line| format!("\n- {line}")));
        text.extend(described.shared_name.map(|note| format!("\n\n{note}")));
        text
    }
}

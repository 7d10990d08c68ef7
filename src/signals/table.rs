//! Each signal that denies a use. The engine acts on this table, and the bot page prints it.

use super::{Use::*, Uses};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Family {
    ContentSignal,
    ContentUsage,
    Tdm,
    RobotsTag,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signal {
    pub family: Family,
    /// The key or word that a site writes.
    pub word: &'static str,
    pub denies: Uses,
}

const fn signal(family: Family, word: &'static str, denies: &[super::Use]) -> Signal {
    Signal {
        family,
        word,
        denies: Uses::of(denies),
    }
}

pub const TDM: Signal = signal(Family::Tdm, "tdm-reservation", &[AiInput, AiTrain, Mining]);

pub const SIGNALS: [Signal; 13] = [
    signal(Family::ContentSignal, "search", &[Search]),
    signal(Family::ContentSignal, "ai-input", &[AiInput]),
    signal(Family::ContentSignal, "ai-train", &[AiTrain]),
    signal(Family::ContentUsage, "search", &[Search]),
    signal(Family::ContentUsage, "train-ai", &[AiTrain]),
    TDM,
    signal(Family::RobotsTag, "noindex", &[Search, AiInput]),
    signal(Family::RobotsTag, "none", &[Search, AiInput]),
    signal(Family::RobotsTag, "unavailable_after", &[Search, AiInput]),
    signal(Family::RobotsTag, "nosnippet", &[AiInput]),
    signal(Family::RobotsTag, "max-snippet", &[AiInput]),
    signal(Family::RobotsTag, "noai", &[AiInput, AiTrain]),
    signal(Family::RobotsTag, "noimageai", &[AiInput, AiTrain]),
];

impl Family {
    pub fn signals(self) -> impl Iterator<Item = Signal> {
        SIGNALS
            .into_iter()
            .filter(move |signal| signal.family == self)
    }

    /// What this word denies, if the family has it.
    pub fn uses_of(self, word: &str) -> Option<Uses> {
        self.signals()
            .find(|signal| signal.word == word)
            .map(|signal| signal.denies)
    }
}

impl Signal {
    /// How a site says no with it.
    pub fn example(self) -> String {
        match (self.family, self.word) {
            (Family::ContentSignal, word) => format!("Content-Signal: {word}=no"),
            (Family::ContentUsage, word) => format!("Content-Usage: {word}=n"),
            (Family::Tdm, word) => format!("{word}: 1"),
            (Family::RobotsTag, "max-snippet") => "max-snippet:0".into(),
            (Family::RobotsTag, word) => word.into(),
        }
    }
}

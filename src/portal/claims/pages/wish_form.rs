//! The fields in which an owner says what they want.

use crate::{
    exclusions::{Scope, Target},
    portal::{
        claims::wish::{Kind, WishInput},
        web::Fields,
    },
};

pub struct WishForm {
    pub kind: Kind,
    pub scope: Scope,
    pub targets: String,
    /// Unset if the form offered no choice.
    bots: Option<Vec<String>>,
    pub until: String,
    pub delay: String,
}

impl WishForm {
    pub fn of(fields: &Fields) -> Self {
        Self {
            kind: fields.get("kind").parse().unwrap_or_default(),
            scope: fields.get("scope").parse().unwrap_or(Scope::Domain),
            targets: fields.get("targets").to_owned(),
            bots: fields.has("offers_bots").then(|| fields.all("bot")),
            until: fields.get("until").to_owned(),
            delay: fields.get("delay").to_owned(),
        }
    }

    pub fn has_bot(&self, name: &str) -> bool {
        self.bots
            .as_ref()
            .is_none_or(|bots| bots.iter().any(|bot| bot == name))
    }

    /// Whether anything but the preselected full removal was chosen.
    pub fn is_changed(&self, all_bots: usize) -> bool {
        let has_all_bots = self.bots.as_ref().is_none_or(|bots| bots.len() == all_bots);
        self.kind != Kind::Remove
            || self.scope != Scope::Domain
            || !has_all_bots
            || !self.targets.is_empty()
    }

    pub fn input(&self, reach: &Target) -> WishInput {
        // Someone who lists paths means them, even if "the whole domain" is still selected.
        let scope = match self.scope {
            Scope::Domain if !self.targets.trim().is_empty() => None,
            Scope::Domain => Some(reach.scope),
            Scope::Prefix if self.targets.contains('?') => None,
            scope => Some(scope),
        };
        WishInput {
            includes_www: true,
            kind: self.kind,
            targets: (!self.targets.trim().is_empty()).then(|| vec![self.targets.clone()]),
            scope,
            bots: self.bots.clone(),
            until: (self.kind == Kind::Pause).then(|| self.until.clone()),
            delay: self
                .delay
                .trim()
                .parse()
                .ok()
                .filter(|_| self.kind == Kind::Slow),
        }
    }
}

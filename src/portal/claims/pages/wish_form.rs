//! The fields in which an owner says what they want.

use crate::{
    exclusions::{Scope, Target},
    portal::{
        claims::wish::{Kind, MAX_TARGETS, WishInput},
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
        let has_www =
            reach.scope == Scope::Domain && reach.host.registered() == Some(reach.host.as_str());
        let (mut targets, mut typed) = (Vec::new(), 0);
        for line in self
            .targets
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .take(MAX_TARGETS + 1)
        {
            let is_path = !crate::names::has_scheme(line)
                && !line
                    .split('/')
                    .next()
                    .is_some_and(|first| first.contains('.'));
            let path = is_path.then(|| format!("/{}", line.trim_start_matches('/')));
            // Owners think of both as one site, and the preview names each.
            targets.extend(
                path.as_ref()
                    .filter(|path| has_www && *path != "/")
                    .map(|path| format!("www.{}{path}", reach.host)),
            );
            targets.push(path.unwrap_or_else(|| line.to_owned()));
            typed += 1;
        }
        WishInput {
            twins: targets.len() - typed,
            kind: self.kind,
            targets: (!targets.is_empty()).then_some(targets),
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

//! A request as it was sent, and how it is read.

use serde::Deserialize;

use super::{Kind, RequestTerms};
use crate::{
    exclusions::{Effect, Scope, Target, typed::TargetReader},
    i18n::Message,
    portal::{
        entries,
        platform::{Error, Portal, Result, input},
    },
};

/// A request as it was sent. A field that is not understood is refused, since dropping it could widen the request.
#[derive(Debug, Clone, Default, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = WishInput)]
pub struct RequestInput {
    pub kind: Kind,
    /// Unset for all that the proof covers.
    pub targets: Option<Vec<String>>,
    pub scope: Option<Scope>,
    /// Unset for all bots.
    pub bots: Option<Vec<String>>,
    pub until: Option<String>,
    pub delay: Option<u32>,
    /// Confirms that a pause or slow-down may end the claim's own removal of the same target and bots.
    #[serde(default)]
    pub replace: bool,
    /// Whether a bare path is meant under `www` too, as owners who use the form expect.
    #[serde(skip)]
    pub includes_www: bool,
}

impl RequestInput {
    /// `reach` is all that the claim's proof covers.
    pub fn parse(&self, portal: &Portal, reach: &Target) -> Result<RequestTerms> {
        let bots = self.parse_bots(portal)?;
        let targets = self.parse_targets(reach);
        let targets = targets.map_err(|message| Error::invalid("targets", message))?;
        let effect = self.parse_effect(portal)?;
        Ok(RequestTerms {
            kind: self.kind,
            until: effect.until(),
            delay: effect.delay(),
            replace: self.replace,
            targets,
            bots,
        })
    }

    pub fn parse_bots(&self, portal: &Portal) -> Result<Vec<String>> {
        match self.bots.as_deref() {
            Some([]) => Err(Error::invalid("bot", Message::new("wish-no-bot"))),
            bots => entries::known_bots(portal, bots.unwrap_or_default()),
        }
    }

    pub fn parse_effect(&self, portal: &Portal) -> Result<Effect> {
        let effect = match (self.kind, self.until.as_deref(), self.delay) {
            (Kind::Pause, until, None) => Effect::Paused {
                until: input::date(until.unwrap_or_default())
                    .map_err(|message| Error::invalid("until", message))?,
            },
            (Kind::Slow, None, delay) => Effect::Slowed {
                delay: delay.unwrap_or_default(),
            },
            (Kind::Remove | Kind::Lift, None, None) => Effect::Removed,
            _ => return Err(Error::invalid("kind", Message::new("wish-stray-field"))),
        };
        entries::check_effect(portal, effect)?;
        Ok(effect)
    }

    pub fn parse_targets(&self, reach: &Target) -> Result<Vec<Target>, Message> {
        let typed = match (&self.targets, self.scope) {
            (Some(typed), _) => typed.join("\n"),
            (None, Some(Scope::Prefix | Scope::Url)) => String::new(),
            (None, _) => reach.host.to_string(),
        };
        let reader = TargetReader {
            scope: self.scope,
            site: Some(&reach.host),
        };
        let is_registered = reach.host.registered() == Some(reach.host.as_str());
        let has_www = self.includes_www && reach.scope == Scope::Domain && is_registered;
        let www = reach.host.child("www").filter(|_| has_www);
        let mut targets = Vec::new();
        for (typed, reading) in input::targets(reader, &typed)? {
            let mut target = reading.target;
            if self.scope.is_none() && target.scope == Scope::Domain {
                target.scope = reach.scope;
            }
            if !reach.contains(&target) {
                return Err(Message::variant("wish-outside", reach.scope)
                    .with("target", input::shortened(typed, 60))
                    .with("domain", &reach.host));
            }
            let twin = www.clone().filter(|_| reading.is_bare_path);
            targets.extend(twin.map(|host| Target {
                host,
                ..target.clone()
            }));
            targets.push(target);
        }
        targets.sort();
        targets.dedup();
        Ok(targets)
    }
}

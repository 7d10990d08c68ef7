//! What an owner asks for, and how that is put into words.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    exclusions::{Effect, Entry, Scope, Target, typed::TargetReader},
    names::Host,
    portal::{
        entries,
        platform::{
            Error, Portal, Result,
            i18n::{Language, Message},
            input,
        },
    },
};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    #[default]
    Remove,
    Pause,
    Slow,
    Lift,
}

/// A request as it was sent. A field that is not understood is refused, since dropping it could widen the request.
#[derive(Debug, Clone, Default, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WishInput {
    pub kind: Kind,
    /// Unset for all that the proof covers.
    pub targets: Option<Vec<String>>,
    pub scope: Option<Scope>,
    /// Unset for all bots.
    pub bots: Option<Vec<String>>,
    pub until: Option<String>,
    pub delay: Option<u32>,
    /// Whether a bare path is meant under `www` too, as owners who use the form expect.
    #[serde(skip)]
    pub includes_www: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Wish {
    pub kind: Kind,
    pub targets: Vec<Target>,
    /// Empty for all bots.
    pub bots: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub until: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<u32>,
}

impl WishInput {
    /// `reach` is all that the claim's proof covers.
    pub fn parse(&self, portal: &Portal, reach: &Target) -> Result<Wish> {
        if self.bots.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::invalid("bot", Message::new("wish-no-bot")));
        }
        let until = self
            .until
            .as_deref()
            .or((self.kind == Kind::Pause).then_some(""));
        let wish = Wish {
            kind: self.kind,
            targets: self
                .parse_targets(reach)
                .map_err(|message| Error::invalid("targets", message))?,
            bots: entries::known_bots(portal, self.bots.as_deref().unwrap_or_default())?,
            until: until
                .map(input::date)
                .transpose()
                .map_err(|message| Error::invalid("until", message))?,
            delay: self.delay.or((self.kind == Kind::Slow).then_some(0)),
        };
        if wish.until.is_some() != (wish.kind == Kind::Pause)
            || wish.delay.is_some() != (wish.kind == Kind::Slow)
        {
            return Err(Error::invalid("kind", Message::new("wish-stray-field")));
        }
        entries::check_effect(portal, wish.effect())?;
        Ok(wish)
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

impl Wish {
    fn effect(&self) -> Effect {
        Effect::implied_by(self.until, self.delay)
    }

    /// Whether it concerns the whole domain and every bot.
    pub fn is_total(&self, domain: &Host) -> bool {
        self.bots.is_empty() && self.targets.contains(&Target::domain(domain.clone()))
    }

    /// None for a lift.
    pub fn entries(&self) -> Vec<Entry> {
        let entry = |target: &Target| Entry {
            target: target.clone(),
            bots: self.bots.clone(),
            effect: self.effect(),
        };
        self.targets
            .iter()
            .filter(|_| self.kind != Kind::Lift)
            .map(entry)
            .collect()
    }

    /// The same wish under a narrower proof, if any of it is left.
    pub fn within(&self, reach: &Target) -> Option<Self> {
        let narrowed = self.targets.iter().map(|target| {
            if target.contains(reach) {
                reach
            } else {
                target
            }
        });
        let mut targets: Vec<_> = narrowed
            .filter(|target| reach.contains(target))
            .cloned()
            .collect();
        targets.dedup();
        (!targets.is_empty()).then(|| Self {
            targets,
            ..self.clone()
        })
    }

    /// Whether it reaches sites of others, as under `github.io`, that the holder of `domain` merely hosts.
    pub fn concerns_tenants(&self, domain: &Host) -> bool {
        self.targets.iter().any(|target| {
            let is_tenant = target
                .host
                .registered()
                .is_some_and(|registered| registered.len() > domain.as_str().len());
            is_tenant
                || target.scope == Scope::Domain
                    && (target.host.is_public_suffix() || target.host.is_above_suffix())
        })
    }

    /// What will happen, and then each thing that it covers.
    pub fn describe(&self, portal: &Portal, language: Language) -> (String, Vec<String>) {
        let asked = portal
            .profile()
            .bots
            .iter()
            .filter(|bot| self.bots.is_empty() || self.bots.contains(&bot.name));
        let (names, keep_index): (Vec<_>, Vec<_>) =
            asked.map(|bot| (&bot.name, bot.keeps_index)).unzip();
        let effect = Message::variant("wish", self.kind)
            .with("bots", language.list(&names))
            .with("count", names.len())
            .with(
                "index",
                if keep_index.contains(&true) {
                    "yes"
                } else {
                    "no"
                },
            )
            .with("operator", &portal.profile().operator.name)
            .with(
                "until",
                self.until
                    .map(|until| language.date(until))
                    .unwrap_or_default(),
            )
            .with(
                "delay",
                language.duration(std::time::Duration::from_secs(
                    self.delay.unwrap_or_default().into(),
                )),
            );
        let covered = self
            .targets
            .iter()
            .map(|target| language.say(&entries::coverage(target)));
        (language.say(&effect), covered.collect())
    }

    /// The same as plain text.
    pub fn text(&self, portal: &Portal, language: Language) -> String {
        let (effect, covered) = self.describe(portal, language);
        covered
            .iter()
            .fold(effect, |text, target| format!("{text}\n- {target}"))
    }
}

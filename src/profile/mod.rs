//! The operator and its bots. The engine enforces these values and the bot page prints them.

mod naming;

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use url::Url;

pub(crate) use self::naming::is_among;
#[cfg(feature = "portal")]
pub(crate) use self::naming::without_repeats;
use crate::{names::Host, robots::is_product_token, signals::Uses};

/// RFC 9309 section 2.4.
const LONGEST_ROBOTS_CACHE: Duration = Duration::from_secs(24 * 3600);

/// One text by language code.
pub type Localized = BTreeMap<String, String>;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Profile {
    pub operator: Operator,
    pub bots: Vec<Bot>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Operator {
    pub name: String,
    pub contact: String,
    #[cfg_attr(feature = "portal", schema(value_type = BTreeMap<String, String>))]
    pub about: Localized,
    pub website: Option<Url>,
    /// As `#rrggbb`.
    pub accent: Option<String>,
    #[cfg_attr(feature = "portal", schema(value_type = Option<BTreeMap<String, String>>))]
    pub contact_note: Option<Localized>,
    #[serde(default, deserialize_with = "crate::names::networks")]
    #[cfg_attr(feature = "portal", schema(value_type = Vec<String>))]
    pub addresses: Vec<IpNet>,
    /// Whether the bots come from no other address, so that any other is an impostor's.
    #[serde(default)]
    pub addresses_complete: bool,
    #[cfg_attr(feature = "portal", schema(value_type = Option<BTreeMap<String, String>>))]
    pub addresses_note: Option<Localized>,
    /// The domain under which the addresses' reverse DNS names lie.
    pub reverse_dns: Option<Host>,
    /// An SVG, PNG, WebP or JPEG file.
    #[serde(skip_serializing)]
    pub logo: Option<PathBuf>,
    pub imprint: Option<Notice>,
    pub privacy: Option<Notice>,
    #[serde(default)]
    pub sections: Vec<Section>,
    /// What blocking the bots does not stop.
    #[serde(default)]
    #[cfg_attr(feature = "portal", schema(value_type = Vec<BTreeMap<String, String>>))]
    pub caveats: Vec<Localized>,
    /// Bots that no longer run. Entries that name only these bind nobody.
    #[serde(default)]
    pub retired_bots: Vec<String>,
    #[serde(default)]
    pub signature_agent: AgentForm,
}

/// How signed requests spell the header `Signature-Agent`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AgentForm {
    /// As `"https://example.net"`, which Cloudflare asks for.
    #[default]
    String,
    /// As `sig1="https://example.net"`, which the IETF's draft asks for.
    Dictionary,
}

/// A legal notice: a link to it, or its text in Markdown.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Notice {
    pub url: Option<Url>,
    #[cfg_attr(feature = "portal", schema(value_type = Option<BTreeMap<String, String>>))]
    pub text: Option<Localized>,
}

/// The operator's own part of the bot page, in Markdown.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Section {
    #[cfg_attr(feature = "portal", schema(value_type = BTreeMap<String, String>))]
    pub title: Localized,
    #[cfg_attr(feature = "portal", schema(value_type = BTreeMap<String, String>))]
    pub text: Localized,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Bot {
    /// Its name in robots.txt.
    pub name: String,
    /// Entries and robots.txt groups for these names still bind it.
    #[serde(default)]
    pub former_names: Vec<String>,
    #[cfg_attr(feature = "portal", schema(value_type = BTreeMap<String, String>))]
    pub purpose: Localized,
    pub keeps_index: bool,
    /// What its pages are used for. Unset: anything.
    #[cfg_attr(feature = "portal", schema(value_type = Option<Vec<crate::signals::Use>>))]
    pub uses: Option<Uses>,
    /// Unset: that of the bot it falls back on.
    pub user_agent: Option<String>,
    /// The bot whose robots.txt group applies when this one has none.
    pub falls_back_on: Option<String>,
    #[cfg_attr(feature = "portal", schema(value_type = Option<BTreeMap<String, String>>))]
    pub when: Option<Localized>,
    #[cfg_attr(feature = "portal", schema(value_type = Option<BTreeMap<String, String>>))]
    pub pace: Option<Localized>,
    /// What happens to what it reads.
    #[cfg_attr(feature = "portal", schema(value_type = Option<BTreeMap<String, String>>))]
    pub data: Option<Localized>,
    pub renders_javascript: Option<bool>,
    #[serde(default)]
    #[cfg_attr(feature = "portal", schema(value_type = Vec<BTreeMap<String, String>>))]
    pub reads: Vec<Localized>,
    #[serde(default)]
    #[cfg_attr(feature = "portal", schema(value_type = Vec<BTreeMap<String, String>>))]
    pub never: Vec<Localized>,
    #[serde(default, with = "crate::duration::optional")]
    #[cfg_attr(feature = "portal", schema(value_type = Option<String>))]
    pub pause: Option<Duration>,
    #[serde(default, with = "crate::duration::optional")]
    #[cfg_attr(feature = "portal", schema(value_type = Option<String>))]
    pub timeout: Option<Duration>,
    #[serde(default, with = "crate::duration::optional")]
    #[cfg_attr(feature = "portal", schema(value_type = Option<String>))]
    pub robots_cache: Option<Duration>,
    pub requests_at_once: Option<u16>,
    /// The least time between two requests to one IP address.
    #[serde(default, with = "crate::duration::optional")]
    #[cfg_attr(feature = "portal", schema(value_type = Option<String>))]
    pub server_pause: Option<Duration>,
}

/// What the engine enforces for one bot: the profile's values, or polite defaults.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Conduct {
    /// The names to look for in robots.txt, best first: the bot's name, its former names, and then the current and
    /// former names of each bot that it falls back on.
    pub chain: Vec<String>,
    pub former_names: Vec<String>,
    pub user_agent: String,
    pub pause: Duration,
    pub timeout: Duration,
    pub robots_cache: Duration,
    pub requests_at_once: u16,
    pub server_pause: Duration,
    pub renders_javascript: bool,
    pub uses: Uses,
}

impl Conduct {
    pub fn name(&self) -> &str {
        &self.chain[0]
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name) || is_among(name, &self.former_names)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{key}: {problem}")]
pub struct ProfileError {
    pub key: String,
    pub problem: String,
}

impl Profile {
    pub fn keeps_index(&self) -> bool {
        self.bots.iter().any(|bot| bot.keeps_index)
    }

    pub fn conduct(&self, bot: &Bot) -> Conduct {
        let user_agent = self.chain(bot).find_map(|bot| bot.user_agent.clone());
        Conduct {
            chain: self.chain(bot).flat_map(Bot::names).cloned().collect(),
            former_names: bot.former_names.clone(),
            user_agent: user_agent.unwrap_or_else(|| bot.name.clone()),
            pause: bot.pause.unwrap_or(Duration::from_secs(1)),
            timeout: bot.timeout.unwrap_or(Duration::from_secs(15)),
            robots_cache: bot.robots_cache.unwrap_or(Duration::from_secs(3600)),
            requests_at_once: bot.requests_at_once.unwrap_or(2),
            server_pause: bot.server_pause.unwrap_or_default(),
            renders_javascript: bot.renders_javascript.unwrap_or_default(),
            uses: bot.uses.unwrap_or(Uses::ALL),
        }
    }

    pub fn conducts(&self) -> Vec<Conduct> {
        self.bots.iter().map(|bot| self.conduct(bot)).collect()
    }

    /// Changes with anything that workers enforce, so that they and the desk can tell an old profile.
    pub fn digest(&self) -> String {
        let enforced = serde_json::to_vec(&(self.conducts(), &self.operator.retired_bots));
        format!(
            "{:016x}",
            xxhash_rust::xxh3::xxh3_64(&enforced.unwrap_or_default())
        )
    }

    fn chain<'a>(&'a self, bot: &'a Bot) -> impl Iterator<Item = &'a Bot> {
        std::iter::successors(Some(bot), |bot| self.bot(bot.falls_back_on.as_deref()?))
            // The limit ends a circle of fallbacks.
            // It is one above the number of bots, so that `fault_of` sees the circle.
            .take(self.bots.len() + 1)
    }

    /// Refuses a profile that the engine cannot enforce.
    pub fn validate(&self) -> Result<(), ProfileError> {
        if self.bots.is_empty() {
            return Err(ProfileError {
                key: "bots".into(),
                problem: "a profile needs at least one [[bots]] table".into(),
            });
        }
        self.check_names()?;
        for (index, bot) in self.bots.iter().enumerate() {
            if let Some((field, problem)) = self.fault_of(bot) {
                let key = format!("bots[{index}].{field}");
                return Err(ProfileError { key, problem });
            }
        }
        Ok(())
    }

    /// Each name must fit into robots.txt, and mean one thing.
    fn check_names(&self) -> Result<(), ProfileError> {
        let mut names = Vec::new();
        for (index, bot) in self.bots.iter().enumerate() {
            names.push((format!("bots[{index}].name"), &bot.name));
            let former = bot.former_names.iter();
            names.extend(former.map(|name| (format!("bots[{index}].former_names"), name)));
        }
        let retired = self.operator.retired_bots.iter();
        names.extend(retired.map(|name| ("operator.retired_bots".into(), name)));
        let mut earlier = Vec::new();
        for (key, name) in names {
            let problem = if !is_product_token(name) {
                let allowed = "letters a to z, digits, `-` and `_`";
                format!("robots.txt cannot carry `{name}`; use only {allowed}")
            } else if is_among(name, &earlier) {
                format!("two bots are called `{name}`")
            } else {
                earlier.push(name.clone());
                continue;
            };
            return Err(ProfileError { key, problem });
        }
        Ok(())
    }

    fn fault_of(&self, bot: &Bot) -> Option<(&'static str, String)> {
        let conduct = self.conduct(bot);
        let agent = conduct.user_agent.to_ascii_lowercase();
        let is_named_by_agent = |name: &String| agent.contains(&name.to_ascii_lowercase());
        let fallback = bot.falls_back_on.as_ref();
        Some(
            if let Some(unknown) = fallback.filter(|other| self.bot(other).is_none()) {
                ("falls_back_on", format!("no bot is called `{unknown}`"))
            } else if self.chain(bot).count() > self.bots.len() {
                let circle = conduct.chain.join(" → ");
                (
                    "falls_back_on",
                    format!("the fallbacks form a circle: {circle}"),
                )
            } else if !agent.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                ("user_agent", "only printable ASCII fits in a header".into())
            } else if !conduct.chain.iter().any(is_named_by_agent) {
                let names = conduct.chain.join(" or ");
                (
                    "user_agent",
                    format!("it must name {names}, or owners cannot tell what to block"),
                )
            } else if conduct.robots_cache > LONGEST_ROBOTS_CACHE {
                ("robots_cache", "RFC 9309 allows 24 hours at most".into())
            } else if conduct.timeout.is_zero() {
                ("timeout", "must be more than zero".into())
            } else if conduct.uses.is_empty() {
                (
                    "uses",
                    "name at least one of search, ai_input, ai_train and mining".into(),
                )
            } else if conduct.requests_at_once == 0 {
                ("requests_at_once", "must be at least 1".into())
            } else {
                return None;
            },
        )
    }

    /// Every translatable text with its key in the settings.
    pub fn texts(&self) -> Vec<(String, &Localized)> {
        let operator = &self.operator;
        let mut texts = Vec::new();
        let mut add = |key: String, text| texts.extend(Option::map(text, |text| (key, text)));
        add("operator.about".into(), Some(&operator.about));
        add(
            "operator.contact_note".into(),
            operator.contact_note.as_ref(),
        );
        add(
            "operator.addresses_note".into(),
            operator.addresses_note.as_ref(),
        );
        for (key, notice) in [
            ("imprint", &operator.imprint),
            ("privacy", &operator.privacy),
        ] {
            add(
                format!("operator.{key}.text"),
                notice.as_ref().and_then(|notice| notice.text.as_ref()),
            );
        }
        for (item, section) in operator.sections.iter().enumerate() {
            add(
                format!("operator.sections[{item}].title"),
                Some(&section.title),
            );
            add(
                format!("operator.sections[{item}].text"),
                Some(&section.text),
            );
        }
        for (item, text) in operator.caveats.iter().enumerate() {
            add(format!("operator.caveats[{item}]"), Some(text));
        }
        for (index, bot) in self.bots.iter().enumerate() {
            add(format!("bots[{index}].purpose"), Some(&bot.purpose));
            add(format!("bots[{index}].when"), bot.when.as_ref());
            add(format!("bots[{index}].data"), bot.data.as_ref());
            add(format!("bots[{index}].pace"), bot.pace.as_ref());
            for (field, list) in [("reads", &bot.reads), ("never", &bot.never)] {
                for (item, text) in list.iter().enumerate() {
                    add(format!("bots[{index}].{field}[{item}]"), Some(text));
                }
            }
        }
        texts
    }
}

//! The owner's answers, and the request that they add up to.
//!
//! Every page sends all answers so far. An answer counts only if its question is still among the steps.
//! For example, a path that was typed before choosing "All of them" has no effect.

use serde::{Deserialize, Serialize};

use super::steps::Step;
use crate::{
    exclusions::{Scope, Target},
    names::Host,
    portal::{
        claims::{
            application::{claimable, names_page},
            terms::{Kind, RequestInput},
        },
        platform::input,
    },
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RequestForm {
    pub(super) step: Step,
    pub(super) domain: String,
    pub(super) email: String,
    /// Whether the owner wants more than the plain full removal, and so gets every question.
    pub(super) is_detailed: bool,
    pub(super) extent: Option<Extent>,
    pub(super) www: Www,
    pub(super) kind: Option<Kind>,
    pub(super) until: String,
    pub(super) delay: String,
    pub(super) scope: Option<Pages>,
    pub(super) targets: String,
    #[serde(rename = "bot")]
    pub(super) bots: Vec<String>,
    /// Whether the question about bots was shown. An empty `bots` can mean "none ticked" or "not asked yet".
    pub(super) has_seen_bots: bool,
    pub(super) waiting: Option<Waiting>,
    /// Confirms the end of a removal. It is never carried from page to page.
    pub(super) replace: bool,
}

/// What the owner wants covered, if they typed a page's address where a domain was asked for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Extent {
    Page,
    Folder,
    Site,
}

/// The answers to "For which pages?".
#[derive(
    Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Pages {
    /// All on the one host that a file has proved.
    Proved,
    Domain,
    Host,
    Prefix,
    Url,
}

/// Whether an owner who typed `www.example.org` means the whole domain or only that name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Www {
    #[default]
    Whole,
    Only,
}

/// What becomes of requests that still wait for their proof.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Waiting {
    Add,
    Replace,
}

impl RequestForm {
    /// Whether the first field holds more than a site's name.
    pub(super) fn names_page(&self) -> bool {
        names_page(&self.domain)
    }

    /// The scope of the page in the first field, if the owner means that page.
    pub(super) fn page_scope(&self) -> Option<Scope> {
        match self.extent.filter(|_| self.names_page())? {
            Extent::Page => Some(Scope::Url),
            Extent::Folder => Some(Scope::Prefix),
            Extent::Site => None,
        }
    }

    /// The domain without the `www.` that was typed before it.
    pub(super) fn without_www(&self) -> Option<Host> {
        let typed = claimable(&self.domain).ok()?;
        let whole = claimable(typed.as_str().strip_prefix("www.")?).ok()?;
        (!whole.is_public_suffix()).then_some(whole)
    }

    /// The domain that the first form asks to prove.
    pub(super) fn domain(&self) -> Option<Host> {
        let is_whole = self.www == Www::Whole || self.page_scope().is_some();
        (self.without_www().filter(|_| is_whole)).or_else(|| claimable(&self.domain).ok())
    }

    /// Whether any answer speaks against a full removal. Such an answer must never be passed over.
    pub(super) fn asks_for_less(&self) -> bool {
        self.kind.is_some_and(|kind| kind != Kind::Remove)
            || self.scope.is_some_and(|pages| pages != Pages::Domain)
            || !self.targets.is_empty()
            || !self.bots.is_empty()
    }

    pub(super) fn kind(&self) -> Kind {
        self.kind.filter(|_| self.is_detailed).unwrap_or_default()
    }

    /// The scope of the typed targets, if the owner chose less than everything.
    pub(super) fn targets_scope(&self) -> Option<Scope> {
        let is_asked = self.is_detailed && self.page_scope().is_none();
        match self.scope.filter(|_| is_asked)? {
            Pages::Proved | Pages::Domain => None,
            Pages::Host => Some(Scope::Host),
            Pages::Prefix => Some(Scope::Prefix),
            Pages::Url => Some(Scope::Url),
        }
    }

    pub(super) fn has_bot(&self, name: &str) -> bool {
        !self.has_seen_bots || self.bots.iter().any(|bot| bot == name)
    }

    pub(super) fn input(&self, reach: &Target) -> RequestInput {
        let (scope, targets) = match (self.page_scope(), self.targets_scope()) {
            (Some(scope), _) => (scope, Some(self.domain.clone())),
            (_, Some(scope)) => (scope, Some(self.targets.clone())),
            _ => (reach.scope, None),
        };
        RequestInput {
            kind: self.kind(),
            scope: Some(scope),
            targets: targets.map(|typed| vec![typed]),
            bots: (self.is_detailed && self.has_seen_bots).then(|| self.bots.clone()),
            until: (self.kind() == Kind::Pause).then(|| self.until.clone()),
            delay: input::number(&self.delay).filter(|_| self.kind() == Kind::Slow),
            replace: self.replace,
            includes_www: true,
        }
    }

    /// The answers that the current page does not ask for, as hidden fields.
    pub(super) fn carried(&self) -> Vec<(String, String)> {
        let encoded = serde_html_form::to_string(self).unwrap_or_default();
        let is_carried = |name: &str| name != "replace" && !self.step.fields().contains(&name);
        let pairs = url::form_urlencoded::parse(encoded.as_bytes()).into_owned();
        pairs
            .filter(|(name, value)| is_carried(name) && !value.is_empty())
            .collect()
    }
}

//! The questions, one to a page: which are asked, and when each is answered.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{RequestForm, situation::Situation};
use crate::{
    i18n::Message,
    portal::{
        claims::{application, terms::Kind},
        platform::{Error, Portal, Result},
    },
};

/// In the order in which they are asked.
#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    VariantArray,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    #[default]
    Start,
    Extent,
    Www,
    Kind,
    Until,
    Delay,
    Scope,
    Targets,
    Bots,
    Waiting,
    Check,
}

impl Step {
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Start => &["domain", "email"],
            Self::Extent => &["extent"],
            Self::Www => &["www"],
            Self::Kind => &["kind"],
            Self::Until => &["until"],
            Self::Delay => &["delay"],
            Self::Scope => &["scope"],
            Self::Targets => &["targets"],
            Self::Bots => &["bot", "has_seen_bots"],
            Self::Waiting => &["waiting"],
            Self::Check => &["replace"],
        }
    }

    /// The step on whose page an error can be mended.
    pub fn of_error(error: &Error) -> Option<Self> {
        let Error::Invalid(errors) = error else {
            return None;
        };
        let has_error = |step: &Self| step.fields().iter().any(|field| errors.of(field).is_some());
        Self::VARIANTS.iter().copied().find(has_error)
    }
}

impl RequestForm {
    pub(super) fn steps(&self, portal: &Portal, situation: &Situation) -> Vec<Step> {
        let is_page = self.page_scope().is_some();
        let is_asked = |step: &Step| match step {
            Step::Start => !situation.is_private,
            Step::Extent => self.names_page(),
            Step::Www => self.without_www().is_some() && !is_page,
            Step::Kind => self.is_detailed,
            Step::Until => self.kind() == Kind::Pause,
            Step::Delay => self.kind() == Kind::Slow,
            Step::Scope => self.is_detailed && !is_page,
            Step::Targets => self.targets_scope().is_some(),
            Step::Bots => self.is_detailed && portal.profile().bots.len() > 1,
            Step::Waiting => !situation.waiting.is_empty(),
            // A request that joins an earlier claim gets the check page too.
            // That claim's record may be published already, so the request could take effect at once.
            Step::Check => {
                self.is_detailed
                    || is_page
                    || situation.claim.is_some() && !situation.is_repeat
                    || !situation.waiting.is_empty()
            }
        };
        Step::VARIANTS.iter().copied().filter(is_asked).collect()
    }

    pub(super) fn validate(
        &self,
        portal: &Portal,
        situation: &Situation,
        step: Step,
    ) -> Result<()> {
        let chosen = |field, is_chosen: bool| match is_chosen {
            true => Ok(()),
            false => Err(Error::invalid(field, Message::new("request-choose"))),
        };
        let Some(reach) = situation.reach.as_ref().filter(|_| step != Step::Start) else {
            return application::applicant_details(&self.domain, &self.email).map(drop);
        };
        let input = self.input(reach);
        let targets = |field| {
            let targets = input.parse_targets(reach);
            targets.map(drop).map_err(|why| Error::invalid(field, why))
        };
        match step {
            Step::Extent if self.page_scope().is_some() => targets("extent"),
            Step::Extent => chosen("extent", self.extent.is_some()),
            Step::Kind => chosen("kind", self.kind.is_some()),
            Step::Until | Step::Delay => input.parse_effect(portal).map(drop),
            Step::Scope => chosen("scope", self.scope.is_some()),
            Step::Targets => targets("targets"),
            Step::Bots => input.parse_bots(portal).map(drop),
            Step::Waiting => chosen("waiting", self.waiting.is_some()),
            Step::Start | Step::Www | Step::Check => Ok(()),
        }
    }
}

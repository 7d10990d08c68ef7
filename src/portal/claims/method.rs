//! The two ways to prove a site.

use serde::{Deserialize, Serialize};

use crate::{exclusions::Target, names::Host, portal::platform::db::stored_as_text};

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
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    #[default]
    Dns,
    File,
}

impl Method {
    /// All that such a proof covers.
    pub fn reach(self, domain: &Host) -> Target {
        match self {
            Self::Dns => Target::domain(domain.clone()),
            Self::File => Target::host(domain.clone()),
        }
    }
}

stored_as_text!(Method);

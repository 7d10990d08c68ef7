use serde::Serialize;

use crate::{names::Host, portal::platform::db::stored_as_text};

/// What a look for the proof found. Each has its own explanation and next step.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProofFinding {
    Found,
    NotYet,
    /// The panel appended the zone to the full name.
    NameDoubled,
    OnDomainItself,
    NoUnderscore,
    UnderWww,
    CodeCut,
    /// The record's name was pasted as its value.
    NameAsValue,
    OtherCode,
    /// A CNAME, often a wildcard, answers for the name.
    Alias,
    ServersDisagree,
    /// The zone has the record, and the resolver still remembers its absence.
    ResolverLags,
    NoSuchDomain,
    ServerFailure,
    FileMissing,
    FileRedirects,
    FileDiffers,
    FileRefused,
    SiteUnreachable,
}

stored_as_text!(ProofFinding);

impl ProofFinding {
    /// Whether time alone will mend it.
    pub fn is_patience_enough(self) -> bool {
        matches!(
            self,
            Self::Found | Self::NotYet | Self::ResolverLags | Self::FileMissing
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observation {
    pub finding: ProofFinding,
    /// The name server or address that said so; none for the resolver.
    pub server: Option<String>,
    /// The zone that holds the record, if it had to be found out.
    pub zone: Option<Host>,
}

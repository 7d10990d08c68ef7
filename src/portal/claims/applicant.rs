use crate::portal::platform::limits::Visitor;

/// Who makes a claim.
#[derive(Clone, Copy)]
pub enum Applicant {
    Visitor(Visitor),
    /// Such as a hoster who scripts many domains. Has no rate limit.
    TokenHolder,
}

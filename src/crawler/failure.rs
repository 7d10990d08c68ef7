use std::{error::Error, io};

use serde::Serialize;

/// Why a site gave no usable answer.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    thiserror::Error,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[cfg_attr(
    not(feature = "internals"),
    expect(missing_docs, reason = "each variant's message says what it is")
)]
pub enum Failure {
    #[error("the address is not public")]
    NotPublic,
    #[error("only the ports 80, 443, 8080 and 8443 are contacted")]
    Port,
    #[error("the name has no address in DNS")]
    NoSuchHost,
    #[error("the DNS lookup failed")]
    Dns,
    #[error("the server refused or dropped the connection")]
    Connection,
    #[error("the server did not answer in time")]
    Timeout,
    #[error("the certificate is self-signed, or the server omits an intermediate certificate")]
    CertificateIssuer,
    #[error("the certificate has expired or is not valid yet")]
    CertificateDate,
    #[error("the certificate is for another name")]
    CertificateName,
    #[error("the TLS handshake failed")]
    Tls,
    #[error("the answer is not HTTP, or has too many headers")]
    BadAnswer,
    #[error("the body broke off or could not be decoded")]
    BrokenBody,
    #[error("a redirect leads to no web address")]
    BadRedirect,
    #[error("there are more than five redirects")]
    TooManyRedirects,
    #[error("a redirect leads to an excluded address")]
    ExcludedRedirect,
    #[error("the server asks for fewer requests")]
    TooManyRequests,
    #[error("the server reports an error")]
    ServerError,
}

impl Failure {
    /// Whether fewer requests might help, so that a series of these leads to a back-off.
    pub(crate) fn hints_at_overload(self) -> bool {
        matches!(self, Self::Timeout | Self::Connection)
    }
}

pub(super) fn failure_of(error: &reqwest::Error) -> Failure {
    let mut cause: Option<&(dyn Error + 'static)> = Some(error);
    while let Some(current) = cause {
        if let Some(failure) = current.downcast_ref::<Failure>() {
            return *failure;
        }
        if let Some(tls) = current.downcast_ref::<rustls::Error>() {
            return failure_of_tls(tls);
        }
        if current.downcast_ref().is_some_and(hyper::Error::is_parse) {
            return Failure::BadAnswer;
        }
        // `io::Error::source` skips the error that it wraps.
        cause = match current.downcast_ref::<io::Error>() {
            Some(io) => io.get_ref().map(|inner| inner as &(dyn Error + 'static)),
            None => current.source(),
        };
    }
    if error.is_timeout() {
        Failure::Timeout
    } else {
        Failure::Connection
    }
}

fn failure_of_tls(error: &rustls::Error) -> Failure {
    use rustls::CertificateError::*;
    match error {
        rustls::Error::InvalidCertificate(problem) => match problem {
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
                Failure::CertificateDate
            }
            NotValidForName | NotValidForNameContext { .. } => Failure::CertificateName,
            _ => Failure::CertificateIssuer,
        },
        _ => Failure::Tls,
    }
}

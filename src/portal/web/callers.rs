//! Who may call a route.

use axum::{
    extract::FromRequestParts,
    http::{header, request::Parts},
};
use clap::ValueEnum;

use super::Web;
use crate::{
    portal::{
        auth::tokens::{Caller, TokenRole},
        platform::{Error, Secret, limits::Visitor},
    },
    sidecar::{ApiResult, Problem},
};

/// The secret in `Authorization: Bearer`.
pub struct Bearer(pub Secret);

impl<S: Sync> FromRequestParts<S> for Bearer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        let value = parts
            .headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok());
        match value.and_then(|value| value.split_once(' ')) {
            Some((scheme, secret)) if scheme.eq_ignore_ascii_case("bearer") => {
                Ok(Self(Secret::presented(secret)))
            }
            _ => Err(Error::Unauthorized.into()),
        }
    }
}

/// On a route for anyone: the visitor whose rate limit applies, or nobody for the holder of an API token.
pub struct Limited(pub Option<Visitor>);

impl FromRequestParts<Web> for Limited {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> ApiResult<Self> {
        match Bearer::from_request_parts(parts, web).await {
            Ok(Bearer(secret)) => {
                web.0
                    .tokens
                    .authenticate(web, &secret, TokenRole::value_variants())
                    .await?;
                Ok(Self(None))
            }
            Err(_) => Ok(Self(Some(Visitor::from_request_parts(parts, web).await?))),
        }
    }
}

/// Defines an extractor that admits the API tokens with one of these roles.
macro_rules! token_holder {
    ($(#[$doc:meta])* $name:ident: $($role:ident),+) => {
        $(#[$doc])*
        pub struct $name(pub Caller);

        impl FromRequestParts<Web> for $name {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, web: &Web) -> ApiResult<Self> {
                let Bearer(secret) = Bearer::from_request_parts(parts, web).await?;
                Ok(Self(web.0.tokens.authenticate(web, &secret, &[$(TokenRole::$role),+]).await?))
            }
        }
    };
}

token_holder!(Worker: Worker);
token_holder!(Indexer: Indexer);

token_holder!(Provisioner: Provisioner);
token_holder!(
    /// Anyone who may read the whole list.
    ListReader: Worker, Indexer
);

//! A browser remembers its claims in a cookie, which is set only when a form is sent.

use std::convert::Infallible;

use axum::{extract::FromRequestParts, http::request::Parts};

use crate::portal::{
    claims::{Claim, store},
    platform::{Portal, Result, Secret, link::ROOT},
    web::cookie,
};

const NAME: &str = "botportal_claims";
const MOST: usize = 30;

pub struct Remembered(Vec<Secret>);

impl<S: Sync> FromRequestParts<S> for Remembered {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let secrets = cookie(&parts.headers, NAME).unwrap_or_default().split('.');
        let is_secret =
            |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        Ok(Self(
            secrets
                .filter(is_secret)
                .take(MOST)
                .map(Secret::presented)
                .collect(),
        ))
    }
}

impl Remembered {
    /// Newest first.
    pub async fn claims(&self, portal: &Portal) -> Result<Vec<(Claim, Secret)>> {
        let mut claims = Vec::new();
        for secret in &self.0 {
            claims.extend(
                store::by_secret(&portal.db, secret)
                    .await?
                    .map(|(claim, _)| (claim, secret.clone())),
            );
        }
        Ok(claims)
    }

    /// The cookie that remembers one more claim.
    pub fn with(&self, portal: &Portal, secret: &Secret) -> String {
        let secrets: Vec<_> = [secret]
            .into_iter()
            .chain(&self.0)
            .take(MOST)
            .map(Secret::reveal)
            .collect();
        let secure = if portal.settings.server.is_https() {
            "; Secure"
        } else {
            ""
        };
        format!(
            "{NAME}={}; Path={ROOT}; Max-Age=31536000; HttpOnly; SameSite=Lax{secure}",
            secrets.join(".")
        )
    }
}

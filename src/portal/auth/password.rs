use std::sync::LazyLock;

use anyhow::anyhow;
use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};

use crate::{
    i18n::Message,
    portal::platform::{Portal, Result, computing::Asker},
};

const LENGTHS: std::ops::RangeInclusive<usize> = 12..=1000;

pub fn check_length(password: &str) -> Result<(), Message> {
    let fits = LENGTHS.contains(&password.chars().count());
    fits.then_some(()).ok_or_else(|| {
        let message = Message::new("password-length");
        message
            .with("least", LENGTHS.start())
            .with("most", LENGTHS.end())
    })
}

pub async fn hash(portal: &Portal, password: String) -> Result<String> {
    Ok(portal
        .computing
        .run(Asker::SignIn, move || hash_now(&password))
        .await??)
}

/// Takes as long for an unknown account as for a known one.
pub async fn verify(portal: &Portal, password: String, stored: Option<String>) -> Result<bool> {
    static NOBODY: LazyLock<String> = LazyLock::new(|| hash_now("").unwrap_or_default());
    let verify = move || {
        let hash = PasswordHash::new(stored.as_deref().unwrap_or_else(|| &NOBODY));
        let matches = |hash| {
            Argon2::default()
                .verify_password(password.as_bytes(), &hash)
                .is_ok()
        };
        hash.is_ok_and(matches) && stored.is_some()
    };
    portal.computing.run(Asker::SignIn, verify).await
}

fn hash_now(password: &str) -> anyhow::Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash
        .map_err(|error| anyhow!("cannot hash a password: {error}"))?
        .to_string())
}

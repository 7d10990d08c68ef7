//! Who may use the proxy, and as which bot.

use axum::http::{HeaderMap, HeaderName, Request, header};
use data_encoding::BASE64;
use sha2::{Digest, Sha256};

pub struct Access {
    /// Comparing hashes does not show by its time how much of a guess was right.
    password_hash: Option<[u8; 32]>,
    /// For a crawler that names none.
    default_bot: Option<String>,
}

fn hash(password: &str) -> [u8; 32] {
    Sha256::digest(password).into()
}

/// The user name and password in a header of the scheme `Basic`, or the password alone in one of `Bearer`.
fn credentials(headers: &HeaderMap, name: HeaderName) -> Option<(String, String)> {
    let (scheme, value) = headers.get(name)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some((String::new(), value.to_owned()));
    }
    let decoded = String::from_utf8(BASE64.decode(value.trim().as_bytes()).ok()?).ok()?;
    let (user, password) = decoded.split_once(':').unwrap_or((&decoded, ""));
    Some((user.to_owned(), password.to_owned()))
}

impl Access {
    pub fn new(password: Option<&str>, default_bot: Option<String>) -> Self {
        Self {
            password_hash: password.map(hash),
            default_bot,
        }
    }

    /// The proxy user's name, which may be empty. None if the password is wrong.
    pub(super) fn user(&self, headers: &HeaderMap) -> Option<String> {
        let (user, password) =
            credentials(headers, header::PROXY_AUTHORIZATION).unwrap_or_default();
        self.accepts(&password).then_some(user)
    }

    /// None stands for the profile's first bot.
    pub(super) fn bot<'a>(&'a self, user: &'a str) -> Option<&'a str> {
        Some(user)
            .filter(|user| !user.is_empty())
            .or(self.default_bot.as_deref())
    }

    pub(super) fn admits_to_own_routes<Body>(&self, request: &Request<Body>) -> bool {
        let (_, password) =
            credentials(request.headers(), header::AUTHORIZATION).unwrap_or_default();
        ["/healthz", "/readyz"].contains(&request.uri().path()) || self.accepts(&password)
    }

    fn accepts(&self, password: &str) -> bool {
        self.password_hash
            .is_none_or(|right| right == hash(password))
    }
}

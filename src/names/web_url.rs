use url::{Position, Url};

use super::{NameError, trim_pasted};

pub const MAX_URL_BYTES: usize = 8 * 1024;

/// Reads a web address as people type it; a missing scheme means https.
///
/// The fragment and any credentials are dropped, since a bot sends neither.
///
/// ```
/// let url = botportal::names::parse_url("Example.org/a#top").unwrap();
/// assert_eq!(url.as_str(), "https://example.org/a");
/// ```
pub fn parse_url(typed: &str) -> Result<Url, NameError> {
    if typed.len() > MAX_URL_BYTES {
        return Err(NameError::TooLong);
    }
    let typed = trim_pasted(typed);
    if typed.is_empty() {
        return Err(NameError::Empty);
    }
    let mut url = if has_scheme(typed) {
        Url::parse(typed).map_err(|_| NameError::Malformed)?
    } else {
        parse_without_scheme(typed).ok_or(NameError::Malformed)?
    };
    if !matches!(url.scheme(), "http" | "https") {
        return Err(NameError::Scheme);
    }
    url.set_fragment(None);
    if has_credentials(&url) {
        url.set_username("")
            .and_then(|()| url.set_password(None))
            .map_err(|()| NameError::Malformed)?;
    }
    Ok(url)
}

/// Whether the text begins with a scheme. `example.org:8443` does not.
pub fn has_scheme(typed: &str) -> bool {
    typed
        .trim_start()
        .split_once(':')
        .is_some_and(|(scheme, rest)| {
            rest.starts_with('/') && scheme.bytes().all(|byte| byte.is_ascii_alphabetic())
        })
}

/// The part of a URL that robots.txt rules and path entries are compared with.
pub fn path_and_query(url: &Url) -> &str {
    &url[Position::BeforePath..Position::AfterQuery]
}

fn parse_without_scheme(typed: &str) -> Option<Url> {
    // With a scheme in front, `/shop` and `me@example.org` would both pass for hosts.
    let is_path = typed.starts_with(['/', '\\']) && !typed.starts_with("//");
    let url = Url::parse(&format!("https://{typed}")).ok()?;
    (!is_path && !has_credentials(&url)).then_some(url)
}

fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_addresses_are_tidied() {
        for (typed, expected) in [
            (" HTTPS://Example.ORG ", "https://example.org/"),
            ("example.org:8443/a#top", "https://example.org:8443/a"),
            ("https://example.org:443/x", "https://example.org/x"),
            ("http://me:secret@example.org/", "http://example.org/"),
            ("//example.org/a", "https://example.org/a"),
            (
                "example.org/?to=http://example.net",
                "https://example.org/?to=http://example.net",
            ),
        ] {
            assert_eq!(parse_url(typed).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn other_text_is_refused_with_its_reason() {
        let too_long = format!("example.org/{}", "a".repeat(MAX_URL_BYTES));
        for (typed, expected) in [
            (" ", NameError::Empty),
            ("ftp://example.org", NameError::Scheme),
            ("file:///etc/hosts", NameError::Scheme),
            ("/shop", NameError::Malformed),
            ("me@example.org", NameError::Malformed),
            ("two words", NameError::Malformed),
            ("javascript:alert(1)", NameError::Malformed),
            (&too_long, NameError::TooLong),
        ] {
            assert_eq!(parse_url(typed), Err(expected), "{typed}");
        }
    }
}

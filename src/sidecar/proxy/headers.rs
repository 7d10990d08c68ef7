//! Which headers pass the proxy.

use axum::http::{HeaderMap, HeaderName, HeaderValue, header};

use crate::signals::Permissions;

/// Only these reach a site. A list of what to remove could miss a credential, such as `X-Api-Key`.
fn may_reach_site(name: &HeaderName) -> bool {
    let name = name.as_str();
    name.starts_with("sec-fetch-")
        || matches!(
            name,
            "accept"
                | "accept-encoding"
                | "accept-language"
                | "cache-control"
                | "if-modified-since"
                | "if-none-match"
                | "if-range"
                | "origin"
                | "pragma"
                | "range"
                | "referer"
        )
}

pub fn for_site(sent: &HeaderMap) -> HeaderMap {
    let passing = sent.iter().filter(|(name, _)| may_reach_site(name));
    passing
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

/// Removes what concerns only the connection to the site, and what would lead the crawler past the proxy's rules.
pub fn clean_for_crawler(headers: &mut HeaderMap) {
    let is_removed = |name: &&HeaderName| {
        let name = name.as_str();
        name.starts_with("botportal-")
            || name.starts_with("proxy-")
            || matches!(
                name,
                "alt-svc"
                    | "connection"
                    | "keep-alive"
                    | "set-cookie"
                    | "trailer"
                    | "transfer-encoding"
                    | "upgrade"
            )
    };
    if headers.contains_key(header::TRANSFER_ENCODING) {
        headers.remove(header::CONTENT_LENGTH);
    }
    for name in Vec::from_iter(headers.keys().filter(is_removed).cloned()) {
        headers.remove(name);
    }
}

/// Whether a browser says that it needs this for a page, as it does an image or a script.
pub fn is_part_of_page(sent: &HeaderMap) -> bool {
    sent.get("sec-fetch-dest")
        .is_some_and(|place| !place.is_empty() && place != "document")
}

pub fn accepts_unusable(sent: &HeaderMap) -> bool {
    sent.get("botportal-accept")
        .is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"unusable"))
}

pub fn add_permissions(headers: &mut HeaderMap, permissions: &Permissions) {
    let uses = HeaderValue::try_from(permissions.uses.left.to_string());
    headers.insert("botportal-uses", uses.expect("the uses' names are ASCII"));
    if !permissions.follow {
        headers.insert("botportal-follow", HeaderValue::from_static("no"));
    }
    if let Some(length) = permissions.snippet {
        headers.insert("botportal-snippet", length.into());
    }
}

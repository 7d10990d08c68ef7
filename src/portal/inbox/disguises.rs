//! Undoes what hides a site's name in a mail: link wrappers of mail filters, and names made harmless on purpose.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::names::parse_url;

/// The wrapper's domain, and the parameters that may hold the real address.
const WRAPPERS: [(&str, &[&str]); 12] = [
    ("safelinks.protection.outlook.com", &["url"]),
    ("safelinks.protection.office365.us", &["url"]),
    ("linkprotect.cudasvc.com", &["a"]),
    ("trendmicro.com", &["url"]),
    ("protection.sophos.com", &["d"]),
    ("mimecast.com", &["domain"]),
    ("mimecastprotect.com", &["domain"]),
    ("l.facebook.com", &["u"]),
    ("google.com", &["q", "url"]),
    ("google.de", &["q", "url"]),
    ("deref-web.de", &["redirectUrl"]),
    ("deref-gmx.net", &["redirectUrl"]),
];
/// A mail may have passed several filters.
const MAX_LAYERS: usize = 4;

/// `hxxps://example[.]org` becomes `https://example.org`.
pub fn refanged(text: &str) -> String {
    let dots = [
        "[.]", "(.)", "{.}", "[dot]", "[DOT]", "(dot)", " [dot] ", " (dot) ",
    ]
    .into_iter()
    .rev();
    let others = [
        ("[:]", ":"),
        ("[://]", "://"),
        ("hxxp", "http"),
        ("hXXp", "http"),
    ];
    let changes = dots.map(|dot| (dot, ".")).chain(others);
    changes.fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

pub fn unwrapped(url: Url) -> Url {
    let layers = std::iter::successors(Some(url.clone()), |url| parse_url(&inside(url)?).ok());
    layers.take(MAX_LAYERS + 1).last().unwrap_or(url)
}

fn inside(url: &Url) -> Option<String> {
    let host = format!(".{}", url.host_str()?);
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let parameter = |names: &[&str]| {
        let found = url.query_pairs().find(|(name, _)| names.contains(&&**name));
        found.map(|(_, value)| value.into_owned())
    };
    match host.as_str() {
        // Proofpoint's two formats.
        ".urldefense.com" | ".urldefense.proofpoint.com" => match url.as_str().split_once("/v3/__")
        {
            Some((_, rest)) => Some(rest.split("__;").next()?.trim_end_matches("__").to_owned()),
            None => Some(decoded(
                &parameter(&["u"])?.replace('-', "%").replace('_', "/"),
            )),
        },
        ".secure-web.cisco.com" => Some(decoded(url.path_segments()?.next_back()?)),
        _ if host.contains(".google.") && url.path() != "/url" => None,
        _ => parameter(
            WRAPPERS
                .iter()
                .find(|(domain, _)| host.ends_with(&format!(".{domain}")))?
                .1,
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_real_address_comes_out() {
        for wrapped in [
            "https://eur02.safelinks.protection.outlook.com/?url=https%3A%2F%2Fexample.org%2Fa&data=05",
            "https://www.google.com/url?q=https://example.org/a&sa=D",
            "https://urldefense.com/v3/__https://example.org/a__;!!abc$",
            "https://urldefense.proofpoint.com/v2/url?u=https-3A__example.org_a&d=x",
            "https://secure-web.cisco.com/1abc/https%3A%2F%2Fexample.org%2Fa",
            "https://linkprotect.cudasvc.com/url?a=https%3A%2F%2Fl.facebook.com%2Fl.php%3Fu%3Dhttps%3A%2F%2Fexample.org%2Fa",
            "hxxps[://]example[.]org/a",
        ] {
            assert_eq!(
                unwrapped(refanged(wrapped).parse().unwrap()).as_str(),
                "https://example.org/a"
            );
        }
        for own in [
            "https://example.org/login?url=https://example.com/",
            "https://www.google.com/search?q=example.org",
        ] {
            assert_eq!(unwrapped(own.parse().unwrap()).as_str(), own);
        }
    }
}

//! The signals in a site's answer: its headers and meta tags.

use jiff::Timestamp;

use super::{
    Cause, Family, MetaTag, Permissions, Preferences, Source, TDM, TagReader, Uses,
    robots_tag::{self, Directive},
    tdm::is_reserved,
    words,
};

const HEADERS: [&str; 4] = ["x-robots-tag", "content-usage", "content-signal", TDM.word];

/// What an answer says about its uses, to any bot.
#[derive(Debug, Clone, Default)]
pub struct PageSignals {
    /// Only those that can be signals, with their names in lower case.
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) tags: Vec<MetaTag>,
    /// In lower case, such as `text/html; charset=utf-8`.
    content_type: String,
    /// Whether it is a web page that is sent as plain XML.
    is_xhtml: bool,
}

/// A header line or meta tag with robots directives.
pub(super) struct RobotsTag {
    pub source: Source,
    pub written: String,
    /// In lower case.
    pub value: String,
}

impl MetaTag {
    pub(super) fn has_name(&self, name: &str) -> bool {
        words(&self.name).any(|word| word.eq_ignore_ascii_case(name))
    }

    pub(super) fn written(&self) -> String {
        format!(r#"<meta name="{}" content="{}">"#, self.name, self.content)
    }
}

impl PageSignals {
    pub fn of_headers<'a>(headers: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut page = Self::default();
        for (name, value) in headers {
            if name.eq_ignore_ascii_case("content-type") {
                page.content_type = String::from_utf8_lossy(value).to_ascii_lowercase();
            } else if let Some(name) = HEADERS
                .into_iter()
                .find(|known| name.eq_ignore_ascii_case(known))
            {
                page.headers
                    .push((name, String::from_utf8_lossy(value).trim().to_owned()));
            }
        }
        page
    }

    /// Of several types, browsers take the last.
    fn media_type(&self) -> &str {
        let mut types = self
            .content_type
            .rsplit(',')
            .filter_map(|one| one.trim().split([';', ' ']).next());
        types.find(|kind| kind.contains('/')).unwrap_or_default()
    }

    fn is_plain_xml(&self) -> bool {
        matches!(self.media_type(), "text/xml" | "application/xml")
    }

    /// Also if the answer names no type, since browsers then show it as HTML.
    pub fn may_be_html(&self) -> bool {
        self.is_plain_xml()
            || matches!(
                self.media_type(),
                "text/html"
                    | "application/xhtml+xml"
                    | ""
                    | "*/*"
                    | "unknown/unknown"
                    | "application/unknown"
            )
    }

    /// Whether it is a sitemap or a feed. Those only lead to pages, and often have `noindex` so that they are not listed themselves.
    pub fn only_leads_on(&self, path: &str) -> bool {
        let (kind, name) = (
            self.media_type(),
            path.rsplit('/').next().unwrap_or_default(),
        );
        let is_page = self.is_xhtml
            || kind.contains("html")
            || kind.starts_with("image/")
            || kind == "application/pdf";
        !is_page
            && (kind.ends_with("xml")
                || kind == "application/feed+json"
                || name.to_ascii_lowercase().contains("sitemap"))
    }

    /// `body` is decompressed, and in the page's own encoding.
    pub fn read_body(&mut self, body: &[u8], reader: &TagReader) {
        if self.is_plain_xml() {
            let mut tags = body.split(|byte| *byte == b'<').skip(1);
            self.is_xhtml = tags
                .find(|tag| tag.first().is_some_and(u8::is_ascii_alphabetic))
                .is_some_and(|root| root.starts_with(b"html"));
        }
        if self.is_xhtml || !self.is_plain_xml() {
            let charset = self
                .content_type
                .split_once("charset=")
                .and_then(|(_, rest)| rest.split([';', ',']).next());
            self.tags = reader.read(body, charset.map(|label| label.trim_matches(['"', ' '])));
        }
    }

    /// For HTML that somebody else has decoded.
    pub fn read_text(&mut self, html: &str, reader: &TagReader) {
        self.tags = reader.read(html.as_bytes(), None);
    }

    pub(super) fn header_lines(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers
            .iter()
            .filter(move |(found, _)| *found == name)
            .map(|(_, value)| value.as_str())
    }

    /// The header's lines make one value.
    pub(super) fn content_usage(&self) -> Option<String> {
        let lines = Vec::from_iter(
            self.header_lines("content-usage")
                .filter(|line| !line.is_empty()),
        );
        (!lines.is_empty()).then(|| lines.join(", "))
    }

    pub(super) fn robots_tags(&self, chain: &[impl AsRef<str>]) -> Vec<RobotsTag> {
        let headers = self
            .header_lines("x-robots-tag")
            .map(|value| (Source::Header, format!("X-Robots-Tag: {value}"), value));
        let is_ours = |tag: &&MetaTag| {
            tag.has_name("robots") || chain.iter().any(|name| tag.has_name(name.as_ref()))
        };
        let tags = self
            .tags
            .iter()
            .filter(is_ours)
            .map(|tag| (Source::MetaTag, tag.written(), tag.content.as_str()));
        let lowered = |(source, written, value): (_, _, &str)| RobotsTag {
            source,
            written,
            value: value.to_ascii_lowercase(),
        };
        headers.chain(tags).map(lowered).collect()
    }

    /// None if the answer does not say. A meta tag overrides a header, and among equals a reservation wins.
    pub(super) fn tdm_reservation(&self) -> Option<Option<Cause>> {
        let tags = self.tags.iter().filter(|tag| tag.has_name(TDM.word));
        let of_tags = tags.filter_map(|tag| is_reserved(&tag.content)).max();
        let of_headers = self
            .header_lines(TDM.word)
            .flat_map(words)
            .filter_map(is_reserved)
            .max();
        let (source, written) = match of_tags {
            Some(_) => (
                Source::MetaTag,
                MetaTag {
                    name: TDM.word.into(),
                    content: "1".into(),
                }
                .written(),
            ),
            None => (Source::Header, of_headers.map(|_| TDM.example())?),
        };
        Some(
            of_tags
                .or(of_headers)?
                .then(|| Cause::new(source, &written, TDM.denies)),
        )
    }

    /// Applies all but the TDM reservation.
    pub(super) fn restrict(
        &self,
        permissions: &mut Permissions,
        chain: &[impl AsRef<str>],
        now: Timestamp,
    ) {
        if let Some(value) = self.content_usage() {
            let denies = Preferences::read(Family::ContentUsage, &value)
                .unwrap_or_default()
                .denies;
            permissions.deny(Cause::new(
                Source::Header,
                &format!("Content-Usage: {value}"),
                denies,
            ));
        }
        for tag in self.robots_tags(chain) {
            let mut denies = Uses::NONE;
            for Directive { word, value } in robots_tag::directives(&tag.value, chain, tag.source) {
                let snippet = match word {
                    "nosnippet" => Some(0),
                    "max-snippet" => value.parse().ok(),
                    _ => None,
                };
                permissions.snippet = permissions.snippet.into_iter().chain(snippet).min();
                permissions.follow &= !matches!(word, "nofollow" | "none");
                let is_in_force = match word {
                    "max-snippet" => snippet == Some(0),
                    "unavailable_after" => robots_tag::date(value).is_some_and(|date| date <= now),
                    "noimageai" => self.media_type().starts_with("image/"),
                    _ => true,
                };
                denies = denies
                    | Family::RobotsTag
                        .uses_of(word)
                        .filter(|_| is_in_force)
                        .unwrap_or_default();
            }
            permissions.deny(Cause::new(tag.source, &tag.written, denies));
        }
    }
}

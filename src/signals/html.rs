//! Finds a page's meta tags where an HTML parser sees them.

use std::{borrow::Cow, cell::RefCell, ops::Range, sync::LazyLock};

use encoding_rs::Encoding;
use html5gum::{Token, Tokenizer};
use lol_html::{
    ElementContentHandlers, HtmlRewriter, Selector, Settings,
    html_content::{Element, TextChunk},
};
use memchr::memmem;
use regex::bytes::Regex;

use super::TDM;

static SELECTORS: LazyLock<[Selector; 2]> =
    LazyLock::new(|| ["meta", "noscript"].map(|name| name.parse().expect("a name is a selector")));

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MetaTag {
    pub name: String,
    pub content: String,
}

/// Reads the meta tags that can matter to some bots. Keep it, since making one takes longer than reading a page.
#[derive(Debug)]
pub struct TagReader {
    /// Matches at the start of each tag that can matter, and of some others. Without it, all tags are read.
    suspects: Option<Regex>,
}

impl TagReader {
    pub const ALL_TAGS: Self = Self { suspects: None };

    pub fn for_bots<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        // An `&` may begin a character reference, which could spell any name.
        let mut words = vec!["robots".to_owned(), TDM.word.into(), "&".into()];
        words.extend(names.into_iter().map(|name| regex::escape(name)));
        let earlier_attributes = r#"(?:[^>]|=\s*"[^"]*"|=\s*'[^']*')*?"#;
        let name = format!(
            r#"name\s*=\s*(?:"[^"]*?|'[^']*?|[^\s>]*?)(?:{})"#,
            words.join("|")
        );
        // The text ends where the next tag seems to begin, which may be inside this one.
        let cut_short = r#"(?:=\s*"[^"]*|=\s*'[^']*)?\z"#;
        let pattern = format!(r"(?i-u)\A<meta[\s/]{earlier_attributes}(?:{name}|{cut_short})");
        Self {
            suspects: Regex::new(&pattern).ok(),
        }
    }

    /// Where tags that can matter may begin, in order.
    fn suspects_in(&self, html: &[u8]) -> Vec<usize> {
        let is_meta = |at: &usize| {
            html[*at..]
                .get(..5)
                .is_some_and(|start| start.eq_ignore_ascii_case(b"<meta"))
        };
        let mut starts = Vec::from_iter(
            memmem::find_iter(html, "<m")
                .chain(memmem::find_iter(html, "<M"))
                .filter(is_meta),
        );
        starts.push(html.len());
        starts.sort_unstable();
        let is_suspect = |tag: &&[usize]| {
            self.suspects
                .as_ref()
                .is_none_or(|suspects| suspects.is_match(&html[tag[0]..tag[1]]))
        };
        starts
            .windows(2)
            .filter(is_suspect)
            .map(|tag| tag[0])
            .collect()
    }

    /// `charset` is the one in the header `Content-Type`.
    pub fn read(&self, body: &[u8], charset: Option<&str>) -> Vec<MetaTag> {
        let declared =
            charset.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        let html = match Encoding::for_bom(body)
            .map(|(encoding, _)| encoding)
            .or(declared)
        {
            Some(encoding) if !encoding.is_ascii_compatible() => {
                Cow::Owned(encoding.decode(body).0.into_owned().into_bytes())
            }
            _ => Cow::Borrowed(body),
        };
        let (mut tags, mut hidden) = (Vec::new(), Vec::new());
        self.collect(&html, &mut tags, &mut hidden);
        // The parser takes what is in `<noscript>` for text, as a browser does. A bot without JavaScript sees its tags.
        for noscript in hidden {
            self.collect(&html[noscript], &mut tags, &mut Vec::new());
        }
        tags
    }

    /// Parses only as far as the last suspect, which most pages have near their start or not at all.
    fn collect(&self, html: &[u8], tags: &mut Vec<MetaTag>, noscripts: &mut Vec<Range<usize>>) {
        let suspects = self.suspects_in(html);
        let Some(&last) = suspects.last() else { return };
        let is_suspect = |start| suspects.binary_search(&start).is_ok();
        let noscripts = RefCell::new(noscripts);
        let on_meta = |meta: &mut Element<'_, '_>| {
            let place = meta.source_location().bytes();
            tags.extend(
                is_suspect(place.start)
                    .then(|| tag_in(&html[place.clone()]))
                    .flatten(),
            );
            // An error is the only way to stop the parser.
            if place.start >= last {
                Err("done".into())
            } else {
                Ok(())
            }
        };
        let on_noscript = |text: &mut TextChunk<'_>| {
            let (place, mut noscripts) = (text.source_location().bytes(), noscripts.borrow_mut());
            match noscripts.last_mut() {
                Some(earlier) if place.start <= earlier.end => {
                    earlier.end = earlier.end.max(place.end)
                }
                _ => noscripts.push(place),
            }
            Ok(())
        };
        let [meta, noscript] = SELECTORS.each_ref().map(Cow::Borrowed);
        let settings = Settings::new()
            .append_element_content_handler((
                meta,
                ElementContentHandlers::default().element(on_meta),
            ))
            .append_element_content_handler((
                noscript,
                ElementContentHandlers::default().text(on_noscript),
            ))
            .with_strict(false);
        let mut parser = HtmlRewriter::new(settings, |_: &[u8]| ());
        _ = parser.write(html).and_then(|()| parser.end());
    }
}

/// The first parser leaves character references as they are, and this one resolves them.
fn tag_in(source: &[u8]) -> Option<MetaTag> {
    // Parse errors come as tokens too.
    let tag = Tokenizer::new(source).find_map(|token| match token {
        Ok(Token::StartTag(tag)) => Some(tag),
        _ => None,
    })?;
    let value = |name: &[u8]| Some(String::from_utf8_lossy(tag.attributes.get(name)?).into_owned());
    Some(MetaTag {
        name: value(b"name")?,
        content: value(b"content")?,
    })
}

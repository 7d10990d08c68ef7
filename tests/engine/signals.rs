//! Each source of signals, and how they add up.

use botportal::{
    internals::{FileSignals, PageSignals, Sources, TagReader, TdmFile},
    signals::{Permissions, Uses},
};

const NOW: &str = "2027-01-04T12:00:00Z";
const TDM: &str = "ai_input, ai_train, mining";
const UNLISTED: &str = "search, ai_input";

pub fn chain() -> Vec<String> {
    vec!["Example-AI".into(), "ExampleBot".into()]
}

/// `answer` is header lines, and then the page.
pub fn page(answer: &str, reader: &TagReader) -> PageSignals {
    let (head, html) = answer.split_at(answer.find('<').unwrap_or(answer.len()));
    let headers = head.lines().filter_map(|line| line.split_once(':'));
    let mut page = PageSignals::of_headers(headers.map(|(name, value)| (name, value.as_bytes())));
    page.read_body(html.as_bytes(), reader);
    page
}

pub fn permissions(robots_txt: &str, tdm_file: &str, answer: &str, path: &str) -> Permissions {
    let sources = Sources {
        path_and_query: path,
        robots_txt: &FileSignals::of(robots_txt.as_bytes(), &chain()),
        tdm_file: Some(&TdmFile::read(tdm_file.as_bytes()).unwrap_or_default()),
        page: Some(&page(answer, &TagReader::for_bots(&chain()))),
    };
    sources.permissions(&chain(), Uses::ALL, NOW.parse().unwrap())
}

#[test]
fn robots_txt_lines_decide_by_group_then_path() {
    let any = "User-agent: *\n";
    for (file, path, denied) in [
        (format!("{any}Content-Signal: search=yes, ai-train=no"), "/", "ai_train"),
        (format!("{any}content-signal: AI-Input = No,ai-train=NO # why"), "/", "ai_input, ai_train"),
        (format!("{any}Content-Usage: train-ai=n, search=n"), "/", "search, ai_train"),
        (format!("{any}Content-Usage: train-ai=n, train-ai=y"), "/", ""),
        (format!("{any}Content-Usage: later=n, train-ai=n;why=1"), "/", "ai_train"),
        (format!("{any}Content-Usage: Train-AI=n, search=n"), "/", ""),
        (format!("{any}Content-Usage: train-ai=\"n\", search=no"), "/", ""),
        (format!("{any}Content-Signal: ai-train=no, search=no\nContent-Signal: /blog ai-train=yes"), "/blog/1", "search"),
        (format!("{any}Content-Signal: / ai-train=yes\nContent-Signal: ai-train=no"), "/", "ai_train"),
        (format!("{any}Content-Signal: ai-train=no\nContent-Usage: /blog train-ai=y"), "/blog", "ai_train"),
        (format!("{any}Content-Signal: /*.pdf$ search=no"), "/a.pdf", "search"),
        (format!("{any}Content-Signal: /*.pdf$ search=no"), "/a.pdf?b", ""),
        (format!("{any}Content-Signal: /bücher search=no"), "/b%c3%bccher", "search"),
        (format!("{any}Content-Signal: ai-train=no\n\nUser-agent: ExampleBot\nDisallow: /a"), "/", "ai_train"),
        (format!("{any}Content-Signal: /a search=no, ai-train=no\nUser-agent: ExampleBot\nContent-Signal: search=yes"), "/a", "ai_train"),
        ("User-agent: ExampleBot\nContent-Signal: search=no\nUser-agent: Example-AI\nContent-Signal: /a search=yes".into(), "/b", "search"),
        ("Content-Signal: search=no, ai-train=no\nUser-agent: *\nContent-Signal: search=yes".into(), "/", "ai_train"),
        ("User-agent: Other\nContent-Signal: search=no\n\nUser-agent: *\nDisallow:".into(), "/", ""),
    ] {
        assert_eq!(permissions(&file, "", "", path).uses.denied.to_string(), denied, "{file} for {path}");
    }
    let cause = &permissions(
        "# a\nUser-agent: *\nContent-Signal: ai-train=no",
        "",
        "",
        "/",
    )
    .reasons[0];
    assert_eq!(
        cause.to_string(),
        "Content-Signal: ai-train=no (robots.txt, line 3)"
    );
}

#[test]
fn a_tdm_reservation_comes_from_the_tag_else_the_header_else_the_file() {
    let file = "\u{FEFF}[{\"location\": \"/open/*\", \"tdm-reservation\": 0}, 7, {\"location\": \"/\", \"tdm-reservation\": 1}]";
    for (file, answer, path, denied) in [
        (file, "", "/a", TDM),
        (file, "", "/open/a", ""),
        (file, "tdm-reservation: 0", "/a", ""),
        (file, "tdm-reservation: no", "/a", TDM),
        (
            file,
            "TDM-Reservation: 0\n<meta name=tdm-reservation content=1>",
            "/a",
            TDM,
        ),
        (
            "",
            "tdm-reservation: 1\n<meta name=tdm-reservation content=0>",
            "/a",
            "",
        ),
        (
            "",
            "tdm-reservation: 1\n<meta name=tdm-reservation content=2>",
            "/a",
            TDM,
        ),
        (
            "[{\"location\": \"/\", \"tdm-reservation\": 1}",
            "",
            "/a",
            "",
        ),
    ] {
        assert_eq!(
            permissions("", file, answer, path).uses.denied.to_string(),
            denied,
            "{answer} for {path}"
        );
    }
}

#[test]
fn robots_tags_add_up() {
    for (value, denied, follow, snippet) in [
        ("NoIndex", UNLISTED, true, None),
        ("none", UNLISTED, false, None),
        ("index noai nofollow", "ai_input, ai_train", false, None),
        (
            "max-image-preview: none, max-video-preview:0",
            "",
            true,
            None,
        ),
        (
            "unavailable_after: 25 June 2010 9:00:00 GMT+01:00",
            UNLISTED,
            true,
            None,
        ),
        (
            "unavailable_after: Sun Nov  6 08:49:37 1994",
            UNLISTED,
            true,
            None,
        ),
        ("unavailable_after: December 31, 2020", UNLISTED, true, None),
        ("unavailable_after: 2020/09/21", UNLISTED, true, None),
        (
            "Mail.RU_Bot: noindex, ExampleBot/1.0: nofollow",
            "",
            false,
            None,
        ),
        (
            "unavailable-after: Fri, 25 Jun 2010, noindex",
            UNLISTED,
            true,
            None,
        ),
        ("max-snippet: 0", "ai_input", true, Some(0)),
        ("max-snippet:-1", "", true, None),
        (
            "max-snippet:50, max-snippet:20, noimageai",
            "",
            true,
            Some(20),
        ),
        ("nosnippet, max-snippet:20", "ai_input", true, Some(0)),
        ("googlebot: noindex, nofollow", "", true, None),
        (
            "nofollow, googlebot: noindex, EXAMPLEBOT: noai, other: none",
            "ai_input, ai_train",
            false,
            None,
        ),
        (
            "googlebot: nofollow\nX-Robots-Tag: noindex",
            UNLISTED,
            true,
            None,
        ),
        ("ExampleBot, googlebot: noindex", UNLISTED, true, None),
        (
            "unavailable_after: 25 Jun 2010 15:00:00 PST",
            UNLISTED,
            true,
            None,
        ),
        (
            "unavailable_after: Friday, 25-Jun-10 15:00:00 GMT, nofollow",
            UNLISTED,
            false,
            None,
        ),
        ("unavailable_after: 2027-01-04", UNLISTED, true, None),
        (
            "unavailable_after: 2027-01-04T12:30:00+01:00",
            UNLISTED,
            true,
            None,
        ),
        ("unavailable_after: 2027-01-04T12:30:00Z", "", true, None),
        (
            "unavailable_after: Wed, 03 Dec 2031 13:09:53 GMT, nosnippet",
            "ai_input",
            true,
            Some(0),
        ),
        (
            "unavailable_after: soon, googlebot: noindex",
            "",
            true,
            None,
        ),
        (
            "noimageai\nContent-Type: image/png",
            "ai_input, ai_train",
            true,
            None,
        ),
    ] {
        let found = permissions("", "", &format!("X-Robots-Tag: {value}"), "/");
        assert_eq!(
            (
                found.uses.denied.to_string().as_str(),
                found.follow,
                found.snippet
            ),
            (denied, follow, snippet),
            "{value}"
        );
    }
    let two_lines =
        "Content-Usage: train-ai=y\nContent-Usage: train-ai=n\nContent-Signal: search=no";
    assert_eq!(
        permissions("", "", two_lines, "/").uses.denied.to_string(),
        "ai_train"
    );
}

#[test]
fn meta_tags_count_where_a_parser_sees_them() {
    for (html, counts) in [
        ("<body><p><META\nCONTENT='noindex' NAME = ROBOTS />", true),
        ("<meta name='googlebot, examplebot' content=noindex>", true),
        (
            "<meta title='>' name=\"rob&#111;ts\" content=\"no&#105;ndex\">",
            true,
        ),
        (
            "<noscript><meta name=robots content=noindex></noscript>",
            true,
        ),
        (
            "<meta name=robots content='index, revisit: never, noindex'>",
            true,
        ),
        ("<meta a a name='robots'content=noindex>", true),
        ("Content-Type: text/xml\n<?xml version='1.0'?><html>@", true),
        ("Content-Type: text/xml\n<rss><![CDATA[>@]]>", false),
        ("<svg><style>@</style></svg>", true),
        ("<!-- <meta a=' -->@'name=robots", true),
        ("<meta name=googlebot content=noindex>", false),
        ("<meta name=description name=robots content=noindex>", false),
        ("<!-- @ -->", false),
        ("<script>'@'</script>", false),
        ("<textarea>@</textarea><title>@</title>", false),
        ("<a title='@'>", false),
    ] {
        let html = html.replace('@', "<meta name=robots content=noindex>");
        assert_eq!(
            !permissions("", "", &html, "/").reasons.is_empty(),
            counts,
            "{html}"
        );
    }
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let reader = TagReader::for_bots(&chain());
    assert_eq!(
        reader
            .read(&wide("\u{FEFF}<meta name=robots content=none>"), None)
            .len(),
        1
    );
    assert_eq!(
        reader
            .read(&wide("<meta name=robots content=none>"), Some("utf-16le"))
            .len(),
        1
    );
}

/// html5ever builds the whole tree, as a browser does.
#[test]
fn the_reader_agrees_with_a_full_parser_on_random_markup() {
    let pieces = "@|@|<meta name='robots' content=\"a>b\">|<meta |<META name=x content=y>|<meta a=\"|name=robots |content=z|<!--|-->|<script>|</script>|\
        <textarea>|</textarea>|<title>|</title>|<style>|</style>|<p>|<a b='|'|\"|>|<|=| |<table>|<td>|</body>|<xmp>|</xmp>|<iframe>|</iframe>|ä";
    let (pieces, mut random) = (
        Vec::from_iter(pieces.split('|')),
        fastrand::Rng::with_seed(19),
    );
    let (reader, selector, mut with_tags) = (
        TagReader::for_bots(&chain()),
        scraper::Selector::parse("meta[name=robots]").unwrap(),
        0,
    );
    for _ in 0..5000 {
        let html = String::from_iter(
            (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]),
        );
        let html = html.replace('@', "<meta name=robots content=noindex>");
        let tree = scraper::Html::parse_document(&html);
        let mut expected = Vec::from_iter(
            tree.select(&selector)
                .filter_map(|meta| meta.attr("content")),
        );
        let tags = reader.read(html.as_bytes(), None);
        let mut found = Vec::from_iter(
            tags.iter()
                .filter(|tag| tag.name == "robots")
                .map(|tag| tag.content.as_str()),
        );
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{html}");
        with_tags += usize::from(!found.is_empty());
    }
    assert!(with_tags > 500);
}

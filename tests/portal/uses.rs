//! Signals, as the gate, the fetcher, the proxy, the checker and the bot page act on them.

use std::io::Write;

use serde_json::{Value, json};

use crate::harness::{Answer, App, Page, Site, quick_profile, two_bots};

const NOINDEX: &str = "<p>Secret<meta name=robots content=noindex>";
const TDM_FILE: &str = "/.well-known/tdmrep.json";

fn search_and_ai() -> String {
    let bot = |name, uses| {
        format!("name = '{name}'\nuses = [{uses}]\npause = '0s'\nuser_agent = 'ExampleBot Chat'")
    };
    two_bots(
        "",
        &bot("ExampleBot", "'search'"),
        &bot("Chat", "'ai_input', 'ai_train'"),
    )
}

fn html(text: impl AsRef<[u8]>) -> Answer {
    Answer::text(text).header("content-type", "text/html")
}

async fn site_with_signals(app: &App) -> Site {
    let site = app.site("example.org").await;
    site.robots("User-agent: *\nContent-Signal: /news ai-input=no, ai-train=no\nContent-Usage: /blog train-ai=n")
        .serve(TDM_FILE, Answer::text(r#"[{"location": "/books", "tdm-reservation": 1}]"#))
        .serve("/", html("Open"))
        .serve("/hidden", html(NOINDEX));
    site
}

#[tokio::test]
async fn the_gate_refuses_what_leaves_a_bot_no_use() {
    let app = App::start_with(&search_and_ai()).await;
    let (site, token) = (site_with_signals(&app).await, app.token("worker").await);
    for (bot, path, reason, uses, files_read) in [
        (
            "&bot=ExampleBot",
            "/news",
            "no_matching_rule",
            json!({"search": true}),
            1,
        ),
        (
            "&bot=Chat",
            "/news",
            "reserved",
            json!({"ai_input": false, "ai_train": false}),
            1,
        ),
        (
            "&bot=Chat",
            "/blog",
            "no_matching_rule",
            json!({"ai_input": true, "ai_train": false}),
            2,
        ),
        (
            "&bot=Chat",
            "/books",
            "reserved",
            json!({"ai_input": false, "ai_train": false}),
            2,
        ),
        (
            "",
            "/news",
            "reserved",
            json!({"search": true, "ai_input": false, "ai_train": false}),
            2,
        ),
    ] {
        let (_, gate) = app
            .api(
                &format!("GET gate?url={}{bot}", site.url(path)),
                Some(&token),
                None,
            )
            .await;
        assert_eq!(
            (&gate["allowed"], &gate["reason"], &gate["uses"]),
            (&json!(reason != "reserved"), &json!(reason), &uses),
            "{bot} {path}"
        );
        assert_eq!(site.paths(), ["/robots.txt", TDM_FILE][..files_read]);
    }
}

#[tokio::test]
async fn fetch_withholds_a_page_with_no_use_left() {
    let app = App::start_with(&search_and_ai()).await;
    let (site, token) = (site_with_signals(&app).await, app.token("worker").await);
    let url = site.url("/hidden");
    let ran = app.fetch(&token, &["--body", &url]).await;
    assert!(
        ran.code == 1 && ran.out.is_empty() && ran.err.contains("noindex"),
        "{}",
        ran.err
    );
    assert_eq!(
        app.fetch(&token, &["--body", "--accept-unusable", &url])
            .await
            .out,
        NOINDEX
    );
    let fetched = app
        .fetch(&token, &["--json", "--bot", "Chat", &url])
        .await
        .json();
    assert_eq!(
        fetched[0]["uses"],
        json!({"ai_input": false, "ai_train": true})
    );
}

#[tokio::test]
async fn the_proxy_reads_html_however_it_is_sent() {
    let app = App::start_with(&quick_profile(
        "uses = ['search']\nrenders_javascript = true",
    ))
    .await;
    let (site, proxy) = (
        app.site("example.org").await,
        app.ready_worker("proxy", "proxy").await,
    );
    let crawler = app.crawler(&proxy, "proxy", "");
    let gzip = |bytes: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(bytes).unwrap();
        packer.finish().unwrap()
    };
    let packed = |bytes: Vec<u8>, encoding| html(bytes).header("content-encoding", encoding);
    let (late, zstd) = (
        "a".repeat(2 << 20) + NOINDEX,
        zstd::encode_all(NOINDEX.as_bytes(), 1).unwrap(),
    );
    // One block of Brotli that is stored as it is.
    let brotli = [
        &((NOINDEX.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes()[..3],
        NOINDEX.as_bytes(),
        &[3],
    ]
    .concat();
    let typed = |kind| {
        Answer::text("a")
            .header("content-type", kind)
            .header("x-robots-tag", "noindex")
    };
    for (answer, status) in [
        (html(&late), 403),
        (packed(gzip(late.as_bytes()), "gzip"), 403),
        (packed(gzip(&zstd), "zstd, gzip"), 403),
        (packed(gzip(NOINDEX.as_bytes()), "gzip, utf-8,"), 403),
        (
            Answer::text(NOINDEX).header("content-type", "text/plain, text/html"),
            403,
        ),
        (
            Answer::text(format!("<html>{NOINDEX}")).header("content-type", "text/xml"),
            403,
        ),
        (packed(brotli, "br"), 403),
        (packed(gzip(&vec![b'a'; 17 << 20]), "gzip"), 502),
        (
            html(Vec::from_iter(
                format!("\u{FEFF}{NOINDEX}")
                    .encode_utf16()
                    .flat_map(u16::to_be_bytes),
            )),
            403,
        ),
        (typed("application/pdf"), 403),
        (typed("text/xml"), 200),
        (typed("application/rss+xml"), 200),
        (
            Answer::redirect("/a").header("x-robots-tag", "noindex"),
            302,
        ),
        (Answer::status(410).header("x-robots-tag", "noindex"), 410),
    ] {
        site.serve("/", answer);
        let page = Page::from(crawler.get(site.url("/"))).await;
        assert_eq!(
            (page.status, page.header("botportal-refused") == "reserved"),
            (status, status == 403),
            "{}",
            page.body
        );
        assert!(!page.body.contains("Secret"));
    }
    site.serve(
        "/",
        html(NOINDEX).header("x-robots-tag", "nofollow, max-snippet:9"),
    );
    for (name, value) in [
        ("botportal-accept", "unusable"),
        ("sec-fetch-dest", "iframe"),
    ] {
        let page = Page::from(crawler.get(site.url("/")).header(name, value)).await;
        let told = ["botportal-uses", "botportal-follow", "botportal-snippet"]
            .map(|name| page.header(name));
        assert_eq!((page.body.as_str(), told), (NOINDEX, ["", "no", "9"]));
    }
    site.serve(
        "/",
        packed(gzip(b"Open"), "gzip").header("botportal-uses", "ai_train"),
    );
    let page = Page::from(crawler.get(site.url("/"))).await;
    assert_eq!(
        (page.body.as_str(), page.header("botportal-uses")),
        ("Open", "search")
    );
}

#[tokio::test]
async fn a_crawler_that_fetched_a_page_itself_can_ask_about_it() {
    let app = App::start_with(&search_and_ai()).await;
    app.change(&["exclusions", "add", "removed.example"]).await;
    let (site, down, mirror) = (
        site_with_signals(&app).await,
        app.site("down.example").await,
        app.ready_worker("mirror", "one").await,
    );
    down.serve("/robots.txt", Answer::status(500));
    let ask = async |url: String, mut page: Value| {
        (page["url"], page["bot"]) = (url.into(), "Chat".into());
        mirror.visitor().api("POST uses", None, Some(page)).await
    };
    let page = json!({"headers": [["X-Robots-Tag", "chat: nofollow"]], "html": "<meta name=chat content=nosnippet>"});
    let reasons = json!([
        {"source": "robots_txt", "text": "Content-Usage: /blog train-ai=n", "line": 3, "denies": ["ai_train"]},
        {"source": "meta_tag", "text": "<meta name=\"chat\" content=\"nosnippet\">", "denies": ["ai_input"]},
    ]);
    let none = json!({"ai_input": false, "ai_train": false});
    assert_eq!(
        ask(site.url("/blog"), page).await.1,
        json!({"uses": none, "follow": false, "snippet": 0, "reasons": reasons})
    );
    assert_eq!(ask(site.url("/books"), json!({})).await.1["uses"], none);
    assert_eq!(
        ask(
            site.url("/books"),
            json!({"headers": [["tdm-reservation", "0"]]})
        )
        .await
        .1["uses"]["ai_train"],
        true
    );
    assert_eq!(
        ask("https://removed.example/".into(), json!({})).await.1["uses"],
        none
    );
    assert_eq!(ask(down.url("/"), json!({})).await.0, 503);
}

#[tokio::test]
async fn the_checker_shows_each_use_with_its_cause_and_fetches_only_what_a_bot_may() {
    let app = App::start_with(&search_and_ai()).await;
    let site = site_with_signals(&app).await;
    app.change(&["exclusions", "add", "example.org/removed"])
        .await;
    site.robots("User-agent: ExampleBot\nDisallow: /hidden\nDisallow: /news\n\nUser-agent: *\nContent-Signal: /news ai-input=no, ai-train=no");
    let urls = ["/hidden", "/news", "/removed", "/books", "/", "/sixth"].map(|path| site.url(path));
    let page = app
        .visitor()
        .submit("/bot/en/check", "Test", &[("url", &urls.join("\n"))])
        .await;
    let cell = |row, bot| page.text(&format!("tbody tr:nth-child({row}) td[data-label={bot}]"));
    assert!(
        cell(1, "Chat").contains(
            "AI answers: no Meta tag: <meta name=\"robots\" content=\"noindex\"> AI training: yes"
        ),
        "{}",
        cell(1, "Chat")
    );
    assert!(
        cell(2, "Chat").starts_with("Not fetched")
            && cell(2, "Chat").contains("robots.txt, line 6")
    );
    assert!(cell(4, "Chat").contains("tdmrep.json reserves /books"));
    assert!(
        cell(5, "ExampleBot").ends_with("Search: yes")
            && cell(6, "ExampleBot").contains("was not read")
    );
    page.assert_says("so it never sees this signal");
    let mut paths = site.paths();
    paths.sort();
    assert_eq!(paths, ["/", TDM_FILE, "/books", "/hidden", "/robots.txt"]);

    let written = app
        .visitor()
        .press(
            &page,
            "Write “search yes, AI no”",
            &[("url", &site.url("/"))],
        )
        .await;
    assert_eq!(
        written.texts("ins code"),
        ["Content-Signal: search=yes, ai-input=no, ai-train=no"; 2]
    );
    written.assert_says("Chat stays away");
}

#[tokio::test]
async fn the_bot_page_names_the_signals_that_bind_and_its_feed_tells_of_changes() {
    let mut app = App::start_with(&quick_profile("uses = ['mining']")).await;
    let page = app.visitor().get("/bot/en").await;
    assert_eq!(
        page.texts("[aria-labelledby=signals] tbody code"),
        ["tdm-reservation: 1"]
    );
    for keys in [
        "uses = ['mining']",
        "uses = ['search', 'ai_train']\npause = '2s'",
    ] {
        app.restart_with(&quick_profile(keys)).await;
    }
    let feed = app.visitor().get("/bot/changes.atom").await;
    assert_eq!(
        (feed.header("content-type"), feed.texts("entry").len()),
        ("application/atom+xml; charset=utf-8", 2)
    );
    let told = [
        "ExampleBot, uses: search, ai_train (before: mining)",
        "ExampleBot, pause between requests: 2 s (before: 0 s)",
    ];
    assert_eq!(feed.texts("entry li")[..2], told);
    assert!(
        app.visitor()
            .get("/bot/changes.atom?language=de")
            .await
            .body
            .contains("vorher: mining")
    );
}

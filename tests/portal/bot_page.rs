use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::harness::{App, Page, Visitor, operator_profile};

#[tokio::test]
async fn the_language_follows_the_address_then_the_browser() {
    let app = App::start().await;
    let german = Visitor::new(
        app.origin(),
        &[("accept-language", "fr, de-CH;q=0.9, en;q=0.8")],
    );
    for (path, language) in [
        ("/bot", "de"),
        ("/bot/", "de"),
        ("/bot/en", "en"),
        ("/bot/remove", "de"),
        ("/nothing", "de"),
    ] {
        assert_eq!(
            german.get(path).await.attribute("html", "lang"),
            language,
            "{path}"
        );
    }
    let check = german.get("/bot/de/remove?domain=example.org").await;
    assert_eq!(
        check.attribute(".languages a", "href"),
        "/bot/en/remove?domain=example.org"
    );
}

#[tokio::test]
async fn public_pages_set_no_cookie_and_need_nothing_inline_or_foreign() {
    let app = App::start().await;
    for path in [
        "/bot",
        "/bot/de",
        "/bot/de/check",
        "/bot/en/remove",
        "/bot/en/contact",
    ] {
        let page = app.visitor().get(path).await;
        assert_eq!(
            (page.status, page.header("set-cookie")),
            (200, ""),
            "{path}"
        );
        assert!(
            page.header("content-security-policy")
                .starts_with("default-src 'none'")
        );
        assert_eq!(
            page.texts("style, [style], script:not([src^='/bot/']), img:not([src^='/bot/'])"),
            [""; 0]
        );
        let stylesheet = app
            .visitor()
            .get(&page.attribute("link[rel=stylesheet]", "href"))
            .await;
        assert!(stylesheet.header("content-type").starts_with("text/css"));
    }
}

#[tokio::test]
async fn the_bot_page_with_all_it_loads_is_light_and_cacheable() {
    let app = App::start().await;
    let (visitor, mut total) = (app.visitor(), 0);
    let page = visitor.get("/bot/de").await;
    let quoted = page
        .body
        .split(['"', '#'])
        .filter(|text| text.starts_with("/bot/static/"));
    let files: std::collections::BTreeSet<_> = quoted.chain(["/bot/de"]).collect();
    assert!(files.len() >= 4);
    for path in files {
        // By hand, because the client unpacks what it gets.
        let mut stream = TcpStream::connect(app.address()).await.unwrap();
        stream
            .write_all(format!("GET {path} HTTP/1.0\r\nAccept-Encoding: gzip\r\n\r\n").as_bytes())
            .await
            .unwrap();
        total += stream.read_to_end(&mut Vec::new()).await.unwrap();
    }
    assert!(total < 40_000, "{total}");
    assert_eq!(
        Page::from(
            visitor
                .request("GET", "/bot/de")
                .header("if-none-match", page.header("etag"))
        )
        .await
        .status,
        304
    );
    assert_eq!(
        page.attribute("link[rel=alternate]", "hreflang").len(),
        "deenx-default".len()
    );
    assert!(
        page.attribute("link[rel=client-ranges]", "href")
            .ends_with("/bot/ips.json")
    );
}

#[tokio::test]
async fn private_and_result_pages_ask_not_to_be_indexed() {
    let app = App::start().await;
    let claim = app.claim("example.org").await;
    for (path, is_indexable) in [
        ("/bot/en", true),
        ("/bot/en/address", true),
        ("/bot/en/address?ip=192.0.2.1", false),
        (&claim.url, false),
        ("/bot/admin", false),
    ] {
        let page = app.visitor().get(path).await;
        let says = page.attribute("meta[name=robots]", "content") + page.header("x-robots-tag");
        assert_eq!(!says.contains("noindex"), is_indexable, "{path}");
    }
}

#[tokio::test]
async fn the_profile_brings_its_own_sections_and_legal_pages() {
    let own = "imprint.url = 'https://example.net/impressum'\n\
               privacy.text = { en = 'We keep **little**.', de = 'Wir speichern **wenig**.' }\n\
               sections = [{ title = { en = 'Research', de = 'Forschung' }, text = { en = '*Open* <script>1</script>', de = '*Offen*' } }]";
    let app = App::start_with(&operator_profile(own)).await;
    let page = app.visitor().get("/bot/en").await;
    assert_eq!(
        (page.text("main em"), page.texts("main script").len()),
        ("Open".into(), 0)
    );
    for path in [
        "/bot/de",
        "/bot/de/check",
        "/bot/de/remove",
        "/bot/de/address",
        "/bot/de/contact",
    ] {
        let links = app.visitor().get(path).await.attribute("footer a", "href");
        assert!(
            links.contains("https://example.net/impressum") && links.contains("/bot/de/privacy"),
            "{path}"
        );
    }
    assert_eq!(
        app.visitor()
            .get("/bot/de/privacy")
            .await
            .text("main strong"),
        "wenig"
    );
}

#[tokio::test]
async fn a_form_sent_from_another_site_is_refused() {
    let app = App::start().await;
    let fields = [("email", "a@example.org"), ("message", "Hello")];
    let request = app
        .visitor()
        .request("POST", "/bot/en/contact")
        .header("sec-fetch-site", "cross-site");
    let page = Page::from(request.form(&fields)).await;
    assert_eq!(page.status, 403);
    page.assert_says("sent from another site");
    assert_eq!(
        app.run(&["inbox", "list", "--json"]).await.json(),
        json!([])
    );
}

#[tokio::test]
async fn api_errors_are_problem_documents() {
    let app = App::start().await;
    for (route, body, status) in [
        ("GET nothing", None, 404),
        ("GET claims", None, 405),
        ("POST claims", None, 400),
        ("POST claims", Some(json!({"domain": 7})), 400),
        ("GET exclusions/check?url=example.org", None, 401),
    ] {
        let (got, problem) = app.api(route, None, body).await;
        assert_eq!(
            (got, &problem["status"]),
            (status, &json!(status)),
            "{route}"
        );
    }
}

//! `botportal proxy`, as a crawler sees it and as a site does.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use reqwest::{Client, RequestBuilder};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::{
    Answer, App, Page, Running, Site, certify, eventually, finish, quick_profile, serve_tls,
    two_bots,
};

pub async fn with_proxy(profile: &str) -> (App, Running, Client) {
    let app = App::start_with(profile).await;
    certify(app.folder.path(), "sites", "example.org");
    let proxy = app.ready_worker("proxy", "proxy").await;
    let crawler = app.crawler(&proxy, "proxy", "");
    (app, proxy, crawler)
}

/// The status, and why the proxy answered in the site's place.
pub async fn outcome(request: RequestBuilder) -> String {
    let page = Page::from(request).await;
    let why = [
        page.header("botportal-refused"),
        page.header("botportal-failure"),
    ]
    .concat();
    format!("{} {why}", page.status).trim().to_owned()
}

#[tokio::test]
async fn a_site_sees_only_the_bot_and_a_crawler_only_the_page() {
    let (app, _proxy, crawler) = with_proxy(&quick_profile("")).await;
    let site = app.site("example.org").await;
    let answer = Answer::text("Hello")
        .header("etag", "\"1\"")
        .header("set-cookie", "a=b");
    site.serve(
        "/",
        answer
            .header("botportal-refused", "robots")
            .header("alt-svc", "h3=\":443\""),
    );
    let secure = format!(
        "https://example.org:{}/",
        serve_tls(app.folder.path(), site.address).await
    );
    for url in [&site.url("/"), &secure] {
        let mut request = crawler.get(url).basic_auth("me", Some("secret"));
        for name in [
            "user-agent",
            "cookie",
            "x-api-key",
            "signature",
            "accept-language",
        ] {
            request = request.header(name, "mine");
        }
        let page = Page::from(request).await;
        assert_eq!(
            (page.status, page.body.as_str(), page.header("etag")),
            (200, "Hello", "\"1\"")
        );
        assert_eq!(
            ["set-cookie", "botportal-refused", "alt-svc"].map(|name| page.header(name)),
            [""; 3]
        );
        let seen = site.visits().pop().unwrap().headers;
        let mut names = Vec::from_iter(seen.keys().map(|name| name.as_str()));
        names.sort_unstable();
        assert_eq!(
            names,
            [
                "accept",
                "accept-encoding",
                "accept-language",
                "host",
                "user-agent"
            ]
        );
        assert_eq!(seen["user-agent"], "ExampleBot");
        assert_eq!(
            Page::from(crawler.head(url)).await.header("content-length"),
            "5"
        );
    }
}

#[tokio::test]
async fn each_refusal_says_why_and_reaches_no_site() {
    let app = App::start_with(&quick_profile("timeout = '3s'")).await;
    certify(app.folder.path(), "sites", "example.org");
    app.change(&["exclusions", "add", "removed.example"]).await;
    app.change(&[
        "exclusions",
        "add",
        "paused.example",
        "--until",
        "2099-01-01",
    ])
    .await;
    let proxy = app.ready_worker("proxy", "proxy").await;
    let crawler = app.crawler(&proxy, "proxy", "");
    let (site, removed, paused) = (
        app.site("example.com").await,
        app.site("removed.example").await,
        app.site("paused.example").await,
    );
    let not_admitted = Site::start("127.0.0.9", "127.0.0.9").await;
    site.robots("User-agent: *\nDisallow: /private")
        .serve("/slow", Answer::text("").after(Duration::from_secs(60)))
        .serve("/huge", Answer::text(vec![b'a'; 17 << 20]))
        .serve("/ftp", Answer::redirect("ftp://removed.example/"))
        .serve("/busy", Answer::status(429).header("retry-after", "120"));
    for (request, expected) in [
        (crawler.get(removed.url("/")), "403 excluded"),
        (
            crawler.get(removed.url("/robots.txt").replace("http:", "https:")),
            "403 excluded",
        ),
        (crawler.get(paused.url("/")), "403 paused"),
        (crawler.get(site.url("/private")), "403 robots"),
        (crawler.post(site.url("/")).body("a=b"), "403 method"),
        (crawler.get(not_admitted.url("/")), "403 address"),
        (crawler.get(site.url("/ftp")), "502 bad_redirect"),
        (crawler.get(site.url("/huge")), "502 too_large"),
        (crawler.get(site.url("/slow")), "504 timeout"),
        (crawler.get(site.url("/busy")), "429"),
        (crawler.get(site.url("/after")), "429 later"),
    ] {
        assert_eq!(outcome(request).await, expected);
    }
    let wait: u32 = Page::from(crawler.get(site.url("/")))
        .await
        .header("retry-after")
        .parse()
        .unwrap();
    assert!((60..=120).contains(&wait), "{wait}");
    assert_eq!(
        site.paths(),
        ["/robots.txt", "/ftp", "/huge", "/slow", "/busy"]
    );
    assert_eq!(
        [removed, paused, not_admitted].map(|site| site.visits().len()),
        [0; 3]
    );
}

#[tokio::test]
async fn a_site_with_another_hosts_certificate_gets_no_request() {
    let (app, _proxy, crawler) = with_proxy(&quick_profile("")).await;
    let site = app.site("example.com").await;
    let url = format!(
        "https://example.com:{}/",
        serve_tls(app.folder.path(), site.address).await
    );
    assert_eq!(outcome(crawler.get(url)).await, "403 robots");
    assert_eq!(site.paths(), [""; 0]);
}

#[tokio::test]
async fn a_tunnel_passes_on_nothing_but_checked_http() {
    let (app, proxy, _) = with_proxy(&quick_profile("")).await;
    let site = app.site("example.org").await;
    site.robots("User-agent: *\nDisallow: /private");
    for (sent, expected) in [
        ("SSH-2.0-Client\r\n\r\n", "HTTP/1.1 400"),
        (
            "GET /private HTTP/1.0\r\nHost: other.example\r\n\r\n",
            "HTTP/1.0 403",
        ),
    ] {
        let mut stream = tokio::net::TcpStream::connect(proxy.address())
            .await
            .unwrap();
        let connect = format!(
            "CONNECT example.org:{} HTTP/1.1\r\n\r\n{sent}",
            site.address.port()
        );
        stream.write_all(connect.as_bytes()).await.unwrap();
        let mut answers = String::new();
        stream.read_to_string(&mut answers).await.unwrap();
        assert!(
            answers.starts_with("HTTP/1.1 200") && answers.contains(expected),
            "{answers}"
        );
    }
    assert_eq!(site.paths(), ["/robots.txt"]);
}

#[tokio::test]
async fn the_proxy_user_is_the_bot_and_only_a_rendering_bots_parts_skip_the_pause() {
    let profile = two_bots(
        "",
        "name = 'ExampleBot'\npause = '10m'",
        "name = 'Renderer'\npause = '10m'\nrenders_javascript = true",
    );
    let (app, proxy, first_bot) = with_proxy(&profile).await;
    let (site, slow, renderer) = (
        app.site("example.org").await,
        app.site("example.com").await,
        app.crawler(&proxy, "proxy", "renderer"),
    );
    site.robots("User-agent: *\nDisallow: /private");
    slow.robots("User-agent: *\nCrawl-delay: 600");
    for (crawler, url, place, expected) in [
        (&first_bot, site.url("/"), "document", "404"),
        (&first_bot, site.url("/a.js"), "script", "429 later"),
        (&renderer, site.url("/"), "document", "404"),
        (&renderer, site.url("/a.js"), "script", "404"),
        (&renderer, site.url("/private"), "image", "403 robots"),
        (&renderer, site.url("/next"), "document", "429 later"),
        (&renderer, slow.url("/"), "document", "404"),
        (&renderer, slow.url("/a.js"), "script", "429 later"),
        (
            &app.crawler(&proxy, "proxy", "Stranger"),
            site.url("/"),
            "document",
            "407",
        ),
    ] {
        assert_eq!(
            outcome(crawler.get(&url).header("sec-fetch-dest", place)).await,
            expected,
            "{url}"
        );
    }
    assert_eq!(
        site.visits().pop().unwrap().headers["user-agent"],
        "Renderer"
    );
}

#[tokio::test]
async fn beyond_loopback_it_needs_a_password() {
    let app = App::start_with(&quick_profile("")).await;
    let ran = finish(app.command(&["proxy", "--listen", "0.0.0.0:0"], "token")).await;
    assert!(
        ran.code == 2 && ran.err.contains("BOTPORTAL_PROXY_PASSWORD"),
        "{}",
        ran.err
    );

    let mut command = app.worker_command("proxy", "proxy").await;
    command.env("BOTPORTAL_PROXY_PASSWORD", "secret");
    let (proxy, site) = (
        Running::start(command).await.ready().await,
        app.site("example.org").await,
    );
    for (user, expected) in [
        ("", "407"),
        ("ExampleBot:wrong", "407"),
        ("ExampleBot:secret", "404"),
    ] {
        assert_eq!(
            outcome(app.crawler(&proxy, "proxy", user).get(site.url("/"))).await,
            expected
        );
    }
    assert!(
        app.crawler(&proxy, "proxy", "")
            .get("https://example.org/")
            .send()
            .await
            .is_err()
    );
    assert_eq!(site.paths(), ["/robots.txt", "/"]);
    for (password, status) in [(None, 401), (Some("secret"), 200)] {
        let route = "GET exclusions/check?url=example.org";
        assert_eq!(proxy.visitor().api(route, password, None).await.0, status);
    }
}

#[tokio::test]
async fn its_certificate_outlasts_a_restart_and_its_key_is_private() {
    let (app, proxy, _) = with_proxy(&quick_profile("")).await;
    let file = |name| app.folder.path().join("proxy").join(name);
    let certificate = std::fs::read(file("ca.pem")).unwrap();
    proxy.kill().await;
    app.advance(86_400).await;
    let (proxy, site) = (
        app.ready_worker("proxy", "proxy").await,
        app.site("example.org").await,
    );
    let url = format!(
        "https://example.org:{}/",
        serve_tls(app.folder.path(), site.address).await
    );
    assert_eq!(
        outcome(app.crawler(&proxy, "proxy", "").get(url)).await,
        "404"
    );
    assert_eq!(std::fs::read(file("ca.pem")).unwrap(), certificate);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file("ca.key").metadata().unwrap()) & 0o777,
        0o600
    );
}

#[tokio::test]
async fn without_a_list_it_fetches_nothing() {
    let mut app = App::start_with(&quick_profile("")).await;
    let (site, command) = (
        app.site("example.org").await,
        app.worker_command("proxy", "proxy").await,
    );
    app.stop().await;
    let proxy = Running::start(command).await;
    assert_eq!(
        outcome(app.crawler(&proxy, "proxy", "").get(site.url("/"))).await,
        "503 stale"
    );
    assert_eq!(site.paths(), [""; 0]);
}

#[tokio::test]
async fn two_proxies_keep_one_pace_and_a_removal_stops_those_who_wait() {
    const PAUSE: Duration = Duration::from_millis(300);
    let (app, _proxy, one) = with_proxy(&quick_profile("pause = '300ms'")).await;
    let second = app.ready_worker("proxy", "second").await;
    let (crawlers, site, start) = (
        [one, app.crawler(&second, "second", "")],
        app.site("example.org").await,
        Instant::now(),
    );
    let crawl = join_all(
        (0..50).map(|number| outcome(crawlers[number % 2].get(site.url(&format!("/{number}"))))),
    );
    let remove = async {
        eventually("some pages", async || {
            site.pages_at_most_every(PAUSE, start) >= 5
        })
        .await;
        app.change(&["exclusions", "add", "example.org"]).await;
    };
    let (outcomes, ()) = tokio::join!(crawl, remove);
    let count = |wanted| outcomes.iter().filter(|outcome| *outcome == wanted).count();
    assert_eq!(count("404"), site.pages_at_most_every(PAUSE, start));
    assert!(
        count("403 excluded") > 0 && count("404") + count("403 excluded") == 50,
        "{outcomes:?}"
    );
}

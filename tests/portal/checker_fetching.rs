//! How a site's answers become verdicts, through the API.

use std::{io::Write, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::harness::{Answer, App, Site, Visitor, quick_profile};

pub const CLOSED: &str = "User-agent: *\nDisallow: /";

async fn check(app: &App, url: &str) -> Value {
    let body = json!({"urls": [url], "bot": "ExampleBot"});
    let (status, report) = app.api("POST robots/check", None, Some(body)).await;
    assert_eq!(status, 200, "{report}");
    report
}

/// The failure if there is one, and else the reason.
pub async fn outcome(app: &App, url: &str) -> (bool, String) {
    let result = &check(app, url).await["results"][0];
    let word = result["failure"].as_str().or(result["reason"].as_str());
    (
        result["allowed"].as_bool().unwrap(),
        word.unwrap().to_owned(),
    )
}

pub fn closed(word: &str) -> (bool, String) {
    (false, word.to_owned())
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[tokio::test]
async fn each_bot_gets_its_verdict_from_one_fetch_with_the_crawlers_agent() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots("User-agent: Example-AI\nDisallow:\n\nUser-agent: ExampleBot\nDisallow: /a");
    app.change(&["exclusions", "add", "example.org/b"]).await;
    let (_, report) = app
        .api(
            "POST robots/check",
            None,
            Some(json!({"urls": [site.url("/a"), "/b"]})),
        )
        .await;
    let row = |result: &Value| {
        json!([
            result["bot"],
            result["allowed"],
            result["line"],
            result["excluded"]
        ])
    };
    let rows: Vec<_> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect();
    let expected = json!([
        ["ExampleBot", false, 5, false],
        ["Example-AI", true, null, false],
        ["ExampleBot", true, null, true],
        ["Example-AI", true, null, true],
    ]);
    assert_eq!(json!(rows), expected);
    assert_eq!(
        site.paths(),
        ["/robots.txt", "/.well-known/tdmrep.json", "/a"]
    );
    assert_eq!(
        site.visits()[0].headers["user-agent"],
        "ExampleBot/1.0 (+https://example.net/bot)"
    );
}

#[tokio::test]
async fn bots_with_different_agents_fetch_separately() {
    let second = "[[bots]]\nname = 'Second'\npurpose = { en = 'e', de = 'd' }\nkeeps_index = false";
    let app = App::start_with(&quick_profile(second)).await;
    let site = app.site("example.org").await;
    app.visitor()
        .get(&format!("/bot/en/check?url={}", site.url("/")))
        .await
        .assert_says("As served to Second");
    let files = site
        .visits()
        .into_iter()
        .filter(|visit| visit.path == "/robots.txt");
    let agents = Vec::from_iter(files.map(|visit| visit.headers["user-agent"].clone()));
    assert_eq!(agents, ["ExampleBot", "Second"]);
}

#[tokio::test]
async fn statuses_open_or_close_the_site_and_a_fix_shows_at_once() {
    let app = App::start_with(&quick_profile("")).await;
    let site = app.site("example.org").await;
    for (status, allowed, word, is_refusal) in [
        (401, true, "no_file", true),
        (403, true, "no_file", true),
        (404, true, "no_file", false),
        (410, true, "no_file", false),
        (429, false, "too_many_requests", false),
        (503, false, "server_error", false),
        (301, false, "bad_redirect", false),
    ] {
        site.serve("/robots.txt", Answer::status(status));
        assert_eq!(
            outcome(&app, &site.url("/")).await,
            (allowed, word.into()),
            "{status}"
        );
        let findings = &check(&app, &site.url("/")).await["findings"];
        assert_eq!(findings[0]["code"] == "bot_refused", is_refusal, "{status}");
    }
}

#[tokio::test]
async fn the_timeout_covers_all_redirects_together() {
    let app = App::start_with(&quick_profile("timeout = '500ms'")).await;
    let site = app.site("example.org").await;
    site.serve(
        "/robots.txt",
        Answer::redirect("/robots.txt").after(Duration::from_millis(200)),
    );
    assert_eq!(outcome(&app, &site.url("/")).await, closed("timeout"));
}

#[tokio::test]
async fn five_redirects_are_followed_across_hosts_and_a_sixth_is_not() {
    let app = App::start().await;
    let (site, cdn) = (
        app.site("a.example.org").await,
        app.site("cdn.example.net").await,
    );
    for hop in 0..5 {
        cdn.serve(
            &format!("/{hop}"),
            Answer::redirect(&format!("/{}", hop + 1)),
        );
    }
    cdn.serve("/5", Answer::text(CLOSED));
    site.serve("/robots.txt", Answer::redirect(&cdn.url("/1")));
    assert_eq!(outcome(&app, &site.url("/")).await, closed("disallow_rule"));
    assert_eq!(outcome(&app, &cdn.url("/")).await, (true, "no_file".into()));
    site.serve("/robots.txt", Answer::redirect(&cdn.url("/0")));
    assert_eq!(
        outcome(&app, &site.url("/")).await,
        closed("too_many_redirects")
    );
}

#[tokio::test]
async fn a_compressed_or_mislabelled_body_is_never_a_silent_allow() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    let labelled = |body: &[u8]| Answer::text(body).header("content-encoding", "gzip");
    let endless = gzip(format!("{CLOSED}\n{}", "#".repeat(20 << 20)).as_bytes());
    for (answer, word) in [
        (labelled(&gzip(CLOSED.as_bytes())), "disallow_rule"),
        (labelled(&endless), "disallow_rule"),
        (labelled(CLOSED.as_bytes()), "broken_body"),
        (labelled(&gzip(CLOSED.as_bytes())[..20]), "broken_body"),
        (Answer::text(gzip(CLOSED.as_bytes())), "broken_body"),
    ] {
        site.serve("/robots.txt", answer);
        assert_eq!(outcome(&app, &site.url("/")).await, closed(word));
    }
    site.serve(
        "/robots.txt",
        Answer::status(403).header("content-encoding", "gzip"),
    );
    assert_eq!(
        check(&app, &site.url("/")).await["findings"][0]["code"],
        "bot_refused"
    );
}

#[tokio::test]
async fn a_body_that_breaks_off_closes_the_site() {
    let app = App::start().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        _ = tokio::io::AsyncReadExt::read(&mut stream, &mut [0; 4096]).await;
        stream
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *\n")
            .await
            .unwrap();
    });
    assert_eq!(outcome(&app, &url).await, closed("broken_body"));
}

#[tokio::test]
async fn a_missing_intermediate_certificate_is_named() {
    use rcgen::{CertificateParams, CertifiedIssuer, KeyPair};
    let app = App::start().await;
    let issuer =
        CertifiedIssuer::self_signed(CertificateParams::default(), KeyPair::generate().unwrap())
            .unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["example.org".into()])
        .unwrap()
        .signed_by(&key, &issuer)
        .unwrap();
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::aws_lc_rs::default_provider().into(),
    );
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let config = config
        .with_single_cert(vec![leaf.der().clone()], key.into())
        .unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        let (stream, _) = listener.accept().await.unwrap();
        _ = tokio_rustls::TlsAcceptor::from(Arc::new(config))
            .accept(stream)
            .await;
    });
    app.dns.address("example.org", address.ip()).await;
    let typed = format!("example.org:{}", address.port());
    assert_eq!(outcome(&app, &typed).await, closed("certificate_issuer"));
}

#[tokio::test]
async fn a_name_without_https_is_tried_over_http_unless_https_was_typed() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots(CLOSED);
    let bare = format!("example.org:{}", site.address.port());
    let result = &check(&app, &bare).await["results"][0];
    assert_eq!(
        (&result["url"], &result["line"]),
        (&json!(site.url("/")), &json!(2))
    );
    assert_eq!(
        outcome(&app, &format!("https://{bare}")).await,
        closed("tls")
    );
}

#[tokio::test]
async fn dns_failures_are_told_apart_and_each_address_is_tried() {
    let app = App::start().await;
    assert_eq!(
        outcome(&app, "https://missing.example.org").await,
        closed("no_such_host")
    );
    let live = Site::start("two.example.org", "127.0.0.2").await;
    // Bound but not listening, so the first address refuses and is still ours.
    let dead = tokio::net::TcpSocket::new_v4().unwrap();
    dead.bind(([127, 0, 0, 3], live.address.port()).into())
        .unwrap();
    for address in [dead.local_addr().unwrap(), live.address] {
        app.dns.address("two.example.org", address.ip()).await;
    }
    assert_eq!(
        outcome(&app, &live.url("/")).await,
        (true, "no_file".into())
    );
    app.dns.set_failing(true);
    assert_eq!(
        outcome(&app, "https://other.example.org").await,
        closed("dns")
    );
}

#[tokio::test]
async fn the_guard_stops_literals_names_and_redirects_before_any_request() {
    let app = App::start().await;
    let (outside, inside) = (
        app.site("example.org").await,
        Site::start("inside.example.org", "127.0.0.9").await,
    );
    app.dns.address(&inside.host, inside.address.ip()).await;
    let port = inside.address.port();
    for target in [
        inside.url("/"),
        format!("http://127.0.0.9:{port}/"),
        format!("http://[::ffff:127.0.0.9]:{port}/"),
    ] {
        assert_eq!(
            outcome(&app, &target).await,
            closed("not_public"),
            "{target}"
        );
        outside.serve("/robots.txt", Answer::redirect(&target));
        assert_eq!(
            outcome(&app, &outside.url("/")).await,
            closed("not_public"),
            "{target}"
        );
    }
    assert_eq!(inside.paths(), [""; 0]);
}

#[tokio::test]
async fn with_no_allow_list_loopback_is_refused() {
    let app = App::start_with("network.allow = []").await;
    let site = app.site("example.org").await;
    assert_eq!(outcome(&app, &site.url("/")).await, closed("not_public"));
    assert_eq!(site.paths(), [""; 0]);
}

#[tokio::test]
async fn input_past_a_limit_is_refused_with_the_limit() {
    let app = App::start().await;
    let sites: Vec<_> = (0..6)
        .map(|number| format!("https://{number}.example.org/"))
        .collect();
    for (body, limit) in [
        (json!({"urls": vec!["/"; 1001], "robots_txt": ""}), "1000"),
        (json!({"urls": sites}), "5 sites"),
        (
            json!({"urls": ["/"], "robots_txt": "#".repeat((2 << 20) + 1)}),
            "2 MiB",
        ),
        (
            json!({"urls": [format!("/{}", "a".repeat(8192))], "robots_txt": ""}),
            "8 KiB",
        ),
    ] {
        let (status, problem) = app.api("POST robots/check", None, Some(body)).await;
        assert!(
            status == 400 && problem["detail"].as_str().unwrap().contains(limit),
            "{problem}"
        );
    }
}

#[tokio::test]
async fn many_visitors_cannot_hammer_one_site_even_through_redirects() {
    let app = App::start_with("server.trusted_proxies = ['127.0.0.1']").await;
    let (victim, mut refused) = (app.site("victim.example.org").await, None);
    for number in 0..200 {
        let decoy = app.site(&format!("decoy{number}.example")).await;
        decoy.serve("/robots.txt", Answer::redirect(&victim.url("/")));
        let visitor = Visitor::new(
            app.origin(),
            &[("x-forwarded-for", &format!("192.0.2.{number}"))],
        );
        let (status, _) = visitor
            .api(
                "POST robots/check",
                None,
                Some(json!({"urls": [decoy.url("/")]})),
            )
            .await;
        if status == 429 {
            refused = Some(number);
            break;
        }
    }
    assert!(refused.unwrap() >= 60);
    assert_eq!(Some(victim.visits().len()), refused);
}

#[tokio::test]
async fn a_token_lifts_the_limit_on_live_checks() {
    let app = App::start().await;
    let (site, token) = (app.site("example.org").await, app.token("worker").await);
    for _ in 0..70 {
        let body = serde_json::json!({"urls": [site.url("/")]});
        assert_eq!(
            app.api("POST robots/check", Some(&token), Some(body))
                .await
                .0,
            200
        );
    }
}

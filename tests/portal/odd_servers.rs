//! Servers that browsers and curl get along with, and so must we.

use std::time::Duration;

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use crate::{
    checker_fetching::{CLOSED, closed, gzip, outcome},
    harness::{Answer, App, DnsServer, quick_profile},
};

/// The address of a server that sends these bytes once.
async fn answering(answer: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/a", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut client, _) = listener.accept().await.unwrap();
        _ = client.read(&mut [0; 4096]).await;
        client.write_all(answer.as_bytes()).await
    });
    url
}

#[tokio::test]
async fn sloppy_headers_are_read_and_what_is_not_http_is_called_so() {
    let app = App::start().await;
    for (headers, expected) in [
        ("X-Folded: a\r\n b\r\n".to_owned(), "disallow_rule"),
        ("X-Spaced : a\r\n".into(), "disallow_rule"),
        ("no colon\r\n".into(), "disallow_rule"),
        ("Set-Cookie: a=b\r\n".repeat(300), "disallow_rule"),
        ("Set-Cookie: a=b\r\n".repeat(1001), "bad_answer"),
    ] {
        let url = answering(format!(
            "HTTP/1.1 200 OK\r\n{headers}Connection: close\r\n\r\n{CLOSED}"
        ))
        .await;
        assert_eq!(outcome(&app, &url).await, closed(expected), "{headers:.20}");
    }
}

#[tokio::test]
async fn every_member_of_a_gzip_body_counts() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    let (first, second) = (gzip(b"User-agent: *\n"), gzip(b"Disallow: /"));
    for (encoding, rest, expected) in [
        ("gzip", second.clone(), "disallow_rule"),
        ("X-Gzip", [&second[..], b"\r\n"].concat(), "disallow_rule"),
        ("gzip", second[..12].to_vec(), "broken_body"),
        ("gzip", b"Disallow: /".to_vec(), "broken_body"),
    ] {
        site.serve(
            "/robots.txt",
            Answer::text([&first[..], &rest].concat()).header("content-encoding", encoding),
        );
        assert_eq!(outcome(&app, &site.url("/a")).await, closed(expected));
    }
}

#[tokio::test]
async fn a_slow_site_without_https_has_timed_out() {
    let app = App::start_with(&quick_profile("timeout = '1s'")).await;
    let site = app.site("example.org").await;
    site.serve(
        "/robots.txt",
        Answer::text("").after(Duration::from_secs(60)),
    );
    assert_eq!(
        outcome(&app, site.url("/").trim_start_matches("http://")).await,
        closed("timeout")
    );
}

#[tokio::test]
async fn a_resolver_that_refuses_does_no_harm_beside_a_healthy_one() {
    let (mut app, refusing) = (App::start().await, DnsServer::start().await);
    refusing.set_failing(true);
    let resolvers = format!(
        "network.resolvers = ['{0}', '{0}', '{1}']",
        refusing.address, app.dns.address
    );
    app.restart_with(&resolvers).await;
    let site = app.site("example.org").await;
    assert_eq!(
        outcome(&app, &site.robots(CLOSED).url("/")).await,
        closed("disallow_rule")
    );
    app.remove_as_owner("example.org").await;
}

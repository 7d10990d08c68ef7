//! What one visitor can make the portal store, hold or wait for.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::harness::{Answer, App, Site, eventually};

fn long_paths(round: usize) -> Value {
    let path = |number| format!("/{round}/{number}/{}", "x".repeat(3000));
    json!({"kind": "remove", "targets": Vec::from_iter((0..100).map(path))})
}

#[tokio::test]
async fn a_claim_holds_kilobytes_until_it_is_proved_and_a_mebibyte_then() {
    let app = App::start().await;
    let large = json!({"domain": "example.org", "request": long_paths(0)});
    assert_eq!(app.api("POST claims", None, Some(large)).await.0, 400);
    let claim = app.claim_with(json!({"domain": "example.org"})).await;
    let (status, refusal) = app.ask(&claim, long_paths(0)).await;
    assert_eq!(
        (status, &refusal["errors"][0]["code"]),
        (400, &json!("wish-too-large-unproved"))
    );
    assert_eq!(app.count("claim_requests").await, 0);

    let claim = app.prove(claim).await;
    for (round, status) in [201, 201, 201, 400].into_iter().enumerate() {
        assert_eq!(app.ask(&claim, long_paths(round)).await.0, status);
    }
    let other = app.proved("example.org").await;
    app.request(&other, long_paths(9)).await;
    let third = app.proved("example.org").await;
    let shown = app.show(&third).await["in_force"].as_array().unwrap().len();
    assert!((300..400).contains(&shown), "{shown}");
    assert_eq!(
        app.request(&claim, json!({"kind": "lift"})).await["lifted"],
        400
    );
}

#[tokio::test]
async fn a_visitors_fifth_large_upload_is_refused_while_small_ones_and_tokens_pass() {
    let app = App::start().await;
    let (token, mut stalled) = (app.token("worker").await, Vec::new());
    let head = "HTTP/1.1\r\nHost: a\r\nContent-Length: 2000000\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\nurl=";
    for path in ["en/check", "de/address", "admin/sign-in", "admin/inbox/1"] {
        let head = format!("POST /bot/{path} {head}");
        let mut connection = TcpStream::connect(app.address()).await.unwrap();
        connection.write_all(head.as_bytes()).await.unwrap();
        stalled.push(connection);
    }
    let check = async |token, bytes| {
        let body = json!({"urls": ["/"], "robots_txt": "#".repeat(bytes)});
        app.api("POST robots/check", token, Some(body)).await.0
    };
    eventually("the refusal", async || check(None, 270_000).await == 429).await;
    assert_eq!(
        [check(None, 100).await, check(Some(&token), 270_000).await],
        [200, 200]
    );
    drop(stalled);
    eventually("the free slots", async || check(None, 270_000).await == 200).await;
}

#[tokio::test]
async fn claims_with_slow_sites_do_not_hold_up_another_owners_proof() {
    let site = Site::start("slow.example", "127.0.0.1").await;
    site.serve(
        crate::file_proof::FILE,
        Answer::status(404).after(Duration::from_secs(600)),
    );
    let app = App::start_with(&format!(
        "network.proof_file_port = {}",
        site.address.port()
    ))
    .await;
    for number in 0..40 {
        let domain = format!("slow{number}.example");
        app.dns.address(&domain, site.address.ip()).await;
        app.claim_with(json!({"domain": domain, "method": "file"}))
            .await;
    }
    let claim = app.claim("example.org").await;
    app.dns.txt(&claim.name, &claim.value).await;
    app.advance(6).await;
    eventually("the proof", async || app.is_excluded("example.org")).await;
    assert_eq!(app.count("claims WHERE looked_at IS NOT NULL").await, 1);
    eventually("the slow lane", async || {
        app.count("jobs WHERE lane = 'slow'").await == 40
    })
    .await;
}

#[tokio::test]
async fn a_stranger_who_posts_a_reply_stores_nothing() {
    let app = App::start().await;
    app.receive("From: a@example.org\n\nHello").await;
    let mark = app
        .staff()
        .await
        .get("/bot/admin/inbox/1")
        .await
        .value("[name=form_mark]");
    let mut sessions = 1;
    for sent in ["", "1-", &mark[..mark.len() - 1], &mark] {
        let page = app
            .visitor()
            .post(
                "/bot/admin/inbox/1",
                &[("reply", "A long text"), ("form_mark", sent)],
            )
            .await;
        sessions += i64::from(sent == mark);
        assert_eq!(
            (page.url.path(), app.count("sessions").await),
            ("/bot/admin/sign-in", sessions)
        );
    }
}

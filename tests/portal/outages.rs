use std::{cell::RefCell, time::Duration};

use botportal::internals::{Db, MirrorInsides, sql};
use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Answer, App, Proxy, Visitor, eventually};

const KINDS: [&str; 4] = ["claim", "contact", "reply", "entry"];

/// Writes until the portal dies, and notes the names whose writes it acknowledged.
async fn write_until_cut(
    visitor: Visitor,
    kind: &str,
    round: usize,
    acknowledged: &RefCell<Vec<String>>,
) {
    for number in 0.. {
        let name = format!("{kind}{round}-{number}.example.org");
        let request = match kind {
            "claim" => visitor
                .request("POST", "/bot/api/v1/claims")
                .json(&json!({"domain": name, "request": {"kind": "remove"}})),
            "contact" => visitor
                .request("POST", "/bot/en/contact")
                .form(&[("email", "a@example.org"), ("message", &name)]),
            "reply" => visitor
                .request("POST", "/bot/admin/inbox/1")
                .form(&[("action", "send"), ("reply", &name)]),
            _ => visitor.request("POST", "/bot/admin/entries").form(&[
                ("target", &*name),
                ("kind", "remove"),
                ("bot", "ExampleBot"),
                ("bot", "Example-AI"),
            ]),
        };
        match request
            .send()
            .await
            .map(|response| response.status().as_u16())
        {
            Ok(200 | 201) => acknowledged.borrow_mut().push(name),
            Ok(status) => assert_eq!(status, 429, "{name}"),
            Err(_) => break,
        }
    }
}

#[tokio::test]
#[ignore = "takes a minute"]
async fn two_hundred_kills_lose_nothing_acknowledged_and_leave_nothing_half_done() {
    let mut app = App::start().await;
    app.receive("From: a@example.org\n\nHello").await;
    let session = app.staff().await.cookies();
    app.stop().await;
    let (mut random, acknowledged) = (fastrand::Rng::with_seed(8), RefCell::default());
    for round in 0..200 {
        let running = app.spawn(&["serve"], "").await;
        let writers = join_all(KINDS.map(|kind| {
            write_until_cut(
                Visitor::new(running.origin.clone(), &[]).with_cookies(&session),
                kind,
                round,
                &acknowledged,
            )
        }));
        let kill = async {
            // Some rounds wait for a write of each kind, so that a slow machine checks them too.
            for kind in KINDS.iter().filter(|_| round % 20 == 0) {
                let start = format!("{kind}{round}-");
                let is_written = async || {
                    acknowledged
                        .borrow()
                        .iter()
                        .any(|name| name.starts_with(&start))
                };
                eventually(kind, is_written).await;
            }
            tokio::time::sleep(Duration::from_millis(random.u64(5..90))).await;
            running.kill().await;
        };
        tokio::join!(writers, kill);
    }
    let acknowledged = acknowledged.into_inner();
    app.restart_with("").await;
    let stored = sql("SELECT domain FROM claims UNION SELECT text FROM messages")
        .all::<(String,)>(&app.portal().db)
        .await
        .unwrap();
    let stored: std::collections::HashSet<_> = stored.into_iter().map(|(name,)| name).collect();
    for name in &acknowledged {
        assert!(
            if name.starts_with("entry") {
                app.is_excluded(name)
            } else {
                stored.contains(name)
            },
            "{name} is lost"
        );
    }
    for (rows, counterpart) in [
        ("claims", "claim_requests"),
        ("conversations", "messages WHERE kind = 'received'"),
        ("outbox", "messages WHERE kind = 'reply'"),
        ("entries", "audit_log WHERE action = 'entry_added'"),
    ] {
        assert_eq!(
            app.count(rows).await,
            app.count(counterpart).await,
            "{rows}"
        );
    }
    assert_eq!(
        app.portal().mirror.head().unwrap().tally.size,
        app.count("entries").await
    );
    // The dead processes' leases on jobs run out.
    app.advance(61).await;
    eventually("all mail is sent", async || {
        app.count("outbox WHERE state <> 'sent'").await == 0
    })
    .await;
    let sent: std::collections::HashSet<_> = app
        .smtp
        .mails()
        .iter()
        // The first reply quotes the question below its own line.
        .map(|mail| mail.text().lines().next().unwrap().to_owned())
        .collect();
    assert!(
        acknowledged
            .iter()
            .filter(|name| name.starts_with("reply"))
            .all(|name| sent.contains(name))
    );
}

#[tokio::test]
async fn workers_are_answered_while_checks_hang_and_clients_stall() {
    let app = App::start().await;
    let (site, token) = (
        app.site("slow.example.org").await,
        app.token("worker").await,
    );
    site.serve(
        "/robots.txt",
        Answer::text("").after(Duration::from_secs(600)),
    );
    let stalled = join_all((0..200).map(|_| tokio::net::TcpStream::connect(app.address()))).await;
    let flood = join_all((0..50).map(|_| {
        app.api(
            "POST robots/check",
            None,
            Some(json!({"urls": [site.url("/")]})),
        )
    }));
    let worker = async {
        eventually("the checks hang", async || !site.visits().is_empty()).await;
        for _ in 0..20 {
            assert_eq!(
                app.api("GET exclusions/check?url=example.org", Some(&token), None)
                    .await
                    .0,
                200
            );
        }
    };
    tokio::select! {
        _ = flood => panic!("the worker had to wait for the flood"),
        () = worker => assert!(stalled.iter().all(Result::is_ok)),
    }
}

#[tokio::test]
async fn a_locked_database_refuses_writes_keeps_the_form_and_still_answers_workers() {
    let app = App::start().await;
    let (token, visitor) = (app.token("worker").await, app.visitor());
    let write = async || {
        visitor
            .post(
                "/bot/en/contact",
                &[("email", "a@example.org"), ("message", "Hello")],
            )
            .await
    };
    let other = Db::open(&app.portal().settings.database, false)
        .await
        .unwrap();
    let mut lock = other.begin().await.unwrap();
    if let Db::Postgres(_) = other {
        sql("LOCK TABLE conversations IN EXCLUSIVE MODE")
            .run(&mut lock)
            .await
            .unwrap();
    }
    let refused = write().await;
    assert_eq!(
        (refused.status, refused.value("#message")),
        (500, "Hello".into())
    );
    refused.assert_says("Try again shortly");
    assert_eq!(
        app.api("GET exclusions/check?url=example.org", Some(&token), None)
            .await
            .0,
        200
    );
    drop(lock);
    write().await.assert_says("We have your message");
    assert_eq!(app.count("conversations").await, 1);
}

#[tokio::test]
async fn a_proof_is_found_unasked_once_dns_is_back() {
    let app = App::start().await;
    let claim = app.claim("example.org").await;
    app.dns.txt(&claim.name, &claim.value).await;
    app.dns.set_failing(true);
    assert_eq!(app.verify(&claim).await["finding"], "server_failure");
    app.dns.set_failing(false);
    app.advance(60).await;
    eventually("the removal", async || app.is_excluded("example.org")).await;
}

#[tokio::test]
async fn mail_is_sent_unasked_once_its_server_is_back() {
    let (mut app, proxy) = (App::start().await, Proxy::start().await);
    app.restart_with(&format!(
        "mail.smtp_url = '{}'",
        proxy.origin.replace("http", "smtp")
    ))
    .await;
    app.claim_with(json!({"domain": "example.org", "email": "owner@example.org"}))
        .await;
    let staff = app.staff().await;
    staff
        .wait_for("/bot/admin", "tbody", "owner@example.org")
        .await;
    proxy.lead_to(&[app.smtp.address]);
    app.mail_about("example.org").await;
}

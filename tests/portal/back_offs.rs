//! One worker's bad answer makes all of them leave the host alone.

use std::time::Duration;

use serde_json::json;

use crate::{
    harness::{Answer, App, quick_profile},
    turns::{assert_about, fine, two_mirrors},
};

#[tokio::test]
async fn one_workers_429_closes_the_host_for_all_also_after_a_restart() {
    let (mut app, one, other) = two_mirrors(&quick_profile("")).await;
    let in_an_hour = app.clock.now() + Duration::from_secs(3600);
    let date = |form| json!(in_an_hour.strftime(form).to_string());
    let forms = [
        json!(3600),
        json!("3599.5"),
        date("%a, %d %b %Y %T GMT"),
        date("%A, %d-%b-%y %T GMT"),
        date("%a %b %e %T %Y"),
    ];
    let mut closed = Vec::new();
    for (number, retry_after) in forms.into_iter().enumerate() {
        let site = app.site(&format!("{number}.example.org")).await;
        let status = [429, 503][number % 2];
        one.visit(
            &site.url("/"),
            json!({"status": status, "retry_after": retry_after}),
        )
        .await;
        assert_about(other.wait_for(&site.url("/")).await, 3600.0);
        assert_eq!(
            site.paths(),
            ["/robots.txt"],
            "the second worker does not even read robots.txt"
        );
        closed.push(site);
    }
    app.restart_with(&quick_profile("")).await;
    assert_about(
        app.ready_worker("mirror", "new")
            .await
            .wait_for(&closed[0].url("/"))
            .await,
        3600.0,
    );
}

#[tokio::test]
async fn a_break_that_robots_txt_asks_for_is_kept_in_full() {
    let app = App::start_with(&quick_profile("")).await;
    let (site, token) = (app.site("example.org").await, app.token("worker").await);
    site.serve(
        "/robots.txt",
        Answer::status(503).header("retry-after", "86400"),
    );
    let turn = async || {
        app.visitor()
            .turn(Some(&token), &site.url("/"), "ExampleBot")
            .await
    };
    assert_about(turn().await["retry_after"].as_f64().unwrap(), 86_400.0);
    site.robots("");
    app.advance(86_000).await;
    assert_eq!(
        (&turn().await["allowed"], site.visits().len()),
        (&json!(false), 1)
    );
    app.advance(401).await;
    assert_eq!(turn().await["allowed"], true);
}

#[tokio::test]
async fn failures_in_a_row_back_off_and_a_report_that_is_sent_twice_counts_once() {
    let (app, one, other) = two_mirrors(&quick_profile("")).await;
    let url = app.site("example.org").await.url("/");
    // A good answer ends a series, and so would this worker's first look at robots.txt.
    other.visit(&url, fine()).await;
    let turn = one.turn(&url).await;
    for _ in 0..3 {
        one.report(&url, &turn, json!({"status": 500})).await;
    }
    other.visit(&url, json!({"failure": "timeout"})).await;
    one.visit(&url, json!({"status": 502})).await;
    assert!(other.wait_for(&url).await <= 5.0);
}

#[tokio::test]
async fn failures_between_another_workers_good_answers_close_nothing() {
    let (app, one, other) = two_mirrors(&quick_profile("")).await;
    let url = app.site("example.org").await.url("/");
    for _ in 0..4 {
        one.visit(&url, json!({"status": 500})).await;
        other.visit(&url, fine()).await;
    }
}

#[tokio::test]
async fn a_robots_txt_that_redirects_to_a_closed_host_is_asked_for_once() {
    let (app, one, _) = two_mirrors(&quick_profile("")).await;
    let (site, www) = (
        app.site("example.org").await,
        app.site("www.example.org").await,
    );
    site.serve("/robots.txt", Answer::redirect(&www.url("/robots.txt")));
    one.visit(&www.url("/"), json!({"status": 429, "retry_after": 600}))
        .await;
    for _ in 0..3 {
        assert_about(one.wait_for(&site.url("/")).await, 600.0);
    }
    assert_eq!(site.visits().len(), 1);
}

#[tokio::test]
async fn a_visitors_check_takes_no_turn_and_causes_no_back_off() {
    let app = App::start_with(&quick_profile("pause = '10m'")).await;
    let (site, mirror) = (
        app.site("example.org").await,
        app.ready_worker("mirror", "one").await,
    );
    site.serve(
        "/robots.txt",
        Answer::status(429).header("retry-after", "3600"),
    );
    let check = json!({"urls": [site.url("/")]});
    assert_eq!(app.api("POST robots/check", None, Some(check)).await.0, 200);
    assert_eq!(site.paths(), ["/robots.txt"]);
    site.robots("");
    mirror.visit(&site.url("/"), fine()).await;
}

//! One pace for the whole fleet. The pauses here are long and the portal's clock is moved, so nothing depends on speed.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{App, Running, Visitor, eventually, quick_profile, two_bots};

pub async fn two_mirrors(profile: &str) -> (App, Running, Running) {
    let app = App::start_with(profile).await;
    let (one, other) = tokio::join!(
        app.ready_worker("mirror", "one"),
        app.ready_worker("mirror", "other")
    );
    (app, one, other)
}

pub fn fine() -> Value {
    json!({"status": 200})
}

/// The wait is so many seconds, less the time that the test has taken.
#[track_caller]
pub fn assert_about(wait: f64, seconds: f64) {
    assert!(
        seconds - 50.0 < wait && wait < seconds + 1.0,
        "{wait} is not about {seconds}"
    );
}

#[tokio::test]
async fn the_pause_holds_across_workers_for_a_domain_with_its_subdomains() {
    let (app, one, other) = two_mirrors(&two_bots(
        "",
        "name = 'ExampleBot'\nuses = ['search']\npause = '10m'",
        "name = 'OtherBot'",
    ))
    .await;
    let (site, shop, stranger) = (
        app.site("example.org").await,
        app.site("shop.example.org").await,
        app.site("example.com").await,
    );
    let turn = one.turn(&site.url("/")).await;
    assert_eq!(
        (&turn["headers"], &turn["timeout"]),
        (&json!({"User-Agent": "ExampleBot"}), &json!(15.0))
    );
    one.report(&site.url("/"), &turn, fine()).await;
    for url in [site.url("/other"), shop.url("/")] {
        assert_about(other.wait_for(&url).await, 600.0);
    }
    assert_eq!(shop.paths(), ["/robots.txt"], "robots.txt takes no pause");
    other.visit(&stranger.url("/"), fine()).await;
    assert_eq!(
        other.visitor().turn(None, &site.url("/"), "OtherBot").await["allowed"],
        true
    );

    let token = app.token("worker").await;
    assert_eq!(
        app.visitor()
            .turn(Some(&token), &site.url("/"), "ExampleBot")
            .await["reason"],
        "later"
    );
    app.advance(601).await;
    other.visit(&shop.url("/"), fine()).await;
}

#[tokio::test]
async fn crawl_delay_counts_per_host_and_a_slow_down_for_all_that_it_covers() {
    let (app, one, other) = two_mirrors(&quick_profile("")).await;
    let (site, shop) = (
        app.site("example.org").await,
        app.site("shop.example.org").await,
    );
    site.robots("User-agent: *\nCrawl-delay: 300");
    one.visit(&site.url("/"), fine()).await;
    assert_about(other.wait_for(&site.url("/")).await, 300.0);
    other.visit(&shop.url("/"), fine()).await;

    let (a, b) = (
        app.site("a.example.com").await,
        app.site("b.example.com").await,
    );
    app.change(&["exclusions", "add", "example.com", "--delay", "900"])
        .await;
    for mirror in [&one, &other] {
        let route = format!("GET gate?url={}", a.url("/"));
        eventually("the slow-down", async || {
            mirror.visitor().api(&route, None, None).await.1["delay"] == 900.0
        })
        .await;
    }
    one.visit(&a.url("/"), fine()).await;
    assert_about(other.wait_for(&b.url("/")).await, 900.0);
}

#[tokio::test]
async fn sites_on_one_server_share_its_pause() {
    let (app, one, other) = two_mirrors(&quick_profile("pause = '0s'\nserver_pause = '5m'")).await;
    let (site, neighbour) = (app.site("example.org").await, app.site("example.com").await);
    let elsewhere = crate::harness::Site::start("127.0.0.2", "127.0.0.2").await;
    one.visit(&site.url("/"), fine()).await;
    assert_about(other.wait_for(&neighbour.url("/")).await, 300.0);
    other.visit(&elsewhere.url("/"), fine()).await;
}

#[tokio::test]
async fn only_so_many_turns_are_open_and_a_dead_workers_turn_ends_by_itself() {
    let (app, one, other) =
        two_mirrors(&quick_profile("requests_at_once = 2\ntimeout = '2m'")).await;
    let url = app.site("example.org").await.url("/");
    let (first, second) = (other.turn(&url).await, one.turn(&url).await);
    assert_eq!([&first["allowed"], &second["allowed"]], [true; 2]);
    other.wait_for(&url).await;
    for _ in 0..2 {
        other.report(&url, &second, fine()).await;
    }
    assert_eq!(one.turn(&url).await["allowed"], true);
    other.wait_for(&url).await;
    one.kill().await;
    app.advance(122).await;
    other.visit(&url, fine()).await;
}

#[tokio::test]
async fn a_long_pause_outlasts_a_restart_and_holds_across_replicas() {
    let mut app = App::start_with(&quick_profile("pause = '10m'")).await;
    let (site, token) = (app.site("example.org").await, app.token("worker").await);
    let ask = async |portal: Visitor, url: String| {
        portal.turn(Some(&token), &url, "ExampleBot").await["allowed"] == true
    };
    assert!(ask(app.visitor(), site.url("/")).await);
    app.restart_with(&quick_profile("pause = '10m'")).await;
    assert!(!ask(app.visitor(), site.url("/")).await);

    if matches!(
        app.portal().settings.database,
        botportal::internals::Database::Postgres(_)
    ) {
        let (replica, site) = (app.replica().await, app.site("example.com").await);
        let origins = [
            app.origin(),
            format!("http://{}", replica.portal.settings.server.listen)
                .parse()
                .unwrap(),
        ];
        let asks = (0..20).map(|number| {
            ask(
                Visitor::new(origins[number % 2].clone(), &[]),
                site.url("/"),
            )
        });
        assert_eq!(
            join_all(asks)
                .await
                .into_iter()
                .filter(|granted| *granted)
                .count(),
            1
        );
    }
}

#[tokio::test]
async fn while_the_portal_is_away_each_worker_keeps_its_share_of_the_pace() {
    let (mut app, one, _other) = two_mirrors(&quick_profile("")).await;
    let (site, slow, closed) = (
        app.site("example.org").await,
        app.site("example.com").await,
        app.site("example.net").await,
    );
    slow.robots("User-agent: *\nCrawl-delay: 0.25");
    // The worker must have heard how large the fleet is.
    tokio::time::sleep(Duration::from_millis(500)).await;
    one.visit(&site.url("/"), fine()).await;
    let settings = app.at_same_address(&quick_profile(""));
    app.stop().await;

    one.visit(&site.url("/"), fine()).await;
    let (start, ask) = (
        Instant::now(),
        json!({"url": slow.url("/"), "bot": "ExampleBot", "wait": 30}),
    );
    for _ in 0..4 {
        let (_, turn) = one
            .visitor()
            .api("POST turns", None, Some(ask.clone()))
            .await;
        assert_eq!(turn["allowed"], true, "{turn}");
        one.report(&slow.url("/"), &turn, fine()).await;
    }
    assert!(
        start.elapsed() >= Duration::from_millis(1500),
        "each of two workers waits twice the delay"
    );
    one.visit(
        &closed.url("/"),
        json!({"status": 429, "retry_after": 3600}),
    )
    .await;

    app.restart_with(&settings).await;
    let token = app.token("worker").await;
    let has_heard = async || {
        let gate = app
            .visitor()
            .turn(Some(&token), &closed.url("/"), "ExampleBot")
            .await;
        gate["retry_after"]
            .as_f64()
            .is_some_and(|wait| wait > 3000.0)
    };
    eventually("the portal hears of the back-off", has_heard).await;
}

#[tokio::test]
async fn an_outage_loses_no_earlier_back_off_and_no_pause_that_began_in_it() {
    let mut app = App::start_with(&quick_profile("")).await;
    let one = app.ready_worker("mirror", "one").await;
    let (closed, slow) = (app.site("example.org").await, app.site("example.com").await);
    slow.robots("User-agent: *\nCrawl-delay: 8");
    one.visit(
        &closed.url("/"),
        json!({"status": 429, "retry_after": 3600}),
    )
    .await;
    let late = app.ready_worker("mirror", "late").await;
    // This waits for an answer of the portal, and the first one brings the back-offs.
    late.visit(&app.site("example.net").await.url("/"), fine())
        .await;
    let settings = app.at_same_address(&quick_profile(""));
    app.stop().await;
    assert_about(late.wait_for(&closed.url("/")).await, 3600.0);

    let ask = json!({"url": slow.url("/"), "bot": "ExampleBot", "wait": 30});
    assert_eq!(
        late.visitor().api("POST turns", None, Some(ask)).await.1["allowed"],
        true
    );
    app.restart_with(&settings).await;
    let is_held = async || {
        app.count("paces WHERE pace NOT LIKE '%\"held_until\":0%'")
            .await
            == 1
    };
    eventually("the portal hears of the pause", is_held).await;
}

#[tokio::test]
async fn a_changed_profile_reaches_a_running_worker() {
    let mut app = App::start_with(&quick_profile("")).await;
    let (site, mirror) = (
        app.site("example.org").await,
        app.ready_worker("mirror", "one").await,
    );
    app.restart_with(
        &app.at_same_address(&quick_profile("pause = '10m'\nuser_agent = 'ExampleBot/2'")),
    )
    .await;
    let route = format!("GET gate?url={}", site.url("/"));
    let gate = async || mirror.visitor().api(&route, None, None).await.1;
    eventually("the new profile", async || gate().await["delay"] == 600.0).await;
    assert_eq!(gate().await["user_agent"], "ExampleBot/2");
    let staff = app.staff().await;
    staff
        .wait_for("/bot/admin/workers", "tbody", "Current")
        .await;
}

#[tokio::test]
async fn separate_fetch_commands_share_the_pace() {
    let app = App::start_with(&quick_profile("pause = '400ms'")).await;
    let (site, token, start) = (
        app.site("example.org").await,
        app.token("worker").await,
        Instant::now(),
    );
    let url = site.url("/");
    for ran in join_all((0..5).map(async |_| app.fetch(&token, &[&url]).await)).await {
        assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
    }
    assert_eq!(
        site.pages_at_most_every(Duration::from_millis(400), start),
        5
    );
}

#[tokio::test]
async fn a_faulty_report_is_named_and_the_others_count() {
    let app = App::start_with(&quick_profile("")).await;
    let (url, mirror) = (
        app.site("example.org").await.url("/"),
        app.ready_worker("mirror", "one").await,
    );
    let good = json!({"url": url, "bot": "ExampleBot", "at": "2027-01-01T00:00:00Z", "status": 429, "retry_after": 600});
    for (key, value) in [
        ("turn", "made up"),
        ("bot", "Stranger"),
        ("url", "ftp://example.org/"),
    ] {
        let mut faulty = good.clone();
        faulty[key] = value.into();
        let (status, problem) = mirror
            .visitor()
            .api(
                "POST fetches",
                None,
                Some(json!({"fetches": [faulty, good]})),
            )
            .await;
        assert_eq!(status, 400, "{problem}");
    }
    assert_about(mirror.wait_for(&url).await, 600.0);
}

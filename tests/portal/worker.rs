//! The gate and the fetcher, as a Rust worker and the `gate` route use them.

use std::time::Duration;

use crate::harness::{Answer, App, eventually, quick_profile};
use botportal::{
    crawler::{Failure, FetchError, Fetcher, GateReason, PortalClient, Worker},
    internals::fetcher_without_mirror,
};
use futures_util::future::join_all;
use serde_json::json;

async fn fetcher(app: &App) -> Fetcher {
    let portal = PortalClient::new(app.origin(), &app.token("worker").await).unwrap();
    fetcher_without_mirror(portal, app.portal().http.clone(), app.clock.clone()).await
}

#[track_caller]
fn assert_excluded<T: std::fmt::Debug>(result: Result<T, FetchError>) {
    let is_excluded = matches!(&result, Err(FetchError::Refused { decision, .. }) if decision.reason == GateReason::Excluded);
    assert!(is_excluded, "{result:?}");
}

#[tokio::test]
async fn a_thousand_questions_at_once_cause_one_fetch() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.serve(
        "/robots.txt",
        Answer::text("User-agent: *\nDisallow: /7").after(Duration::from_millis(100)),
    );
    for round in 1..=2 {
        let ask = async |number: usize| {
            let (url, bot) = (
                site.url(&format!("/{number}/")),
                ["ExampleBot", "Example-AI"][number % 2],
            );
            app.portal()
                .gate
                .ask(&url.parse().unwrap(), bot)
                .await
                .unwrap()
                .allowed
        };
        let answers = join_all((0..1000).map(ask)).await;
        assert_eq!(
            (
                answers.iter().filter(|allowed| !**allowed).count(),
                site.visits().len()
            ),
            (111, 2 * round),
            "robots.txt and tdmrep.json"
        );
        app.advance(3601).await;
    }
}

#[tokio::test]
async fn rules_are_kept_for_the_profiles_time_and_failures_for_a_minute() {
    let app = App::start_with(&quick_profile("robots_cache = '10m'")).await;
    let (site, token) = (app.site("example.org").await, app.token("worker").await);
    let ask = async || {
        app.api(
            &format!("GET gate?url={}", site.url("/")),
            Some(&token),
            None,
        )
        .await
        .1
    };
    site.serve("/robots.txt", Answer::status(503));
    assert_eq!(ask().await["reason"], "unreachable");
    site.robots("User-agent: *\nCrawl-delay: 2.5");
    assert_eq!(ask().await["allowed"], false);
    app.advance(61).await;
    assert_eq!(
        ask().await,
        json!({"allowed": true, "reason": "no_matching_rule", "delay": 2.5, "uses": {"search": true}, "user_agent": "ExampleBot"})
    );
    site.robots("User-agent: *\nDisallow: /");
    app.advance(500).await;
    assert_eq!(ask().await["allowed"], true);
    app.advance(101).await;
    assert_eq!(ask().await["reason"], "disallow_rule");
}

#[tokio::test]
async fn no_redirect_reaches_an_excluded_or_disallowed_address() {
    let app = App::start_with(&quick_profile("")).await;
    let (site, other, excluded) = (
        app.site("a.example").await,
        app.site("b.example").await,
        app.site("c.example").await,
    );
    app.change(&["exclusions", "add", "c.example"]).await;
    site.robots("User-agent: *\nDisallow: /private");
    site.serve("/away", Answer::redirect(&excluded.url("/")))
        .serve("/in", Answer::redirect("/private"));
    other.serve(
        "/robots.txt",
        Answer::redirect(&excluded.url("/robots.txt")),
    );
    let fetcher = fetcher(&app).await;
    assert_excluded(fetcher.get(&site.url("/away")).await);
    assert!(matches!(
        fetcher.get(&site.url("/in")).await,
        Err(FetchError::Refused { .. })
    ));
    assert!(matches!(
        fetcher.get(&other.url("/")).await,
        Err(FetchError::Refused { .. })
    ));
    assert_eq!(site.paths(), ["/robots.txt", "/away", "/in"]);
    assert_eq!(excluded.paths(), [""; 0]);
}

#[tokio::test]
async fn requests_keep_the_longest_pause_and_carry_no_cookie() {
    let app = App::start_with(&quick_profile("pause = '50ms'")).await;
    let site = app.site("example.org").await;
    site.robots("User-agent: *\nCrawl-delay: 0.3")
        .serve("/", Answer::text("Hi").header("set-cookie", "a=b"));
    let (fetcher, url, started) = (
        fetcher(&app).await,
        site.url("/"),
        std::time::Instant::now(),
    );
    for page in join_all((0..3).map(|_| fetcher.get(&url))).await {
        assert_eq!(page.unwrap().body, b"Hi");
    }
    let last = site.visits().pop().unwrap();
    assert!(last.at - started >= Duration::from_millis(600));
    assert!(!last.headers.contains_key("cookie"));
}

#[tokio::test]
async fn only_so_many_requests_run_at_once() {
    let app = App::start_with(&quick_profile("requests_at_once = 2")).await;
    let site = app.site("example.org").await;
    site.serve("/", Answer::text("Hi").after(Duration::from_millis(300)));
    let (fetcher, url) = (fetcher(&app).await, site.url("/"));
    join_all((0..3).map(|_| fetcher.get(&url))).await;
    let visits = site.visits();
    assert!(visits[3].at - visits[1].at >= Duration::from_millis(300));
}

#[tokio::test]
async fn a_removal_during_a_pause_stops_the_waiting_request() {
    let app = App::start_with(&quick_profile("pause = '4s'")).await;
    let site = app.site("example.org").await;
    let (fetcher, url) = (fetcher(&app).await, site.url("/"));
    fetcher.get(&url).await.unwrap();
    let (waiting, _) = tokio::join!(
        fetcher.get(&url),
        app.change(&["exclusions", "add", "example.org"])
    );
    assert_excluded(waiting);
    assert_eq!(site.paths(), ["/robots.txt", "/"]);
}

#[tokio::test]
async fn a_site_that_asks_for_a_break_gets_it() {
    let app = App::start_with(&quick_profile("timeout = '2s'")).await;
    let tomorrow = (app.clock.now() + Duration::from_secs(86_400))
        .strftime("%a, %d %b %Y %T GMT")
        .to_string();
    let fetcher = fetcher(&app).await;
    for (host, status, retry_after) in [("a.example", 429, "86400"), ("b.example", 503, &tomorrow)]
    {
        let site = app.site(host).await;
        site.serve(
            "/",
            Answer::status(status).header("retry-after", retry_after),
        );
        for path in ["/", "/other"] {
            let result = fetcher.get(&site.url(path)).await;
            assert!(
                matches!(result, Err(FetchError::Later(wait)) if wait.as_secs() > 86_000),
                "{result:?}"
            );
        }
        assert_eq!(site.paths(), ["/robots.txt", "/"]);
    }
    let slow = app.site("c.example").await;
    slow.serve("/", Answer::text("").after(Duration::from_secs(60)));
    assert!(matches!(
        fetcher.get(&slow.url("/")).await,
        Err(FetchError::Site(Failure::Timeout))
    ));
}

#[tokio::test]
async fn without_a_working_token_or_portal_nothing_is_fetched() {
    let mut app = App::start().await;
    let site = app.site("example.org").await;
    let (url, fetcher) = (site.url("/"), fetcher(&app).await);
    for token in ["wrong", &app.token("hoster").await] {
        assert_eq!(app.fetch(token, &[&url]).await.code, 2);
    }
    app.stop().await;
    assert!(matches!(fetcher.get(&url).await, Err(FetchError::Gate(_))));
    assert_eq!(site.paths(), [""; 0]);
}

#[tokio::test]
async fn the_check_route_refuses_what_it_cannot_answer() {
    let app = App::start().await;
    let token = app
        .change(&["token", "create", "mine", "--role", "worker"])
        .await
        .out;
    let status = async |query: &str| {
        app.api(
            &format!("GET exclusions/check?{query}"),
            Some(token.trim()),
            None,
        )
        .await
        .0
    };
    assert_eq!(status("url=https://example.org/&bot=example-ai").await, 200);
    assert_eq!(status("url=https://example.org/&bot=Stranger").await, 400);
    assert_eq!(status("url=ftp://example.org/").await, 400);
    assert_eq!(status("bot=ExampleBot").await, 400);
    app.change(&["token", "revoke", "mine"]).await;
    eventually("the revocation", async || {
        status("url=https://example.org/").await == 401
    })
    .await;
}

#[tokio::test]
async fn the_gate_allows_a_nameless_crawler_only_what_every_bot_may_fetch() {
    let app = App::start().await;
    let (site, token) = (app.site("example.org").await, app.token("worker").await);
    site.robots("User-agent: Example-AI\nDisallow: /ruled");
    app.change(&[
        "exclusions",
        "add",
        "example.org/listed",
        "--bot",
        "Example-AI",
    ])
    .await;
    for (path, is_allowed_for_all) in [("/listed", false), ("/ruled", false), ("/open", true)] {
        for (bot, expected) in [("", is_allowed_for_all), ("&bot=ExampleBot", true)] {
            let route = format!("GET gate?url={}{bot}", site.url(path));
            assert_eq!(
                app.api(&route, Some(&token), None).await.1["allowed"],
                expected,
                "{route}"
            );
        }
    }
}

#[tokio::test]
async fn many_urls_are_checked_in_order() {
    let app = App::start().await;
    app.change(&["exclusions", "add", "example.org/7"]).await;
    let portal = PortalClient::new(app.origin(), &app.token("worker").await).unwrap();
    let worker = Worker::start(portal, app.worker_settings(None))
        .await
        .unwrap();
    let mut urls = Vec::from_iter((0..600).map(|number| format!("example.org/{}", number % 300)));
    urls.push("mailto:a@example.org".into());
    let statuses = worker.check_many(&urls, "ExampleBot").unwrap();
    let is_closed = |index: &usize| !statuses[*index].is_ok_and(|status| !status.excluded);
    assert_eq!(
        Vec::from_iter((0..urls.len()).filter(is_closed)),
        [7, 307, 600]
    );
    assert!(worker.check_many(&urls, "Nobody").is_err());
}

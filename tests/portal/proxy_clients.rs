//! Crawlers that hang up, stop reading or sit idle.

use std::time::Duration;

use futures_util::future::join_all;

use crate::{
    harness::{Answer, App, Running, eventually, quick_profile},
    proxy::{outcome, with_proxy},
};

#[tokio::test]
async fn a_429_counts_though_the_crawler_has_hung_up() {
    let (app, proxy, crawler) = with_proxy(&quick_profile("")).await;
    let site = app.site("example.org").await;
    site.serve(
        "/",
        Answer::status(429)
            .header("retry-after", "600")
            .after(Duration::from_secs(1)),
    );
    tokio::select! {
        _ = crawler.get(site.url("/")).send() => {}
        () = eventually("the request", async || site.paths().contains(&"/".into())) => {}
    }
    let is_closed = async || {
        let turn = proxy.turn(&site.url("/")).await;
        turn["retry_after"]
            .as_f64()
            .is_some_and(|wait| wait > 500.0)
    };
    eventually("the back-off", is_closed).await;
}

#[tokio::test]
async fn a_crawler_that_stops_reading_gets_a_cut_body_and_closes_no_host() {
    let (app, proxy, crawler) =
        with_proxy(&quick_profile("timeout = '2s'\nrequests_at_once = 3")).await;
    let site = app.site("example.org").await;
    site.serve("/", Answer::text(vec![0; 16 << 20]));
    let stalled = join_all((0..3).map(|_| crawler.get(site.url("/")).send())).await;
    tokio::time::sleep(Duration::from_millis(2500)).await;
    for response in stalled {
        assert!(response.unwrap().bytes().await.is_err());
    }
    let turn = proxy.turn(&site.url("/")).await;
    assert_eq!(turn["allowed"], true, "{turn}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn idle_connections_make_room_for_a_request() {
    let app = App::start_with(&quick_profile("")).await;
    let (command, site) = (
        app.worker_command("proxy", "proxy").await,
        app.site("example.org").await,
    );
    let (command, mut limited) = (command.as_std(), tokio::process::Command::new("prlimit"));
    limited
        .arg("--nofile=128")
        .arg(command.get_program())
        .args(command.get_args());
    limited.envs(
        command
            .get_envs()
            .map(|(name, value)| (name, value.unwrap())),
    );
    limited.current_dir(app.folder.path()).kill_on_drop(true);
    let proxy = Running::start(limited).await.ready().await;
    let _idle = join_all((0..60).map(|_| tokio::net::TcpStream::connect(proxy.address()))).await;
    let request = app.crawler(&proxy, "proxy", "").get(site.url("/"));
    assert_eq!(
        outcome(request.timeout(Duration::from_secs(40))).await,
        "404"
    );
}

//! A mirror answers only while the portal counts on it.

use std::{fs, time::Duration};

use botportal::crawler::{PortalClient, StartError, Worker, WorkerSettings};

use crate::{
    feed::{excludes, start_worker},
    harness::{Answer, App, Proxy, Site, eventually},
};

/// A portal behind a proxy, and a worker in the folder `copy`.
async fn running_worker() -> (App, Proxy, String, Worker) {
    let (app, proxy) = (App::start().await, Proxy::start().await);
    let token = app.token("worker").await;
    proxy.lead_to(&[app.address()]);
    let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
    (app, proxy, token, worker)
}

fn cut_off(proxy: &Proxy) {
    proxy.lead_to(&[]);
    proxy.drop_connections();
}

async fn starts(origin: &str, token: &str, settings: WorkerSettings) -> bool {
    let start = Worker::start(PortalClient::new(origin, token).unwrap(), settings);
    match tokio::time::timeout(Duration::from_secs(1), start).await {
        Ok(started) => {
            started.unwrap().stop().await;
            true
        }
        Err(_) => false,
    }
}

#[tokio::test]
async fn a_copy_of_a_folder_is_another_worker_and_has_no_lease() {
    let (app, proxy, token, _original) = running_worker().await;
    let (from, to) = (
        app.folder.path().join("copy"),
        app.folder.path().join("image"),
    );
    fs::create_dir(&to).unwrap();
    for name in ["list", "name", "lease", "profile"] {
        fs::copy(from.join(name), to.join(name)).unwrap();
    }
    cut_off(&proxy);
    assert!(!starts(&proxy.origin, &token, app.worker_settings(Some("image"))).await);

    proxy.lead_to(&[app.address()]);
    let _image = start_worker(&app, &proxy.origin, &token, "image").await;
    assert_eq!(app.count("workers").await, 2);
}

#[tokio::test]
async fn a_saved_lease_is_no_use_with_an_earlier_clock_or_for_another_portal() {
    let (app, proxy) = (App::start().await, Proxy::start().await);
    let (token, ahead) = (app.token("worker").await, app.worker_settings(Some("copy")));
    ahead.clock.advance(Duration::from_secs(600));
    proxy.lead_to(&[app.address()]);
    let worker = Worker::start(
        PortalClient::new(&proxy.origin, &token).unwrap(),
        ahead.clone(),
    )
    .await
    .unwrap();
    cut_off(&proxy);
    worker.stop().await;

    let other = Proxy::start().await;
    assert!(!starts(&proxy.origin, &token, app.worker_settings(Some("copy"))).await);
    assert!(!starts(&other.origin, &token, ahead.clone()).await);
    assert!(!starts(&proxy.origin, "another portal's token", ahead.clone()).await);
    let restart = Worker::start(PortalClient::new(&proxy.origin, &token).unwrap(), ahead);
    assert!(
        tokio::time::timeout(Duration::from_secs(20), restart)
            .await
            .unwrap()
            .is_ok()
    );
}

#[tokio::test]
async fn a_folder_that_took_no_more_changes_is_not_used_after_a_restart() {
    let (app, proxy, token, worker) = running_worker().await;
    // Permissions do not bind root, so a folder in the way makes every write fail.
    let folder = app.folder.path().join("copy");
    eventually("the obstacle", async || {
        fs::create_dir(folder.join("draft")).is_ok()
    })
    .await;
    fs::rename(folder.join("list"), folder.join("old")).unwrap();
    app.change(&["exclusions", "add", "a.example"]).await;
    eventually("the confirmation", async || {
        app.count("confirmations WHERE mirrors = 1").await == 1
    })
    .await;
    cut_off(&proxy);
    worker.stop().await;
    fs::rename(folder.join("old"), folder.join("list")).unwrap();

    let settings = app.worker_settings(Some("copy"));
    let refused = Worker::start(
        PortalClient::new(&proxy.origin, &token).unwrap(),
        settings.clone(),
    );
    assert!(matches!(refused.await, Err(StartError::Folder(_))));
    fs::remove_dir(folder.join("draft")).unwrap();
    assert!(!starts(&proxy.origin, &token, settings).await);
}

#[tokio::test]
async fn a_revoked_mirror_stops_at_once_and_staff_can_release_it() {
    let mut app = App::start().await;
    let token = app
        .change(&["token", "create", "fleet", "--role", "worker"])
        .await
        .out;
    let (origin, staff) = (app.origin(), app.staff().await);
    let worker = start_worker(&app, origin.as_str(), &token, "copy").await;
    assert!(
        !staff
            .get("/bot/admin/workers")
            .await
            .body
            .contains("release it")
    );
    app.change(&["token", "revoke", "fleet"]).await;
    app.change(&["exclusions", "add", "a.example"]).await;
    eventually("the stop", async || {
        excludes(&worker, "b.example").is_none()
    })
    .await;

    let page = staff.get("/bot/admin/workers").await;
    page.assert_says("Token revoked")
        .assert_says("Waiting for workers");
    staff
        .press(&page, "It no longer runs: release it", &[])
        .await;
    staff
        .wait_for("/bot/admin/workers", "main", "No mirror was running")
        .await;

    let settings = app.worker_settings(Some("copy"));
    app.stop().await;
    worker.stop().await;
    let restart = Worker::start(PortalClient::new(origin, &token).unwrap(), settings);
    assert!(
        tokio::time::timeout(Duration::from_millis(500), restart)
            .await
            .is_err()
    );
}

#[tokio::test]
async fn a_mirror_that_restarts_while_a_proxy_answers_502_keeps_its_lease() {
    let (app, proxy) = (App::start().await, Proxy::start().await);
    let (token, outage) = (
        app.token("worker").await,
        Site::start("proxy", "127.0.0.1").await,
    );
    proxy.lead_to(&[app.address()]);
    let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
    for route in ["profile", "exclusions/changes"] {
        outage.serve(&format!("/bot/api/v1/{route}"), Answer::status(502));
    }
    proxy.lead_to(&[outage.address]);
    proxy.drop_connections();
    worker.stop().await;
    let restart = start_worker(&app, &proxy.origin, &token, "copy");
    let worker = tokio::time::timeout(Duration::from_secs(20), restart)
        .await
        .unwrap();
    assert_eq!(excludes(&worker, "a.example"), Some(false));
    assert_eq!(app.count("workers WHERE released_at IS NULL").await, 1);
}

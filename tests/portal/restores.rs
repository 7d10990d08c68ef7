//! What was removed after a backup survives its restore.

use botportal::{
    crawler::Worker,
    internals::{MirrorInsides, sql},
};
use serde_json::json;

use crate::{
    feed::{excludes, start_worker},
    harness::{App, Proxy, Visitor, eventually},
    purges::due,
};

const SETTINGS: &str = "feed.purge_grace = '0s'\nfeed.lease = '3s'";
const IMPORTS: &str = "/bot/admin/imports";

/// After a restore. The worker alone remembers an owner's removal and a slow-down by staff.
struct Restored {
    app: App,
    admin: Visitor,
    indexer: String,
    worker: Worker,
    _proxy: Proxy,
}

impl Restored {
    async fn start() -> Self {
        let (mut app, proxy) = (App::start_with(SETTINGS).await, Proxy::start().await);
        let (token, indexer) = (app.token("worker").await, app.token("indexer").await);
        let (cookies, backup) = (app.staff().await.cookies(), app.backup().await);
        proxy.lead_to(&[app.address()]);
        let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
        app.remove_as_owner("example.org").await;
        app.change(&["exclusions", "add", "slow.example", "--delay", "9"])
            .await;
        eventually("both entries", async || {
            worker.mirror().head().unwrap().tally.size == 2
        })
        .await;
        app.restart_with(&format!("{SETTINGS}\n{backup}")).await;
        proxy.lead_to(&[app.address()]);
        let admin = app.visitor().with_cookies(&cookies);
        admin
            .wait_for("/bot/admin", "main", "Mirrors still hold 2 entries")
            .await;
        Self {
            app,
            admin,
            indexer,
            worker,
            _proxy: proxy,
        }
    }

    async fn assert_whole(&self) {
        let Self { app, admin, .. } = self;
        assert!(
            !admin
                .get("/bot/admin")
                .await
                .body
                .contains("Mirrors still hold")
        );
        let list = app.run(&["exclusions", "list"]).await.out;
        assert!(
            list.contains("removed\tall\tclaim") && list.contains("9 s\tall\tstaff"),
            "{list}"
        );
        eventually("the purge", async || {
            due(app, &self.indexer).await == ["example.org"]
        })
        .await;
        let claim = app.proved("example.org").await;
        assert_eq!(
            app.request(&claim, json!({"kind": "lift"})).await["lifted"],
            1
        );
        self.until_allowed().await;
    }

    async fn until_allowed(&self) {
        eventually("the lift", async || {
            excludes(&self.worker, "example.org") == Some(false)
        })
        .await;
    }
}

#[tokio::test]
async fn the_desk_puts_back_what_mirrors_hand_in() {
    let restored = Restored::start().await;
    let (first, stale) = (
        restored.admin.get(IMPORTS).await,
        restored.admin.get(IMPORTS).await,
    );
    first.assert_says("With deletion from the index Owner");
    restored
        .admin
        .press(&first, "Put all back on the list", &[])
        .await;
    let refused = restored.admin.press(&stale, "Discard all", &[]).await;
    refused.assert_says("have changed since you opened this page");
    restored.assert_whole().await;
}

#[tokio::test]
async fn a_mirrors_file_puts_them_back_just_as_well() {
    let restored = Restored::start().await;
    restored
        .app
        .change(&["exclusions", "import", "copy/vanished.csv"])
        .await;
    restored.assert_whole().await;
}

#[tokio::test]
async fn discarding_them_reaches_the_mirrors_and_purges_nothing() {
    let restored = Restored::start().await;
    let page = restored.admin.submit(IMPORTS, "Discard all", &[]).await;
    assert!(page.texts("#vanished").is_empty());
    restored.until_allowed().await;
    assert!(restored.app.lines().is_empty());
    assert_eq!(
        restored
            .app
            .count("entries WHERE purge_after IS NOT NULL")
            .await,
        0
    );
}

#[tokio::test]
async fn only_a_worker_hands_back_and_only_what_the_feed_could_have_given() {
    let app = App::start().await;
    let (worker, indexer) = (app.token("worker").await, app.token("indexer").await);
    let cursor = app.portal().mirror.head().unwrap().cursor.to_string();
    for (token, cursor, path, bot, status) in [
        (&indexer, &*cursor, "/a", "A", 403),
        (&worker, "7-abc", "/a", "A", 400),
        (&worker, &cursor, "/a|b #claim", "A", 400),
        (&worker, &cursor, "/a", "A B", 400),
        (&worker, &cursor, "/a", "A", 200),
    ] {
        let entry = json!({"scope": "prefix", "host": "a.example", "path": path, "bots": [bot], "effect": "removed"});
        let body = json!({"cursor": cursor, "entries": [entry]});
        assert_eq!(
            app.api("POST exclusions/vanished", Some(token), Some(body))
                .await
                .0,
            status
        );
    }
    assert_eq!((app.count("vanished").await, app.lines().len()), (1, 0));
}

#[tokio::test]
async fn replicas_agree_after_a_restore_under_them() {
    let app = App::start().await;
    let running = app.replica().await;
    app.change(&["exclusions", "add", "a.example"]).await;
    botportal::internals::feed::sync(&running.portal)
        .await
        .unwrap();
    let mut tx = app.portal().db.begin().await.unwrap();
    for undo in [
        "UPDATE list_head SET sequence = 0, stamp = 0, size = 0, checksum = 0",
        "DELETE FROM list_changes WHERE sequence > 0",
        "DELETE FROM entries",
    ] {
        sql(undo).run(&mut tx).await.unwrap();
    }
    tx.commit().await.unwrap();
    let started = app.replica().await;
    let all_say = async |is_excluded| {
        let url = "https://a.example/".parse().unwrap();
        let says = |portal: &botportal::internals::Portal| {
            portal.mirror.status(&url, None).unwrap().excluded == is_excluded
        };
        eventually("agreement", async || {
            [app.portal(), &running.portal, &started.portal]
                .into_iter()
                .all(says)
        })
        .await;
    };
    all_say(true).await;
    assert_eq!(app.count("imports WHERE applied_at IS NOT NULL").await, 1);
    app.change(&["exclusions", "lift", "a.example"]).await;
    all_say(false).await;
}

#[tokio::test]
async fn after_a_restore_no_mirror_crawls_what_was_removed_since() {
    let mut app = App::start_with("feed.lease = '3s'").await;
    let (token, proxy) = (app.token("worker").await, Proxy::start().await);
    let restored = app.backup().await + "\nfeed.lease = '3s'";
    proxy.lead_to(&[app.address()]);
    let (running, resting) = (
        start_worker(&app, &proxy.origin, &token, "a").await,
        start_worker(&app, &proxy.origin, &token, "b").await,
    );
    app.change(&["exclusions", "add", "forgotten.example"])
        .await;
    eventually("both", async || {
        app.count("workers WHERE confirmed_sequence = 1").await == 2
    })
    .await;
    resting.stop().await;

    app.restart_with(&restored).await;
    app.change(&["exclusions", "add", "later.example"]).await;
    proxy.lead_to(&[app.address()]);
    let resting = start_worker(&app, &proxy.origin, &token, "b").await;
    for worker in [&running, &resting] {
        eventually("the new history", async || {
            excludes(worker, "later.example") == Some(true)
        })
        .await;
        assert_eq!(excludes(worker, "forgotten.example"), Some(true));
    }

    std::fs::remove_file(app.folder.path().join("b/vanished.csv")).unwrap();
    eventually("the discarding", async || {
        excludes(&resting, "forgotten.example") == Some(false)
    })
    .await;
    app.change(&["exclusions", "import", "a/vanished.csv"])
        .await;
    assert!(app.is_excluded("forgotten.example"));
    eventually("the file's end", async || {
        !app.folder.path().join("a/vanished.csv").exists()
    })
    .await;
    app.change(&["exclusions", "lift", "forgotten.example"])
        .await;
    eventually("the lift", async || {
        excludes(&running, "forgotten.example") == Some(false)
    })
    .await;
}

#[tokio::test]
async fn an_owners_lift_reaches_a_vanished_entry() {
    let restored = Restored::start().await;
    let (app, claim) = (&restored.app, restored.app.proved("example.org").await);
    let page = app.visitor().get(&claim.url).await;
    page.assert_says("Some of our servers still obey it");
    assert!(!page.text("h1").contains("Nothing is excluded"));
    assert_eq!(
        app.request(&claim, json!({"kind": "lift"})).await["lifted"],
        1
    );
    restored.until_allowed().await;
    restored
        .admin
        .submit(IMPORTS, "Put all back on the list", &[])
        .await;
    assert_eq!(app.lines(), ["domain slow.example * slowed 9"]);
}

#[tokio::test]
async fn a_mirror_that_missed_the_repair_and_a_lift_brings_nothing_back() {
    let (mut app, proxy) = (App::start().await, Proxy::start().await);
    let (token, backup) = (app.token("worker").await, app.backup().await);
    app.change(&["exclusions", "add", "a.example"]).await;
    proxy.lead_to(&[app.address()]);
    start_worker(&app, &proxy.origin, &token, "copy")
        .await
        .stop()
        .await;
    app.restart_with(&backup).await;
    for step in ["add", "lift"] {
        app.change(&["exclusions", step, "a.example"]).await;
    }
    proxy.lead_to(&[app.address()]);
    let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
    eventually("the lift", async || {
        excludes(&worker, "a.example") == Some(false)
    })
    .await;
    assert_eq!(app.count("vanished").await, 0);
}

use botportal::internals::{MirrorInsides, open_purges, workers};
use serde_json::{Value, json};
use sqlx::Connection;

use crate::harness::{App, Ran, finish};

pub async fn due(app: &App, indexer: &str) -> Vec<String> {
    let (_, answer) = app.api("GET purges", Some(indexer), None).await;
    let host = |purge: &Value| purge["host"].as_str().unwrap().to_owned();
    answer["purges"]
        .as_array()
        .unwrap()
        .iter()
        .map(host)
        .collect()
}

/// Says as `worker` that it has applied the list as it stands.
async fn confirm_list(app: &App, token: &str, worker: &str) {
    let cursor = app.portal().mirror.head().unwrap().cursor;
    let route = format!("GET exclusions/changes?cursor={cursor}&worker={worker}");
    assert_eq!(app.api(&route, Some(token), None).await.0, 200);
}

pub async fn purge(app: &App, indexer: &str, command: &[&str]) -> Ran {
    let origin = app.origin();
    finish(app.command(
        &[&["purge", "--portal", origin.as_str(), "--"], command].concat(),
        indexer,
    ))
    .await
}

#[tokio::test]
async fn a_purge_waits_for_every_live_mirror_and_then_for_the_grace_period() {
    let app = App::start().await;
    let (worker, indexer) = (app.token("worker").await, app.token("indexer").await);
    for name in ["prompt", "silent", "leaving"] {
        confirm_list(&app, &worker, name).await;
    }
    let claim = app.remove_as_owner("example.org").await;
    assert_eq!(
        app.api("DELETE workers/leaving", Some(&worker), None)
            .await
            .0,
        200
    );
    app.advance(3000).await;
    confirm_list(&app, &worker, "prompt").await;
    assert_eq!(due(&app, &indexer).await, [""; 0]);
    app.visitor()
        .get(&claim.url)
        .await
        .assert_says("Waiting for workers to confirm");

    app.advance(601).await;
    assert_eq!(due(&app, &indexer).await, [""; 0]);
    app.visitor()
        .get(&claim.url)
        .await
        .assert_says("Confirmed by 1 worker");
    app.advance(601).await;
    assert_eq!(due(&app, &indexer).await, ["example.org"]);
}

#[tokio::test]
async fn only_standing_removals_for_a_bot_with_an_index_are_purged() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    for arguments in [
        &["now.example", "--now"][..],
        &["later.example"],
        &["lifted.example", "--now"],
        &["ai.example", "--now", "--bot", "Example-AI"],
        &["paused.example", "--now", "--until", "2099-01-01"],
    ] {
        app.change(&[&["exclusions", "add"], arguments].concat())
            .await;
    }
    app.change(&["exclusions", "lift", "lifted.example"]).await;
    app.write("list", "imported.example");
    app.change(&["exclusions", "import", "list"]).await;
    let indexer = app.token("indexer").await;
    assert_eq!(due(&app, &indexer).await, ["now.example"]);
    app.change(&["exclusions", "import", "list", "--purge"])
        .await;
    app.advance(3601).await;
    assert_eq!(
        due(&app, &indexer).await,
        ["now.example", "later.example", "imported.example"]
    );
}

#[tokio::test]
async fn the_owner_reads_deleted_only_once_every_indexer_has_confirmed() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    let (first, second) = (app.token("indexer").await, app.token("indexer").await);
    let claim = app.remove_as_owner("example.org").await;
    let timeline = async || app.visitor().get(&claim.url).await.text(".timeline .done");
    assert_eq!(
        purge(
            &app,
            &first,
            &["sh", "-c", "cat >> seen; echo working; echo 3"]
        )
        .await
        .code,
        0
    );
    let seen: Value =
        serde_json::from_slice(&std::fs::read(app.folder.path().join("seen")).unwrap()).unwrap();
    assert!(seen["id"].is_i64());
    assert_eq!(
        seen,
        json!({"id": seen["id"], "scope": "domain", "host": "example.org", "path": null, "bots": ["ExampleBot"]})
    );
    assert!(!timeline().await.contains("Deleted") && !timeline().await.contains("worker"));

    assert_eq!(purge(&app, &second, &["false"]).await.code, 2);
    assert_eq!(
        (
            due(&app, &first).await.len(),
            due(&app, &second).await.len()
        ),
        (0, 1)
    );
    let flaky = "test -e tried && echo 4 || { touch tried; exit 1; }";
    assert_eq!(purge(&app, &second, &["sh", "-c", flaky]).await.code, 0);
    let lines = app.visitor().get(&claim.url).await.texts(".done .store");
    assert!(
        lines[0].ends_with("3 pages") && lines[1].ends_with("4 pages"),
        "{lines:?}"
    );
    assert_eq!(
        app.show(&claim).await["requests"][0]["deletion"]["pages"],
        Value::Null
    );
}

#[tokio::test]
async fn with_no_indexer_staff_confirm_by_hand_and_it_is_labelled_so() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    let (claim, staff) = (app.remove_as_owner("example.org").await, app.staff().await);
    workers::settle(app.portal()).await.unwrap();
    let done = staff
        .submit("/bot/admin/workers", "I have deleted it", &[])
        .await;
    done.assert_says("Nothing waits to be deleted");
    app.visitor()
        .get(&claim.url)
        .await
        .assert_says("Confirmed by hand");
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_example_deletes_from_a_real_fts5_index() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    let file =
        sqlx::sqlite::SqliteConnectOptions::new().filename(app.folder.path().join("index.db"));
    let mut index = sqlx::SqliteConnection::connect_with(&file.create_if_missing(true))
        .await
        .unwrap();
    sqlx::raw_sql("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, body)")
        .execute(&mut index)
        .await
        .unwrap();
    let kept = [
        "https://smart.example/",
        "https://shop.example/cartoons",
        "https://shop.example/a?id=77",
    ];
    let gone = [
        "https://art.example/",
        "http://www.art.example:8080/x",
        "https://shop.example/%63art/x",
        "https://shop.example/a?id=7",
    ];
    for url in kept.iter().chain(&gone) {
        sqlx::query("INSERT INTO pages VALUES ($1, 'Title', 'findable')")
            .bind(url)
            .execute(&mut index)
            .await
            .unwrap();
    }
    for target in ["art.example", "shop.example/cart", "shop.example/a?id=7"] {
        app.change(&["exclusions", "add", target, "--now"]).await;
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/purge_fts5.py");
    let ran = purge(
        &app,
        &app.token("indexer").await,
        &["python3", script, "index.db"],
    )
    .await;
    assert!(
        ran.out.starts_with("purged\tart.example\t2 pages\n"),
        "{}{}",
        ran.out,
        ran.err
    );
    let found =
        sqlx::query_scalar::<_, String>("SELECT url FROM pages WHERE pages MATCH 'findable'");
    assert_eq!(found.fetch_all(&mut index).await.unwrap(), kept);
}

#[tokio::test]
async fn the_desk_sees_an_old_purge_open_again_for_a_new_indexer_and_not_for_an_undo() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    let open = async || {
        open_purges::list(app.portal(), i64::MAX, 100)
            .await
            .unwrap()
            .len()
    };
    let confirm_all = async |token: &str| {
        workers::settle(app.portal()).await.unwrap();
        assert_eq!(purge(&app, token, &["true"]).await.code, 0);
    };
    let first = app.token("indexer").await;
    for list in ["a.example", "a.example\nb.example"] {
        app.write("list.txt", list);
        app.change(&["exclusions", "import", "list.txt", "--purge"])
            .await;
    }
    app.change(&["exclusions", "add", "c.example", "--now"])
        .await;
    assert_eq!([open().await, open().await], [3, 3]);
    confirm_all(&first).await;
    assert_eq!(open().await, 0);
    app.change(&["exclusions", "undo", "1"]).await;
    assert_eq!(open().await, 0);
    app.token("indexer").await;
    assert_eq!(open().await, 3);
}

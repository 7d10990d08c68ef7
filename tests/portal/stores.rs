//! What a store has confirmed survives changes to its tokens, to other stores, and a restore.

use serde_json::{Value, json};

use crate::{
    harness::{App, Claim},
    purges::{due, purge},
};

const NO_GRACE: &str = "feed.purge_grace = '0s'";

async fn store(app: &App, name: &str) -> String {
    let created = app
        .change(&["token", "create", name, "--role", "indexer"])
        .await;
    created.out.trim().to_owned()
}

async fn deleted_at(app: &App, claim: &Claim) -> Value {
    app.show(claim).await["requests"][0]["deletion"]["at"].clone()
}

#[tokio::test]
async fn only_retiring_a_store_ends_its_purges() {
    let app = App::start_with(NO_GRACE).await;
    let (search, _) = (store(&app, "search").await, store(&app, "cache").await);
    let (claim, staff) = (app.remove_as_owner("example.org").await, app.staff().await);
    purge(&app, &search, &["true"]).await;
    app.change(&["token", "revoke", "cache"]).await;
    assert_eq!(deleted_at(&app, &claim).await, Value::Null);
    staff
        .get("/bot/admin/workers")
        .await
        .assert_says("cache: not confirmed yet");
    assert_eq!(
        app.run(&["store", "list"]).await.out,
        "search\ncache\tno token, so its purges wait\n"
    );

    let cache = store(&app, "cache").await;
    assert_eq!(due(&app, &cache).await, ["example.org"]);
    staff
        .submit(
            "/bot/admin/tokens",
            "Yes, cache holds no pages any more",
            &[],
        )
        .await;
    assert_eq!(app.api("GET purges", Some(&cache), None).await.0, 401);
    let receipt = app.visitor().get(&claim.url).await;
    receipt
        .assert_says("Deleted from the index")
        .assert_says("cache: not confirmed; out of use");
    staff
        .get("/bot/admin/workers")
        .await
        .assert_says("Nothing waits to be deleted");
    assert_eq!(app.run(&["store", "retire", "cache"]).await.code, 2);
}

#[tokio::test]
async fn a_recorded_time_survives_a_new_secret_a_new_token_and_a_new_store() {
    let app = App::start_with(NO_GRACE).await;
    let (first, claim) = (
        store(&app, "search").await,
        app.remove_as_owner("example.org").await,
    );
    purge(&app, &first, &["true"]).await;
    let recorded = deleted_at(&app, &claim).await;
    assert!(recorded.is_string());
    app.advance(60).await;

    let rotated = app.change(&["token", "rotate", "search"]).await.out;
    assert_eq!(due(&app, rotated.trim()).await, [""; 0]);
    app.change(&["token", "revoke", "search"]).await;
    assert_eq!(due(&app, &store(&app, "search").await).await, [""; 0]);
    app.advance(60).await;
    let late = store(&app, "archive").await;
    assert_eq!(deleted_at(&app, &claim).await, recorded);
    app.visitor()
        .get(&claim.url)
        .await
        .assert_says("archive: not confirmed yet");
    purge(&app, &late, &["true"]).await;
    assert_eq!(deleted_at(&app, &claim).await, recorded);
}

#[tokio::test]
async fn a_store_that_succeeds_a_retired_one_takes_over_its_open_purges() {
    let app = App::start_with(NO_GRACE).await;
    let (search, _) = (store(&app, "search").await, store(&app, "old").await);
    let claim = app.remove_as_owner("example.org").await;
    purge(&app, &search, &["true"]).await;
    let successor = store(&app, "successor").await;
    app.change(&["store", "retire", "old"]).await;
    assert_eq!(deleted_at(&app, &claim).await, Value::Null);
    purge(&app, &successor, &["true"]).await;
    let shown = app.show(&claim).await["requests"][0].clone();
    assert!(shown["deletion"]["at"].is_string());
    assert_eq!(shown["deletion"]["at"], shown["stores"][2]["confirmed_at"]);

    store(&app, "trial").await;
    app.change(&["store", "retire", "trial"]).await;
    assert_eq!(app.show(&claim).await["requests"][0], shown);
}

#[tokio::test]
async fn after_a_rotation_the_old_secret_works_for_a_day_unless_it_ends_now() {
    let app = App::start().await;
    let status = async |token: &str| app.api("GET exclusions", Some(token.trim()), None).await.0;
    let first = store(&app, "search").await;
    let second = app
        .change(&["token", "rotate", "search", "--now"])
        .await
        .out;
    assert_eq!([status(&first).await, status(&second).await], [401, 200]);
    let lost = app.change(&["token", "rotate", "search"]).await.out;
    let page = app
        .staff()
        .await
        .submit("/bot/admin/tokens", "New secret", &[])
        .await;
    let third = page.text("#once code");
    for secret in [&second, &lost, &third] {
        assert_eq!(status(secret).await, 200);
    }
    app.advance(86_401).await;
    crate::harness::eventually("the end", async || status(&second).await == 401).await;
    assert_eq!(status(&third).await, 200);
}

#[tokio::test]
async fn a_confirmation_from_before_a_restore_fits_no_other_purge() {
    let mut app = App::start_with(NO_GRACE).await;
    let (indexer, restored) = (store(&app, "search").await, app.backup().await);
    app.remove_as_owner("example.org").await;
    let (_, running) = app.api("GET purges", Some(&indexer), None).await;
    app.restart_with(&format!("{NO_GRACE}\n{restored}")).await;
    app.remove_as_owner("example.com").await;
    assert_eq!(due(&app, &indexer).await, ["example.com"]);
    let route = format!("POST purges/{}", running["purges"][0]["id"]);
    assert_eq!(
        app.api(&route, Some(&indexer), Some(json!({}))).await.0,
        404
    );
    assert_eq!(due(&app, &indexer).await, ["example.com"]);
}

#[tokio::test]
async fn a_purge_that_is_not_due_cannot_be_confirmed() {
    let mut app = App::start_with(NO_GRACE).await;
    let indexer = store(&app, "search").await;
    app.remove_as_owner("example.org").await;
    let (_, answer) = app.api("GET purges", Some(&indexer), None).await;
    app.restart_with("").await;
    let route = format!("POST purges/{}", answer["purges"][0]["id"]);
    assert_eq!(
        app.api(&route, Some(&indexer), Some(json!({}))).await.0,
        404
    );
}

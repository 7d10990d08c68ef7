//! Entries keep binding a bot when it is renamed, and stop when it is retired.

use serde_json::{Value, json};

use crate::{
    feed::start_worker,
    harness::{App, Claim, Proxy, eventually, two_bots},
};

use botportal::internals::MirrorInsides;

fn profile(operator: &str, search: &str) -> String {
    two_bots(operator, search, "name = 'Other'")
}

const OLD: &str = "name = 'OldBot'";
const UNEXPLAINED: &str = "name = 'NewBot'";
const RENAMED: &str = "name = 'NewBot'\nformer_names = ['OldBot']";

async fn removed_for_old_bot() -> (App, Claim) {
    let app = App::start_with(&profile("", OLD)).await;
    let claim = app.proved("example.org").await;
    app.request(&claim, json!({"kind": "remove", "bots": ["OldBot"]}))
        .await;
    (app, claim)
}

async fn purged_bots(app: &App, indexer: &str) -> Value {
    app.api("GET purges", Some(indexer), None).await.1["purges"][0]["bots"].clone()
}

#[tokio::test]
async fn an_unknown_name_binds_every_bot_until_the_profile_explains_it() {
    let (mut app, claim) = removed_for_old_bot().await;
    let (cookies, indexer) = (app.staff().await.cookies(), app.token("indexer").await);
    let (_, first) = app.api("GET purges", Some(&indexer), None).await;
    for (settings, bots, shown, purged) in [
        (profile("", UNEXPLAINED), "*", "all bots", "NewBot"),
        (profile("", RENAMED), "OldBot,NewBot", "NewBot", "NewBot"),
        (
            profile("retired_bots = ['oldbot']", UNEXPLAINED),
            "OldBot",
            "OldBot",
            "OldBot",
        ),
    ] {
        app.restart_with(&settings).await;
        // The line is all that a mirror of any version goes by.
        assert_eq!(app.lines(), [format!("domain example.org {bots} removed")]);
        let page = app
            .visitor()
            .get(claim.url.split_at(claim.url.find("/bot/").unwrap()).1)
            .await;
        assert_eq!(
            page.text("#now .entries span"),
            format!("No visits, for {shown}")
        );
        assert_eq!(purged_bots(&app, &indexer).await, json!([purged]));
        let home = app
            .visitor()
            .with_cookies(&cookies)
            .get("/bot/admin")
            .await
            .text("main");
        for report in [home, app.run(&["doctor"]).await.out] {
            assert_eq!(report.contains("for OldBot"), bots == "*", "{report}");
        }
    }
    let route = format!("POST purges/{}", first["purges"][0]["id"]);
    assert_eq!(
        app.api(&route, Some(&indexer), Some(json!({}))).await.0,
        200
    );
}

#[tokio::test]
async fn running_mirrors_follow_a_renaming_for_imported_entries_too() {
    let (mut app, proxy) = (
        App::start_with(&profile("", OLD)).await,
        Proxy::start().await,
    );
    app.write(
        "list.csv",
        "target,scope,bots,effect\na.example,domain,OldBot,removed\nb.example,domain,,removed",
    );
    app.change(&["exclusions", "import", "list.csv"]).await;
    proxy.lead_to(&[app.address()]);
    let worker = start_worker(&app, &proxy.origin, &app.token("worker").await, "copy").await;
    app.restart_with(&profile("", RENAMED)).await;
    proxy.lead_to(&[app.address()]);
    let excludes = |bot| {
        worker
            .mirror()
            .status(&"https://a.example/".parse().unwrap(), Some(bot))
            .unwrap()
            .excluded
    };
    eventually("the new name", async || excludes("NewBot")).await;
    assert!(excludes("OldBot") && !excludes("Other"));

    let again = app
        .change(&["exclusions", "import", "list.csv", "--json"])
        .await
        .json();
    assert_eq!(again["added"], 0);
    for import in 1..=again["import"].as_i64().unwrap() {
        app.change(&["exclusions", "undo", &import.to_string()])
            .await;
    }
    eventually("the undo", async || !excludes("NewBot")).await;
}

#[tokio::test]
async fn an_owner_replaces_and_lifts_under_the_new_name() {
    let (mut app, claim) = removed_for_old_bot().await;
    app.restart_with(&profile("", RENAMED)).await;
    let slow =
        |replace| json!({"kind": "slow", "delay": 5, "bots": ["NewBot"], "replace": replace});
    assert_eq!(app.ask(&claim, slow(false)).await.0, 400);
    app.request(&claim, slow(true)).await;
    assert_eq!(app.lines(), ["domain example.org NewBot,OldBot slowed 5"]);
    app.request(&claim, json!({"kind": "lift", "bots": ["oldbot"]}))
        .await;
    assert!(app.lines().is_empty());
}

#[tokio::test]
async fn a_request_that_waited_through_a_renaming_purges_only_once_its_bot_is_known() {
    let mut app = App::start_with(&profile("", OLD)).await;
    let wish = json!({"kind": "remove", "bots": ["OldBot"]});
    let claim = app
        .claim_with(json!({"domain": "example.org", "request": wish}))
        .await;
    let indexer = app.token("indexer").await;
    app.restart_with(&profile("", UNEXPLAINED)).await;
    app.prove(claim).await;
    assert_eq!(app.lines(), ["domain example.org * removed"]);
    assert_eq!(purged_bots(&app, &indexer).await, Value::Null);
    app.restart_with(&profile("", RENAMED)).await;
    assert_eq!(purged_bots(&app, &indexer).await, json!(["NewBot"]));
}

#[tokio::test]
async fn an_entry_made_with_another_profile_is_widened_by_the_running_portal() {
    let app = App::start_with(&profile("", RENAMED)).await;
    for (search, bot, site) in [
        (OLD, "OldBot", "a.example"),
        ("name = 'Third'", "Third", "b.example"),
    ] {
        app.write("own.toml", profile("", search));
        app.change(&["exclusions", "add", site, "--bot", bot]).await;
    }
    let expected = [
        "domain a.example OldBot,NewBot removed",
        "domain b.example * removed",
    ];
    eventually("the widening", async || app.lines() == expected).await;
}

#[tokio::test]
async fn an_entry_for_a_retired_bot_is_in_no_answer_for_any_bot() {
    let (mut app, _) = removed_for_old_bot().await;
    app.restart_with(&profile("retired_bots = ['OldBot']", UNEXPLAINED))
        .await;
    let answer = app
        .api(
            "GET exclusions/check?url=example.org",
            Some(&app.token("worker").await),
            None,
        )
        .await;
    assert_eq!(answer.1, json!({"excluded": false}));
    assert_eq!(
        app.run(&["exclusions", "export", "--format", "domains"])
            .await
            .out,
        ""
    );
}

#[tokio::test]
async fn a_restore_that_takes_back_a_renaming_loses_nothing() {
    for changed in [UNEXPLAINED, RENAMED] {
        let ((mut app, _), proxy) = (removed_for_old_bot().await, Proxy::start().await);
        let (token, backup) = (app.token("worker").await, app.backup().await);
        app.restart_with(&profile("", changed)).await;
        proxy.lead_to(&[app.address()]);
        let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
        app.restart_with(&format!("{backup}\n{}", profile("", OLD)))
            .await;
        proxy.lead_to(&[app.address()]);
        eventually("the old history", async || {
            worker.mirror().head().ok() == app.portal().mirror.head().ok()
        })
        .await;
        assert!(worker.mirror().vanished().is_none(), "{changed}");
    }
}

#[tokio::test]
async fn a_vanished_entry_follows_a_renaming_and_a_retirement_and_can_be_lifted() {
    let (mut app, proxy) = (
        App::start_with(&profile("", &format!("{OLD}\nformer_names = ['Gone']"))).await,
        Proxy::start().await,
    );
    let (token, backup) = (app.token("worker").await, app.backup().await);
    app.write(
        "list.csv",
        "target,scope,bots,effect\na.example,domain,OldBot Gone,removed",
    );
    app.change(&["exclusions", "import", "list.csv"]).await;
    proxy.lead_to(&[app.address()]);
    start_worker(&app, &proxy.origin, &token, "copy")
        .await
        .stop()
        .await;

    app.restart_with(&format!(
        "{backup}\n{}",
        profile("retired_bots = ['Gone']", RENAMED)
    ))
    .await;
    proxy.lead_to(&[app.address()]);
    let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
    let excludes = |bot| {
        worker
            .mirror()
            .status(&"https://a.example/".parse().unwrap(), Some(bot))
            .unwrap()
            .excluded
    };
    assert!(excludes("NewBot") && !excludes("Other"));
    app.change(&["exclusions", "import", "copy/vanished.csv"])
        .await;
    app.change(&["exclusions", "lift", "a.example"]).await;
    eventually("the lift", async || !excludes("NewBot")).await;
}

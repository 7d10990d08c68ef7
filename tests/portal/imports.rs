use botportal::internals::{Actor, imports};
use serde_json::{Value, json};

use crate::{
    harness::{App, Page},
    purges::{due, purge},
};

async fn import(app: &App, text: &str, flags: &[&str]) -> Value {
    app.write("list.txt", text);
    app.change(&[&["exclusions", "import", "list.txt", "--json"], flags].concat())
        .await
        .json()
}

async fn undo(app: &App, report: &Value) {
    app.change(&["exclusions", "undo", &report["import"].to_string()])
        .await;
}

async fn listed(app: &App) -> String {
    app.change(&["exclusions", "export", "--format", "domains"])
        .await
        .out
        .replace('\n', " ")
}

#[tokio::test]
async fn a_dry_run_and_a_bad_file_change_nothing_and_a_repeat_adds_nothing() {
    let app = App::start().await;
    let dry = import(&app, "a.example\nco.uk", &["--dry-run"]).await;
    let skipped = json!([{"line": 2, "reason": "public_suffix", "text": "co.uk"}]);
    assert_eq!(
        dry,
        json!({"import": null, "added": 1, "already_listed": 0, "skipped": skipped})
    );
    assert_eq!(listed(&app).await, "");

    let (first, again) = (
        import(&app, "a.example", &[]).await,
        import(&app, "0.0.0.0 a.example", &[]).await,
    );
    assert_eq!(
        (&again["import"], &again["added"]),
        (&first["import"], &json!(0))
    );
    for text in ["", "<html>", "nothing here"] {
        app.write("bad.txt", text);
        assert_eq!(app.run(&["exclusions", "import", "bad.txt"]).await.code, 2);
    }
    assert_eq!(
        app.run(&["exclusions", "list", "--json"])
            .await
            .json()
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[tokio::test]
async fn undoing_an_import_keeps_what_anyone_else_lists() {
    let app = App::start().await;
    app.remove_as_owner("owned.example").await;
    let first = import(
        &app,
        "owned.example\nboth.example\nfirst.example\nlifted.example",
        &[],
    )
    .await;
    let second = import(&app, "both.example\nsecond.example", &[]).await;
    assert_eq!(
        (&second["added"], &second["already_listed"]),
        (&json!(1), &json!(1))
    );
    app.change(&["exclusions", "lift", "lifted.example"]).await;

    undo(&app, &first).await;
    assert_eq!(
        listed(&app).await,
        "both.example owned.example second.example "
    );
    assert!(app.is_excluded("both.example") && !app.is_excluded("first.example"));
    undo(&app, &second).await;
    assert_eq!(listed(&app).await, "owned.example ");
    assert_eq!(app.run(&["exclusions", "undo", "1"]).await.code, 2);
}

#[tokio::test]
async fn a_lifted_name_stays_lifted_when_one_of_its_two_imports_is_undone() {
    for shared in ["", "kept.example "] {
        let app = App::start().await;
        let first = import(&app, &format!("lifted.example {shared}first.example"), &[]).await;
        let second = import(&app, &format!("lifted.example {shared}second.example"), &[]).await;
        app.change(&["exclusions", "lift", "lifted.example"]).await;
        undo(&app, &first).await;
        assert_eq!(listed(&app).await, format!("{shared}second.example "));
        assert!(app.is_excluded("second.example") && !app.is_excluded("lifted.example"));
        undo(&app, &second).await;
        assert_eq!(listed(&app).await, "");
    }
}

#[tokio::test]
async fn a_large_import_is_invisible_until_its_commit_and_lets_owners_through() {
    let app = App::start().await;
    let entries = (0..25_000).map(|number| {
        format!("domain site{number}.example * removed")
            .parse()
            .unwrap()
    });
    let plan = imports::Plan::of(app.portal(), entries.collect(), false)
        .await
        .unwrap();
    let (staged, actor) = (tokio::sync::Notify::new(), Actor::Command);
    let mut import = Box::pin(imports::apply(app.portal(), &actor, "large", &plan, |_| {
        staged.notify_one()
    }));
    tokio::select! {
        _ = &mut import => panic!("staged in one go"),
        () = staged.notified() => {}
    }
    app.remove_as_owner("owned.example").await;
    assert_eq!(listed(&app).await, "owned.example ");
    let id = import.await.unwrap();
    app.advance(0).await;
    assert!(app.is_excluded("site0.example") && app.is_excluded("site24999.example"));

    undo(&app, &json!({"import": id})).await;
    app.advance(86_401).await;
    imports::delete_leftovers(app.portal()).await.unwrap();
    assert_eq!(app.count("entries").await, 1);
    assert_eq!(listed(&app).await, "owned.example ");
}

#[tokio::test]
async fn an_export_never_blocks_less_unless_told_that_it_may() {
    let app = App::start().await;
    let token = app.token("indexer").await;
    app.change(&[
        "exclusions",
        "add",
        "a.example",
        "--until",
        "31.12.2099",
        "--bot",
        "example-ai",
    ])
    .await;
    app.change(&["exclusions", "add", "b.example/shop"]).await;
    let refused = app
        .run(&["exclusions", "export", "--format", "squid"])
        .await;
    assert!(refused.code == 2 && refused.out.is_empty() && refused.err.contains("b.example/shop"));
    assert_eq!(
        app.run(&["exclusions", "export", "--format", "squid", "--partial"])
            .await
            .out,
        ".a.example\n"
    );

    assert_eq!(
        app.api("GET exclusions?format=squid", Some(&token), None)
            .await
            .0,
        400
    );
    let request = app
        .visitor()
        .request("GET", "/bot/api/v1/exclusions?format=nutch&bot=ExampleBot");
    let text = Page::from(request.bearer_auth(token)).await.body;
    assert_eq!(text, "Host b.example\n  DenyPath ^/shop(/|$)\n");
}

#[tokio::test]
async fn a_full_list_takes_no_more_from_staff() {
    let mut app = App::start().await;
    app.write("list.txt", "a.example");
    let full = botportal::internals::sql("UPDATE list_head SET size = 10000000");
    app.portal().db.write(full).await.unwrap();
    app.stop().await;
    for arguments in [
        &["exclusions", "add", "a.example"][..],
        &["exclusions", "import", "list.txt", "--dry-run"],
    ] {
        let ran = app.run(arguments).await;
        assert!(
            ran.code == 2 && ran.err.contains("10 million"),
            "{}",
            ran.err
        );
    }
}

#[tokio::test]
async fn a_repeat_costs_its_difference_and_an_undo_repeats_no_purge() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    let (indexer, mut reports) = (app.token("indexer").await, Vec::new());
    let common: String = (0..20)
        .map(|number| format!("site{number}.example\n"))
        .collect();
    for round in 0..4 {
        reports.push(import(&app, &format!("{common}new{round}.example"), &["--purge"]).await);
    }
    assert_eq!(
        (app.count("entries").await, app.count("import_shares").await),
        (24, 3)
    );
    purge(&app, &indexer, &["true"]).await;
    let (_, whole) = app.api("GET exclusions", Some(&indexer), None).await;

    undo(&app, &reports[0]).await;
    assert_eq!(
        (app.lines().len(), due(&app, &indexer).await.len()),
        (23, 0)
    );
    let route = format!(
        "GET exclusions/changes?cursor={}",
        whole["cursor"].as_str().unwrap()
    );
    let changes = app.api(&route, Some(&indexer), None).await.1["changes"].take();
    assert_eq!(
        (
            changes.as_array().unwrap().len(),
            &changes[0]["entry"]["host"]
        ),
        (1, &json!("new0.example"))
    );
    // A mirror that has seen none of it gets the split import as it was added.
    let (_, all) = app
        .api("GET exclusions/changes?cursor=0-0", Some(&indexer), None)
        .await;
    assert_eq!(all["changes"].as_array().unwrap().len(), 25);
    for (report, left) in reports[1..].iter().zip([22, 21, 0]) {
        undo(&app, report).await;
        assert_eq!(app.lines().len(), left);
    }
}

#[tokio::test]
async fn undoing_the_only_import_that_purges_ends_its_open_purges() {
    let app = App::start_with("feed.purge_grace = '0s'").await;
    let (indexer, purging) = (
        app.token("indexer").await,
        import(&app, "a.example b.example", &["--purge"]).await,
    );
    import(&app, "a.example c.example", &[]).await;
    import(&app, "b.example d.example", &["--purge"]).await;
    let (_, running) = app.api("GET purges", Some(&indexer), None).await;
    undo(&app, &purging).await;
    let route = format!("POST purges/{}", running["purges"][0]["id"]);
    assert_eq!(
        app.api(&route, Some(&indexer), Some(json!({}))).await.0,
        200
    );
    assert_eq!(
        due(&app, &app.token("indexer").await).await,
        ["b.example", "d.example"]
    );
    assert_eq!(app.lines().len(), 4);
    assert_eq!(due(&app, &indexer).await, ["b.example", "d.example"]);
}

#[tokio::test]
async fn a_file_imported_again_after_a_lift_outlasts_the_import_in_between() {
    let app = App::start().await;
    import(&app, "a.example", &[]).await;
    app.change(&["exclusions", "lift", "a.example"]).await;
    let between = import(&app, "a.example b.example", &[]).await;
    import(&app, "a.example", &[]).await;
    undo(&app, &between).await;
    assert_eq!(listed(&app).await, "a.example ");
}

#[tokio::test]
async fn an_import_whose_shared_entries_were_undone_meanwhile_changes_nothing() {
    let app = App::start().await;
    let first = import(&app, "a.example", &[]).await;
    let entries = imports::read(app.portal(), b"a.example b.example", Default::default())
        .unwrap()
        .entries;
    let plan = imports::Plan::of(app.portal(), entries, false)
        .await
        .unwrap();
    undo(&app, &first).await;
    let refusal = imports::apply(app.portal(), &Actor::Command, "late", &plan, |_| ()).await;
    assert!(refusal.unwrap_err().to_string().contains("Try again"));
    assert_eq!(listed(&app).await, "");
}

//! What version 0.1.0 stored.

use botportal::internals::{Entry, Tally, sql};

use crate::harness::{App, STAFF_EMAIL, STAFF_PASSWORD};

/// The portal on a database of version 0.1.0, with more rows.
async fn released_database(more: &str) -> App {
    let mut app = App::start().await;
    let path = app.folder.path().join("old.db");
    let options = sqlx::sqlite::SqliteConnectOptions::new()
        .filename(path)
        .create_if_missing(true);
    let mut connection = sqlx::ConnectOptions::connect(&options).await.unwrap();
    sqlx::raw_sql(sqlx::AssertSqlSafe(
        include_str!("stored/0.1.0.sql").to_owned() + more,
    ))
    .execute(&mut connection)
    .await
    .unwrap();
    app.restart_with("database.url = 'sqlite://old.db'").await;
    app
}

#[tokio::test]
async fn indexers_of_version_0_1_0_become_stores_with_their_first_confirmations() {
    let app = released_database(
        "INSERT INTO api_tokens VALUES (2, 'search', 'indexer', 'a', 1, 50), (3, 'search', 'indexer', 'b', 60, NULL), (4, 'gone', 'indexer', 'c', 1, 70);
         INSERT INTO purges VALUES (1, 2, 10, 5), (1, 3, 80, 0), (2, 3, 90, 7);",
    )
    .await;
    assert_eq!(app.run(&["store", "list"]).await.out, "search\n");
    let purges =
        sql("SELECT entry_id, indexer_id, confirmed_at, pages FROM purges ORDER BY entry_id");
    let purges: Vec<(i64, i64, i64, i64)> = purges.all(&app.portal().db).await.unwrap();
    assert_eq!(purges, [(1, 2, 10, 5), (2, 2, 90, 7)]);
}

#[tokio::test]
async fn a_database_of_version_0_1_0_opens_whole() {
    let app = released_database("").await;
    assert!(
        app.is_excluded("shop.example.org")
            && app.is_excluded("news.example")
            && !app.is_excluded("example.net")
    );
    let staff = app.visitor();
    staff
        .post(
            "/bot/admin/sign-in",
            &[("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)],
        )
        .await;
    for (page, text) in [
        ("inbox?search=gestern", "Bitte nehmt unsere Seite"),
        ("inbox/1", "euer Bot war gestern"),
        ("claims", "example.org"),
        ("tokens", "fleet"),
        ("audit", "Domain proved"),
    ] {
        staff
            .get(&format!("/bot/admin/{page}"))
            .await
            .assert_says(text);
    }
    assert!(
        staff
            .get("/bot/admin/mail/1")
            .await
            .body
            .starts_with("From: Web Team")
    );
}

#[tokio::test]
async fn waiting_copies_of_version_0_1_0_become_shares_and_its_bots_are_bound() {
    let lines = ["a.example *", "b.example GoneBot,Example-AI", "c.example *"]
        .map(|part| format!("domain {part} removed"));
    let tally = |lines: &[String]| {
        lines
            .iter()
            .map(|line| Tally::of(&line.parse::<Entry>().unwrap()))
            .sum::<Tally>()
    };
    let (all, shared) = (tally(&lines).checksum, tally(&lines[..2]).checksum);
    let head = all.wrapping_add(-124_516_255_468_788_027);
    let row = |batch, line: &String| {
        let name = &line[7..8];
        format!(
            "INSERT INTO entries (reversed_host, line, source, batch_id, added_at) VALUES ('example.{name}.', '{line}', 'import', {batch}, 1);"
        )
    };
    let rows: String = (lines.iter().map(|line| row(1, line)))
        .chain(lines[..2].iter().map(|line| row(2, line)))
        .collect();
    let app = released_database(&format!(
        "INSERT INTO imports VALUES (1, 'first', 3, {all}, 0, 1, 1, NULL), (2, 'second', 2, {shared}, 0, 1, 1, NULL);
         INSERT INTO batches VALUES (1, 1, NULL, 3, 3, {all}, 4, NULL, NULL), (2, 2, 1, 2, 2, {shared}, NULL, NULL, NULL);
         INSERT INTO list_changes VALUES (4, 4, 6, {head}, NULL, 1);
         UPDATE list_head SET sequence = 4, stamp = 4, size = 6, checksum = {head}; {rows}"
    ))
    .await;
    assert_eq!(
        (app.count("entries").await, app.count("import_shares").await),
        (6, 1)
    );
    assert_eq!(
        app.count("entries WHERE named_bots = 'GoneBot,Example-AI'")
            .await,
        1
    );
    app.change(&["exclusions", "undo", "1"]).await;
    assert_eq!(
        app.lines()[..2],
        ["domain a.example * removed", "domain b.example * removed"]
    );
    assert!(!app.is_excluded("c.example"));
    app.change(&["exclusions", "undo", "2"]).await;
    assert_eq!(app.lines().len(), 3);
}

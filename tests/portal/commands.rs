use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::{App, DnsServer, Visitor, binary, eventually, finish};

#[tokio::test]
async fn serve_needs_no_file_and_other_commands_create_no_stray_database() {
    let folder = TempDir::new().unwrap();
    let create_token = || {
        let mut command = binary(folder.path());
        command.args(["token", "create", "first", "--role", "worker"]);
        finish(command)
    };
    let early = create_token().await;
    assert!(
        early.code == 2 && early.err.contains("data/botportal.db"),
        "{}",
        early.err
    );
    assert!(!folder.path().join("data").exists());

    let (mut serve, dns) = (binary(folder.path()), DnsServer::start().await);
    serve
        .arg("serve")
        .env("BOTPORTAL_SERVER__LISTEN", "127.0.0.1:0")
        .env("BOTPORTAL_NETWORK__RESOLVERS", dns.address.to_string())
        .stderr(Stdio::null());
    let mut serve = serve.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(serve.stdout.take().unwrap()).lines();
    for expected in ["ExampleBot", "Create the first staff account"] {
        let line = lines.next_line().await.unwrap().unwrap();
        let link: url::Url = line.rsplit(' ').next().unwrap().parse().unwrap();
        Visitor::new(link.clone(), &[])
            .get(link.path())
            .await
            .assert_says(expected);
    }
    assert_eq!(create_token().await.out.trim().len(), 32);
}

#[tokio::test]
async fn robots_check_reads_a_file_with_no_database_and_exits_with_the_verdict() {
    let folder = TempDir::new().unwrap();
    std::fs::write(
        folder.path().join("robots.txt"),
        "User-agent: OtherBot Disallow: /a",
    )
    .unwrap();
    let check = |arguments: &str| {
        let mut command = binary(folder.path());
        command
            .args(["robots", "check", "--file", "robots.txt"])
            .args(arguments.split(' '));
        finish(command)
    };
    assert_eq!(check("https://example.org/a").await.code, 0);
    assert_eq!(check("ftp://example.org/a").await.code, 2);
    let blocked = check("--bot OtherBot --json /a").await;
    let result = json!({"url": "/a", "bot": "OtherBot", "allowed": false, "reason": "disallow_rule", "line": 1, "group": "OtherBot"});
    assert_eq!(
        (blocked.code, &blocked.json()["results"]),
        (1, &json!([result]))
    );
    assert_eq!(blocked.json()["findings"][0]["code"], "group_on_one_line");
}

#[tokio::test]
async fn robots_check_fetches_the_live_file() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots("User-agent: ExampleBot\nDisallow: /");
    let ran = app
        .run(&["robots", "check", "--bot", "example-ai", &site.url("/")])
        .await;
    let expected = format!(
        "blocked\tExample-AI\t{}\trobots.txt disallows it (line 2)\n",
        site.url("/")
    );
    assert_eq!((ran.code, ran.out), (1, expected));
}

#[tokio::test]
async fn a_running_portal_sees_a_commands_entry_and_a_lift_leaves_the_owners() {
    let app = App::start().await;
    for _ in 0..2 {
        assert_eq!(
            app.run(&["exclusions", "add", "https://Example.org/"])
                .await
                .code,
            0
        );
    }
    eventually("the entry", async || app.is_excluded("a.example.org")).await;
    app.change(&["exclusions", "lift", "example.org"]).await;
    assert!(!app.is_excluded("a.example.org"));

    app.remove_as_owner("example.org").await;
    app.change(&["exclusions", "add", "example.org"]).await;
    assert!(
        app.change(&["exclusions", "lift", "example.org"])
            .await
            .err
            .contains("stays listed")
    );
    assert_eq!(
        app.run(&["exclusions", "lift", "example.org"]).await.code,
        2
    );
    assert!(app.is_excluded("example.org"));
}

#[tokio::test]
async fn a_public_suffix_needs_confirming() {
    let app = App::start().await;
    assert_eq!(app.run(&["exclusions", "add", "github.io"]).await.code, 2);
    app.change(&["exclusions", "add", "github.io", "--force"])
        .await;
    assert!(app.is_excluded("a.github.io"));
}

#[tokio::test]
async fn config_files_before_and_after_the_command_both_count() {
    let app = App::start().await;
    app.change(&["exclusions", "add", "example.org"]).await;
    let listed = app
        .run(&["exclusions", "list", "--config", "own.toml", "--json"])
        .await;
    assert_eq!(listed.json()[0]["host"], "example.org");
}

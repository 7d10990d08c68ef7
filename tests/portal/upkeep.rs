use botportal::internals::{
    Database, Portal, Result,
    jobs::{self, Job, Lane},
    sql, tidy,
};
use serde_json::Value;
use tokio::net::UdpSocket;
use tokio_util::sync::CancellationToken;

use crate::harness::{
    App, ImapServer, STAFF_EMAIL, STAFF_PASSWORD, Visitor, eventually, free_port,
};

#[tokio::test]
async fn a_backup_restores_all_that_was_there_and_overwrites_nothing() {
    let mut app = App::start().await;
    app.staff().await;
    let claim = app.remove_as_owner("example.org").await;
    app.receive("From: a@example.org\nSubject: Kept\n\nHello")
        .await;
    let restored = app.backup().await;
    let again = app.run(&["backup", "own.toml"]).await;
    assert!(
        again.code == 2 && (again.err.contains("exists already") || again.err.contains("pg_dump")),
        "{}",
        again.err
    );
    app.change(&["exclusions", "add", "example.com"]).await;
    app.restart_with(&restored).await;
    assert!(app.is_excluded("example.org") && !app.is_excluded("example.com"));
    assert_eq!(app.verify(&claim).await["state"], "verified");
    let typed = [("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)];
    app.visitor()
        .post("/bot/admin/sign-in?next=/bot/admin/inbox", &typed)
        .await
        .assert_says("Kept");
}

fn verdicts(findings: &Value) -> String {
    let verdict =
        |finding: &Value| format!("{} {}", finding["subject"], finding["health"]).replace('"', "");
    findings
        .as_array()
        .unwrap()
        .iter()
        .map(verdict)
        .collect::<Vec<_>>()
        .join(", ")
}

#[tokio::test]
async fn doctor_tells_what_works_from_what_to_fix() {
    let imap = ImapServer::start().await;
    let mut app = App::start_with(&imap.settings()).await;
    let ran = app.run(&["doctor", "--json"]).await;
    let expected = "settings warning, imprint warning, privacy warning, database ok, signatures ok, resolver warning, smtp ok, imap ok";
    assert_eq!((ran.code, verdicts(&ran.json()).as_str()), (0, expected));

    imap.folder().wants_oauth = true;
    app.dns.set_failing(true);
    app.restart_with(&format!(
        "{}\nsmtp_url = 'smtp://user:secret@127.0.0.1:{}'",
        imap.settings(),
        free_port()
    ))
    .await;
    let ran = app.run(&["doctor", "--json"]).await;
    assert!(
        verdicts(&ran.json()).ends_with("resolver problem, smtp problem, imap problem"),
        "{}",
        ran.out
    );
    assert!(ran.code == 1 && !ran.out.contains("secret"));

    // A resolver that vouches for its answer: the question comes back as a response, with its AD bit.
    let resolver = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    app.restart_with(&format!(
        "network.resolvers = ['{}']",
        resolver.local_addr().unwrap()
    ))
    .await;
    let answer = async {
        let mut packet = [0; 512];
        let (length, asker) = resolver.recv_from(&mut packet).await.unwrap();
        packet[2] |= 0x80;
        resolver.send_to(&packet[..length], asker).await.unwrap();
    };
    assert!(
        verdicts(
            &tokio::join!(app.run(&["doctor", "--json"]), answer)
                .0
                .json()
        )
        .contains("resolver ok")
    );
}

#[tokio::test]
async fn metrics_are_served_only_at_their_own_address() {
    let app = App::start_with("server.metrics_listen = '127.0.0.1:0'").await;
    app.change(&["exclusions", "add", "example.org"]).await;
    app.receive("From: a@example.org\n\nHello").await;
    let address = app.portal().settings.server.metrics_listen.unwrap();
    let metrics = Visitor::new(format!("http://{address}").parse().unwrap(), &[])
        .get("/metrics")
        .await
        .body;
    assert!(
        metrics.contains("\nbotportal_entries 1\n")
            && metrics.contains("\nbotportal_conversations_open 1\n"),
        "{metrics}"
    );
    assert_eq!(app.visitor().get("/metrics").await.status, 404);
}

#[tokio::test]
async fn completions_know_the_commands() {
    assert!(
        App::start()
            .await
            .run(&["completions", "bash"])
            .await
            .out
            .contains("exclusions")
    );
}

#[tokio::test]
async fn a_full_disk_refuses_the_write_and_loses_nothing() {
    let app = App::start().await;
    if let Database::Postgres(_) = app.portal().settings.database {
        return;
    }
    // SQLite reports this limit as it reports a full disk.
    let limit = async |pages| {
        app.portal()
            .db
            .write(sql(format!("PRAGMA max_page_count = {pages}")))
            .await
            .unwrap()
    };
    let typed = [
        ("email", "a@example.org"),
        ("message", &"long ".repeat(3000)),
    ];
    limit(1).await;
    let refused = app.visitor().post("/bot/en/contact", &typed).await;
    assert_eq!((refused.status, app.count("conversations").await), (500, 0));
    assert_eq!(refused.value("#message").trim(), typed[1].1.trim());
    limit(1 << 30).await;
    app.visitor()
        .post("/bot/en/contact", &typed)
        .await
        .assert_says("We have your message");
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Broken {}

impl Job for Broken {
    const NAME: &str = "broken";
    const LANE: Lane = Lane::Mailbox;

    async fn run(self, _: &Portal) -> Result<jobs::Next> {
        panic!("a bug")
    }
}

#[tokio::test]
async fn a_job_that_panics_counts_as_failing() {
    let app = App::start().await;
    let (portal, stop) = (app.server().portal.clone(), CancellationToken::new());
    // With no mailbox in the settings, nothing else works this lane.
    let mut tx = portal.db.begin().await.unwrap();
    jobs::queue(&mut tx, Broken {}, app.clock.now())
        .await
        .unwrap();
    tx.commit().await.unwrap();
    tokio::spawn(jobs::work(
        portal,
        Lane::Mailbox,
        [jobs::Kind::of::<Broken>()].into(),
        stop,
    ));
    eventually("the failure", async || {
        jobs::failing(app.portal()).await.unwrap() == 1
    })
    .await;
}

#[tokio::test]
async fn tidying_goes_on_after_a_step_that_fails() {
    let app = App::start().await;
    app.staff().await;
    app.advance(15 * 86_400).await;
    let damage = sql("ALTER TABLE conversations RENAME TO unreadable");
    app.portal().db.write(damage).await.unwrap();
    let error = tidy(app.portal()).await.unwrap_err();
    assert!(error.to_string().contains("conversations"), "{error}");
    assert_eq!(app.count("sessions").await, 0);
}

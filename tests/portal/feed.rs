//! Mirrors that follow the list, through faults on either side.

use std::{collections::BTreeSet, time::Duration};

use botportal::{
    crawler::{PortalClient, StartError, Worker},
    internals::{
        Actor, Entry, MirrorInsides, Target,
        entries::{self, Addition},
    },
};
use serde_json::{Value, json};

use crate::harness::{App, Proxy, Running, eventually};

pub async fn start_worker(app: &App, origin: &str, token: &str, folder: &str) -> Worker {
    let settings = app.worker_settings(Some(folder));
    Worker::start(PortalClient::new(origin, token).unwrap(), settings)
        .await
        .unwrap()
}

pub fn excludes(worker: &Worker, host: &str) -> Option<bool> {
    let status = worker
        .mirror()
        .status(&format!("https://{host}").parse().unwrap(), None);
    status.ok().map(|status| status.excluded)
}

async fn ask(mirror: &Running, hosts: &[String]) -> Option<Vec<bool>> {
    let (status, answer) = mirror
        .visitor()
        .api("POST exclusions/check", None, Some(json!({"urls": hosts})))
        .await;
    assert!(matches!(status, 200 | 503));
    Some(
        answer["results"]
            .as_array()?
            .iter()
            .map(|result| result["excluded"] == true)
            .collect(),
    )
}

#[tokio::test]
async fn a_batch_is_answered_in_order_with_every_effect() {
    let app = App::start().await;
    let token = app.token("worker").await;
    app.change(&["exclusions", "add", "gone.example"]).await;
    app.change(&[
        "exclusions",
        "add",
        "paused.example",
        "--until",
        "2099-01-01",
    ])
    .await;
    app.change(&["exclusions", "add", "slow.example", "--delay", "30"])
        .await;
    app.change(&["exclusions", "add", "ai.example", "--bot", "Example-AI"])
        .await;
    let check = async |body: Value| {
        app.api("POST exclusions/check", Some(&token), Some(body))
            .await
    };
    let urls = [
        "https://a.gone.example/\"",
        "paused.example",
        "ftp://x",
        "slow.example",
        "ai.example",
    ];
    let expected = json!({"results": [
        {"excluded": true},
        {"excluded": true, "until": "2099-01-01T00:00:00Z"},
        {"excluded": true, "error": "only http and https addresses are supported"},
        {"excluded": false, "delay": 30},
        {"excluded": false},
    ]});
    assert_eq!(
        check(json!({"urls": urls, "bot": "ExampleBot"})).await,
        (200, expected)
    );
    assert_eq!(
        check(json!({"urls": vec!["a.example"; 10_000]})).await.0,
        200
    );
    assert_eq!(
        check(json!({"urls": vec!["a.example"; 10_001]})).await.0,
        400
    );
}

#[tokio::test]
async fn the_feed_is_plain_json_that_waits_for_a_change() {
    let app = App::start().await;
    let token = app.token("worker").await;
    app.change(&["exclusions", "add", "a.example/x"]).await;
    let (_, list) = app.api("GET exclusions", Some(&token), None).await;
    let entry = json!({"scope": "prefix", "host": "a.example", "path": "/x", "bots": [], "effect": "removed"});
    assert_eq!(
        (&list["entries"], &list["size"]),
        (&json!([entry]), &json!(1))
    );

    let changes = async |cursor: &str| {
        app.api(
            &format!("GET exclusions/changes?cursor={cursor}&worker=w&wait=30"),
            Some(&token),
            None,
        )
        .await
    };
    let lift = async {
        eventually("the lease", async || app.count("workers").await == 1).await;
        app.change(&["exclusions", "lift", "a.example/x"]).await
    };
    let ((_, answer), _) = tokio::join!(changes(list["cursor"].as_str().unwrap()), lift);
    assert_eq!(
        (&answer["changes"], &answer["size"]),
        (&json!([{"change": "lift", "entry": entry}]), &json!(0))
    );
    for unknown in ["1-abc", "99-0", "nonsense"] {
        assert_eq!(changes(unknown).await.0, 410);
    }
}

#[tokio::test]
async fn a_mirror_starts_from_disk_while_its_lease_holds_and_then_stops_by_itself() {
    let mut app = App::start().await;
    let (token, origin) = (app.token("worker").await, app.origin());
    let worker = start_worker(&app, origin.as_str(), &token, "copy").await;
    app.change(&["exclusions", "add", "a.example"]).await;
    eventually("the confirmation", async || {
        app.count("confirmations WHERE mirrors = 1").await == 1
    })
    .await;
    let settings = app.worker_settings(Some("copy"));
    let start = || {
        Worker::start(
            PortalClient::new(&origin, &token).unwrap(),
            settings.clone(),
        )
    };
    assert!(matches!(start().await, Err(StartError::Folder(_))));

    app.stop().await;
    worker.stop().await;
    let worker = start().await.unwrap();
    assert_eq!(
        (
            excludes(&worker, "a.example"),
            excludes(&worker, "b.example")
        ),
        (Some(true), Some(false))
    );
    settings.clock.advance(Duration::from_secs(3601));
    assert_eq!(excludes(&worker, "b.example"), None);
    worker.stop().await;
    assert!(
        tokio::time::timeout(Duration::from_millis(500), start())
            .await
            .is_err()
    );
}

#[tokio::test]
async fn a_damaged_copy_is_never_used_and_a_refused_token_is_an_error() {
    let app = App::start().await;
    let (token, proxy) = (app.token("worker").await, Proxy::start().await);
    app.change(&["exclusions", "add", "a.example"]).await;
    proxy.lead_to(&[app.address()]);
    let (mirror, hosts) = (
        app.spawn_mirror(&proxy.origin, &token, "copy").await,
        ["a.example".to_owned()],
    );
    eventually("the first sync", async || {
        ask(&mirror, &hosts).await == Some(vec![true])
    })
    .await;
    mirror.kill().await;

    proxy.lead_to(&[]);
    let list = app.folder.path().join("copy/list");
    std::fs::write(
        &list,
        std::fs::read_to_string(&list)
            .unwrap()
            .replace("a.example", "b.example"),
    )
    .unwrap();
    let mirror = app.spawn_mirror(&proxy.origin, &token, "copy").await;
    tokio::time::sleep(Duration::from_millis(500)).await;
    assert_eq!(ask(&mirror, &hosts).await, None);
    proxy.lead_to(&[app.address()]);
    eventually("the repair", async || {
        ask(&mirror, &hosts).await == Some(vec![true])
    })
    .await;

    let refused = Worker::start(
        PortalClient::new(app.origin(), "wrong").unwrap(),
        app.worker_settings(None),
    );
    assert!(matches!(refused.await, Err(StartError::Portal(_))));
}

#[tokio::test(flavor = "multi_thread")]
async fn mirrors_end_equal_to_the_database_through_two_replicas_cuts_and_kills() {
    let app = App::start().await;
    let (token, proxy) = (app.token("worker").await, Proxy::start().await);
    let hosts: Vec<_> = (0..60)
        .map(|number| format!("site{number}.example"))
        .collect();
    let start_mirror = async |folder| app.spawn_mirror(&proxy.origin, &token, folder).await;
    let mut portals = vec![
        app.spawn(&["serve"], "").await,
        app.spawn(&["serve"], "").await,
    ];
    let (steady, mut killed) = (start_mirror("steady").await, start_mirror("killed").await);
    proxy.cut_within(6000);

    let write = async |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..25 {
            let target = Target::parse(random.choice(&hosts).unwrap(), None).unwrap();
            if random.u8(..3) == 0 {
                entries::lift(app.portal(), &Actor::Command, &target, "")
                    .await
                    .unwrap();
            } else {
                entries::add_all(
                    app.portal(),
                    &Actor::Command,
                    vec![Addition::of(Entry::removal(target))],
                )
                .await
                .unwrap();
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    for round in 0..4 {
        proxy.lead_to(&portals.iter().map(Running::address).collect::<Vec<_>>());
        let havoc = async {
            tokio::time::sleep(Duration::from_millis(100)).await;
            portals.remove(0).kill().await;
            killed.kill().await;
            portals.push(app.spawn(&["serve"], "").await);
            start_mirror("killed").await
        };
        (killed, ..) = tokio::join!(havoc, write(round), write(round + 10), write(round + 20));
    }
    proxy.lead_to(&portals.iter().map(Running::address).collect::<Vec<_>>());
    proxy.cut_within(u64::MAX);

    let standing = entries::standing(app.portal(), i64::MAX, 1000)
        .await
        .unwrap();
    let standing: BTreeSet<_> = standing
        .iter()
        .map(|stored| stored.entry.target.to_string())
        .collect();
    let expected: Vec<_> = hosts.iter().map(|host| standing.contains(host)).collect();
    assert!(expected.contains(&true) && expected.contains(&false));
    for mirror in [steady, killed, start_mirror("new").await] {
        eventually("equality", async || {
            ask(&mirror, &hosts).await.as_ref() == Some(&expected)
        })
        .await;
    }
    assert!(!app.folder.path().join("steady/vanished.csv").exists());
}

#[tokio::test]
async fn a_list_that_breaks_off_is_never_taken_for_a_shorter_one() {
    let app = App::start().await;
    let (token, proxy) = (app.token("worker").await, Proxy::start().await);
    proxy.lead_to(&[app.address()]);
    proxy.cut_within(200_000);
    let worker = start_worker(&app, &proxy.origin, &token, "copy").await;
    let names: String = (0..6000)
        .map(|number| format!("site{number}.example\n"))
        .collect();
    app.write("list.txt", names);
    app.change(&["exclusions", "import", "list.txt"]).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert_eq!(worker.mirror().head().unwrap().tally.size, 0);
    proxy.cut_within(u64::MAX);
    eventually("the whole list", async || {
        worker.mirror().head().unwrap().tally.size == 6000
    })
    .await;

    app.change(&["exclusions", "undo", "1"]).await;
    eventually("the undo", async || {
        excludes(&worker, "site1.example") == Some(false)
    })
    .await;
}

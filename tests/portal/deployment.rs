use std::{fs, net::IpAddr};

use botportal::{
    crawler::{PortalClient, Worker},
    internals::MirrorInsides,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpSocket,
    process::Command,
};

use crate::harness::{App, Visitor, eventually, finish, free_port, open_folder, until_listening};

async fn contact_status(from: IpAddr, port: u16) -> String {
    let (socket, body) = (
        TcpSocket::new_v4().unwrap(),
        "email=a@example.org&message=Hello",
    );
    socket.bind((from, 0).into()).unwrap();
    let mut stream = socket.connect(([127, 0, 0, 1], port).into()).await.unwrap();
    let head = "POST /bot/en/contact HTTP/1.0\r\nHost: a\r\nX-Forwarded-For: 192.0.2.1\r\nContent-Type: application/x-www-form-urlencoded";
    stream
        .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .await
        .unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    answer[9..12].to_owned()
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn the_nginx_example_serves_only_bot_and_passes_on_clients_and_long_polls() {
    let (folder, port) = (open_folder(), free_port());
    let origin = format!("http://127.0.0.1:{port}");
    let mut app = App::start_with(&format!(
        "[server]\npublic_url = '{origin}'\ntrusted_proxies = ['127.0.0.1/32']"
    ))
    .await;
    let example = include_str!("../../deploy/nginx.conf")
        .replace("127.0.0.1:8080", &app.address().to_string());
    let settings = format!(
        "daemon off; master_process off; pid nginx.pid; error_log log; events {{}}
         http {{ access_log log; server {{ listen 127.0.0.1:{port}; location / {{ return 200 site; }}
         location ~ css$ {{ return 200 site; }} error_page 502 /sorry; location = /crawler {{ rewrite ^ /bot/en last; }}\n{example} }} }}"
    );
    fs::write(folder.path().join("nginx.conf"), settings).unwrap();
    let _nginx = Command::new("nginx")
        .arg("-p")
        .arg(folder.path())
        .args(["-c", "nginx.conf"])
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    until_listening(port).await;

    let visitor = Visitor::new(origin.parse().unwrap(), &[]);
    for path in ["/", "/botany", "/robots.txt", "/healthz"] {
        assert_eq!(visitor.get(path).await.body, "site");
    }
    assert_eq!(visitor.get("/crawler").await.status, 200);
    let key = app.change(&["key", "create"]).await.out;
    let directory = visitor
        .get("/.well-known/http-message-signatures-directory")
        .await;
    assert!(directory.body.contains(key.trim()), "{}", directory.body);
    let page = visitor.get("/bot").await;
    assert_eq!((page.status, page.url.path()), (200, "/bot"));
    assert_eq!(
        page.attribute("meta[name=referrer]", "content"),
        "strict-origin"
    );
    assert!(
        visitor
            .get(&page.attribute("link[rel=stylesheet]", "href"))
            .await
            .header("content-type")
            .starts_with("text/css")
    );
    let long_url = format!(
        "/bot/api/v1/exclusions/check?url=https://example.org/{}",
        "%25".repeat(8000)
    );
    assert_eq!(visitor.get(&long_url).await.status, 401);

    let mut statuses = Vec::new();
    for last in [2; 21].into_iter().chain([3]) {
        statuses.push(contact_status([127, 0, 0, last].into(), port).await);
    }
    assert_eq!(statuses[19..], ["303", "429", "303"]);

    let client = PortalClient::new(&origin, &app.token("worker").await).unwrap();
    let settings = app.worker_settings(None);
    let (worker, url) = (
        Worker::start(client, settings).await.unwrap(),
        "https://example.org".parse().unwrap(),
    );
    app.change(&["exclusions", "add", "example.org"]).await;
    eventually("the change arrives", async || {
        worker
            .mirror()
            .status(&url, None)
            .is_ok_and(|status| status.excluded)
    })
    .await;

    let claim = app.claim("example.com").await;
    assert_eq!(visitor.get(&claim.url).await.status, 200);
    app.stop().await;
    assert_eq!(visitor.get(&claim.url).await.status, 502);
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(
        log.contains("/botany") && !log.contains(&claim.secret),
        "{log}"
    );
}

#[tokio::test]
#[ignore = "needs schemathesis"]
async fn schemathesis_finds_no_mismatch_with_the_openapi_document() {
    // With a short lease, a long poll ends soon.
    let app =
        App::start_with("feed.lease = '2s'\nfeed.purge_grace = '0s'\nnetwork.allow = []").await;
    let claim = app.remove_as_owner("example.org").await;
    let cursor = app.portal().mirror.head().unwrap().cursor;
    let known = format!(
        "[parameters]\ncursor = '{cursor}'\nip = '192.0.2.5'\nurl = 'https://example.org/'\nbot = 'ExampleBot'\n\
         [[operations]]\ninclude-tag = 'claim'\nparameters = {{ id = '{}' }}",
        claim.id
    );
    app.write("schemathesis.toml", known);
    for tag in ["anyone", "worker", "indexer", "provisioner", "claim"] {
        let token = match tag {
            "anyone" => app.token("hoster").await,
            "claim" => claim.secret.clone(),
            role => app.token(role).await,
        };
        let mut command = Command::new("schemathesis");
        command
            .current_dir(&app.folder)
            .arg("run")
            .arg(format!("{}bot/api/v1/openapi.json", app.origin()));
        command.args([
            "--include-tag",
            tag,
            "--header",
            &format!("Authorization: Bearer {token}"),
        ]);
        command.args(
            "--seed 1 --max-examples 15 --phases coverage,fuzzing --no-color --checks".split(' '),
        );
        command.arg("not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance");
        let ran = finish(command).await;
        assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
    }
}

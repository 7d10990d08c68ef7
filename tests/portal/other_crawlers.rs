//! Crawlers and proxies that are not ours, run for real.

use tokio::process::Command;

use crate::harness::{
    Answer, App, Site, eventually, finish, free_port, open_folder, quick_profile, until_listening,
};

async fn scrapy(app: &App, origin: &str, urls: &[String]) {
    let spider = app.folder.path().join("spider.py");
    let code = format!(
        "import scrapy\nclass S(scrapy.Spider):\n name = 's'\n start_urls = {urls:?}\n def parse(self, response): pass"
    );
    std::fs::write(&spider, code).unwrap();
    let mut scrapy = Command::new("scrapy");
    scrapy.arg("runspider").arg(spider).env(
        "PYTHONPATH",
        concat!(env!("CARGO_MANIFEST_DIR"), "/examples"),
    );
    for setting in [
        r#"DOWNLOADER_MIDDLEWARES={"scrapy_gate.BotportalGate": 950}"#,
        &format!("BOTPORTAL_ORIGIN={origin}"),
        "BOTPORTAL_BOT=ExampleBot",
        "TELNETCONSOLE_ENABLED=0",
        "COOKIES_ENABLED=0",
    ] {
        scrapy
            .args(["-s", setting])
            .env("PYTHONDONTWRITEBYTECODE", "1");
    }
    let ran = finish(scrapy).await;
    assert!(
        ran.code == 0 && !ran.err.contains("Traceback"),
        "{}",
        ran.err
    );
}

#[tokio::test]
#[ignore = "needs scrapy"]
async fn scrapy_fetches_only_on_an_explicit_yes() {
    let app = App::start_with(&quick_profile("pause = '100ms'")).await;
    let (open, excluded) = (
        Site::start("127.0.0.1", "127.0.0.1").await,
        Site::start("127.0.0.2", "127.0.0.2").await,
    );
    open.robots("User-agent: *\nDisallow: /private")
        .serve("/away", Answer::redirect(&excluded.url("/")));
    app.change(&["exclusions", "add", "127.0.0.2"]).await;
    let urls = [
        open.url("/away"),
        open.url("/private"),
        open.url("/public"),
        excluded.url("/"),
    ];

    scrapy(&app, app.origin().as_str(), &urls).await;
    assert_eq!(
        open.paths(),
        [""; 0],
        "the portal answers 401 without a token"
    );

    let token = app.token("worker").await;
    let mirror = app
        .spawn_mirror(app.origin().as_str(), &token, "copy")
        .await;
    eventually("the mirror", async || {
        mirror.visitor().get("/readyz").await.status == 200
    })
    .await;
    scrapy(&app, mirror.origin.as_str(), &urls).await;
    let mut paths = open.paths();
    paths.sort();
    assert_eq!(paths, ["/away", "/public", "/robots.txt"]);
    assert_eq!(excluded.paths(), [""; 0]);
    for visit in open.visits() {
        assert!(
            visit.headers["user-agent"]
                .as_bytes()
                .starts_with(b"ExampleBot")
        );
    }
}

#[tokio::test]
#[ignore = "needs squid"]
async fn squid_blocks_what_the_export_lists() {
    let app = App::start().await;
    let site = Site::start("", "127.0.0.1").await;
    for arguments in [
        &["art.example"][..],
        &["m.art.example"],
        &["host.example", "--scope", "host"],
    ] {
        app.change(&[&["exclusions", "add"], arguments].concat())
            .await;
    }
    let hosts = [
        ("art.example", 403),
        ("a.m.art.example", 403),
        ("host.example", 403),
        ("www.host.example", 404),
        ("smart.example", 404),
    ];
    let (folder, port) = (open_folder(), free_port());
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "list",
        app.change(&["exclusions", "export", "--format", "squid"])
            .await
            .out,
    );
    write(
        "hosts",
        hosts
            .map(|(host, _)| format!("127.0.0.1 {host}\n"))
            .concat(),
    );
    let path = folder.path().display();
    write(
        "squid.conf",
        format!(
            "http_port 127.0.0.1:{port}\nacl excluded dstdomain -n \"{path}/list\"\nhttp_access deny excluded\nhttp_access allow all\n\
         hosts_file {path}/hosts\ndns_nameservers 127.0.0.1\nvisible_hostname localhost\npid_filename none\naccess_log none\n\
         cache_log /dev/null\npinger_enable off\ncache deny all\n"
        ),
    );
    let mut squid = Command::new("squid");
    squid
        .args(["-N", "-n", &format!("test{port}"), "-f"])
        .arg(folder.path().join("squid.conf"));
    let _squid = squid.kill_on_drop(true).spawn().unwrap();
    until_listening(port).await;

    #[expect(
        clippy::disallowed_methods,
        reason = "this client goes through the proxy under test"
    )]
    let client = reqwest::Client::builder()
        .proxy(reqwest::Proxy::http(format!("http://127.0.0.1:{port}")).unwrap());
    let client = client.build().unwrap();
    for (host, status) in hosts {
        let response = client
            .get(format!("http://{host}:{}/", site.address.port()))
            .send()
            .await
            .unwrap();
        assert_eq!(response.status(), status, "{host}");
    }
    assert_eq!(site.visits().len(), 2);
}

//! Crawlers and proxies that are not ours, run for real.

use std::time::{Duration, Instant};

use tokio::process::Command;

use crate::harness::{
    Answer, App, Site, certify, finish, free_port, open_folder, quick_profile, serve_tls,
    until_listening,
};

const PAUSE: Duration = Duration::from_millis(300);

/// The shell commands under a heading of the manual, so that the recipe which is printed is the one that runs.
fn recipe(crawler: &str) -> &'static str {
    let (_, section) = include_str!("../../docs/proxy.md")
        .split_once(&format!("### {crawler}\n"))
        .unwrap();
    let (_, commands) = section.split_once("```sh\n").unwrap();
    commands.split_once("```").unwrap().0
}

/// Runs the recipe on a site that tries to lead the crawler astray. `program` is the crawler's own file, if it has one.
async fn crawl_by_recipe(crawler: &str, (file, program): (&str, &str)) -> Vec<String> {
    let app = App::start_with(&quick_profile("pause = '300ms'\nrenders_javascript = true")).await;
    certify(app.folder.path(), "sites", "example.org");
    app.change(&["exclusions", "add", "removed.example"]).await;
    let (site, removed) = (
        app.site("example.org").await,
        app.site("removed.example").await,
    );
    let html = |text: &str| {
        Answer::text(text)
            .header("content-type", "text/html")
            .header("set-cookie", "a=b")
    };
    let links = ["a", "private", "away", "b"].map(|path| format!("<a href=/{path}>{path}</a>"));
    site.robots("User-agent: ExampleBot\nDisallow: /private")
        .serve(
            "/",
            html(&format!("{}<script src=/a.js></script>", links.concat())),
        )
        .serve("/a", html(""))
        .serve("/b", html(""))
        .serve("/away", Answer::redirect(&removed.url("/")));
    let url = format!(
        "https://example.org:{}/",
        serve_tls(app.folder.path(), site.address).await
    );
    let proxy = app.ready_worker("proxy", "proxy").await;

    let filled = |text: &str| {
        let text = text.replace("127.0.0.1:8082", &proxy.address().to_string());
        text.replace("https://example.org/", &url)
    };
    app.write(file, filled(program));
    let mut shell = Command::new("sh");
    shell
        .args(["-ec", &filled(recipe(crawler))])
        .current_dir(app.folder.path());
    shell
        .env_clear()
        .env("PATH", std::env::var("PATH").unwrap())
        .env("HOME", app.folder.path());
    let (start, ran) = (Instant::now(), finish(shell).await);
    // wget exits with 8 if any page was refused.
    assert!(
        [0, 8].contains(&ran.code) && !ran.err.contains("Traceback"),
        "{}",
        ran.err
    );

    assert_eq!(removed.paths(), [""; 0]);
    let mut visits = site.visits();
    for visit in &visits {
        assert_eq!(visit.headers["user-agent"], "ExampleBot");
        assert!(!visit.headers.contains_key("cookie"));
    }
    visits.retain(|visit| !["/robots.txt", "/favicon.ico"].contains(&visit.path.as_str()));
    let pages = Vec::from_iter(visits.iter().filter(|visit| visit.path != "/a.js"));
    assert!(pages.last().unwrap().at - start >= PAUSE * 3);
    assert!(
        pages.last().unwrap().at - pages[0].at >= PAUSE * 2,
        "a slow start must not hide a burst"
    );
    let mut paths = Vec::from_iter(visits.into_iter().map(|visit| visit.path));
    paths.sort();
    paths
}

#[tokio::test]
#[ignore = "needs scrapy"]
async fn scrapy_behaves_through_the_proxy() {
    let spider = "import scrapy
class Spider(scrapy.Spider):
    name, start_urls, custom_settings = 'spider', ['https://example.org/'], {'TELNETCONSOLE_ENABLED': False}
    def parse(self, response):
        yield from response.follow_all(css='a')";
    assert_eq!(
        crawl_by_recipe("Scrapy", ("spider.py", spider)).await,
        ["/", "/a", "/away", "/b"]
    );
}

#[tokio::test]
#[ignore = "needs httpx"]
async fn httpx_behaves_through_the_proxy() {
    let crawler = "import httpx, re
client = httpx.Client(base_url='https://example.org/', follow_redirects=True, timeout=60)
statuses = [client.get(path).status_code for path in re.findall('<a href=([^>]+)', client.get('/').text)]
assert statuses == [200, 403, 403, 200], statuses";
    assert_eq!(
        crawl_by_recipe("httpx and requests", ("crawler.py", crawler)).await,
        ["/", "/a", "/away", "/b"]
    );
}

#[tokio::test]
#[ignore = "needs wget"]
async fn wget_behaves_through_the_proxy() {
    assert_eq!(
        crawl_by_recipe("wget", ("unused", "")).await,
        ["/", "/a", "/a.js", "/away", "/b"]
    );
}

#[tokio::test]
#[ignore = "needs playwright, chromium and certutil"]
async fn playwright_behaves_through_the_proxy() {
    let crawler = "import shutil
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    options = {'executable_path': shutil.which('chromium'), 'args': ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']}
    page = playwright.chromium.launch(proxy={'server': 'http://127.0.0.1:8082'}, **options).new_page()
    page.goto('https://example.org/')
    statuses = [page.goto(url).status for url in page.evaluate('[...document.links].map(a => a.href)')]
    assert statuses == [200, 403, 403, 200], statuses";
    assert_eq!(
        crawl_by_recipe("Playwright", ("crawler.py", crawler)).await,
        ["/", "/a", "/a.js", "/away", "/b"]
    );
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

//! The whole product on loopback: `cargo run --example demo`. Nothing leaves the machine, and nothing is kept.

mod crawl;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/dns.rs"]
mod dns;
mod panel;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/site.rs"]
mod site;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/smtp.rs"]
mod smtp;

use std::sync::Arc;

use botportal::{
    crawler::{Clock, PortalClient, Worker, WorkerSettings},
    internals::{
        Actor, Server, Settings, Sidecar, TokenRole, incoming,
        proxy::{Access, Authority, Proxy},
        stores,
    },
};
use tokio::net::TcpListener;

use self::{
    dns::DnsServer,
    panel::Panel,
    site::{Answer, Site},
    smtp::SmtpServer,
};

const HOSTS: [&str; 3] = [
    "bakery.example.org",
    "news.example.com",
    "forum.example.com",
];
const PATHS: [&str; 3] = ["/", "/about", "/cart"];
const MAILS: [&str; 3] = [
    "From: web@news.example.com\nSubject: Please remove our site\n\nPlease take news.example.com out of your index.",
    "From: admin@example.org\nSubject: Was that you?\n\nSomething from 192.0.2.5 and 203.0.113.9 uses your name in our logs.",
    "From: team@example.net\nSubject: Zu viele Anfragen\n\nHallo, euer Bot ist auf forum.example.com sehr schnell. Geht das bitte langsamer? Danke",
];

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let (dns, smtp, folder) = (
        DnsServer::start().await,
        SmtpServer::start().await,
        tempfile::tempdir()?,
    );
    let mut urls = Vec::new();
    for host in HOSTS {
        let site = Site::start(host, "127.0.0.1").await;
        dns.address(host, site.address.ip()).await;
        site.robots("User-agent: *\nDisallow: /cart\n");
        urls.extend(PATHS.map(|path| site.serve(path, Answer::text(host)).url(path)));
    }
    let file = folder.path().join("demo.toml");
    let settings = format!(
        "server.listen = '127.0.0.1:0'\ndatabase.url = 'sqlite://demo.db'\nmail.smtp_url = 'smtp://{}'\nfeed.purge_grace = '3s'\n\
         [network]\nresolvers = ['{}']\nallow = ['127.0.0.1/32']",
        smtp.address, dns.address
    );
    std::fs::write(&file, settings)?;
    let server = Server::start(Settings::load(&[file], [])?, Clock::default()).await?;
    let portal = &server.portal;
    for mail in MAILS {
        incoming::ingest(portal, mail.as_bytes()).await?;
    }
    let client = async |name, role| {
        let token = stores::create_token(portal, &Actor::Command, name, role).await?;
        anyhow::Ok(PortalClient::new(portal.link("/"), token.reveal())?)
    };
    let (worker, indexer) = (
        client("demo-worker", TokenRole::Worker).await?,
        client("demo-index", TokenRole::Indexer).await?,
    );
    let settings = WorkerSettings {
        network: portal.settings.network.clone(),
        ..WorkerSettings::default()
    };
    let (worker, sidecar) = (Worker::start(worker, settings).await?, Sidecar::default());
    sidecar.open(worker.gate(), worker.mirror());
    let authority = Authority::open(folder.path(), Clock::default())?;
    let proxy = Proxy::new(
        sidecar,
        authority,
        Access::new(None, None),
        Default::default(),
    );
    let for_proxy = TcpListener::bind("127.0.0.1:0").await?;
    let panel = Arc::new(Panel::new(
        &server,
        for_proxy.local_addr()?,
        urls[0].clone(),
        dns,
        smtp,
    ));
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!(
        "The demo is running. Open http://{}/",
        listener.local_addr()?
    );
    tokio::select! {
        ended = crawl::crawl(&worker, &urls, &panel.pages) => ended?,
        () = proxy.serve(for_proxy) => {}
        ended = crawl::purge(indexer, &panel.pages) => ended?,
        ended = axum::serve(listener, panel::router(panel.clone())).into_future() => ended?,
        ended = tokio::signal::ctrl_c() => ended?,
    }
    server.stop().await;
    Ok(())
}

//! Pages through the proxy and through Squid. `BOTPORTAL_BENCH_SQUID` names the folder into which `squid-openssl` is unpacked.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use reqwest::Client;

use crate::{
    scene::{PAGE_BYTES, SUFFIX, Scene, client},
    servers::{BOTPORTAL, Server, free_port},
    timing::{alone, duration, quantile, row},
};

const SITES: usize = 200;
const ROUNDS: usize = 3;

/// It opens TLS as the proxy does, with the proxy's certificate, and keeps no cache and no log.
fn squid(scene: &Scene, proxy_port: u16) -> Server {
    let (root, port) = (
        std::env::var("BOTPORTAL_BENCH_SQUID").unwrap_or_default(),
        free_port(),
    );
    let hosts = (0..SITES).map(|site| format!("127.0.0.1 s{site}-0.{SUFFIX}\n"));
    fs::write(scene.file("hosts"), String::from_iter(hosts)).unwrap();
    fs::write(
        scene.file("squid.key"),
        fs::read(scene.file(&format!("{proxy_port}/ca.key"))).unwrap(),
    )
    .unwrap();
    // Squid drops to a user of its own.
    fs::set_permissions(scene.file(""), fs::Permissions::from_mode(0o755)).unwrap();
    let folder = scene.site.folder.path().display();
    let config = format!(
        "http_port 127.0.0.1:{port} ssl-bump tls-cert={folder}/{proxy_port}/ca.pem tls-key={folder}/squid.key dynamic_cert_mem_cache_size=64MB
         sslcrtd_program {root}/usr/lib/squid/security_file_certgen\nssl_bump bump all\ntls_outgoing_options cafile={folder}/sites.pem
         http_access allow all\nhosts_file {folder}/hosts\ndns_nameservers 127.0.0.1\nvisible_hostname localhost\npid_filename none
         access_log none\ncache_log /dev/null\npinger_enable off\ncache deny all\nmax_filedescriptors 10000\n"
    );
    fs::write(scene.file("squid.conf"), config).unwrap();
    let mut command = Server::on_one_core(format!("{root}/usr/sbin/squid"));
    Server::start(
        command
            .args(["-N", "-n", &format!("bench{port}"), "-f"])
            .arg(scene.file("squid.conf")),
        port,
    )
}

async fn fetch(crawler: &Client, url: &str) {
    let mut response = crawler
        .get(url)
        .send()
        .await
        .unwrap()
        .error_for_status()
        .unwrap();
    let mut length = 0;
    while let Some(piece) = response.chunk().await.unwrap() {
        length += piece.len();
    }
    assert_eq!(length, PAGE_BYTES);
}

/// Pages per second of the proxy's processor time, and the portal's time as a share of the proxy's.
async fn rate(proxy: &Server, portal: &Server, crawler: &Client, urls: &[String]) -> (f64, f64) {
    join_all(urls.iter().map(|url| fetch(crawler, url))).await;
    let (before, end) = (
        [proxy, portal].map(Server::cpu_seconds),
        Instant::now() + Duration::from_secs(3),
    );
    let crawl = async |url: &String| {
        let mut pages = 0.0;
        while Instant::now() < end {
            fetch(crawler, url).await;
            pages += 1.0;
        }
        pages
    };
    let pages: f64 = join_all(urls.iter().map(crawl)).await.iter().sum();
    let seconds = proxy.cpu_seconds() - before[0];
    (
        pages / seconds,
        (portal.cpu_seconds() - before[1]) / seconds,
    )
}

async fn slowest_in_a_hundred(crawler: &Client, urls: &[String]) -> f64 {
    let mut times = Vec::new();
    for url in urls.iter().cycle().take(5000 + urls.len()) {
        let start = Instant::now();
        fetch(crawler, url).await;
        times.push(start.elapsed().as_secs_f64());
    }
    quantile(times.into_iter().skip(urls.len()), 0.99)
}

pub async fn run() {
    // The pause is booked for each page, but has always passed.
    let scene = Scene::new(Some("1ms"), "/none").await;
    scene.site.run(&["key", "create"]);
    let (portal, proxy) = (
        scene.portal(),
        scene.proxy(Server::on_one_core(BOTPORTAL), free_port()),
    );
    let squid = squid(&scene, proxy.port);
    let plain = Vec::from_iter((0..SITES).map(|site| scene.url(site, 0)));
    let secure = Vec::from_iter(
        (0..SITES).map(|site| format!("https://s{site}-0.{SUFFIX}:{}/", scene.tls_port)),
    );
    for (work, urls, idle) in [
        ("plain", &plain, 1),
        ("TLS on both sides", &secure, 1),
        ("a new TLS tunnel for each", &secure, 0),
    ] {
        let mut best = [(0.0, 0.0); 2];
        for _ in 0..ROUNDS {
            for (server, best) in [&proxy, &squid].into_iter().zip(&mut best) {
                let crawler = scene
                    .crawler(server.port, proxy.port)
                    .pool_max_idle_per_host(idle);
                let round = rate(server, &portal, &crawler.build().unwrap(), urls).await;
                *best = if round > *best { round } else { *best };
            }
        }
        let [(ours, share), (peer, _)] = best;
        let ours_with_portal = format!("{ours:.0}/s; the portal adds {:.0}%", share * 100.0);
        row(
            &format!("Pages, {work}"),
            ours_with_portal,
            format!("Squid: {peer:.0}/s"),
            ours / peer,
        );
    }
    let mut direct = client();
    for site in 0..SITES {
        direct = direct.resolve(&format!("s{site}-0.{SUFFIX}"), ([127, 0, 0, 1], 0).into());
    }
    let through = slowest_in_a_hundred(
        &scene.crawler(proxy.port, proxy.port).build().unwrap(),
        &plain,
    )
    .await;
    let direct = slowest_in_a_hundred(&direct.build().unwrap(), &plain).await;
    alone(
        "Delay added to one page, 99th percentile",
        duration(through - direct),
    );
}

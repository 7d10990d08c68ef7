//! Every page, API route and command, first on a nearly empty installation and then on a large one.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/dns.rs"]
mod dns;
mod fill;
#[path = "../support/names.rs"]
mod names;
mod scene;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../support/servers.rs"]
mod servers;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/site.rs"]
mod site;
mod stopwatch;
#[expect(dead_code, reason = "nothing here races in process")]
#[path = "../support/timing.rs"]
mod timing;
mod work;

use std::{fs, io::Write, time::Duration};

use botportal::internals::incoming;
use scene::Scene;
use servers::{BOTPORTAL, Installation, Server, get, is_whole_http};
use stopwatch::{ROUNDS, Stopwatch};
use work::Round;

async fn measure(scene: &Scene, label: &str) -> Vec<(String, String)> {
    let mut stopwatch = Stopwatch::default();
    for _ in 0..ROUNDS {
        stopwatch.note("Start of `serve`", scene.serve().start_up.as_secs_f64());
    }
    let server = scene.serve();
    std::thread::sleep(Duration::from_secs(3));
    let memory = (
        "Idle memory".into(),
        format!("{:.0} MB", server.resident_bytes() / 1e6),
    );
    for number in 0..ROUNDS {
        let mut round = Round {
            scene,
            server: &server,
            stopwatch: &mut stopwatch,
            name: format!("{label}{number}"),
        };
        round.visitor();
        round.owner().await;
        round.crawler();
        round.staff();
        round.operator();
    }
    [memory].into_iter().chain(stopwatch.medians()).collect()
}

async fn bot_page_beside_nginx(site: &Installation) {
    let ours = site.serve(Server::on_one_core(BOTPORTAL));
    let page = ours.ask(&get("/bot/en", ""));
    let page = page.split_once("\r\n\r\n").unwrap().1;
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(page.as_bytes()).unwrap();
    let folder = site.folder.path();
    fs::create_dir(folder.join("bot")).unwrap();
    fs::write(folder.join("bot/en.gz"), packed.finish().unwrap()).unwrap();
    let nginx = Server::nginx(
        folder,
        "open_file_cache max=10;",
        &format!(
            "root {}; gzip_static on; log_not_found off; index bot/en.gz;",
            folder.display()
        ),
    );
    let (request, mut best) = ([get("/bot/en", "Accept-Encoding: gzip\r\n")], [0.0_f64; 2]);
    for _ in 0..3 {
        for (server, best) in [&ours, &nginx].into_iter().zip(&mut best) {
            *best = best.max(server.rate(&request, 32, is_whole_http).await);
        }
    }
    println!(
        "Bot page of {} bytes: {:.0} a second, nginx {:.0}: {:.2}×\n",
        page.len(),
        best[0],
        best[1],
        best[0] / best[1]
    );
}

#[tokio::main]
async fn main() {
    let scene = Scene::new().await;
    let portal = scene.site.portal().await;
    incoming::ingest(&portal, b"From: a@example.org\r\n\r\nRemove example.org")
        .await
        .unwrap();
    bot_page_beside_nginx(&scene.site).await;
    let small = measure(&scene, "small").await;
    fill::fill(&scene, &portal).await;
    println!("| Work | Small | Large |\n|---|--:|--:|");
    for ((name, small), (_, large)) in small.into_iter().zip(measure(&scene, "large").await) {
        println!("| {name} | {small} | {large} |");
    }
}

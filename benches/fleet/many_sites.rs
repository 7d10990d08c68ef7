//! One proxy with default settings and 1,024 open files visits many sites, each with a real robots.txt.

use std::{fs, process::Command, time::Instant};

use botportal::robots::Robots;
use futures_util::{StreamExt, stream};

use crate::{
    data::real_files,
    scene::{Scene, client},
    servers::{BOTPORTAL, free_port},
    timing::{alone, duration},
};

const SITES: usize = 100_000;
const AT_ONCE: usize = 300;

async fn count_wrong(is_right: impl AsyncFn(usize) -> bool) -> usize {
    let answers = stream::iter(0..SITES)
        .map(|site| is_right(site))
        .buffer_unordered(AT_ONCE);
    answers
        .filter(|is_right| std::future::ready(!is_right))
        .count()
        .await
}

pub async fn run() {
    let (scene, files) = (Scene::new(None, "/robots.txt").await, real_files());
    fs::create_dir(scene.file("robots")).unwrap();
    for (number, file) in files.iter().enumerate() {
        fs::write(scene.file(&format!("robots/{number}")), &file.body).unwrap();
    }
    let allows = Vec::from_iter(files.iter().map(|file| {
        Robots::parse(&file.body, &["ExampleBot"])
            .verdict("/")
            .allowed()
    }));
    let case = |site: usize| {
        (
            scene.url(site, site % files.len()),
            allows[site % files.len()],
        )
    };
    let mut program = Command::new("prlimit");
    program.args(["--nofile=1024", "taskset", "-c", "0,1", BOTPORTAL]);
    let (_portal, proxy) = (scene.portal(), scene.proxy(program, free_port()));
    let (crawler, asker) = (
        scene
            .crawler(proxy.port, proxy.port)
            .pool_max_idle_per_host(0),
        client(),
    );
    let (crawler, asker, start) = (
        crawler.build().unwrap(),
        asker.build().unwrap(),
        Instant::now(),
    );

    let mut wrong = count_wrong(async |site| {
        let (url, is_allowed) = case(site);
        let response = crawler.get(url).send().await.unwrap();
        response.status() == if is_allowed { 200 } else { 403 } && response.bytes().await.is_ok()
    })
    .await;
    let seconds = start.elapsed().as_secs_f64();
    // Failures are kept for a minute, so only after that would a lost file show.
    tokio::time::sleep(std::time::Duration::from_secs(61)).await;
    wrong += count_wrong(async |site| {
        let (url, is_allowed) = case(site);
        let gate = format!(
            "http://127.0.0.1:{}/bot/api/v1/gate?bot=ExampleBot&url={url}",
            proxy.port
        );
        asker
            .get(gate)
            .send()
            .await
            .unwrap()
            .json::<serde_json::Value>()
            .await
            .unwrap()["allowed"]
            == is_allowed
    })
    .await;
    let (refetched, megabytes) = (
        scene.visits().len() as i64 - SITES as i64,
        proxy.peak_bytes() / 1e6,
    );
    alone(
        "100,000 sites with 1,024 open files",
        format!(
            "{}; {wrong} wrong answers, {refetched} files fetched again, peak {megabytes:.0} MB",
            duration(seconds)
        ),
    );
}

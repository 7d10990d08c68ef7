//! Kills proxies and the portal under load, and reads from the sites' log whether the pace held.

use std::{collections::BTreeMap, process::Command, time::Duration};

use botportal::crawler::Clock;
use futures_util::future::join_all;
use tokio::time::sleep;

use crate::{
    scene::Scene,
    servers::{BOTPORTAL, free_port},
    timing::{alone, duration, quantile},
};

const SITES: usize = 50;
const PHASE: Duration = Duration::from_secs(10);

fn now() -> f64 {
    Clock::default().now().as_millisecond() as f64 / 1000.0
}

pub async fn run() {
    let (scene, ports) = (
        Scene::new(Some("500ms"), "/").await,
        [(); 3].map(|()| free_port()),
    );
    let start_proxy = |port| scene.proxy(Command::new(BOTPORTAL), port);
    let (portal, mut proxies) = (scene.portal(), Vec::from(ports.map(start_proxy)));
    let crawlers = ports.map(|port| scene.crawler(port, port).build().unwrap());
    let crawl = async |number: usize| {
        loop {
            if crawlers[number % 3]
                .get(scene.url(number / 3, 0))
                .send()
                .await
                .is_err()
            {
                sleep(Duration::from_millis(50)).await;
            }
        }
    };
    let havoc = async {
        let start = now();
        sleep(PHASE).await;
        let calm_ends = now();
        for port in ports.into_iter().cycle().take(5) {
            drop(proxies.remove(0));
            sleep(PHASE / 5).await;
            proxies.push(start_proxy(port));
        }
        let outage_begins = now();
        drop(portal);
        sleep(PHASE * 2).await;
        let _portal = scene.portal();
        // Until then, some workers may not have noticed.
        sleep(Duration::from_secs(2)).await;
        let outage_ends = now();
        sleep(PHASE).await;
        [start, calm_ends, outage_begins, outage_ends, now()]
    };
    let times = tokio::select! {
        times = havoc => times,
        _ = join_all((0..3 * SITES).map(crawl)) => unreachable!(),
    };
    let phases = [
        "all running",
        "a proxy killed every 2 s",
        "the portal killed",
        "from 2 s after its return",
    ];
    for (phase, span) in phases.iter().zip(times.windows(2)) {
        let (mut last, mut gaps, mut pages) = (BTreeMap::new(), Vec::new(), 0.0);
        for (host, time) in scene.visits() {
            let before = last.insert(host, time);
            if (span[0]..span[1]).contains(&time) {
                gaps.extend(before.map(|before| time - before));
                pages += 1.0;
            }
        }
        let (mean, shortest) = (
            (span[1] - span[0]) * SITES as f64 / pages,
            quantile(gaps.into_iter(), 0.0),
        );
        alone(
            &format!("Gap at a pause of 500 ms, {phase}"),
            format!("shortest {}, mean {}", duration(shortest), duration(mean)),
        );
    }
}

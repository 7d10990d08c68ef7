//! Turns from one core of the portal, beside a Redis script that books a site's next slot.

use serde_json::json;

use crate::{
    scene::Scene,
    servers::{BOTPORTAL, Server, is_whole_http, post, redis_command},
    timing::row,
};

const BATCH: usize = 1000;
const BATCHES: usize = 100;
const CONNECTIONS: usize = 4;
const SCRIPT: &str =
    "local time = redis.call('TIME') local now = time[1] * 1000 + math.floor(time[2] / 1000)
    local slot = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0))
    redis.call('SET', KEYS[1], slot + ARGV[1], 'PX', 60000) return slot - now";

/// The turn, host and site of each request in a batch.
fn requests(batch: usize) -> impl Iterator<Item = [i64; 3]> {
    let mut random = fastrand::Rng::with_seed((batch % BATCHES) as u64);
    (0..BATCH).map(move |_| [(); 3].map(|()| random.i64(..)))
}

/// As a busy worker does, it also ends the turns of its batch before.
fn batch(number: usize, token: &str) -> Vec<u8> {
    let ends = requests(number + BATCHES - CONNECTIONS).map(
        |[turn, host, site]| json!({"turn": turn, "host": host, "keys": [site], "outcome": "fine"}),
    );
    let asks = requests(number).map(|[turn, host, site]| {
        json!({"turn": turn, "waited": 0, "limits": {"host": host, "site": site, "at_once": 10, "timeout": 15000, "gaps": [[site, 1]]}})
    });
    let body = json!({"ends": Vec::from_iter(ends), "asks": Vec::from_iter(asks)});
    post(
        "/bot/api/v1/turns/batch",
        &format!("Authorization: Bearer {token}\r\n"),
        &body.to_string(),
    )
}

fn are_all_granted(answer: &[u8]) -> bool {
    let is_whole = is_whole_http(answer);
    assert!(!is_whole || memchr::memmem::find_iter(answer, b"\"now\"").count() == BATCH);
    is_whole
}

pub async fn run() {
    let scene = Scene::new(None, "/none").await;
    let (portal, redis) = (
        scene.site.serve(Server::on_one_core(BOTPORTAL)),
        Server::redis(),
    );
    let mut load = std::process::Command::new("redis-cli");
    let (script, _) =
        crate::servers::timed(load.args(["-p", &redis.port.to_string(), "SCRIPT", "LOAD", SCRIPT]));
    let book = |[_, _, site]: [i64; 3]| {
        redis_command(["EVALSHA", script.trim(), "1", &site.to_string(), "1"])
    };
    let pipelines =
        Vec::from_iter((0..BATCHES).map(|number| Vec::from_iter(requests(number).flat_map(book))));
    let batches = Vec::from_iter((0..BATCHES).map(|number| batch(number, &scene.token)));
    let (mut ours, mut peer, mut by_the_clock) = (0f64, 0f64, 0f64);
    for _ in 0..5 {
        let (before, start) = (portal.cpu_seconds(), std::time::Instant::now());
        let rate = portal.rate(&batches, CONNECTIONS, are_all_granted).await;
        by_the_clock = by_the_clock
            .max(rate * (portal.cpu_seconds() - before) / start.elapsed().as_secs_f64());
        ours = ours.max(rate);
        peer = peer.max(
            redis
                .rate(&pipelines, CONNECTIONS, |answer| {
                    memchr::memchr_iter(b'\n', answer).count() == BATCH
                })
                .await,
        );
    }
    row(
        "Turns granted and ended",
        format!("{ours:.0} k/s; {by_the_clock:.0} k/s by the clock"),
        format!("Redis script: {peer:.0} k/s"),
        ours / peer,
    );
}

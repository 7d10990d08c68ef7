//! The exclusion list beside Redis, nginx and a `HashSet`. `BOTPORTAL_BENCH_ENTRIES` sets its size.

#[path = "support/names.rs"]
mod names;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "support/servers.rs"]
mod servers;
#[path = "support/timing.rs"]
mod timing;

use std::{
    cell::RefCell,
    collections::HashSet,
    hint::black_box,
    io::Write,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use botportal::crawler::{PortalClient, Worker, WorkerSettings};
use botportal::internals::{
    Actor, Change, Changes, MirrorInsides, Portal,
    entries::{self, Addition},
    feed,
};
use names::domain;
use servers::{
    BOTPORTAL, Installation, Server, free_port, get, is_whole_http, post, redis_command,
};
use timing::{alone, duration, quantile, race, row};
use url::Url;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BATCH: usize = 1000;
const ROUNDS: usize = 5;

/// One in ten is excluded.
fn urls(listed: &[String], random: &mut fastrand::Rng) -> Vec<Url> {
    let url = |number: usize| {
        let site = if number.is_multiple_of(10) {
            random.choice(listed).unwrap().clone()
        } else {
            domain(random)
        };
        let host = random.choice(["", "www.", "www.", "shop.eu."]).unwrap();
        format!(
            "https://{host}{site}/articles/{}/some-title?page=2",
            random.u32(..)
        )
        .parse()
        .unwrap()
    };
    (0..300 * BATCH).map(url).collect()
}

fn suffixes(host: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(host), |name| Some(name.split_once('.')?.1))
        .filter(|name| name.contains('.'))
}

fn is_whole_redis(answer: &[u8]) -> bool {
    memchr::memchr(b'\r', answer).is_some_and(|end| {
        answer.len()
            >= end
                + 2
                + 4 * str::from_utf8(&answer[1..end])
                    .unwrap()
                    .parse::<usize>()
                    .unwrap()
    })
}

/// Redis with the list in one set, and the bytes that the list added to it.
fn redis(listed: &[String]) -> (Server, f64) {
    let server = Server::redis();
    let port = server.port.to_string();
    let empty = server.resident_bytes();
    let mut pipe = Command::new("redis-cli");
    let mut pipe = pipe
        .args(["-p", &port, "--pipe"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    for names in listed.chunks(BATCH) {
        pipe.stdin
            .as_mut()
            .unwrap()
            .write_all(&redis_command(
                ["SADD", "list"]
                    .into_iter()
                    .chain(names.iter().map(String::as_str)),
            ))
            .unwrap();
    }
    assert!(pipe.wait().unwrap().success());
    let grown = server.resident_bytes() - empty;
    (server, grown)
}

async fn add(portal: &Portal, host: &str) -> f64 {
    let (started, entry) = (
        Instant::now(),
        format!("domain {host} * removed").parse().unwrap(),
    );
    entries::add_all(portal, &Actor::Command, vec![Addition::of(entry)])
        .await
        .unwrap();
    started.elapsed().as_secs_f64()
}

async fn changes(portal: &Portal, name: &str) -> f64 {
    let mut times = Vec::new();
    for number in 0..200 {
        times.push(add(portal, &format!("{name}{number}.example")).await);
    }
    quantile(times.into_iter(), 0.5)
}

async fn import(site: &Installation, portal: &Portal, listed: &[String]) {
    std::fs::write(site.folder.path().join("list.txt"), listed.join("\n")).unwrap();
    let (started, mut waits) = (Instant::now(), Vec::new());
    let mut import = site.command(
        Command::new(BOTPORTAL),
        &["exclusions", "import", "list.txt"],
    );
    let mut import = import.stdout(Stdio::null()).spawn().unwrap();
    while import.try_wait().unwrap().is_none() {
        waits.push(add(portal, &format!("during{}.example", waits.len())).await);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    assert!(import.wait().unwrap().success());
    alone("Import", duration(started.elapsed().as_secs_f64()));
    alone(
        "Longest wait of another writer meanwhile",
        duration(quantile(waits.into_iter(), 1.0)),
    );
}

fn mirror(site: &Installation, token: &str) -> (f64, f64) {
    let port = free_port();
    let mut command = site.command(
        Command::new(BOTPORTAL),
        &["mirror", "--listen", &format!("127.0.0.1:{port}")],
    );
    let mirror = Server::ready(command.env("BOTPORTAL_TOKEN", token), port);
    std::thread::sleep(Duration::from_secs(3));
    (mirror.start_up.as_secs_f64(), mirror.resident_bytes())
}

/// Both sides get the URLs as text, as a frontier holds them.
async fn in_process(site: &Installation, token: &str, listed: &[String], urls: &[Url]) {
    let portal = PortalClient::new(format!("http://127.0.0.1:{}", site.port), token).unwrap();
    let worker = Worker::start(portal, WorkerSettings::default())
        .await
        .unwrap();
    let set: HashSet<String> = listed.iter().cloned().collect();
    let ours = || {
        let statuses = worker.check_many(urls, "ExampleBot").unwrap();
        statuses
            .iter()
            .flatten()
            .filter(|status| status.excluded)
            .count()
    };
    let is_listed = |url: &Url| suffixes(url.host_str().unwrap()).any(|name| set.contains(name));
    let peer = || {
        urls.iter()
            .filter(|url| is_listed(&url.as_str().parse().unwrap()))
            .count()
    };
    assert_eq!(ours(), peer());
    let times = race(
        Duration::ZERO,
        [&mut || _ = black_box(ours()), &mut || _ = black_box(peer())],
    );
    let [ours, peer] = times.map(|time| time / urls.len() as f64);
    row(
        "`Worker::check_many`, per URL",
        duration(ours),
        format!("`Url::parse` and a `HashSet`: {}", duration(peer)),
        peer / ours,
    );
    worker.stop().await;
}

async fn over_http(
    site: &Installation,
    token: &str,
    redis: &Server,
    listed: &[String],
    urls: &[Url],
) {
    let portal = site.serve(Server::on_one_core(BOTPORTAL));
    let map: String = listed.iter().map(|name| format!(".{name} 1;\n")).collect();
    let map = format!(
        "map_hash_bucket_size 1024; map_hash_max_size {}; map $arg_host $out {{ hostnames; default 0; {map} }}",
        listed.len()
    );
    let nginx = (listed.len() <= 1_000_000)
        .then(|| Server::nginx(site.folder.path(), &map, "return 200 $out;"));

    let (route, bearer) = (
        "/bot/api/v1/exclusions/check",
        format!("Authorization: Bearer {token}\r\n"),
    );
    let query = |url: &Url| {
        format!(
            "{route}?url={}",
            url::form_urlencoded::byte_serialize(url.as_str().as_bytes()).collect::<String>()
        )
    };
    let singles: Vec<_> = urls.iter().map(|url| get(&query(url), &bearer)).collect();
    let hosts: Vec<_> = urls
        .iter()
        .map(|url| get(&format!("/?host={}", url.host_str().unwrap()), ""))
        .collect();
    let batches: Vec<_> = urls
        .chunks(BATCH)
        .map(|urls| {
            post(
                route,
                &bearer,
                &serde_json::json!({"urls": urls}).to_string(),
            )
        })
        .collect();
    let members = |urls: &[Url]| {
        let names = urls
            .iter()
            .flat_map(|url| suffixes(url.host_str().unwrap()));
        redis_command(["SMISMEMBER", "list"].into_iter().chain(names))
    };
    let commands: Vec<_> = urls.chunks(BATCH).map(members).collect();
    assert!(portal.ask(&batches[0]).matches("true").count() >= BATCH / 10);

    servers::leave_the_servers_core();
    let mut best = [0f64; 4];
    for _ in 0..ROUNDS {
        let rates = [
            portal.rate(&batches, 4, is_whole_http).await * BATCH as f64,
            redis.rate(&commands, 4, is_whole_redis).await * BATCH as f64,
            portal.rate(&singles, 64, is_whole_http).await,
            match &nginx {
                Some(nginx) => nginx.rate(&hosts, 64, is_whole_http).await,
                None => 0.0,
            },
        ];
        best = std::array::from_fn(|index| best[index].max(rates[index]));
    }
    let rate = |index: usize| format!("{:.0} k/s", best[index] / 1000.0);
    row(
        "Batch check over HTTP, URLs",
        rate(0),
        format!("Redis `SMISMEMBER`: {}", rate(1)),
        best[0] / best[1],
    );
    if nginx.is_some() {
        row(
            "Single check over HTTP",
            rate(2),
            format!("nginx `map`: {}", rate(3)),
            best[2] / best[3],
        );
    }
}

/// The followers speak the feed as a mirror does, but keep no list: 500 copies would not fit one machine.
async fn commit_to_arrival(site: &Installation, portal: &Portal, token: &str) {
    feed::sync(portal).await.unwrap();
    #[expect(
        clippy::disallowed_methods,
        reason = "this client calls the portal under test"
    )]
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let (start, arrivals) = (
        portal.mirror.head().unwrap().cursor,
        RefCell::new(Vec::new()),
    );
    let follow = async |number: usize| {
        let mut cursor = start;
        while cursor.sequence < start.sequence + 20 {
            let url = format!(
                "http://127.0.0.1:{}/bot/api/v1/exclusions/changes?cursor={cursor}&worker={number}&wait=25",
                site.port
            );
            let answer: Changes = client
                .get(url)
                .bearer_auth(token)
                .send()
                .await
                .unwrap()
                .json()
                .await
                .unwrap();
            let added = answer
                .changes
                .iter()
                .filter(|change| matches!(change, Change::Add(_)));
            arrivals.borrow_mut().extend(
                added
                    .zip(cursor.sequence - start.sequence..)
                    .map(|(_, index)| (index as usize, Instant::now())),
            );
            cursor = answer.head.cursor;
        }
    };
    let write = async {
        let mut commits = Vec::new();
        for number in 0..20 {
            tokio::time::sleep(Duration::from_millis(if number == 0 { 3000 } else { 313 })).await;
            add(portal, &format!("live{number}.example")).await;
            commits.push(Instant::now());
        }
        commits
    };
    let (commits, _) = tokio::join!(write, futures_util::future::join_all((0..500).map(follow)));
    let delays = arrivals
        .take()
        .into_iter()
        .map(|(index, at)| at.duration_since(commits[index]).as_secs_f64());
    alone(
        "Commit to arrival at 500 followers, 99th percentile",
        duration(quantile(delays, 0.99)),
    );
}

#[tokio::main]
async fn main() {
    let size = std::env::var("BOTPORTAL_BENCH_ENTRIES")
        .map_or(1_000_000, |size| size.parse::<usize>().unwrap());
    let mut random = fastrand::Rng::with_seed(4);
    // Leaves room under the list's limit for the entries that the benchmark adds.
    let (mut seen, names) = (
        HashSet::new(),
        std::iter::repeat_with(|| domain(&mut random)),
    );
    let listed: Vec<_> = names
        .filter(move |name| seen.insert(name.clone()))
        .take(size.min(9_990_000))
        .collect();
    let (urls, site) = (
        urls(&listed, &mut random),
        Installation::new(([127, 0, 0, 1], free_port()).into()).await,
    );
    println!(
        "| Work, {} entries | botportal | Peer | Lead |\n|---|--:|---|--:|",
        listed.len()
    );

    let token = site
        .run(&["token", "create", "bench", "--role", "worker"])
        .0
        .trim()
        .to_owned();
    let (portal, server) = (site.portal().await, site.serve(Command::new(BOTPORTAL)));
    let (_, empty_mirror) = mirror(&site, &token);
    let change_when_empty = changes(&portal, "early").await;
    import(&site, &portal, &listed).await;
    drop(server);
    let server = site.serve(Command::new(BOTPORTAL));
    alone("Start of `serve`", duration(server.start_up.as_secs_f64()));
    let change = changes(&portal, "late").await;
    row(
        "One change",
        duration(change),
        format!("On an empty list: {}", duration(change_when_empty)),
        change_when_empty / change,
    );
    let ((first_sync, full_mirror), (redis, redis_bytes)) = (mirror(&site, &token), redis(&listed));
    alone("First sync of `botportal mirror`", duration(first_sync));
    let [ours, peer] =
        [full_mirror - empty_mirror, redis_bytes].map(|bytes| bytes / listed.len() as f64);
    row(
        "Resident memory per entry",
        format!("{ours:.0} bytes"),
        format!("Redis: {peer:.0} bytes"),
        peer / ours,
    );
    alone(
        "Export for Squid",
        duration(site.run(&["exclusions", "export", "--format", "squid"]).1),
    );
    commit_to_arrival(&site, &portal, &token).await;
    in_process(&site, &token, &listed, &urls).await;
    drop(server);
    over_http(&site, &token, &redis, &listed, &urls).await;
}

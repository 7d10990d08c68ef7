//! The robots.txt engine beside robotxt and texting_robots. Needs `BOTPORTAL_TEST_DATA`.

#[expect(dead_code, reason = "the expected verdicts are for the tests")]
#[path = "../tests/support/data.rs"]
mod data;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "support/timing.rs"]
mod timing;

use std::{alloc::System, hint::black_box, time::Duration};

use botportal::{
    internals::path_and_query,
    names::parse_url,
    robots::{MAX_FILE_BYTES, Robots},
};
use timing::{duration, quantile, race};

#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

const BOT: &str = "PoliasBot";

fn ours(file: &[u8]) -> Robots {
    Robots::parse(file, &[BOT])
}

fn robotxt(file: &[u8]) -> robotxt::Robots {
    robotxt::Robots::parse(file, BOT)
}

fn texting(file: &[u8]) -> Option<texting_robots::Robot> {
    texting_robots::Robot::new(BOT, file).ok()
}

fn parse_and_check(file: &[u8], path: &str, round: Duration) -> [f64; 3] {
    race(
        round,
        [
            &mut || _ = black_box(ours(black_box(file)).verdict(path).allowed()),
            &mut || _ = black_box(robotxt(black_box(file)).is_allowed(path)),
            &mut || _ = black_box(texting(black_box(file)).map(|robot| robot.allowed(path))),
        ],
    )
}

fn check(file: &[u8], paths: &[String], round: Duration) -> [f64; 3] {
    let parsed = (ours(file), robotxt(file), texting(file));
    let each = |ask: &dyn Fn(&str) -> bool| {
        paths
            .iter()
            .for_each(|path| _ = black_box(ask(black_box(path))))
    };
    let times = race(
        round,
        [
            &mut || each(&|path| parsed.0.verdict(path).allowed()),
            &mut || each(&|path| parsed.1.is_allowed(path)),
            &mut || each(&|path| parsed.2.as_ref().is_some_and(|robot| robot.allowed(path))),
        ],
    );
    times.map(|time| time / paths.len() as f64)
}

/// What a parsed file holds after a hundred checks, by when any index has been built.
fn memory(file: &[u8]) -> [f64; 3] {
    fn held<T>(build: impl Fn() -> T, check: impl Fn(&T)) -> f64 {
        let before = ALLOCATOR.allocated();
        let value = build();
        (0..100).for_each(|_| check(&value));
        (ALLOCATOR.allocated().saturating_sub(before) + size_of_val(&value)) as f64
    }
    [
        held(|| ours(file), |robots| _ = robots.verdict("/a")),
        held(|| robotxt(file), |robots| _ = robots.is_allowed("/a")),
        held(
            || texting(file),
            |robot| _ = robot.as_ref().map(|robot| robot.allowed("/a")),
        ),
    ]
}

fn row(work: &str, figures: [f64; 3], show: impl Fn(f64) -> String) {
    let [ours, robotxt, texting] = figures;
    let lead = robotxt.min(texting) / ours;
    println!(
        "| {work} | {} | {} | {} | {lead:.1}× |",
        show(ours),
        show(robotxt),
        show(texting)
    );
}

fn quantile_rows(work: &str, figures: &[[f64; 3]]) {
    for (name, share) in [
        ("median", 0.5),
        ("90th percentile", 0.9),
        ("99th percentile", 0.99),
    ] {
        let at = [0, 1, 2].map(|index| quantile(figures.iter().map(|one| one[index]), share));
        row(&format!("{work}, {name} of real files"), at, duration);
    }
}

fn real_files() {
    let round = Duration::from_micros(100);
    let (mut parses, mut checks, mut bytes) = (Vec::new(), Vec::new(), [0.0; 3]);
    // A peer that rejects a file would look fast on it.
    for file in data::real_files()
        .iter()
        .filter(|file| texting(&file.body).is_some())
    {
        let own = file.checks.iter().filter(|check| check.agent == BOT);
        let paths: Vec<_> = own
            .map(|check| path_and_query(&parse_url(&check.url).unwrap()).to_owned())
            .collect();
        let Some(last) = paths.last() else { continue };
        parses.push(parse_and_check(&file.body, last, round));
        checks.push(check(&file.body, &paths, round));
        bytes
            .iter_mut()
            .zip(memory(&file.body))
            .for_each(|(sum, held)| *sum += held);
    }
    quantile_rows("Parse and one check", &parses);
    quantile_rows("Check", &checks);
    row(
        &format!("Memory, summed over {} real files", parses.len()),
        bytes,
        megabytes,
    );
}

fn megabytes(bytes: f64) -> String {
    format!("{:.2} MB", bytes / 1e6)
}

fn large_files() {
    let round = Duration::from_millis(20);
    let file = std::fs::read(data::path("robots/large-wildcards.txt")).unwrap();
    let paths = (0..20).flat_map(|step| {
        let number = step * 811;
        [
            format!("/shop/c{number}/shoes/filter-red?facet{number}=1"),
            format!("/docs/guide/v{number}/chapter-3/print"),
            format!("/news/2027/01/a-long-headline-with-{number}-words/archive/file.pdf?utm_source=Feed&page=98765"),
            format!("/unlisted/{number}.html"),
        ]
    });
    let paths: Vec<_> = paths.collect();
    row(
        "Parse and one check, `large-wildcards.txt`",
        parse_and_check(&file, &paths[4], round),
        duration,
    );
    row(
        "Check, `large-wildcards.txt`",
        check(&file, &paths, round),
        duration,
    );
    row("Memory, `large-wildcards.txt`", memory(&file), megabytes);
}

/// The worst inputs we know within the limits: every rule has to search the whole of an 8 KiB path.
fn hostile_files() {
    let spelled = |number: usize| format!("{number:b}").replace('0', "a").replace('1', "b");
    let noise: String = (0..700)
        .map(|number| spelled(number * 7919 % 4096))
        .collect();
    type NumberedRule<'a> = &'a dyn Fn(usize) -> String;
    let cases: [(&str, NumberedRule<'_>, String); 3] = [
        (
            "near misses",
            &|number| format!("/*{}ba", "a".repeat(number % 30 + 2)),
            format!("/b{}", "a".repeat(8000)),
        ),
        (
            "pieces in the wrong order",
            &|number| format!("/*{}*bbbbbbbbbbbbbbba", spelled(number)),
            format!("/bbbbbbbbbbbbbbba{noise}"),
        ),
        (
            "many wildcards",
            &|_| format!("/{}*b", "*a".repeat(4000)),
            format!("/b{}", "a".repeat(8000)),
        ),
    ];
    for (name, rule, path) in cases {
        let mut file = String::from("User-agent: *\n");
        for number in 0.. {
            if file.len() > MAX_FILE_BYTES {
                break;
            }
            file += &format!("Allow:{}\n", rule(number));
        }
        let robots = ours(file.as_bytes());
        let [time] = race(
            Duration::ZERO,
            [&mut || _ = black_box(robots.verdict(&path))],
        );
        println!(
            "| Check, 500 KiB of {name} against 8 KiB | {} | | | |",
            duration(time)
        );
    }
}

fn main() {
    println!("| Work | botportal | robotxt | texting_robots | Lead over the better peer |");
    println!("|---|--:|--:|--:|--:|");
    real_files();
    large_files();
    hostile_files();
}

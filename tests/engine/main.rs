//! The parts with no I/O: robots.txt and the exclusion list.

#[path = "../support/data.rs"]
mod data;
mod exclusion_cases;
#[cfg(feature = "portal")]
mod fuzz;
mod layers;
#[cfg(feature = "portal")]
mod list_files;
#[cfg(feature = "portal")]
mod list_tables;
mod robots_cases;
mod robots_corpus;
mod robots_edit;
mod robots_findings;
mod robots_properties;
#[cfg(feature = "portal")]
mod signal_advice;
#[cfg(feature = "portal")]
mod signals;
#[cfg(feature = "portal")]
mod suffixes;
#[cfg(feature = "portal")]
mod typed_targets;

use botportal::{internals::path_and_query, names::parse_url, robots::Robots};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(9309),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Whether the URL is allowed and by which line, by the way that a worker's URL takes.
fn verdict(file: impl AsRef<[u8]>, chain: &[&str], url: &str) -> (bool, Option<u32>) {
    verdict_on(&Robots::parse(file.as_ref(), chain), url)
}

fn verdict_on(robots: &Robots, url: &str) -> (bool, Option<u32>) {
    let origin = if url.starts_with('/') {
        "https://example.org"
    } else {
        ""
    };
    let url = parse_url(&format!("{origin}{url}")).unwrap();
    let verdict = robots.verdict(path_and_query(&url));
    (verdict.allowed(), verdict.line)
}

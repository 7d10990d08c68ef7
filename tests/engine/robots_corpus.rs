use std::collections::BTreeSet;

use botportal::{
    internals::{EditError, RobotsFile},
    robots::{self, Robots},
};
use serde::Deserialize;

use crate::{data, verdict, verdict_on};

#[test]
#[ignore = "needs BOTPORTAL_TEST_DATA"]
fn googles_suite_passes() {
    #[derive(Deserialize)]
    struct Case {
        id: String,
        #[serde(rename = "robots_b64", deserialize_with = "data::base64")]
        body: Vec<u8>,
        #[serde(flatten)]
        check: data::Check,
    }
    let cases: Vec<Case> = data::json_lines("robots/google-suite.jsonl");
    assert_eq!(cases.len(), 141);
    for Case { id, body, check } in cases {
        assert_eq!(
            verdict(body, &[&check.agent], &check.url).0,
            check.allowed,
            "{id}"
        );
    }
}

#[test]
#[ignore = "needs BOTPORTAL_TEST_DATA"]
fn real_files_get_googles_verdicts_and_lines() {
    /// For these files the data omits the line where a forgiven slip decides.
    const SOME_LINES_LEFT_OUT: [usize; 8] = [1021, 1162, 1199, 1403, 1521, 1638, 1843, 2093];
    let (mut checked, mut wrong) = (0, Vec::new());
    for (number, file) in data::real_files().iter().enumerate() {
        for checks in file.checks.chunk_by(|a, b| a.agent == b.agent) {
            let robots = robots::Robots::parse(&file.body, &[&checks[0].agent]);
            for check in checks {
                let got = verdict_on(&robots, &check.url);
                let is_line_known = check.line.is_some() || !SOME_LINES_LEFT_OUT.contains(&number);
                if got.0 != check.allowed || is_line_known && got.1 != check.line {
                    wrong.push(format!("file {number}: {check:?}, got {got:?}"));
                }
                checked += 1;
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(checked, 69_691);
}

#[test]
#[ignore = "needs BOTPORTAL_TEST_DATA"]
fn a_rule_is_written_exactly_into_every_real_file_but_a_web_page() {
    let chain = |names: &[&str]| Vec::from_iter(names.iter().map(ToString::to_string));
    // Real files name Googlebot, and so have groups of its own to edit.
    let chains = [
        chain(&["PoliasBot"]),
        chain(&["Polias-KI", "PoliasBot"]),
        chain(&["Googlebot"]),
    ];
    let mut refused = 0;
    for (number, file) in data::real_files().iter().enumerate() {
        let served = RobotsFile::new(&file.body);
        let agents = BTreeSet::from_iter(
            file.checks
                .iter()
                .map(|check| vec![check.agent.clone()])
                .chain(chains.clone()),
        );
        for (chosen, path) in [
            ("PoliasBot", "/"),
            ("PoliasBot", "/*.pdf$"),
            ("Googlebot", "/a"),
            ("Googlebot", "/*?"),
        ] {
            let text = match botportal::internals::suggest_block(
                &served.to_text(),
                &chains,
                &[chosen.into()],
                &[path.into()],
            ) {
                Ok(suggestion) => suggestion.text,
                Err(error) => {
                    assert!(
                        file.body.contains(&b'<') && error == EditError::WebPage,
                        "file {number}: {error}"
                    );
                    refused += 1;
                    continue;
                }
            };
            let asked = Robots::parse(
                format!("User-agent: *\nDisallow: {path}").as_bytes(),
                &[chosen],
            );
            for agent in &agents {
                let [before, after] =
                    [&file.body, text.as_bytes()].map(|body| Robots::parse(body, agent));
                assert_eq!(after.crawl_delay(), before.crawl_delay(), "file {number}");
                for url in file
                    .checks
                    .iter()
                    .flat_map(|check| ["", "x.pdf", "?x"].map(|end| format!("{}{end}", check.url)))
                {
                    let is_asked = agent[0] == chosen && !verdict_on(&asked, &url).0;
                    let expected = verdict_on(&before, &url).0 && !is_asked;
                    assert_eq!(
                        verdict_on(&after, &url).0,
                        expected,
                        "file {number}, {path}: {agent:?} {url}"
                    );
                }
            }
        }
    }
    println!("{} web pages", refused / 4);
}

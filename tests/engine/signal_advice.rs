//! What owners are told about their signals, and what the writer writes.

use botportal::{
    internals::{TagReader, file_findings, page_findings, suggest_no_ai},
    robots::Robots,
};

use crate::signals::{chain, page, permissions};

#[test]
fn mistakes_get_findings() {
    let codes = |findings: Vec<botportal::internals::Finding>| {
        Vec::<&str>::from_iter(findings.iter().map(|finding| finding.code.into())).join(" ")
    };
    for (lines, expected) in [
        (
            "Content-Signal: search=yes, ai-train=no\nContent-Usage: later=n",
            "",
        ),
        ("Content-Signals: ai-train=no", "signal_misspelt"),
        ("Content-Signal: train-ai=no", "signal_misspelt"),
        ("Content-Usage: train-ai=no", "signal_misspelt"),
        ("Content-Usage: Train-AI=n", "signal_unreadable"),
        ("tdm-reservation: 1", "signal_misplaced"),
        (
            "Content-Signal: ai-train=no\nContent-Usage: train-ai=y",
            "signal_contradiction",
        ),
        (
            "Content-Signal: ai-train=no\nAllow: /\nUser-agent: ExampleBot\nAllow: /",
            "signal_lost_by_group",
        ),
        (
            "Content-Signal: ai-train=no\nAllow: /\nUser-agent: ExampleBot\nContent-Signal: ai-train=no",
            "",
        ),
        (
            "License: https://example.org/rsl.xml",
            "license_not_evaluated",
        ),
    ] {
        assert_eq!(
            codes(file_findings(
                format!("User-agent: *\n{lines}").as_bytes(),
                &[&chain()]
            )),
            expected,
            "{lines}"
        );
    }
    assert_eq!(
        codes(file_findings(b"Content-Signal: search=no", &[&chain()])),
        "signal_outside_group"
    );
    for (answer, expected) in [
        (
            "X-Robots-Tag: noindex, follow, max-image-preview:large\n<meta name=viewport content=a>",
            "",
        ),
        ("X-Robots-Tag: no-index", "signal_misspelt"),
        ("<meta name=robot content=noindex>", "signal_misspelt"),
        ("X-Robots-Tag: unavailable_after: soon", "signal_unreadable"),
        ("Content-Signal: ai-train=no", "signal_misplaced"),
        (
            "X-Robots-Tag: noindex\n<meta name=robots content=index>",
            "signal_contradiction",
        ),
    ] {
        assert_eq!(
            codes(page_findings(&page(answer, &TagReader::ALL_TAGS), &chain())),
            expected,
            "{answer}"
        );
    }
}

#[test]
fn the_writer_denies_ai_and_lifts_no_other_no() {
    let write =
        |file: &str, path: &str| suggest_no_ai(file, &[path.into()]).map(|written| written.text);
    let line = "Content-Signal: search=yes, ai-input=no, ai-train=no";
    assert_eq!(
        write("", "/").unwrap(),
        format!("User-agent: *\n{line}\nDisallow:\n")
    );
    for (file, ordered, path, denied) in [
        (
            "User-agent: *\nContent-Signal: ai-input=yes, ai-train=no",
            "/$",
            "/a",
            "ai_train",
        ),
        (
            "User-agent: *\nContent-Signal: /a search=no, ai-train=yes",
            "/",
            "/a",
            "search, ai_input, ai_train",
        ),
        (
            "User-agent: *\nContent-Signal: /a ai-train=yes",
            "/",
            "/a",
            "ai_input, ai_train",
        ),
        (
            "User-agent: ExampleBot\nContent-Signal: ai-train=yes\nDisallow: /b",
            "/a",
            "/a",
            "ai_input, ai_train",
        ),
        (
            "User-agent: *\nContent-Signal: search=no",
            "/a",
            "/a",
            "search, ai_input, ai_train",
        ),
        (
            "User-agent: *\nContent-Signal: /a ai-train=yes, ai-input=yes\nContent-Signal: ai-train=no",
            "/b",
            "/a",
            "",
        ),
    ] {
        let written = write(file, ordered).unwrap();
        assert_eq!(
            permissions(&written, "", "", path).uses.denied.to_string(),
            denied,
            "{written}"
        );
        assert_eq!(write(&written, ordered).unwrap(), written);
    }
    assert!(
        write(
            "User-agent: *\nContent-Signal: /*.html$ ai-train=yes",
            "/blog/"
        )
        .is_err()
    );
    let two_groups = format!("User-agent: *\n{line}\nAllow: /\nUser-agent: Other\nAllow: /");
    assert_eq!(write(&two_groups, "/").unwrap().matches(line).count(), 2);
}

#[test]
#[ignore = "needs BOTPORTAL_TEST_DATA"]
fn the_writer_changes_no_verdict_of_a_real_file() {
    for file in crate::data::real_files() {
        let before = botportal::internals::RobotsFile::new(&file.body);
        let Ok(written) = suggest_no_ai(&before.to_text(), &["/".into()]) else {
            assert!(
                before.is_web_page() || before.is_cut,
                "{}",
                before.to_text()
            );
            continue;
        };
        for check in &file.checks {
            let after = Robots::parse(written.text.as_bytes(), &[&check.agent]);
            assert_eq!(
                crate::verdict_on(&after, &check.url).0,
                check.allowed,
                "{check:?}\n{}",
                written.text
            );
            assert_eq!(
                after.crawl_delay(),
                Robots::parse(&file.body, &[&check.agent]).crawl_delay()
            );
        }
    }
}

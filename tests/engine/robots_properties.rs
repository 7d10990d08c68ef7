use botportal::{
    internals::{RobotsFile, findings},
    robots::Robots,
};
use proptest::{collection::vec, prelude::*};

use crate::seeded;

/// Tries every way to match, as RFC 9309 section 2.2.3 reads.
fn naive_match(pattern: &[u8], path: &[u8]) -> bool {
    match pattern {
        [] => true,
        b"$" => path.is_empty(),
        [b'*', rest @ ..] => (0..=path.len()).any(|skip| naive_match(rest, &path[skip..])),
        [byte, rest @ ..] => path.first() == Some(byte) && naive_match(rest, &path[1..]),
    }
}

fn naive_verdict(rules: &[(bool, String)], path: &str) -> (bool, Option<u32>) {
    let matching = rules.iter().zip(2u32..).filter(|((_, pattern), _)| {
        !pattern.is_empty() && naive_match(pattern.as_bytes(), path.as_bytes())
    });
    let best =
        matching.max_by_key(|((allows, pattern), line)| (pattern.len(), *allows, u32::MAX - line));
    best.map_or((true, None), |((allows, _), line)| (*allows, Some(line)))
}

fn agrees_with_naive(rules: &[(bool, String)], paths: &[String]) -> Result<(), TestCaseError> {
    let line = |(allows, pattern): &(bool, String)| {
        format!(
            "{}: {pattern}\n",
            if *allows { "Allow" } else { "Disallow" }
        )
    };
    let file = format!(
        "User-agent: *\n{}",
        rules.iter().map(line).collect::<String>()
    );
    let robots = Robots::parse(file.as_bytes(), &["ExampleBot"]);
    for path in paths {
        let verdict = robots.verdict(path);
        prop_assert_eq!(
            (verdict.allowed(), verdict.line),
            naive_verdict(rules, path),
            "{}",
            path
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn small_files_agree_with_a_naive_matcher(
        rules in vec((any::<bool>(), "/?[ab/*$?]{0,6}"), 0..8),
        paths in vec("/[ab/*$?]{0,8}", 10),
    ) {
        agrees_with_naive(&rules, &paths)?;
    }

    #[test]
    fn any_bytes_get_a_verdict_and_findings_on_real_lines(
        pieces in vec(prop_oneof![
            "(User-agent|Disallow|Allow|Crawl-delay|Sitemap)?[: \t*/#%$\r\n]{0,4}".prop_map(String::into_bytes),
            vec(any::<u8>(), 0..4),
        ], 0..30),
    ) {
        let bytes = pieces.concat();
        let file = RobotsFile::new(&bytes);
        let lines = file.lines().count() as u32;
        let verdict_line = Robots::parse(&bytes, &["ExampleBot"]).verdict("/%").line;
        let finding_lines = findings(&file, &["ExampleBot"]).into_iter().map(|finding| finding.line);
        for line in finding_lines.chain([verdict_line]).flatten() {
            prop_assert!((1..=lines).contains(&line));
        }
    }
}

proptest! {
    #![proptest_config(seeded(1))]

    /// Enough rules and checks for the index to be built and used.
    #[test]
    fn large_files_agree_with_a_naive_matcher(
        rules in vec((any::<bool>(), "[/*][a-d]{2,3}\\*?[a-d]{1,3}\\$?|\\*{1,2}|/(ab){13}c"), 1100),
        paths in vec("/[a-e]{0,12}|/(ab){13}[cd]", 130),
    ) {
        agrees_with_naive(&rules, &paths)?;
    }
}

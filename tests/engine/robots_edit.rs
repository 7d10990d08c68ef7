use botportal::{
    internals::{EditError, Suggestion, suggest_block},
    robots::Robots,
};
use proptest::{collection::vec, prelude::*};

use crate::{seeded, verdict};

const CHAINS: [&[&str]; 2] = [&["ExampleBot"], &["Example-AI", "ExampleBot"]];

fn suggest(file: &str, bots: &[&str], paths: &[&str]) -> Result<Suggestion, EditError> {
    let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect::<Vec<_>>();
    suggest_block(file, &CHAINS.map(owned), &owned(bots), &owned(paths))
}

fn edited(file: &str, path: &str) -> String {
    suggest(file, &["ExampleBot"], &[path]).unwrap().text
}

fn added(file: &str, path: &str) -> String {
    let text = suggest(file, &["ExampleBot", "Example-AI"], &[path])
        .unwrap()
        .text;
    text.strip_prefix(file)
        .unwrap_or_else(|| panic!("{text}"))
        .trim()
        .replace('\n', " | ")
}

#[test]
fn a_bot_that_was_not_chosen_keeps_the_rules_that_it_had() {
    let file = "User-agent: *\nDisallow: /admin/\n";
    let suggestion = suggest(file, &["ExampleBot"], &["/shop/"]).unwrap();
    let groups = "User-agent: Example-AI\nDisallow: /admin/\n\nUser-agent: ExampleBot\nDisallow: /admin/\nDisallow: /shop/\n";
    assert_eq!(suggestion.text, format!("{file}\n{groups}"));
    assert_eq!(suggestion.kept_apart, ["Example-AI"]);
}

#[test]
fn a_new_group_has_the_bots_delay_and_signals_and_nobody_elses() {
    for (file, expected) in [
        (
            "User-agent: OtherBot\nCrawl-delay: 600\n\nUser-agent: *\nDisallow: /a\n",
            "Disallow: /a",
        ),
        (
            "User-agent: *\nCrawl-delay: 2\nDisallow: /a\n",
            "Crawl-delay: 2 | Disallow: /a",
        ),
        (
            "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n\nUser-agent: CCBot\nDisallow: /\nUser-agent: *\nDisallow: /a\n",
            "Content-Signal: ai-train=no | Allow: / | Disallow: /a",
        ),
    ] {
        assert_eq!(
            added(file, "/b"),
            format!("User-agent: ExampleBot | {expected} | Disallow: /b")
        );
    }
}

#[test]
fn a_longer_allow_does_not_keep_part_of_the_block_open() {
    for (allow, path, expected) in [
        (
            "/uploads/",
            "/*.pdf$",
            "/*.pdf$ | Disallow: /uploads/*.pdf$",
        ),
        ("/*.css$", "/a/", "/a/ | Disallow: /a/*.css$"),
        ("/*/feed", "/a/", "/a/*****"),
        ("/*.css$", "/*.pdf$", "/*.pdf$"),
    ] {
        let file = format!("User-agent: *\nAllow: {allow}\n");
        assert_eq!(
            added(&file, path),
            format!("User-agent: ExampleBot | Allow: {allow} | Disallow: {expected}")
        );
    }
}

#[test]
fn the_change_is_as_small_as_it_can_be() {
    let both = |file| {
        suggest(file, &["Example-AI", "ExampleBot"], &["/"])
            .unwrap()
            .text
    };
    let own = "User-agent: Example-AI\r\nDisallow:\r\nUser-agent: ExampleBot\r\nDisallow: /a # why\r\n\r\n# end";
    assert_eq!(edited(own, "/b"), own.replace("why", "why\r\nDisallow: /b"));
    assert_eq!(edited(own, "/a/deeper"), own);
    for file in [
        "User-agent: ExampleBot\nAllow: /\n",
        "User-agent: ExampleBot\nDisallow:\n",
        "",
    ] {
        assert_eq!(both(file), "User-agent: ExampleBot\nDisallow: /\n");
    }
}

#[test]
fn a_group_too_large_to_copy_is_joined() {
    let rules: String = (0..15_000)
        .map(|number| format!("Disallow: /folder/{number}/\n"))
        .collect();
    let text = edited(&format!("User-agent: *\n{rules}"), "/shop/");
    let names = "User-agent: Example-AI\nUser-agent: ExampleBot\nUser-agent: *";
    assert_eq!(
        text,
        format!("{names}\n{rules}\nUser-agent: ExampleBot\nDisallow: /shop/\n")
    );
}

#[test]
fn what_cannot_be_written_exactly_is_refused() {
    let page =
        "<!doctype html>\n<script>\nuserAgent: navigator.userAgent,\nallowTaint: true\n</script>";
    assert_eq!(
        suggest(page, &["ExampleBot"], &["/"]),
        Err(EditError::WebPage)
    );
    assert_eq!(
        suggest("User-agent: *\nAllow: /a*", &["ExampleBot"], &["/a$"]),
        Err(EditError::Unsafe)
    );
}

#[test]
fn a_last_group_without_rules_does_not_run_into_the_new_one() {
    let text = edited("User-agent: *\nCrawl-delay: 5\n", "/");
    assert!(verdict(&text, &["Googlebot"], "/x").0);
    assert!(!verdict(&text, CHAINS[0], "/x").0);
}

#[test]
fn a_path_cannot_smuggle_in_lines() {
    for path in ["shop", "/a\nAllow: /", "/a#b"] {
        assert_eq!(suggest("", &["ExampleBot"], &[path]), Err(EditError::Path));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_suggestion_blocks_what_was_asked_and_changes_nothing_else(
        lines in vec(
            "(User-agent: (\\*|ExampleBot|Example-AI|Other)( Disallow: /b)?|(Allow|Disallow): ([/*][ab*]{0,4}\\$?)?|Crawl-delay: [12]|Content-Signal: a|# c|)",
            0..10,
        ),
        chosen in prop::sample::subsequence(vec!["ExampleBot", "Example-AI"], 1..=2),
        blocks in vec("/[ab*]{0,3}|/[ab]{0,2}\\*[ab]{0,2}\\$", 1..3),
        paths in vec("/[abc]{0,5}", 40),
    ) {
        let file = lines.join("\n");
        let blocks: Vec<_> = blocks.iter().map(String::as_str).collect();
        let text = suggest(&file, &chosen, &blocks).unwrap().text;
        let asked = Robots::parse(format!("User-agent: *\nDisallow: {}", blocks.join("\nDisallow: ")).as_bytes(), &["Any"]);
        for chain in [CHAINS[0], CHAINS[1], &["Other"], &["Unnamed"]] {
            let [before, after] = [&file, &text].map(|text| Robots::parse(text.as_bytes(), chain));
            prop_assert_eq!(after.crawl_delay(), before.crawl_delay(), "{:?} {}", chain, text);
            for path in &paths {
                let is_asked = chosen.contains(&chain[0]) && !asked.verdict(path).allowed();
                let expected = before.verdict(path).allowed() && !is_asked;
                prop_assert_eq!(after.verdict(path).allowed(), expected, "{:?} {} {}", chain, path, text);
            }
        }
    }
}

use botportal::{
    internals::{
        FindingCode::{self, *},
        RobotsFile, findings,
    },
    robots::MAX_FILE_BYTES,
};

const BOTS: [&str; 2] = ["ExampleBot", "Example-AI"];

fn found(file: impl AsRef<[u8]>) -> Vec<(FindingCode, Option<u32>)> {
    let findings = findings(&RobotsFile::new(file.as_ref()), &BOTS);
    findings
        .iter()
        .map(|finding| (finding.code, finding.line))
        .collect()
}

#[test]
fn a_clean_file_gets_no_noise() {
    let file = b"\xEF\xBB\xBF# caf\xE9\nUser-agent: ExampleBot-News\nUser-agent: Googlebot\n\
        Crawl-delay: 0.5\nDisallow:\n\nUser-agent: *\nContent-Signal: ai-train=no\n\
        Content-Usage: train-ai=n\nDisallow: *.pdf$\nAllow: /my files/\nHost: example.org\n\
        Clean-param: ref /a/\nSitemap: https://example.org/map.xml\n";
    assert_eq!(found(file), []);
    assert_eq!(found(""), []);
}

#[test]
fn each_mistake_is_found_on_its_line_and_its_fix_is_clean() {
    let head = "User-agent: *\nDisallow: /first\n";
    for (line, code, fix) in [
        (
            "User-agent: ExampleBot Disallow: /",
            GroupOnOneLine,
            "User-agent: ExampleBot\nDisallow: /",
        ),
        (
            "User-agent: Example Bot",
            SimilarName,
            "User-agent: ExampleBot",
        ),
        (
            "User-agent: ExampelBot/1.0",
            SimilarName,
            "User-agent: ExampleBot",
        ),
        ("User-agent: Example", SimilarName, "User-agent: ExampleBot"),
        (
            "User-agent: Example_AI",
            SimilarName,
            "User-agent: Example-AI",
        ),
        (
            "User-agent: Mozilla/5.0 (compatible; ExampleBot/1.0)",
            SimilarName,
            "User-agent: ExampleBot",
        ),
        (
            "User-agent: GPTBot, ExampleBot",
            SimilarName,
            "User-agent: ExampleBot",
        ),
        ("Dissallow: /a", MisspeltKey, "Disallow: /a"),
        ("Disallop: /a", UnreadableKey, "Disallow: /a"),
        ("User_agent: Other", UnreadableKey, "User-agent: Other"),
        ("\u{FEFF}Disallow: /a", UnreadableKey, "Disallow: /a"),
        ("Disallow /a", MissingColon, "Disallow: /a"),
        ("Disallow: admin/", PathWithoutSlash, "Disallow: /admin/"),
        (
            "Disallow: https://example.org/a?b",
            FullUrl,
            "Disallow: /a?b",
        ),
        (
            "Disallow: /a, /b",
            SeveralPaths,
            "Disallow: /a\nDisallow: /b",
        ),
    ] {
        let file = format!("{head}{line}");
        assert_eq!(found(&file), [(code, Some(3))], "{line}");
        let finding = findings(&RobotsFile::new(file.as_bytes()), &BOTS).remove(0);
        assert_eq!(finding.fix.as_deref(), Some(fix));
        assert_eq!(found(format!("{head}{fix}")), []);
    }
}

#[test]
fn lines_without_effect_are_named() {
    let file = "Crawl-delay: 1,5\nUser-agent: *\nNoindex: /a\nFoo: bar\nDisallow: /a Disallow: /b";
    let lines = [
        (OutsideGroup, 1),
        (InvalidDelay, 1),
        (Noindex, 3),
        (UnknownLine, 4),
        (SeveralPaths, 5),
    ];
    assert_eq!(found(file), lines.map(|(code, line)| (code, Some(line))));
}

#[test]
fn a_group_that_runs_on_is_reported_where_it_matters() {
    let start = "User-agent: *\nCrawl-delay: 5\n\nUser-agent: OtherBot\n";
    assert_eq!(
        found(format!("{start}Disallow: /")),
        [(GroupRunsOn, Some(4))]
    );
    assert_eq!(found(format!("{start}Crawl-delay: 9")), []);
}

#[test]
fn faults_of_the_whole_file_are_found() {
    assert_eq!(
        found("<!doctype html>\n<title>Home</title>"),
        [(HtmlPage, None)]
    );
    assert_eq!(found(b"\xFF\xFE#\0"), [(Utf16, None)]);
    assert_eq!(
        found(b"User-agent: *\nDisallow: /caf\xE9"),
        [(NotUtf8, Some(2))]
    );
    let long = format!("User-agent: *\n#{}", "x".repeat(MAX_FILE_BYTES));
    assert_eq!(found(long), [(TooLarge, Some(2))]);
}

#[test]
fn one_kind_of_finding_cannot_flood_the_report() {
    assert_eq!(found("nonsense\n".repeat(1000)).len(), 20);
}

#[test]
fn escaped_line_breaks_and_a_relative_sitemap_are_found() {
    for file in [
        r"User-agent: *\nDisallow: /\n",
        r"User-agent: *\r\nDisallow: /",
        "User-agent: *<br>Disallow: /",
    ] {
        let found = findings(&RobotsFile::new(file.as_bytes()), &BOTS);
        let fixes = Vec::from_iter(
            found
                .iter()
                .map(|finding| (finding.code, finding.fix.as_deref())),
        );
        assert_eq!(
            fixes,
            [(EscapedLineBreaks, Some("User-agent: *\nDisallow: /"))],
            "{file}"
        );
    }
    assert_eq!(found("User-agent: *\nDisallow: /a\\new"), []);
    assert_eq!(found("Sitemap: /sitemap.xml"), [(RelativeSitemap, Some(1))]);
}

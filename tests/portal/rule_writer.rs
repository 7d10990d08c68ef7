//! Having a rule written: from the bot page, after a change of mind, and through the API.

use botportal::robots::Robots;
use serde_json::json;

use crate::harness::{Answer, App, Page};

const FILE: &str = "User-agent: *\nDisallow: /admin/\n";

fn added(page: &Page) -> String {
    page.text(".diff ins code").trim().to_owned()
}

#[tokio::test]
async fn a_second_rule_takes_the_place_of_the_first_for_a_live_and_a_pasted_file() {
    let app = App::start().await;
    let (site, visitor) = (app.site("example.org").await, app.visitor());
    site.robots(FILE);
    let from_bot_page = visitor
        .get(&format!(
            "/bot/en/check?asked=suggest&url={}",
            site.url("/")
        ))
        .await;
    let pasted = visitor
        .submit(
            "/bot/en/check",
            "Test",
            &[("url", "/"), ("robots_txt", FILE)],
        )
        .await;
    let pasted = visitor.press(&pasted, "Write the rule", &[]).await;
    for whole_site in [from_bot_page, pasted] {
        assert_eq!(added(&whole_site), "User-agent: ExampleBot Disallow: /");
        let refused = visitor
            .press(&whole_site, "Write the rule", &[("paths", "Allow: /a")])
            .await;
        assert!(
            refused
                .text(".error-summary a[href='#paths']")
                .contains("names no path")
                && refused.texts("#result").is_empty()
        );
        let one_path = visitor
            .press(&refused, "Write the rule", &[("paths", "/a")])
            .await;
        let expected = "User-agent: ExampleBot Disallow: /admin/ Disallow: /a";
        assert_eq!(added(&one_path), expected);
        assert_eq!(
            added(&visitor.switch_language(&one_path, "de", &[]).await),
            expected
        );
    }
}

#[tokio::test]
async fn another_site_is_never_judged_or_edited_by_the_first_ones_text() {
    let app = App::start().await;
    let (first, second, visitor) = (
        app.site("example.org").await,
        app.site("example.com").await,
        app.visitor(),
    );
    first.robots(FILE);
    second.robots("User-agent: *\nDisallow: /other/\n");
    let written = visitor
        .get(&format!(
            "/bot/en/check?asked=suggest&paths=/a&url={}",
            first.url("/")
        ))
        .await;
    let (url, switched) = (
        second.url("/other/x"),
        visitor.switch_language(&written, "de", &[]).await,
    );
    let switched = visitor.switch_language(&switched, "en", &[]).await;
    for button in ["Test the live file", "Write the rule"] {
        let page = visitor.press(&switched, button, &[("url", &url)]).await;
        assert!(
            page.value("#robots_txt").contains("/other/") && !page.body.contains("/admin/"),
            "{button}"
        );
    }
    let tested = visitor
        .press(&switched, "Test this text", &[("url", &url)])
        .await;
    assert_eq!(tested.value("#url").trim(), url);

    let both = visitor
        .get(&format!(
            "/bot/en/check?asked=suggest&url={},{url}",
            first.url("/")
        ))
        .await;
    both.assert_says("Name one site")
        .assert_says("Test this site alone");
}

#[tokio::test]
async fn a_site_that_serves_a_huge_page_is_told_so_and_gets_a_new_file() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.serve(
        "/robots.txt",
        Answer::text(format!("<html>{}", "x".repeat(600_000))),
    );
    let page = app
        .visitor()
        .get(&format!("/bot/en/check?url={}", site.url("/")))
        .await;
    assert!(
        !page
            .assert_says("This is a web page")
            .body
            .contains("file is empty")
    );
    let written = app.visitor().press(&page, "Write the rule", &[]).await;
    assert_eq!(
        written.value("#robots_txt"),
        "User-agent: ExampleBot\nDisallow: /\n"
    );
}

#[tokio::test]
async fn the_api_writes_what_the_page_does_and_refuses_the_rest() {
    let app = App::start().await;
    let write = async |file: &str, bots: &[&str], paths: &[&str]| {
        let body = json!({"robots_txt": file, "bots": bots, "paths": paths});
        app.api("POST robots/write", None, Some(body)).await
    };
    let expected =
        format!("{FILE}\nUser-agent: Example-AI\nDisallow: /admin/\nDisallow: /a\nDisallow: /b/\n");
    assert_eq!(
        write(FILE, &["example-ai"], &["/a", "b/"]).await,
        (200, json!({"robots_txt": expected}))
    );
    for (file, bots, paths, code) in [
        (FILE, &["Googlebot"][..], &["/"][..], "bot-unknown"),
        (FILE, &[], &["/"], "suggest-no-bot"),
        (FILE, &["ExampleBot"], &[" "], "suggest-no-path"),
        (
            FILE,
            &["ExampleBot"],
            &["/a\nAllow: /"],
            "suggest-path-other-line",
        ),
        ("<html>", &["ExampleBot"], &["/"], "suggest-error-web_page"),
    ] {
        let (status, problem) = write(file, bots, paths).await;
        assert_eq!((status, &problem["errors"][0]["code"]), (400, &json!(code)));
    }
}

#[tokio::test]
async fn the_bot_pages_examples_are_safe_where_it_says_to_put_them() {
    let page = App::start().await.visitor().get("/bot/EN").await;
    page.assert_says("It sends the user agent of ExampleBot");
    let lines = |snippet: &String| snippet.replace(" Disallow", "\nDisallow");
    let snippets: Vec<_> = page
        .texts("[aria-labelledby=block] pre")
        .iter()
        .map(lines)
        .collect();
    let on_top = format!("{}\nUser-agent: *\nCrawl-delay: 10", snippets[0]);
    for chain in [
        &["ExampleBot"][..],
        &["Example-AI", "ExampleBot"],
        &["Googlebot"],
    ] {
        let allows = |file: &str, path| {
            Robots::parse(file.as_bytes(), chain)
                .verdict(path)
                .allowed()
        };
        let is_other = chain == ["Googlebot"];
        assert_eq!(
            [
                allows(&on_top, "/"),
                allows(&snippets[1], "/account/"),
                allows(&snippets[1], "/")
            ],
            [is_other, is_other, true]
        );
    }
}

use crate::harness::{Answer, App};

#[tokio::test]
async fn a_live_check_is_a_link_that_marks_the_group_and_the_deciding_line() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots("User-agent: Other\nDisallow: /\n\nUser-agent: *\nDisallow: /a\nDissallow: /<b>\n");
    let visitor = app.visitor();
    let urls = format!("{}\n\n/b", site.url("/a"));
    let page = visitor
        .submit("/bot/en/check", "Test", &[("url", &urls)])
        .await;
    let page = app.visitor().get(page.url.as_str()).await;
    page.assert_says("ExampleBot may fetch 1 of the 2 addresses")
        .assert_says("The keyword is misspelt");
    assert_eq!(page.texts(".listing .applies > span"), ["4", "5", "6"]);
    assert_eq!(page.texts(".listing .blocked code"), ["Disallow: /a"]);
    assert_eq!(page.texts(".listing .flagged code"), ["Dissallow: /<b>"]);
    assert_eq!(page.attribute("meta[name=robots]", "content"), "noindex");
}

#[tokio::test]
async fn the_owner_edits_the_text_and_tests_again_without_a_fetch() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots("\nUser-agent: *\nDisallow: /");
    let visitor = app.visitor();
    let live = visitor
        .get(&format!("/bot/en/check?url={}", site.url("/a")))
        .await;
    visitor
        .press(&live, "Test this text", &[])
        .await
        .assert_says("Disallow in line 3");
    let emptied = visitor
        .press(&live, "Test this text", &[("robots_txt", "")])
        .await;
    emptied.assert_says("ExampleBot may fetch this address");
    assert_eq!(site.visits().len(), 1);
}

#[tokio::test]
async fn the_written_rule_is_shown_as_a_diff_and_can_be_downloaded() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.serve(
        "/robots.txt",
        Answer::text(b"# f\xFCr alle\nUser-agent: *\nDisallow: /caf\xE9/\n"),
    );
    let visitor = app.visitor();
    let live = visitor
        .get(&format!("/bot/en/check?url={}", site.url("/shop/a")))
        .await;
    let page = visitor
        .press(
            &live,
            "Write the rule",
            &[("bot", "ExampleBot"), ("paths", "shop/")],
        )
        .await;
    page.assert_says("ExampleBot may fetch none of the 2 addresses")
        .assert_says("Example-AI may fetch all 2 addresses")
        .assert_says(&site.url("/shop/ "));
    assert_eq!(
        page.text(".diff ins code").trim(),
        "User-agent: Example-AI Disallow: /caf%E9/  User-agent: ExampleBot Disallow: /caf%E9/ Disallow: /shop/"
    );
    let file = visitor.press(&page, "Download robots.txt", &[]).await;
    assert!(file.header("content-disposition").starts_with("attachment"));
    assert!(file.body.starts_with("# für alle\n") && file.body.ends_with("Disallow: /shop/\n"));
}

#[tokio::test]
async fn a_cut_or_unseen_file_is_not_offered_back_as_the_whole() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots(&format!(
        "User-agent: *\n{}",
        "Disallow: /a-long-path/\n".repeat(30_000)
    ));
    let page = app
        .visitor()
        .get(&format!("/bot/en/check?url={}", site.url("/")))
        .await;
    page.assert_says("Only the first 500 KiB count");
    assert_eq!(
        page.texts("button[value=download], button[value=suggest]"),
        [""; 0]
    );
    site.serve("/robots.txt", Answer::status(403));
    let unseen = app.visitor().get(page.url.as_str()).await;
    assert_eq!(unseen.texts("button[value=suggest]"), [""; 0]);
}

#[tokio::test]
async fn the_second_reading_says_where_other_crawlers_differ() {
    let app = App::start().await;
    let test = async |text| {
        app.visitor()
            .post("/bot/en/check", &[("url", "/a"), ("robots_txt", text)])
            .await
    };
    test("User-agent: *\nDisallow:\nDisallow: /")
        .await
        .assert_says("/a: it would allow ExampleBot");
    test("User-agent: ExampleBot\nDisallow: /")
        .await
        .assert_says("It reaches the same verdicts");
}

#[tokio::test]
async fn an_exclusion_is_shown_without_who_asked() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots("<!doctype html><title>Home</title>");
    app.change(&[
        "exclusions",
        "add",
        "example.org",
        "--reason",
        "a private reason",
    ])
    .await;
    let page = app
        .visitor()
        .get(&format!("/bot/de/check?url={}", site.url("/")))
        .await;
    page.assert_says("auf unserer Ausschlussliste")
        .assert_says("Das ist eine Webseite");
    assert!(!page.body.contains("a private reason"));
}

#[tokio::test]
async fn bad_input_is_explained_in_the_visitors_language_and_kept() {
    let app = App::start().await;
    let typed = [
        ("url", "</textarea><b>no site"),
        ("robots_txt", "User-agent: *"),
    ];
    let page = app.visitor().post("/bot/de/check", &typed).await;
    assert_eq!(
        (page.status, page.value("#url"), page.value("#robots_txt")),
        (400, typed[0].1.into(), typed[1].1.into())
    );
    assert!(
        page.text(".error-summary a[href='#url']")
            .contains("ist keine Webadresse")
    );
}

#[tokio::test]
async fn a_form_with_a_flood_of_fields_is_refused() {
    let app = App::start().await;
    let page = app
        .visitor()
        .post("/bot/en/check", &[("a", ""); 1001])
        .await;
    assert_eq!(page.status, 413);
}

#[tokio::test]
async fn a_mistyped_address_loses_neither_the_paths_nor_a_pasted_text() {
    let app = App::start().await;
    let visitor = app.visitor();
    let typed = [("url", "/b"), ("robots_txt", "User-agent: *\nDisallow: /b")];
    let result = visitor.post("/bot/en/check", &typed).await;
    let again = visitor
        .press(&result, "Test the live file", &[("paths", "/x")])
        .await;
    assert!(again.value("#robots_txt").contains("Disallow: /b"));
    let live = visitor
        .press(&again, "Test the live file", &[("url", "http://")])
        .await;
    assert_eq!(live.attribute("input[name=paths]", "value"), "/x");
}

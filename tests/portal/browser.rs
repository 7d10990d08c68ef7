//! The main job in a real browser, which alone shows whether forms pass the cross-site check.

use serde_json::json;

use crate::harness::{Answer, App, Chromium};

#[tokio::test]
#[ignore = "needs chromedriver"]
async fn the_walk_works_in_chromium() {
    let app = App::start().await;
    let site = app.site("example.org").await;
    site.robots("User-agent: ExampleBot\nDisallow: /cart")
        .serve("/", Answer::text("Home"));
    let token = app.token("worker").await;
    let browser = Chromium::start("de", true).await;

    browser.open(app.origin()).await;
    browser
        .wait_for("sind die Crawler von Example Search")
        .await;
    assert_eq!(browser.text(".copyable button").await, "Kopieren");

    browser.click(".tasks a[href$='/check']").await;
    browser
        .fill(&[("url", &format!("{}\n", site.url("/cart")))])
        .await;
    // Enter has only begun a new line.
    browser.click("#form > p > button").await;
    browser
        .wait_for("Example-AI darf diese Adresse nicht abrufen")
        .await;
    assert_eq!(app.fetch(&token, &[&site.url("/")]).await.code, 0);

    browser.click(".tabs a[href$='/remove']").await;
    browser.fill(&[("domain", "example.org")]).await;
    browser.click(".languages a").await;
    browser.wait_for("Your domain").await;
    browser.fill(&[("email", "owner@example.org\n")]).await;
    browser.wait_for("Show that example.org is yours").await;
    browser.click("#verify button").await;
    browser.wait_for("not there yet").await;
    app.dns
        .txt(
            &browser.text("#record-name code").await,
            &browser.text("#record-value code").await,
        )
        .await;
    browser
        .wait_for("example.org is on our exclusion list")
        .await;
    app.mail_about("Done: your request").await;
    browser.press(".brand").await;
    let referrer = browser
        .client
        .execute("return document.referrer", vec![])
        .await;
    assert_eq!(
        referrer.unwrap(),
        app.origin().as_str(),
        "the private link stays private"
    );
    let visits = site.visits().len();
    assert_eq!(
        (
            app.fetch(&token, &[&site.url("/")]).await.code,
            site.visits().len()
        ),
        (1, visits)
    );

    browser.click(".tabs a[href$='/contact']").await;
    browser
        .fill(&[
            ("subject", "Thanks"),
            ("message", "Is that all?"),
            ("email", "owner@example.org\n"),
        ])
        .await;
    browser.wait_for("We have your message").await;

    browser.become_first_staff(&app).await;
    browser.press(".tiles a").await;
    browser.click("tbody th a").await;
    browser.fill(&[("reply", "Yes.")]).await;
    browser.click("#reply-form button").await;
    assert!(
        app.mail_about("Re: Thanks")
            .await
            .text()
            .starts_with("Yes.")
    );

    // As from webmail: a link on another site must arrive signed in.
    let link = format!("<a id=desk href='{}bot/admin/audit'>Desk</a>", app.origin());
    site.serve(
        "/mail",
        Answer::text(link).header("content-type", "text/html"),
    );
    browser
        .open(format!("http://localhost:{}/mail", site.address.port()))
        .await;
    browser.click("#desk").await;
    browser.wait_for("Unterhaltung beantwortet").await;
    browser.close().await;
}

#[tokio::test]
#[ignore = "needs chromedriver"]
async fn back_reload_and_the_language_switch_keep_every_answer_with_and_without_javascript() {
    for (has_javascript, switch) in [(true, ".languages a"), (false, ".languages button.link")] {
        let (app, browser) = (
            App::start().await,
            Chromium::start("en", has_javascript).await,
        );
        let next = async || browser.press("main .actions button").await;
        browser.open(format!("{}bot/en/remove", app.origin())).await;
        browser.fill(&[("domain", "example.org")]).await;
        browser.press("main button[value=detail]").await;
        browser.click("[value=slow]").await;
        browser.press(switch).await;
        browser.wait_for("Was soll passieren?").await;
        next().await;
        // Enter continues, although the switch comes first in the page.
        browser.fill(&[("delay", "soon\n")]).await;
        browser.find(".error-summary").await;
        browser.client.refresh().await.unwrap();
        browser
            .find("#delay[value=soon]")
            .await
            .clear()
            .await
            .unwrap();
        browser.fill(&[("delay", "30\n")]).await;
        browser.click("[value=domain]").await;
        next().await;
        browser.client.back().await.unwrap();
        browser.click("[value=domain]").await;
        next().await;
        browser.click("[value=ExampleBot]").await;
        browser.press(switch).await;
        next().await;
        browser
            .wait_for("Example-AI waits at least 30 seconds")
            .await;
        browser.close().await;
    }
}

#[tokio::test]
#[ignore = "needs chromedriver"]
async fn a_double_click_on_a_slow_line_makes_one_claim() {
    let (app, browser) = (App::start().await, Chromium::start("en", true).await);
    browser.open(format!("{}bot/en/remove", app.origin())).await;
    browser.fill(&[("domain", "example.org")]).await;
    let slow =
        json!({"offline": false, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1});
    browser.dev_tools("Network.enable", json!({})).await;
    browser
        .dev_tools("Network.emulateNetworkConditions", slow)
        .await;
    let twice = "const button = document.querySelector('main button'); button.click(); setTimeout(() => button.click(), 200);";
    browser.client.execute(twice, vec![]).await.unwrap();
    browser.wait_for("Show that example.org is yours").await;
    assert_eq!(app.count("claims").await, 1);
    browser.press(".tabs a[href$='/remove']").await;
    assert_eq!(browser.text("#remembered").await, "example.org");
    browser.close().await;
}

#[tokio::test]
#[ignore = "needs chromedriver"]
async fn a_form_that_is_sent_again_after_back_is_no_double_click() {
    let (app, browser) = (App::start().await, Chromium::start("en", true).await);
    browser.open(format!("{}bot/en/remove", app.origin())).await;
    browser.fill(&[("domain", "example.org")]).await;
    browser.press("main button").await;
    let first = browser.client.current_url().await.unwrap();
    (app.visitor())
        .submit(first.as_str(), "Erase for good", &[])
        .await;
    browser.client.back().await.unwrap();
    browser.press("main button").await;
    browser.wait_for("Show that example.org is yours").await;
    assert_eq!(app.count("claims").await, 1);
    browser.close().await;
}

//! The main job in a real browser, which alone shows whether forms pass the cross-site check.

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

//! The main job from end to end, as a visitor without JavaScript.

use serde_json::json;

use crate::harness::{Answer, App};

#[tokio::test]
async fn from_the_bot_page_to_a_worker_that_stays_away() {
    let mut app = App::start().await;
    let site = app.site("shop.example.org").await;
    site.robots("User-agent: ExampleBot\nDisallow: /cart")
        .serve("/offer", Answer::text("On sale"));
    let (owner, token) = (app.visitor(), app.token("worker").await);

    let bot_page = owner.get("/").await;
    bot_page.assert_says("ExampleBot and Example-AI are the crawlers of Example Search");

    let checker = owner.get("/bot/en/check").await;
    let result = owner
        .press(&checker, "Test", &[("url", &site.url("/cart"))])
        .await;
    result
        .assert_says("Example-AI may not fetch this address")
        .assert_says("Disallow in line 2");

    assert_eq!(app.fetch(&token, &[&site.url("/offer")]).await.code, 0);
    assert_eq!(site.paths().last().unwrap(), "/offer");

    let form = owner.get("/bot/en/remove").await;
    let typed = [
        ("domain", " HTTPS://Example.ORG/ "),
        ("email", "owner@example.org"),
    ];
    let pending = owner.press(&form, "Get the DNS record", &typed).await;
    let pending = owner.press(&pending, "Look for the record now", &[]).await;
    pending.assert_says("The record is not there yet");
    assert!(!app.is_excluded("example.org"));
    app.dns
        .txt(
            &pending.text("#record-name code"),
            &pending.text("#record-value code"),
        )
        .await;
    let done = owner.press(&pending, "Look for the record now", &[]).await;
    done.assert_says("example.org is on our exclusion list");
    let confirmation = app.mail_about("Done: your request").await;
    assert_eq!(confirmation.recipients, ["owner@example.org"]);

    let contact = owner.get("/bot/en/contact").await;
    let typed = [
        ("email", "owner@example.org"),
        ("subject", "Thanks"),
        ("message", "Is that all?"),
    ];
    owner
        .press(&contact, "Send message", &typed)
        .await
        .assert_says("We have your message");

    app.restart_with("").await;

    for (host, excluded) in [
        ("example.org", true),
        ("a.b.example.org", true),
        ("example.net", false),
    ] {
        let answer = app
            .api(
                &format!("GET exclusions/check?url=https://{host}/x"),
                Some(&token),
                None,
            )
            .await;
        assert_eq!(answer, (200, json!({"excluded": excluded})));
    }
    let visits = site.visits().len();
    let refused = app.fetch(&token, &[&site.url("/offer")]).await;
    assert_eq!(
        (refused.code, site.visits().len()),
        (1, visits),
        "{}",
        refused.out
    );
    assert!(refused.out.contains("excluded"));

    let staff = app.staff().await;
    let inbox = staff.get("/bot/admin/inbox").await;
    let conversation = staff.get(&inbox.attribute("tbody th a", "href")).await;
    conversation.assert_says("Is that all?");
    staff
        .press(
            &conversation,
            "Send answer",
            &[("reply", "Yes, that is all.")],
        )
        .await;
    let answer = app.mail_about("Re: Thanks").await;
    assert!(answer.text().starts_with("Yes, that is all."));
    staff
        .get("/bot/admin/audit")
        .await
        .assert_says("Domain with subdomains · Removed Owner (claim");
}

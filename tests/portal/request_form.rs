//! The form for a request, as a hurried owner fills it in.

use crate::harness::{App, Page, Typed, Visitor, eventually};

const REMOVE: Typed = &[("kind", "remove")];
const ALL_PAGES: Typed = &[("scope", "domain")];
const PATHS: Typed = &[("scope", "prefix")];
const ALL_BOTS: Typed = &[];

/// Confirms the page to check the answers, publishes the proof, and returns the private page.
async fn carry_out(app: &App, owner: &Visitor, check: &Page) -> Page {
    app.publish(owner, &owner.press(check, "Confirm", &[]).await)
        .await
}

#[tokio::test]
async fn the_plain_removal_is_one_form_and_its_proof_page_says_first_what_will_happen() {
    let app = App::start().await;
    let typed = [
        ("domain", "\u{200B}Müller.example\u{FEFF}"),
        ("email", "\u{202A}a@müller.example\u{202C}"),
    ];
    let page = app.visitor().remove(&typed).await;
    let (before_record, _) = page.body.split_once("id=\"record-value\"").unwrap();
    assert!(before_record.contains("müller.example and all its subdomains"));
    assert!(before_record.contains("stay away for good"));
    assert!(page.text("#address").starts_with("a@müller.example"));
    let mail = app.mail_about("Your link for müller.example").await;
    assert!(
        mail.text()
            .contains("_examplebot-challenge.xn--mller-kva.example")
    );
    let claims = app.staff().await.get("/bot/admin/claims").await;
    assert!(!claims.text("tbody").contains("xn--"));
}

#[tokio::test]
async fn the_check_page_shows_what_is_covered_left_and_deleted_before_anything_is_stored() {
    let app = App::start().await;
    let owner = app.visitor();
    let paths = [("targets", "/shop/*, index.html")];
    let check = owner
        .detail("example.org", &[REMOVE, PATHS, &paths, ALL_BOTS])
        .await;
    let (covers, leaves) = (check.texts("#covers li"), check.texts("#leaves li"));
    assert!(
        covers.contains(&"https://example.org/shop/page".into()),
        "{covers:?}"
    );
    assert!(
        leaves.contains(&"https://example.org/shop-archive".into()),
        "{leaves:?}"
    );
    assert!(check.text("#deletion").contains("for good"));
    assert_eq!(app.count("claims").await, 0);

    carry_out(&app, &owner, &check).await;
    assert!(covers.iter().all(|url| app.is_excluded(url)));
    assert!(!leaves.iter().any(|url| app.is_excluded(url)));
    assert!(app.is_excluded("www.example.org/shop/a") && app.is_excluded("example.org/index.html"));
}

#[tokio::test]
async fn what_the_list_cannot_express_is_refused_on_its_page_and_kept() {
    let app = App::start().await;
    let owner = app.visitor();
    let too_many: String = (0..101).map(|number| format!("/p{number}\n")).collect();
    for (scope, typed, reason) in [
        ("prefix", "/*.pdf", "robots.txt"),
        ("prefix", "Disallow: /x", "robots.txt"),
        ("prefix", "https://example.org/#/page", "after the #"),
        ("url", "https://example.org/#/page", "after the #"),
        ("host", "/private", "is a path"),
        ("host", "shop.example.com", "does not belong to"),
        ("prefix", &too_many, "between 1 and 100"),
    ] {
        let answers: [Typed; 3] = [REMOVE, &[("scope", scope)], &[("targets", typed)]];
        let page = owner.detail("example.org", &answers).await;
        assert_eq!((page.status, page.value("#targets")), (400, typed.into()));
        assert!(page.text(".error-summary").contains(reason), "{typed}");
    }
    let most = [("targets", too_many.strip_prefix("/p0").unwrap())];
    assert_eq!(
        owner
            .detail("example.org", &[REMOVE, PATHS, &most])
            .await
            .status,
        200
    );
}

#[tokio::test]
async fn one_host_called_shop_is_the_subdomain() {
    let app = App::start().await;
    let owner = app.visitor();
    let answers: [Typed; 4] = [
        REMOVE,
        &[("scope", "host")],
        &[("targets", "shop")],
        ALL_BOTS,
    ];
    carry_out(&app, &owner, &owner.detail("example.org", &answers).await).await;
    assert_eq!(app.lines(), ["host shop.example.org * removed"]);
}

#[tokio::test]
async fn an_answer_whose_question_is_no_longer_asked_does_not_count() {
    let app = App::start().await;
    let owner = app.visitor();
    let answers: [Typed; 5] = [
        &[("kind", "pause")],
        &[("until", "2099-01-01")],
        PATHS,
        &[("targets", "/hidden")],
        ALL_BOTS,
    ];
    let check = owner.detail("example.org", &answers).await;
    let first = owner.press(&check, "Change what happens", &[]).await;
    let check = owner.answer(first, &[REMOVE, ALL_PAGES, ALL_BOTS]).await;
    carry_out(&app, &owner, &check).await;
    assert_eq!(app.lines(), ["domain example.org * removed"]);
}

#[tokio::test]
async fn a_pause_for_one_bot_survives_a_switch_of_language_on_every_page() {
    let app = App::start().await;
    let owner = app.visitor();
    let mut page = owner.detail("example.org", &[]).await;
    let answers: [Typed; 4] = [
        &[("kind", "pause")],
        &[("until", "2099-01-01")],
        ALL_PAGES,
        &[("bot", "Example-AI")],
    ];
    for typed in answers {
        let german = owner.switch_language(&page, "de", typed).await;
        assert_eq!(german.attribute("html", "lang"), "de");
        page = owner.switch_language(&german, "en", &[]).await;
        page = owner.press(&page, "Continue", &[]).await;
    }
    carry_out(&app, &owner, &page).await;
    assert_eq!(
        app.lines(),
        ["domain example.org Example-AI paused 2099-01-01T00:00:00Z"]
    );
}

#[tokio::test]
async fn a_pages_address_as_the_domain_gets_a_question() {
    for (extent, expected) in [
        ("page", "url www.example.org/team * removed"),
        ("folder", "prefix www.example.org/team * removed"),
        ("site", "domain example.org * removed"),
    ] {
        let app = App::start().await;
        let owner = app.visitor();
        let question = owner
            .remove(&[("domain", "https://www.example.org/team")])
            .await;
        question.assert_says("this page, or the whole site?");
        assert_eq!(owner.press(&question, "Continue", &[]).await.status, 400);
        let next = owner
            .press(&question, "Continue", &[("extent", extent)])
            .await;
        let button = if extent == "site" {
            "Get the DNS record"
        } else {
            "Confirm"
        };
        app.publish(&owner, &owner.press(&next, button, &[]).await)
            .await;
        assert_eq!(app.lines(), [expected]);
    }
}

#[tokio::test]
async fn the_first_form_sent_again_keeps_one_claim_and_asks_whether_to_add_or_replace() {
    let cart = [
        "prefix example.org/cart * removed",
        "prefix www.example.org/cart * removed",
    ];
    for (choice, expected) in [
        ("replace", cart.to_vec()),
        (
            "add",
            [&["domain example.org * removed"][..], &cart].concat(),
        ),
    ] {
        let app = App::start().await;
        let owner = app.visitor();
        let first = owner
            .remove(&[("domain", "example.org"), ("email", "a@example.org")])
            .await;
        app.mail_about("Your link").await;
        assert_eq!(
            owner.remove(&[("domain", "EXAMPLE.org")]).await.url,
            first.url
        );
        owner
            .press(&first, "Use a file on the site instead", &[])
            .await;

        let answers: [Typed; 5] = [
            REMOVE,
            PATHS,
            &[("targets", "cart")],
            ALL_BOTS,
            &[("waiting", choice)],
        ];
        let check = owner.detail("example.org", &answers).await;
        let second = owner.press(&check, "Confirm", &[]).await;
        assert_eq!(
            (&second.url, second.text("#record-value")),
            (&first.url, first.text("#record-value"))
        );
        let mail = app.mail_about("Changed: your request").await.text();
        assert!(mail.contains("example.org/cart"));
        assert_eq!(mail.contains("all its subdomains"), choice == "add");
        assert!(!second.text("#forward code").contains("/claim/"));
        app.publish(&owner, &second).await;
        assert_eq!(
            (app.lines(), app.count("claims").await),
            (expected.iter().map(|line| line.to_string()).collect(), 1)
        );
    }
}

#[tokio::test]
async fn a_request_for_a_subdomain_can_replace_the_wider_one_that_waits() {
    let app = App::start().await;
    let owner = app.visitor();
    let wide = owner.remove(&[("domain", "example.org")]).await;
    let question = owner.remove(&[("domain", "shop.example.org")]).await;
    let check = owner.answer(question, &[&[("waiting", "replace")]]).await;
    carry_out(&app, &owner, &check).await;
    assert_eq!(owner.get(wide.url.as_str()).await.status, 404);
    assert_eq!(app.lines(), ["domain shop.example.org * removed"]);
}

#[tokio::test]
async fn with_a_proof_in_place_even_a_plain_removal_is_checked_and_ending_one_needs_a_tick() {
    let app = App::start().await;
    let owner = app.visitor();
    let slow: [Typed; 4] = [&[("kind", "slow")], &[("delay", "30")], ALL_PAGES, ALL_BOTS];
    let private = carry_out(&app, &owner, &owner.detail("example.org", &slow).await).await;
    let check = owner.remove(&[("domain", "example.org")]).await;
    assert!(check.text("#ending").contains("At least 30 seconds"));
    assert_eq!(app.lines(), ["domain example.org * slowed 30"]);
    owner.press(&check, "Confirm", &[]).await;

    let first = owner.get(&format!("{}/request", private.url.path())).await;
    let check = owner.answer(first, &slow).await;
    let refused = owner.press(&check, "Confirm", &[]).await;
    assert_eq!(
        (refused.status, app.lines()),
        (400, vec!["domain example.org * removed".into()])
    );
    owner
        .press(&refused, "Confirm", &[("replace", "true")])
        .await;
    assert_eq!(app.lines(), ["domain example.org * slowed 30"]);
}

#[tokio::test]
async fn a_bot_that_sends_the_removed_ones_user_agent_is_named() {
    let app = App::start().await;
    let (owner, note) = (
        app.visitor(),
        "does not cover Example-AI, which sends the user agent “ExampleBot/1.0",
    );
    let check = owner
        .detail(
            "example.org",
            &[REMOVE, ALL_PAGES, &[("bot", "ExampleBot")]],
        )
        .await;
    check.assert_says(note);
    assert!(
        carry_out(&app, &owner, &check)
            .await
            .text("#history")
            .contains(note)
    );
    let full = app.visitor().remove(&[("domain", "example.com")]).await;
    assert!(!full.body.contains("user agent"));
}

#[tokio::test]
async fn cancelling_an_unproved_claim_asks_first() {
    let app = App::start().await;
    let owner = app.visitor();
    let page = owner.remove(&[("domain", "example.org")]).await;
    let question = owner.press(&page, "Cancel this request", &[]).await;
    assert_eq!(app.count("claims").await, 1);
    let done = owner.press(&question, "Yes, cancel and delete", &[]).await;
    owner
        .get(done.url.as_str())
        .await
        .assert_says("Your data is erased");
    assert_eq!(app.count("claims").await, 0);
}

#[tokio::test]
async fn a_claim_that_expires_says_so_by_mail_and_on_its_link_and_is_deleted_later() {
    let app = App::start().await;
    let owner = app.visitor();
    let page = owner
        .remove(&[("domain", "example.org"), ("email", "a@example.org")])
        .await;
    app.mail_about("Your link").await;
    app.advance(14 * 86_400 + 1).await;
    let mailed = app.mail_about("Expired: your request").await.link();
    for link in [page.url.as_str(), &mailed] {
        owner
            .get(link)
            .await
            .assert_says("Your request for example.org has expired");
    }
    eventually("the deletion", async || {
        app.advance(30 * 86_400).await;
        owner.get(&mailed).await.status == 404
    })
    .await;
    assert_eq!(app.count("outbox").await, 0);
}

#[tokio::test]
async fn after_expiry_the_same_request_can_be_made_again_and_a_late_record_carries_out_nothing() {
    let app = App::start().await;
    let owner = app.visitor();
    let slow: [Typed; 4] = [&[("kind", "slow")], &[("delay", "30")], ALL_PAGES, ALL_BOTS];
    let page = owner
        .press(&owner.detail("example.org", &slow).await, "Confirm", &[])
        .await;
    app.advance(14 * 86_400 + 1).await;
    owner.wait_for(page.url.as_str(), "h1", "has expired").await;
    let expired = app.publish(&owner, &page).await;
    owner
        .remove(&[("domain", "example.org")])
        .await
        .assert_says("Check your request");

    let again = owner.press(&expired, "Ask for this again", &[]).await;
    assert_eq!(app.lines(), [""; 0]);
    app.publish(&owner, &again).await;
    assert_eq!(app.lines(), ["domain example.org * slowed 30"]);
}

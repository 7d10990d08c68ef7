//! The private page and the API say what the list says, whatever was asked before.

use botportal::internals::{Actor, Entry, Target, entries};
use serde_json::json;

use crate::harness::App;

#[tokio::test]
async fn a_change_of_mind_replaces_the_claims_own_entry() {
    let app = App::start().await;
    let claim = app.proved("example.org").await;
    for (wish, expected) in [
        (json!({"kind": "slow", "delay": 60}), "slowed 60"),
        (json!({"kind": "slow", "delay": 5}), "slowed 5"),
        (
            json!({"kind": "pause", "until": "2099-03-01"}),
            "paused 2099-03-01T00:00:00Z",
        ),
        (
            json!({"kind": "pause", "until": "2099-01-01"}),
            "paused 2099-01-01T00:00:00Z",
        ),
        (json!({"kind": "remove"}), "removed"),
        (json!({"kind": "remove"}), "removed"),
    ] {
        app.request(&claim, wish).await;
        assert_eq!(app.lines(), [format!("domain example.org * {expected}")]);
    }
    let mut pause = json!({"kind": "pause", "until": "2099-01-01"});
    let (status, problem) = app.ask(&claim, pause.clone()).await;
    assert_eq!(
        (status, &problem["errors"][0]["field"]),
        (400, &json!("replace"))
    );
    pause["replace"] = true.into();
    app.request(&claim, pause).await;
    assert_eq!(
        app.show(&claim).await["in_force"],
        json!([{"scope": "domain", "host": "example.org", "path": null, "bots": [], "effect": "paused", "until": "2099-01-01T00:00:00Z"}])
    );
    let page = app.visitor().get(&claim.url).await;
    assert_eq!(page.texts("#now dd"), ["No visits until 1 January 2099"; 2]);
    let receipts = page.texts("#history h3");
    assert!(
        receipts[1..]
            .iter()
            .all(|title| title.starts_with("Replaced on")),
        "{receipts:?}"
    );
    page.assert_says("Not confirmed before this request ended");
}

#[tokio::test]
async fn a_waiting_removal_is_not_replaced_without_confirmation_either() {
    let app = App::start().await;
    let claim = app.claim("example.org").await;
    assert_eq!(
        app.ask(&claim, json!({"kind": "slow", "delay": 5})).await.0,
        400
    );
}

#[tokio::test]
async fn what_still_applies_is_named_on_the_page_and_in_the_mail_for_as_long_as_it_does() {
    let app = App::start().await;
    app.change(&["exclusions", "add", "example.org", "--delay", "60"])
        .await;
    let request = json!({"kind": "slow", "delay": 5});
    let claim = app
        .claim_with(json!({"domain": "example.org", "request": request, "email": "a@example.org"}))
        .await;
    let claim = app.prove(claim).await;
    let page = app.visitor().get(&claim.url).await;
    assert_eq!(
        page.texts("#now dd"),
        ["At least 1 minute between two requests"; 2]
    );
    page.assert_says("An entry that our staff made still applies")
        .assert_says("It has no effect for now");
    assert_eq!(page.text("h1"), "Where example.org stands now");
    let mail = app.mail_about("does not apply in full").await.text();
    assert!(
        mail.contains("At least 1 minute between two requests, for all bots. Our staff made"),
        "{mail}"
    );

    app.change(&["exclusions", "lift", "example.org"]).await;
    let page = app.visitor().get(&claim.url).await;
    assert_eq!(page.text("h1"), "Your request for example.org is in force");
    assert!(!page.body.contains("still applies"));
}

#[tokio::test]
async fn a_pause_that_is_over_has_ended() {
    let app = App::start().await;
    let claim = app.proved("example.org").await;
    app.request(&claim, json!({"kind": "pause", "until": "2099-01-01"}))
        .await;
    app.advance(80 * 365 * 86_400).await;
    let page = app.visitor().get(&claim.url).await;
    assert_eq!(page.texts("#history h3"), ["Ended on 1 January 2099"]);
    assert!(!page.body.contains("in force"));
    assert_eq!(app.show(&claim).await["in_force"], json!([]));
}

#[tokio::test]
async fn paths_that_others_had_excluded_show_only_to_a_proved_owner_and_never_those_of_tenants() {
    let app = App::start().await;
    app.change(&[
        "exclusions",
        "add",
        "example.org/a-person, me.github.io/private",
    ])
    .await;
    app.change(&["exclusions", "add", "example.org", "--delay", "9"])
        .await;
    let claim = app.claim_with(json!({"domain": "example.org"})).await;
    let before = app.show(&claim).await;
    assert_eq!(
        (
            before["in_force"].as_array().unwrap().len(),
            &before["in_force_is_complete"]
        ),
        (1, &json!(false))
    );
    let page = app.visitor().get(&claim.url).await.body;
    assert!(!page.contains("a-person") && !page.contains("Our staff"));
    let claim = app.prove(claim).await;
    assert_eq!(app.show(&claim).await["in_force"][1]["path"], "/a-person");
    assert_eq!(
        app.show(&app.proved("github.io").await).await["in_force"],
        json!([])
    );
}

#[tokio::test]
async fn the_api_the_command_and_the_desk_read_targets_alike() {
    let app = App::start().await;
    let (claim, staff) = (app.proved("example.org").await, app.staff().await);
    let add = async |typed| {
        staff
            .submit(
                "/bot/admin/entries",
                "Add to the list",
                &[("target", typed)],
            )
            .await
    };
    for typed in [
        "example.org/*.pdf",
        "Disallow: /x",
        "https://example.org/#/page",
    ] {
        assert_eq!(
            app.ask(&claim, json!({"kind": "remove", "targets": [typed]}))
                .await
                .0,
            400
        );
        assert_eq!(app.run(&["exclusions", "add", typed]).await.code, 2);
        assert_eq!(add(typed).await.status, 400);
    }
    app.request(&claim, json!({"kind": "remove", "targets": ["/a/*, /b"]}))
        .await;
    app.change(&["exclusions", "add", "example.com/*"]).await;
    add("example.net/c/*, example.net/d").await;
    let expected = [
        "host example.com",
        "prefix example.net/c",
        "prefix example.net/d",
        "prefix example.org/a",
        "prefix example.org/b",
    ];
    assert_eq!(
        app.lines(),
        expected.map(|target| format!("{target} * removed"))
    );
}

#[tokio::test]
async fn staff_are_shown_stored_entries_with_a_star_and_can_lift_them() {
    let app = App::start().await;
    let staff = app.staff().await;
    app.change(&["exclusions", "add", "example.org/shop", "--delay", "30"])
        .await;
    assert!(!staff.get("/bot/admin").await.body.contains("search=*"));
    let literal = Entry::removal(Target::parse("example.org/shop/*", None).unwrap());
    entries::add_all(
        app.portal(),
        &Actor::Command,
        vec![entries::Addition::of(literal)],
    )
    .await
    .unwrap();
    let home = staff.get("/bot/admin").await;
    let list = staff.get(&home.attribute(".notice a", "href")).await;
    assert_eq!(list.texts("tbody th a"), ["example.org/shop/*"]);
    app.change(&["exclusions", "lift", "example.org/shop/*"])
        .await;
    assert_eq!(app.lines(), ["prefix example.org/shop * slowed 30"]);
    assert!(!staff.get("/bot/admin").await.body.contains("search=*"));
}

#[tokio::test]
async fn ones_own_removal_of_a_part_is_no_obstacle_to_slowing_the_rest() {
    let app = App::start().await;
    let claim = app.proved("example.org").await;
    app.request(&claim, json!({"kind": "remove", "targets": ["/private"]}))
        .await;
    let slow = app
        .request(&claim, json!({"kind": "slow", "delay": 30}))
        .await;
    assert_eq!(slow["still_applies"], json!([]));
    let page = app.visitor().get(&claim.url).await;
    assert_eq!(page.text("h1"), "Your request for example.org is in force");
    assert!(page.text("#now .entries").contains("example.org/private"));
    let inside = json!({"kind": "slow", "delay": 30, "targets": ["/private/a"]});
    assert_eq!(
        app.request(&claim, inside).await["still_applies"],
        json!(["stricter"])
    );
}

#[tokio::test]
async fn a_request_with_a_literal_star_gets_no_green_headline() {
    let app = App::start().await;
    let claim = app.proved("example.org").await;
    app.request(&claim, json!({"kind": "remove", "targets": ["/%2A.pdf"]}))
        .await;
    let page = app.visitor().get(&claim.url).await;
    assert_eq!(
        page.assert_says("no wildcard").text("h1"),
        "Where example.org stands now"
    );
}

#[tokio::test]
async fn without_sight_of_all_entries_a_slow_down_is_not_called_in_force() {
    let app = App::start().await;
    let claim = app.proved("example.org").await;
    app.request(&claim, json!({"kind": "slow", "delay": 5}))
        .await;
    app.change(&["exclusions", "add", "example.org/hidden", "--delay", "60"])
        .await;
    app.advance(366 * 86_400).await;
    let page = app.visitor().get(&claim.url).await;
    assert!(!page.body.contains("in force") && !page.body.contains("/hidden"));
}

//! What an owner can ask for, and what a proof does not reach.

use serde_json::json;

use crate::harness::{App, eventually};

#[tokio::test]
async fn each_kind_of_request_becomes_its_entries() {
    let app = App::start().await;
    let claim = app.proved("example.org").await;
    assert_eq!(app.lines(), [""; 0]);
    for wish in [
        json!({"kind": "remove", "bots": ["example-ai"]}),
        json!({"kind": "remove", "targets": ["/cart/", "blog.example.org/a?b=1"]}),
        json!({"kind": "remove", "targets": ["old.example.org"], "scope": "host"}),
        json!({"kind": "pause", "until": "2099-01-01"}),
        json!({"kind": "slow", "delay": 30, "bots": ["ExampleBot"]}),
    ] {
        assert_eq!(app.request(&claim, wish).await["state"], "done");
    }
    let expected = [
        "domain example.org * paused 2099-01-01T00:00:00Z",
        "domain example.org Example-AI removed",
        "domain example.org ExampleBot slowed 30",
        "host old.example.org * removed",
        "prefix example.org/cart * removed",
        "url blog.example.org/a?b=1 * removed",
    ];
    assert_eq!(app.lines(), expected);
    assert_eq!(
        app.request(&claim, json!({"kind": "lift"})).await["lifted"],
        6
    );
    assert_eq!(app.lines(), [""; 0]);
}

#[tokio::test]
async fn nothing_outside_the_proof_and_nothing_unclear_is_accepted() {
    let app = App::start().await;
    let (claim, other) = (
        app.proved("shop.example.org").await,
        app.claim("example.net").await,
    );
    for wish in [
        json!({"kind": "remove", "targets": ["example.org"]}),
        json!({"kind": "remove", "targets": ["myshop.example.org"]}),
        json!({"kind": "lift", "targets": ["https://shop.example.org@example.net/"]}),
        json!({"kind": "remove", "targets": []}),
        json!({"kind": "remove", "scope": "prefix"}),
        json!({"kind": "remove", "bots": []}),
        json!({"kind": "remove", "bots": ["Stranger"]}),
        json!({"kind": "remove", "until": "2099-01-01"}),
        json!({"kind": "pause", "until": "2020-01-01"}),
        json!({"kind": "pause", "until": "01/02/2099"}),
        json!({"kind": "slow"}),
    ] {
        assert_eq!(app.ask(&claim, wish.clone()).await.0, 400, "{wish}");
    }
    let foreign = format!("DELETE claims/{}/requests/1", claim.id);
    assert_eq!(app.api(&foreign, Some(&claim.secret), None).await.0, 404);
    assert_eq!(app.verify(&other).await["requests"][0]["state"], "pending");
    assert_eq!(app.lines(), [""; 0]);
}

#[tokio::test]
async fn a_former_owners_link_can_do_nothing() {
    let app = App::start().await;
    let (gone, stale) = (
        app.remove_as_owner("a.example").await,
        app.remove_as_owner("b.example").await,
    );
    app.dns.remove_txt(&gone.name).await;
    assert_eq!(
        app.request(&gone, json!({"kind": "lift"})).await["state"],
        "pending"
    );

    app.advance(30 * 86_400).await;
    let (_, renewed) = app.ask(&stale, json!({"kind": "lift"})).await;
    assert!(renewed["finding"] == "other_code" && renewed["record"]["value"] != stale.value);
    assert!(app.is_excluded("a.example") && app.is_excluded("b.example"));
    eventually("the expiry", async || {
        app.verify(&gone).await["requests"][1]["state"] == "expired"
    })
    .await;
    app.dns
        .txt(&stale.name, renewed["record"]["value"].as_str().unwrap())
        .await;
    app.verify(&stale).await;
    assert!(!app.is_excluded("b.example"));
}

#[tokio::test]
async fn a_new_owner_lifts_the_earlier_removal_sees_none_of_its_data_and_the_earlier_one_is_told() {
    let app = App::start().await;
    let request = json!({"kind": "remove", "targets": ["/secret-project"]});
    let earlier = app
        .claim_with(
            json!({"domain": "example.org", "request": request, "email": "earlier@example.net"}),
        )
        .await;
    let (link, visitor) = (app.mail_about("Your link").await.link(), app.visitor());
    visitor.submit(&link, "Confirm my address", &[]).await;
    let earlier = app.prove(earlier).await;

    let new = app.proved("example.org").await;
    assert_eq!(
        app.request(&new, json!({"kind": "lift"})).await["lifted"],
        1
    );
    let page = app.visitor().get(&new.url).await.body;
    assert!(
        !page.contains("secret-project")
            && !page.contains("earlier@")
            && !page.contains(&earlier.id)
    );
    assert_eq!(
        app.mail_about("was lifted").await.recipients,
        ["earlier@example.net"]
    );
    app.visitor()
        .get(&earlier.url)
        .await
        .assert_says("Lifted since");
}

#[tokio::test]
async fn a_lift_leaves_what_is_wider_or_staffs_and_says_so() {
    let app = App::start().await;
    app.remove_as_owner("example.org").await;
    app.change(&["exclusions", "add", "shop.example.org/x"])
        .await;
    let tenant = app.remove_as_owner("shop.example.org").await;
    let lift = app.request(&tenant, json!({"kind": "lift"})).await;
    assert_eq!(
        (&lift["lifted"], &lift["still_applies"]),
        (&json!(1), &json!(["operator", "wider"]))
    );
    assert_eq!(
        app.lines(),
        [
            "domain example.org * removed",
            "prefix shop.example.org/x * removed"
        ]
    );
    app.visitor()
        .get(&tenant.url)
        .await
        .assert_says("An entry that our staff made still applies");
}

#[tokio::test]
async fn a_request_that_reaches_other_peoples_sites_waits_for_staff() {
    let app = App::start().await;
    let (platform, above) = (
        app.remove_as_owner("github.io").await,
        app.remove_as_owner("amazonaws.com").await,
    );
    app.remove_as_owner("me.github.io").await;
    let tenant = app
        .request(
            &platform,
            json!({"kind": "lift", "targets": ["me.github.io"]}),
        )
        .await;
    assert_eq!((&tenant["state"], app.lines().len()), (&json!("held"), 1));
    app.visitor()
        .get(&above.url)
        .await
        .assert_says("We are reviewing your request");

    let staff = app.staff().await;
    let page = staff.submit("/bot/admin/claims", "Approve", &[]).await;
    staff.press(&page, "Refuse", &[]).await;
    assert!(app.is_excluded("other.github.io") && !app.is_excluded("amazonaws.com"));
    app.visitor()
        .get(&above.url)
        .await
        .assert_says("We did not carry this out");
}

#[tokio::test]
async fn only_the_mailed_link_confirms_the_address_and_until_then_mail_stops() {
    let app = App::start().await;
    let claim = app.claim_with(json!({"domain": "example.org", "request": {"kind": "remove"}, "email": "a@example.net"})).await;
    let link = app.mail_about("Your link").await.link();
    assert_eq!(
        app.visitor()
            .post(&claim.url, &[("action", "confirm_email")])
            .await
            .status,
        403
    );
    app.visitor()
        .get(&format!("{link}?action=confirm_email"))
        .await;
    let claim = app.prove(claim).await;
    app.request(&claim, json!({"kind": "lift"})).await;
    assert_eq!(app.count("outbox").await, 2);
    app.visitor()
        .post(&link, &[("action", "confirm_email")])
        .await;
    app.request(&claim, json!({"kind": "remove"})).await;
    assert_eq!(app.count("outbox").await, 3);
}

#[tokio::test]
async fn erasing_keeps_the_exclusion() {
    let app = App::start().await;
    let body =
        json!({"domain": "example.org", "request": {"kind": "remove"}, "email": "a@example.net"});
    let owner = app.visitor();
    let claim = app.prove(app.claim_with(body).await).await;
    let page = owner.submit(&claim.url, "Erase my address", &[]).await;
    assert!(!page.body.contains("a@example.net"));
    owner.press(&page, "Erase for good", &[]).await;
    assert_eq!(
        (app.count("claims").await, app.count("outbox").await),
        (0, 0)
    );
    app.advance(1).await;
    assert!(app.is_excluded("example.org"));
}

#[tokio::test]
async fn a_token_lifts_the_rate_limit_and_nothing_else() {
    let app = App::start().await;
    let (hoster, worker) = (app.token("hoster").await, app.token("worker").await);
    let create = async |token, number: usize| {
        let body =
            json!({"domain": format!("site{number}.example"), "request": {"kind": "remove"}});
        app.api("POST claims", token, Some(body)).await.0
    };
    let (mut anonymous, mut scripted) = (Vec::new(), Vec::new());
    for number in 0..70 {
        anonymous.push(create(None, number).await);
        scripted.push(create(Some(&hoster), number).await);
    }
    assert!(anonymous.contains(&429) && scripted == [201; 70]);
    assert_eq!(
        (create(Some(&worker), 0).await, app.lines().len()),
        (201, 0)
    );
    assert_eq!(create(Some("wrong"), 0).await, 401);
}

//! Who keeps control when a domain or an email address changes hands.

use serde_json::json;

use crate::harness::{App, eventually};

#[tokio::test]
async fn being_lifted_by_another_claim_retires_the_code() {
    let app = App::start().await;
    let (former, new) = (
        app.remove_as_owner("example.org").await,
        app.proved("example.org").await,
    );
    app.request(&new, json!({"kind": "lift"})).await;
    app.request(&new, json!({"kind": "remove", "targets": ["/new-plans"]}))
        .await;
    for kind in ["remove", "lift"] {
        assert_eq!(
            app.request(&former, json!({"kind": kind})).await["state"],
            "pending"
        );
    }
    assert_eq!(app.lines(), ["prefix example.org/new-plans * removed"]);
    let (owner, page) = (app.visitor(), app.visitor().get(&former.url).await);
    page.assert_says("retired your code");
    assert!(!page.body.contains(&former.value) && !page.body.contains("new-plans"));
    assert_eq!(app.show(&new).await["other_records"], json!([]));

    // Whoever does control the zone can publish the new code.
    assert!(
        !app.publish(&owner, &page)
            .await
            .body
            .contains("retired your code")
    );
}

#[tokio::test]
async fn a_new_owner_is_shown_the_other_records_in_the_zone_and_can_retire_them() {
    let app = App::start().await;
    let (former, agency) = (
        app.remove_as_owner("example.org").await,
        app.proved("shop.example.org").await,
    );
    let (unpublished, neighbour) = (
        app.claim("example.org").await,
        app.proved("myexample.org").await,
    );
    let (owner, new) = (app.visitor(), app.proved("example.org").await);
    let page = owner.get(&new.url).await;
    for (claim, is_shown) in [
        (&former, true),
        (&agency, true),
        (&unpublished, false),
        (&neighbour, false),
    ] {
        assert_eq!(
            page.text("#others").contains(&claim.value),
            is_shown,
            "{}",
            claim.name
        );
    }
    let page = owner.press(&page, "Retire the other codes", &[]).await;
    assert_eq!(page.text("#others"), "");
    for claim in [former, agency] {
        assert_eq!(
            app.request(&claim, json!({"kind": "lift"})).await["state"],
            "pending"
        );
    }
    assert_eq!(app.lines(), ["domain example.org * removed"]);
}

#[tokio::test]
async fn retiring_needs_ones_own_record_in_place() {
    let app = App::start().await;
    let (first, second) = (
        app.proved("example.org").await,
        app.proved("example.org").await,
    );
    app.dns.remove_txt(&first.name).await;
    app.dns.txt(&first.name, &first.value).await;
    let route = format!("DELETE claims/{}/other-records", second.id);
    assert_eq!(app.api(&route, Some(&second.secret), None).await.0, 400);
    assert_eq!(
        app.request(&first, json!({"kind": "remove"})).await["state"],
        "done"
    );
}

#[tokio::test]
async fn a_request_that_waits_for_staff_needs_a_new_proof_once_its_code_is_retired() {
    let app = App::start().await;
    let (former, new) = (
        app.remove_as_owner("github.io").await,
        app.proved("github.io").await,
    );
    let route = format!("DELETE claims/{}/other-records", new.id);
    assert_eq!(app.api(&route, Some(&new.secret), None).await.0, 204);
    assert_eq!(app.verify(&former).await["requests"][0]["state"], "pending");
}

#[tokio::test]
async fn two_owners_who_lift_each_other_at_once_leave_one_in_control() {
    let app = App::start().await;
    let (first, second) = (
        app.remove_as_owner("example.org").await,
        app.remove_as_owner("example.org").await,
    );
    let lift = |claim| app.request(claim, json!({"kind": "lift"}));
    let mut states = <[_; 2]>::from(tokio::join!(lift(&first), lift(&second)))
        .map(|request| request["state"].to_string());
    states.sort();
    assert_eq!(states, ["\"done\"", "\"pending\""]);
}

#[tokio::test]
async fn erasing_or_changing_an_address_ends_the_links_sent_to_it() {
    let app = App::start().await;
    let (owner, stranger) = (app.visitor(), app.visitor());
    let link_to = async |address: &str| {
        let find = || {
            app.smtp
                .mails()
                .into_iter()
                .find(|mail| mail.recipients == [address])
        };
        eventually(address, async || find().is_some()).await;
        find().unwrap().link()
    };
    let page = owner
        .remove(&[("domain", "example.org"), ("email", "typo@example.org")])
        .await;
    let stray = link_to("typo@example.org").await;
    let page = owner.press(&page, "Erase my address", &[]).await;
    assert_eq!(stranger.get(&stray).await.status, 404);

    // A stranger cannot keep control by erasing the address first.
    let page = owner
        .press(
            &page,
            "Save and send the link",
            &[("email", "slip@example.org")],
        )
        .await;
    let stray = link_to("slip@example.org").await;
    let exchanged = stranger.submit(&stray, "Erase my address", &[]).await;
    assert_eq!(
        (exchanged.status, stranger.get(&stray).await.status),
        (200, 404)
    );
    owner
        .press(
            &page,
            "Save and send the link",
            &[("email", "right@example.org")],
        )
        .await;
    assert_eq!(stranger.get(exchanged.url.as_str()).await.status, 404);

    let right = link_to("right@example.org").await;
    owner
        .submit(&right, "Confirm my address", &[])
        .await
        .assert_says("right@example.orgConfirmed");
    owner
        .remove(&[("domain", "example.org"), ("email", "last@example.org")])
        .await;
    assert_eq!(owner.get(&right).await.status, 404);
}

#[tokio::test]
async fn the_page_shows_a_bounce_until_the_address_is_corrected() {
    let app = App::start().await;
    let owner = app.visitor();
    let page = owner
        .remove(&[("domain", "example.org"), ("email", "typo@example.org")])
        .await;
    let id = app
        .mail_about("Your link")
        .await
        .parsed()
        .message_id()
        .unwrap()
        .to_owned();
    app.receive(&format!(
        "From: MAILER-DAEMON@example.org\n\n550 No such user\nMessage-ID: <{id}>"
    ))
    .await;
    let page = owner.get(page.url.as_str()).await;
    page.assert_says("Our mail to typo@example.org could not be delivered");
    let page = owner
        .press(
            &page,
            "Save and send the link",
            &[("email", "right@example.org")],
        )
        .await;
    assert_eq!(page.text("#bounce"), "");
}

#[tokio::test]
async fn the_first_link_can_end_one_that_a_stranger_got_by_erasing_the_address() {
    let app = App::start().await;
    let (owner, stranger) = (app.visitor(), app.visitor());
    let page = owner
        .remove(&[("domain", "example.org"), ("email", "typo@example.org")])
        .await;
    let stray = app.mail_about("Your link").await.link();
    assert!(
        !owner
            .get(page.url.as_str())
            .await
            .body
            .contains("End the other links")
    );
    let exchanged = stranger.submit(&stray, "Erase my address", &[]).await.url;
    let attempt = stranger
        .post(exchanged.as_str(), &[("action", "end_stray_links")])
        .await;
    assert_eq!(attempt.status, 403);
    owner
        .submit(page.url.as_str(), "End the other links", &[])
        .await;
    assert_eq!(stranger.get(exchanged.as_str()).await.status, 404);
}

#[tokio::test]
async fn a_retired_claim_can_stop_waiting_for_a_proof_that_it_cannot_give() {
    let app = App::start().await;
    let (former, owner) = (app.remove_as_owner("example.org").await, app.visitor());
    app.request(&app.proved("example.org").await, json!({"kind": "lift"}))
        .await;
    let waiting = owner
        .submit(&former.url, "Prove the domain again", &[])
        .await;
    owner
        .press(&waiting, "Stop looking for the proof", &[])
        .await;
    assert_eq!(app.show(&former).await["waiting_since"], json!(null));
}

//! What an owner can ask for, and what a proof does not reach.

use serde_json::{Value, json};

use crate::harness::{Answer, App, Claim, Site, eventually};

async fn ask(app: &App, claim: &Claim, wish: Value) -> (u16, Value) {
    app.api(
        &format!("POST claims/{}/requests", claim.id),
        Some(&claim.secret),
        Some(wish),
    )
    .await
}

async fn last_request(app: &App, claim: &Claim, wish: Value) -> Value {
    let (status, mut answer) = ask(app, claim, wish).await;
    assert_eq!(status, 201, "{answer}");
    answer["requests"].as_array_mut().unwrap().pop().unwrap()
}

async fn proved(app: &App, domain: &str) -> Claim {
    app.prove(app.claim_with(json!({"domain": domain})).await)
        .await
}

async fn lines(app: &App) -> Vec<String> {
    let mut lines: Vec<_> = app
        .portal()
        .mirror
        .snapshot()
        .unwrap()
        .0
        .entries()
        .iter()
        .map(|entry| entry.line())
        .collect();
    lines.sort();
    lines
}

#[tokio::test]
async fn each_kind_of_request_becomes_its_entries() {
    let app = App::start().await;
    let claim = proved(&app, "example.org").await;
    assert_eq!(lines(&app).await, [""; 0]);
    for wish in [
        json!({"kind": "remove", "bots": ["example-ai"]}),
        json!({"kind": "remove", "targets": ["/cart/", "blog.example.org/a?b=1"]}),
        json!({"kind": "remove", "targets": ["old.example.org"], "scope": "host"}),
        json!({"kind": "pause", "until": "2099-01-01"}),
        json!({"kind": "slow", "delay": 30}),
    ] {
        assert_eq!(last_request(&app, &claim, wish).await["state"], "done");
    }
    let expected = [
        "domain example.org * paused 2099-01-01T00:00:00Z",
        "domain example.org * slowed 30",
        "domain example.org Example-AI removed",
        "host old.example.org * removed",
        "prefix example.org/cart * removed",
        "url blog.example.org/a?b=1 * removed",
    ];
    assert_eq!(lines(&app).await, expected);
    assert_eq!(
        last_request(&app, &claim, json!({"kind": "lift"})).await["lifted"],
        6
    );
    assert_eq!(lines(&app).await, [""; 0]);
}

#[tokio::test]
async fn nothing_outside_the_proof_and_nothing_unclear_is_accepted() {
    let app = App::start().await;
    let (claim, other) = (
        proved(&app, "shop.example.org").await,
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
        assert_eq!(ask(&app, &claim, wish.clone()).await.0, 400, "{wish}");
    }
    let foreign = format!("DELETE claims/{}/requests/1", claim.id);
    assert_eq!(app.api(&foreign, Some(&claim.secret), None).await.0, 404);
    assert_eq!(app.verify(&other).await["requests"][0]["state"], "pending");
    assert_eq!(lines(&app).await, [""; 0]);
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
        last_request(&app, &gone, json!({"kind": "lift"})).await["state"],
        "pending"
    );

    app.advance(30 * 86_400).await;
    let (_, renewed) = ask(&app, &stale, json!({"kind": "lift"})).await;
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

    let new = proved(&app, "example.org").await;
    assert_eq!(
        last_request(&app, &new, json!({"kind": "lift"})).await["lifted"],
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
    let lift = last_request(&app, &tenant, json!({"kind": "lift"})).await;
    assert_eq!(
        (&lift["lifted"], &lift["still_applies"]),
        (&json!(1), &json!(["operator", "wider"]))
    );
    assert_eq!(
        lines(&app).await,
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

async fn app_with_site() -> (App, Site) {
    let site = Site::start("example.org", "127.0.0.1").await;
    let app = App::start_with(&format!(
        "network.proof_file_port = {}",
        site.address.port()
    ))
    .await;
    app.dns.address("example.org", site.address.ip()).await;
    (app, site)
}

const FILE: &str = "/.well-known/examplebot-challenge.txt";

#[tokio::test]
async fn a_file_proves_one_host_and_each_miss_is_explained() {
    let (app, site) = app_with_site().await;
    let (owner, claim) = (app.visitor(), app.claim("example.org").await);
    let page = owner
        .submit(&claim.url, "Use a file on the site instead", &[])
        .await;
    page.assert_says("example.org alone, without its subdomains");
    let code = page.text("#file-content code");
    site.serve("/elsewhere", Answer::text(&code));
    for (answer, finding) in [
        (Answer::status(404), "file_missing"),
        (Answer::status(403), "file_refused"),
        (Answer::redirect("/elsewhere"), "file_redirects"),
        (
            Answer::text(format!("<p>Guest book</p>\n{code}")),
            "file_differs",
        ),
        (Answer::text(format!("\u{FEFF}{code}\r\n")), "found"),
    ] {
        site.serve(FILE, answer);
        assert_eq!(app.verify(&claim).await["finding"], finding);
    }
    assert_eq!(lines(&app).await, ["host example.org * removed"]);
    assert_eq!(
        ask(
            &app,
            &claim,
            json!({"kind": "remove", "targets": ["www.example.org"]})
        )
        .await
        .0,
        400
    );
    assert_eq!(
        ask(&app, &claim, json!({"kind": "remove", "scope": "domain"}))
            .await
            .0,
        400
    );
}

#[tokio::test]
async fn a_file_never_lifts_what_dns_proved() {
    let (app, site) = app_with_site().await;
    last_request(
        &app,
        &proved(&app, "example.org").await,
        json!({"kind": "remove", "targets": ["/a"]}),
    )
    .await;
    let by_file = app
        .claim_with(
            json!({"domain": "example.org", "method": "file", "request": {"kind": "remove"}}),
        )
        .await;
    site.serve(FILE, Answer::text(&by_file.value));
    app.verify(&by_file).await;
    let lift = last_request(&app, &by_file, json!({"kind": "lift"})).await;
    assert_eq!(
        (&lift["lifted"], &lift["still_applies"]),
        (&json!(1), &json!(["needs_dns"]))
    );
    assert_eq!(lines(&app).await, ["prefix example.org/a * removed"]);
}

#[tokio::test]
async fn a_request_that_reaches_other_peoples_sites_waits_for_staff() {
    let app = App::start().await;
    let (platform, above) = (
        app.remove_as_owner("github.io").await,
        app.remove_as_owner("amazonaws.com").await,
    );
    app.remove_as_owner("me.github.io").await;
    let tenant = last_request(
        &app,
        &platform,
        json!({"kind": "lift", "targets": ["me.github.io"]}),
    )
    .await;
    assert_eq!(
        (&tenant["state"], lines(&app).await.len()),
        (&json!("held"), 1)
    );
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
async fn the_same_browser_keeps_its_claim_and_code_and_confirms_a_preview() {
    let app = App::start().await;
    let owner = app.visitor();
    let send = async |typed: &[(&str, &str)]| {
        owner
            .submit("/bot/en/remove", "Get the DNS record", typed)
            .await
    };
    let first = send(&[("domain", "example.org")]).await;
    let second = send(&[
        ("domain", "EXAMPLE.org"),
        ("scope", "prefix"),
        ("targets", "cart"),
    ])
    .await;
    assert_eq!(
        (&second.url, second.text("#record-value")),
        (&first.url, first.text("#record-value"))
    );
    second.assert_says("www.example.org/cart and all below it, so /cart/a but not /cart-a");
    let forwarded = second.text("#forward code");
    assert!(forwarded.contains("Publishing it causes this") && !forwarded.contains("/claim/"));
    assert_eq!(
        owner.get("/bot/en/remove").await.texts("#remembered a"),
        ["example.org"]
    );

    app.dns
        .txt(
            &first.text("#record-name code"),
            &first.text("#record-value code"),
        )
        .await;
    owner.press(&second, "Look for the record now", &[]).await;
    let preview = send(&[("domain", "example.org"), ("bot", "Example-AI")]).await;
    preview.assert_says(
        "Example-AI stays away for good. This covers: example.org and all its subdomains",
    );
    assert_eq!(
        lines(&app).await,
        [
            "prefix example.org/cart * removed",
            "prefix www.example.org/cart * removed"
        ]
    );
    owner
        .press(&preview, "Confirm", &[])
        .await
        .assert_says("Your request for example.org is in force");
    assert_eq!(
        lines(&app).await[0],
        "domain example.org Example-AI removed"
    );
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
    last_request(&app, &claim, json!({"kind": "lift"})).await;
    assert_eq!(app.count("outbox").await, 2);
    app.visitor()
        .post(&link, &[("action", "confirm_email")])
        .await;
    last_request(&app, &claim, json!({"kind": "remove"})).await;
    assert_eq!(app.count("outbox").await, 3);
}

#[tokio::test]
async fn cancelling_deletes_an_unproved_claim_and_erasing_keeps_the_exclusion() {
    let app = App::start().await;
    let body =
        json!({"domain": "example.org", "request": {"kind": "remove"}, "email": "a@example.net"});
    let (owner, unproved) = (app.visitor(), app.claim_with(body.clone()).await);
    owner
        .submit(&unproved.url, "Cancel this request", &[])
        .await
        .assert_says("Your data is erased");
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
        (create(Some(&worker), 0).await, lines(&app).await.len()),
        (201, 0)
    );
    assert_eq!(create(Some("wrong"), 0).await, 401);
}

#[tokio::test]
async fn the_form_takes_as_many_paths_as_it_says() {
    let app = App::start().await;
    for (count, status) in [(100, 200), (101, 400)] {
        let paths: String = (0..count).map(|number| format!("/p{number}\n")).collect();
        let page = app
            .visitor()
            .post(
                "/bot/en/remove",
                &[("domain", "example.org"), ("targets", &paths)],
            )
            .await;
        assert_eq!(page.status, status);
    }
}

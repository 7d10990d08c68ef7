use botportal::internals::sql;
use serde_json::json;

use crate::harness::{App, eventually, quick_profile};

#[tokio::test]
async fn the_portal_finds_the_record_by_itself_after_a_restart() {
    let mut app = App::start().await;
    let claim = app.claim("example.org").await;
    app.restart_with("").await;
    app.dns.txt(&claim.name, &claim.value).await;
    app.advance(61).await;
    eventually("the exclusion", async || app.is_excluded("www.example.org")).await;
}

#[tokio::test]
async fn looks_at_the_same_time_carry_a_request_out_once() {
    let app = App::start().await;
    let claim = app.claim("example.org").await;
    app.dns.txt(&claim.name, &claim.value).await;
    for answer in futures_util::future::join_all((0..8).map(|_| app.verify(&claim))).await {
        assert_eq!(
            (&answer["state"], &answer["requests"][0]["state"]),
            (&json!("verified"), &json!("done"))
        );
    }
    assert_eq!(
        app.run(&["exclusions", "list"]).await.out,
        "example.org\tdomain\tremoved\tall\tclaim\n"
    );
}

#[tokio::test]
async fn a_claim_opens_with_its_own_secret_alone() {
    let app = App::start().await;
    let (first, second) = (
        app.claim("example.org").await,
        app.claim("example.org").await,
    );
    app.dns.txt(&second.name, &second.value).await;
    assert_eq!(app.verify(&second).await["state"], "verified");
    assert_eq!(app.verify(&first).await["finding"], "other_code");
    let route = format!("GET claims/{}", first.id);
    for (secret, status) in [
        (Some(&*first.secret), 200),
        (Some(&*second.secret), 401),
        (None, 401),
    ] {
        assert_eq!(app.api(&route, secret, None).await.0, status);
    }
    assert_eq!(
        app.visitor().get(&format!("{}.", first.url)).await.status,
        200
    );
    assert_eq!(
        app.visitor().get(&format!("{}a", first.url)).await.status,
        404
    );
}

#[tokio::test]
async fn a_domain_that_cannot_be_claimed_is_refused_with_the_reason_and_kept() {
    let app = App::start().await;
    for (domain, reason) in [
        ("", "Gib deine Domain ein"),
        ("\"><b>two words", "Gib eine Domain ein"),
        ("index.html", "Gib eine Domain ein"),
        ("localhost", "Gib eine Domain ein"),
        ("192.0.2.1", "IP-Adresse"),
        ("co.uk", "Websites vieler Leute"),
    ] {
        let page = app
            .visitor()
            .post("/bot/de/remove", &[("domain", domain), ("email", "nobody")])
            .await;
        assert_eq!(
            (page.status, page.value("#domain"), page.value("#email")),
            (400, domain.into(), "nobody".into())
        );
        let errors = page.texts(".error-summary a");
        assert!(
            errors.len() == 2 && errors[0].contains(reason),
            "{errors:?}"
        );
    }
    let page = json!({"domain": "https://example.org/a", "request": {"kind": "remove"}});
    assert_eq!(app.api("POST claims", None, Some(page)).await.0, 400);
    let unknown = json!({"domain": "example.org", "request": {"kind": "remove", "only": "/shop"}});
    assert_eq!(app.api("POST claims", None, Some(unknown)).await.0, 400);
}

#[tokio::test]
async fn an_owner_who_types_www_is_offered_the_whole_domain() {
    let app = App::start().await;
    let owner = app.visitor();
    let question = owner
        .post(
            "/bot/en/remove",
            &[("domain", "https://www.müller.example/")],
        )
        .await;
    owner
        .press(&question, "Get the DNS record", &[])
        .await
        .assert_says("Show that müller.example is yours");
    let only = app
        .visitor()
        .press(&question, "Get the DNS record", &[("www", "only")])
        .await;
    only.assert_says("Show that www.müller.example is yours");
}

#[tokio::test]
async fn mail_is_in_the_owners_language_and_links_to_the_public_address() {
    let app =
        App::start_with("[server]\npublic_url = 'https://bots.example.net'\ntrusted_proxies = []")
            .await;
    let body = json!({"domain": "example.org", "request": {"kind": "remove"}, "email": "a@example.org", "language": "de"});
    let claim = app.claim_with(body).await;
    let mail = app.mail_about("Dein Link für example.org").await;
    assert!(
        mail.text().contains(&claim.value) && mail.raw.contains("Auto-Submitted: auto-generated")
    );
    assert!(
        mail.parsed()
            .message_id()
            .unwrap()
            .ends_with("@example.net")
    );
    let link = mail.link();
    let page = app
        .visitor()
        .get(link.strip_prefix("https://bots.example.net").unwrap())
        .await;
    page.assert_says("Zeig, dass example.org dir gehört");
}

#[tokio::test]
async fn one_address_cannot_be_flooded_and_the_visitor_is_told() {
    let app = App::start().await;
    let body = |email: &str| Some(json!({"domain": "example.org", "email": email}));
    for _ in 0..25 {
        assert_eq!(
            app.api("POST claims", None, body("a@example.org")).await.0,
            201
        );
    }
    let (status, problem) = app.api("POST claims", None, body("A@example.org")).await;
    assert_eq!(
        (status, &problem["errors"][0]["field"]),
        (400, &json!("email"))
    );
    app.advance(86_401).await;
    assert_eq!(
        app.api("POST claims", None, body("a@example.org")).await.0,
        201
    );
}

#[tokio::test]
async fn a_claim_keeps_its_records_name_when_the_bots_change() {
    let mut app = App::start().await;
    let (released, new) = (
        app.claim("example.org").await,
        app.claim("example.com").await,
    );
    let as_released = sql("UPDATE claims SET label = NULL WHERE domain = 'example.org'");
    app.portal().db.write(as_released).await.unwrap();
    app.restart_with("").await;
    app.restart_with(&quick_profile("").replace("ExampleBot", "OtherBot"))
        .await;
    for claim in [released, new] {
        app.prove(claim).await;
    }
    assert_eq!(
        app.claim("example.net").await.name,
        "_otherbot-challenge.example.net"
    );
}

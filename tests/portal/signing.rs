//! Signed requests, checked as a firewall would, with Cloudflare's verifier.

use axum::http::HeaderMap;
use serde_json::json;
use web_bot_auth::{
    WebBotAuthVerifier,
    components::{CoveredComponent, DerivedComponent},
    keyring::KeyRing,
    message_signatures::{MessageVerifier, SignedMessage},
};

use crate::harness::{App, Page, Running, eventually, operator_profile, quick_profile};

const DIRECTORY: &str = "/.well-known/http-message-signatures-directory";

struct Message<'a> {
    headers: &'a HeaderMap,
    authority: &'a str,
}

impl SignedMessage for Message<'_> {
    fn lookup_component(&self, component: &CoveredComponent) -> Vec<String> {
        match component {
            CoveredComponent::Derived(DerivedComponent::Authority { .. }) => {
                vec![self.authority.into()]
            }
            CoveredComponent::Derived(_) => Vec::new(),
            CoveredComponent::HTTP(field) => {
                let values = self.headers.get_all(&field.name).iter();
                values.map(|value| value.to_str().unwrap().into()).collect()
            }
        }
    }
}

async fn published_keys(app: &App) -> KeyRing {
    let mut keys = KeyRing::default();
    let faults =
        keys.import_jwks(serde_json::from_str(&app.visitor().get(DIRECTORY).await.body).unwrap());
    assert!(faults.iter().all(Option::is_none), "{faults:?}");
    keys
}

/// The id of the key that signed for this site, if one of these did.
fn signer(keys: &KeyRing, headers: &HeaderMap, authority: &str) -> Option<String> {
    let verifier = WebBotAuthVerifier::parse(&Message { headers, authority }).ok()?;
    let details = verifier.get_parsed_label().base.parameters.details.clone();
    verifier.verify(keys, None).ok()?;
    assert!(details.expires? - details.created? <= 300);
    details.keyid
}

async fn create_key(app: &App) -> String {
    app.change(&["key", "create"]).await.out.trim().to_owned()
}

/// The headers that a mirror tells a crawler to send.
async fn headers_for(mirror: &Running, url: &str) -> HeaderMap {
    let turn = mirror.turn(url).await;
    mirror.report(url, &turn, json!({"status": 200})).await;
    let headers = turn["headers"].as_object().unwrap().iter();
    headers
        .map(|(name, value)| {
            (
                name.parse().unwrap(),
                value.as_str().unwrap().parse().unwrap(),
            )
        })
        .collect()
}

#[tokio::test]
async fn workers_sign_pages_and_robots_txt_for_one_site_and_visitors_sign_nothing() {
    let app = App::start_with(&quick_profile("")).await;
    assert_eq!(app.visitor().get(DIRECTORY).await.status, 404);
    assert!(
        !app.visitor()
            .get("/bot/en")
            .await
            .body
            .contains("Web Bot Auth")
    );
    let (key, proxy) = (
        create_key(&app).await,
        app.ready_worker("proxy", "proxy").await,
    );
    assert!(
        app.visitor()
            .get("/bot/en")
            .await
            .assert_says("Web Bot Auth")
            .body
            .contains(DIRECTORY)
    );

    let (keys, site) = (published_keys(&app).await, app.site("example.org").await);
    Page::from(app.crawler(&proxy, "proxy", "").get(site.url("/"))).await;
    assert_eq!(
        app.fetch(&app.token("worker").await, &[&site.url("/")])
            .await
            .code,
        0
    );
    assert_eq!(site.paths(), ["/robots.txt", "/", "/robots.txt", "/"]);
    for visit in site.visits() {
        assert_eq!(
            signer(
                &keys,
                &visit.headers,
                visit.headers["host"].to_str().unwrap()
            )
            .as_ref(),
            Some(&key)
        );
        assert_eq!(signer(&keys, &visit.headers, "example.com"), None);
        assert_eq!(
            visit.headers["signature-agent"],
            format!("\"http://{}\"", app.address())
        );
    }

    app.api(
        "POST robots/check",
        None,
        Some(json!({"urls": [site.url("/")]})),
    )
    .await;
    assert!(!site.visits()[4].headers.contains_key("signature"));
}

#[tokio::test]
async fn the_directory_is_signed_for_the_portals_own_host() {
    let app = App::start_with(&format!(
        "server.public_url = 'https://bots.example.net'\nserver.trusted_proxies = []\n{}",
        operator_profile("")
    ))
    .await;
    create_key(&app).await;
    let (page, keys) = (
        app.visitor().get(DIRECTORY).await,
        published_keys(&app).await,
    );
    assert_eq!(
        page.header("content-type"),
        "application/http-message-signatures-directory+json"
    );
    for (authority, is_valid) in [
        ("bots.example.net", true),
        (&app.address().to_string(), false),
    ] {
        let verifier = MessageVerifier::parse(
            &Message {
                headers: &page.headers,
                authority,
            },
            |_| true,
        )
        .unwrap();
        assert_eq!(
            verifier.verify(&keys, None).is_ok(),
            is_valid,
            "{authority}"
        );
    }
}

#[tokio::test]
async fn keys_rotate_without_a_gap_and_an_outage_sends_no_signature() {
    let mut app = App::start_with(&quick_profile("")).await;
    let (old, site) = (create_key(&app).await, app.site("example.org").await);
    let (mirror, url) = (app.ready_worker("mirror", "one").await, site.url("/"));
    let authority = format!("example.org:{}", site.address.port());
    let kept_by_a_site = published_keys(&app).await;
    let new = create_key(&app).await;
    assert_eq!(
        signer(
            &kept_by_a_site,
            &headers_for(&mirror, &url).await,
            &authority
        ),
        Some(old.clone())
    );

    app.advance(3600).await;
    let keys = published_keys(&app).await;
    assert_eq!(
        signer(&keys, &headers_for(&mirror, &url).await, &authority),
        Some(new.clone())
    );
    app.change(&["key", "retire", &old]).await;
    let listed = app.change(&["key", "list"]).await.out;
    assert!(
        listed.starts_with(&new) && listed.lines().count() == 1,
        "{listed}"
    );
    assert!(published_keys(&app).await.get(&old).is_none());
    assert_eq!(app.run(&["key", "retire", &old]).await.code, 2);

    app.stop().await;
    eventually("an unsigned turn", async || {
        headers_for(&mirror, &url).await.keys().eq(["user-agent"])
    })
    .await;
}

#[tokio::test]
async fn a_worker_cannot_have_other_text_signed() {
    let app = App::start().await;
    let (_, token) = (create_key(&app).await, app.token("worker").await);
    let batch = json!({"sign": ["example.org\n\"@path\": /"]});
    assert_eq!(
        app.api("POST turns/batch", Some(&token), Some(batch))
            .await
            .0,
        400
    );
}

#[tokio::test]
async fn doctor_warns_of_keys_that_no_site_would_fetch() {
    let app = App::start().await;
    let warns = async || {
        app.run(&["doctor"])
            .await
            .out
            .lines()
            .any(|line| line.contains("signatures") && line.contains("https"))
    };
    assert!(!warns().await);
    create_key(&app).await;
    assert!(warns().await);
}

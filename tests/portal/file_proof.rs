//! The proof by a file, which covers one host.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Answer, App, Claim, Page, Running, Site, certify, serve_tls};

pub const FILE: &str = "/.well-known/examplebot-challenge.txt";
const USE_FILE: &str = "Use a file on the site instead";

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

#[tokio::test]
async fn a_file_proves_one_host_and_each_miss_is_explained() {
    let (app, site) = app_with_site().await;
    let (owner, claim) = (app.visitor(), app.claim("example.org").await);
    let page = owner.submit(&claim.url, USE_FILE, &[]).await;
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
    assert_eq!(app.lines(), ["host example.org * removed"]);
    assert_eq!(
        app.ask(
            &claim,
            json!({"kind": "remove", "targets": ["www.example.org"]})
        )
        .await
        .0,
        400
    );
    assert_eq!(
        app.ask(&claim, json!({"kind": "remove", "scope": "domain"}))
            .await
            .0,
        400
    );
}

#[tokio::test]
async fn a_file_never_lifts_what_dns_proved() {
    let (app, site) = app_with_site().await;
    app.request(
        &app.proved("example.org").await,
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
    let lift = app.request(&by_file, json!({"kind": "lift"})).await;
    assert_eq!(
        (&lift["lifted"], &lift["still_applies"]),
        (&json!(1), &json!(["needs_dns"]))
    );
    assert_eq!(app.lines(), ["prefix example.org/a * removed"]);
}

#[tokio::test]
async fn a_look_at_the_file_method_narrows_nothing() {
    for goes_back in [true, false] {
        let (app, _site) = app_with_site().await;
        let (owner, claim) = (app.visitor(), app.claim("example.org").await);
        let page = owner.submit(&claim.url, USE_FILE, &[]).await;
        page.assert_says("You asked for more than this");
        if goes_back {
            let page = owner.press(&page, "Use a DNS record instead", &[]).await;
            page.assert_says("example.org and all its subdomains");
        }
        app.prove(claim).await;
        assert_eq!(app.lines(), ["domain example.org * removed"]);
    }
}

/// Sends the request for a site whose bare name redirects, and proves `www`.
async fn prove_www(request: Value) -> (App, Site, Claim, Page) {
    let (app, site) = app_with_site().await;
    app.dns.address("www.example.org", site.address.ip()).await;
    let (owner, claim) = (
        app.visitor(),
        app.claim_with(json!({"domain": "example.org", "request": request}))
            .await,
    );
    let page = owner.submit(&claim.url, USE_FILE, &[]).await;
    site.serve(
        FILE,
        Answer::redirect(&format!("https://www.example.org{FILE}")),
    );
    site.serve(
        &format!("www.example.org{FILE}"),
        Answer::text(page.text("#file-content code")),
    );
    let page = owner.press(&page, "Look for the file now", &[]).await;
    let done = owner
        .press(&page, "Prove www.example.org instead", &[])
        .await;
    (app, site, claim, done)
}

#[tokio::test]
async fn where_the_bare_name_redirects_one_button_proves_www_with_the_same_code() {
    let (app, _site, claim, done) = prove_www(json!({"kind": "remove", "scope": "domain"})).await;
    assert_eq!(app.lines(), ["host www.example.org * removed"]);
    done.assert_says("www.example.org alone is on our exclusion list")
        .assert_says("your file proved only www.example.org");
    assert_eq!(
        app.show(&claim).await["requests"][0]["asked_for"]["targets"][0]["scope"],
        "domain"
    );
    let beyond = json!({"kind": "remove", "targets": ["example.org/a"]});
    assert_eq!(app.ask(&claim, beyond).await.0, 400);
}

#[tokio::test]
async fn proving_www_moves_each_path_of_the_bare_name_there() {
    let targets = ["example.org/team", "www.example.org/shop"];
    let (app, ..) = prove_www(json!({"kind": "remove", "targets": targets})).await;
    assert_eq!(
        app.lines(),
        [
            "prefix www.example.org/shop * removed",
            "prefix www.example.org/team * removed"
        ]
    );
}

#[tokio::test]
async fn cancelling_a_wider_request_returns_to_the_file_that_proved() {
    let (app, _site, claim, done) = prove_www(json!({"kind": "remove", "scope": "domain"})).await;
    let owner = app.visitor();
    let done = owner.get(done.url.as_str()).await;
    let waiting = owner
        .press(&done, "Ask for all of it, with a DNS record", &[])
        .await;
    assert_eq!(app.show(&claim).await["method"], "dns");
    owner.press(&waiting, "Cancel this request", &[]).await;
    app.request(&claim, json!({"kind": "lift"})).await;
    assert_eq!(app.lines(), [""; 0]);
}

#[tokio::test]
async fn over_https_a_file_counts_only_with_a_trusted_certificate_for_its_host() {
    for (certified, trusted, finding) in [
        ("example.org", "stranger", "site_unreachable"),
        ("example.com", "issuer", "site_unreachable"),
        ("example.org", "issuer", "found"),
    ] {
        let (site, folder) = (
            Site::start("example.org", "127.0.0.1").await,
            TempDir::new().unwrap(),
        );
        certify(folder.path(), "stranger", certified);
        certify(folder.path(), "issuer", certified);
        let port = serve_tls(folder.path(), site.address).await;
        let mut app = App::start_with(&format!("network.proof_file_port = {port}")).await;
        app.dns.address("example.org", site.address.ip()).await;
        let claim = app
            .claim_with(json!({"domain": "example.org", "method": "file"}))
            .await;
        site.serve(FILE, Answer::text(&claim.value));
        app.stop().await;

        let mut serve = app.command(&["serve"], "");
        serve.env(
            "SSL_CERT_FILE",
            folder.path().join(trusted).with_extension("pem"),
        );
        serve.env_remove("SSL_CERT_DIR");
        let portal = Running::start(serve).await;
        let route = format!("POST claims/{}/verify", claim.id);
        let owner = portal.visitor();
        let (_, answer) = owner.api(&route, Some(&claim.secret), None).await;
        assert_eq!(answer["finding"], finding, "{certified} by {trusted}");
        let is_by_https = answer["asked"]
            .as_str()
            .is_some_and(|url| url.starts_with("https://"));
        assert_eq!(is_by_https, finding == "found");
    }
}

#[tokio::test]
async fn a_page_on_a_bare_name_that_redirects_is_removed_where_it_lives() {
    let (app, site) = app_with_site().await;
    app.dns.address("www.example.org", site.address.ip()).await;
    let request = json!({"kind": "remove", "targets": ["/team"]});
    let claim = app
        .claim_with(json!({"domain": "example.org", "method": "file", "request": request}))
        .await;
    site.serve(FILE, Answer::redirect("https://www.example.org/"));
    site.serve(
        &format!("www.example.org{FILE}"),
        Answer::text(&claim.value),
    );
    app.verify(&claim).await;
    app.visitor()
        .submit(&claim.url, "Prove www.example.org instead", &[])
        .await;
    assert_eq!(app.lines(), ["prefix www.example.org/team * removed"]);
}

#[tokio::test]
async fn after_a_file_proof_the_page_still_leads_to_the_whole_domain() {
    let (app, site) = app_with_site().await;
    let owner = app.visitor();
    let first = owner.remove(&[("domain", "example.org")]).await;
    let page = owner.press(&first, USE_FILE, &[]).await;
    let repeated = owner.remove(&[("domain", "example.org")]).await;
    site.serve(FILE, Answer::text(repeated.text("#file-content code")));
    let narrowed = owner.press(&page, "Look for the file now", &[]).await;
    let lift = async |pages| {
        let form = owner.get(&format!("{}/request", first.url.path())).await;
        let check = owner
            .answer(form, &[&[("kind", "lift")], &[("scope", pages)], &[]])
            .await;
        owner.press(&check, "Confirm", &[]).await
    };
    lift("proved")
        .await
        .assert_says("Nothing is excluded on example.org");
    lift("domain").await.assert_says("Publish this DNS record");
    let whole = owner
        .press(&narrowed, "Ask for all of it, with a DNS record", &[])
        .await;
    app.publish(&owner, &whole).await;
    assert_eq!(app.lines(), ["domain example.org * removed"]);
}

#[tokio::test]
async fn looking_again_and_again_keeps_to_the_limit_for_one_site() {
    let (app, site) = app_with_site().await;
    let claim = app
        .claim_with(json!({"domain": "example.org", "method": "file"}))
        .await;
    let (owner, route) = (app.visitor(), format!("POST claims/{}/verify", claim.id));
    let looks = (0..100).map(|_| owner.api(&route, Some(&claim.secret), None));
    let answers = futures_util::future::join_all(looks).await;
    let refused = answers.iter().filter(|(status, _)| *status == 429).count();
    assert!(refused > 0 && site.visits().len() < 100, "{refused}");
    assert_eq!(
        app.request(&claim, json!({"kind": "remove"})).await["state"],
        "pending"
    );
}

//! Each way in which a proof record goes wrong gets its own finding.

use crate::harness::{App, Claim, DnsServer};

async fn finding(app: &App, claim: &Claim) -> String {
    app.verify(claim).await["finding"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// A name server for example.org at its own address. The harness's server plays the resolver.
async fn delegate(app: &App, last_byte: u8) -> DnsServer {
    let server = DnsServer::start_at(([127, 0, 0, last_byte], app.dns.address.port()).into()).await;
    server.zone("example.org").await;
    let name = format!("ns{last_byte}.example.net");
    app.dns.name_server("example.org", &name).await;
    app.dns.address(&name, server.address.ip()).await;
    server
}

async fn app_with_zone() -> App {
    let app = App::start().await;
    app.dns.zone("example.org").await;
    app
}

#[tokio::test]
async fn any_one_of_several_records_suffices_and_an_early_try_does_no_harm() {
    let app = app_with_zone().await;
    let claim = app.claim("my_site.example.org.").await;
    assert_eq!(claim.name, "_examplebot-challenge.my_site.example.org");
    assert_eq!(finding(&app, &claim).await, "not_yet");
    app.dns.txt(&claim.name, "v=spf1 -all").await;
    app.dns.txt(&claim.name, "token=anoldtoken").await;
    assert_eq!(finding(&app, &claim).await, "other_code");
    app.dns.txt(&claim.name, &claim.value).await;
    assert_eq!(finding(&app, &claim).await, "found");
}

#[tokio::test]
async fn misplaced_records_are_explained_and_prove_nothing() {
    let app = app_with_zone().await;
    let (doubled, bare) = (
        app.claim("blog.example.org").await,
        app.claim("example.org").await,
    );
    app.dns
        .txt(&format!("{}.example.org", doubled.name), &doubled.value)
        .await;
    app.dns.txt("example.org", &bare.value).await;
    assert_eq!(finding(&app, &doubled).await, "name_doubled");
    assert_eq!(finding(&app, &bare).await, "on_domain_itself");
    app.visitor()
        .get(&doubled.url)
        .await
        .assert_says("Change the name to _examplebot-challenge.blog.");
    assert!(!app.is_excluded("blog.example.org"));
}

#[tokio::test]
async fn a_missing_domain_and_a_failing_server_are_told_apart() {
    let app = App::start().await;
    let claim = app.claim("missing.example").await;
    assert_eq!(finding(&app, &claim).await, "no_such_domain");
    app.dns.set_failing(true);
    assert_eq!(finding(&app, &claim).await, "server_failure");
}

#[tokio::test]
async fn the_resolver_is_asked_only_once_the_zone_has_the_record() {
    let app = app_with_zone().await;
    let (first, second) = (delegate(&app, 2).await, delegate(&app, 3).await);
    let claim = app.claim("example.org").await;
    assert_eq!(finding(&app, &claim).await, "not_yet");
    first.txt(&claim.name, &claim.value).await;
    let answer = app.verify(&claim).await;
    assert!(
        answer["finding"] == "servers_disagree" && answer["asked"] == "ns3.example.net",
        "{answer}"
    );
    assert!(!app.dns.was_asked_for(&claim.name));

    second.txt(&claim.name, &claim.value).await;
    assert_eq!(finding(&app, &claim).await, "resolver_lags");
    app.dns.txt(&claim.name, &claim.value).await;
    assert_eq!(finding(&app, &claim).await, "found");
}

#[tokio::test]
async fn a_name_server_that_the_guard_refuses_gets_no_query() {
    let app = app_with_zone().await;
    let inside = delegate(&app, 9).await;
    let claim = app.claim("example.org").await;
    app.dns.txt(&claim.name, &claim.value).await;
    assert_eq!(finding(&app, &claim).await, "found");
    assert!(!inside.was_asked_for(&claim.name));
}

#[tokio::test]
async fn a_wildcard_alias_is_noted_and_a_delegating_alias_is_followed() {
    let app = app_with_zone().await;
    let zone = delegate(&app, 2).await;
    app.dns.txt("host.example.net", "v=spf1 -all").await;
    zone.alias("*.example.org", "host.example.net").await;
    let claim = app.claim("example.org").await;
    assert_eq!(finding(&app, &claim).await, "alias");

    for server in [&zone, &app.dns] {
        server.alias(&claim.name, "proofs.example.net").await;
    }
    app.dns.txt("proofs.example.net", &claim.value).await;
    assert_eq!(finding(&app, &claim).await, "found");
}

#[tokio::test]
async fn neither_a_dns_failure_nor_a_deleted_record_lifts_an_exclusion() {
    let app = app_with_zone().await;
    let claim = app.claim("example.org").await;
    app.dns.txt(&claim.name, &claim.value).await;
    app.verify(&claim).await;
    app.dns.remove_txt(&claim.name).await;
    app.dns.set_failing(true);
    app.advance(20 * 86_400).await;
    assert_eq!(app.verify(&claim).await["state"], "verified");
    assert!(app.is_excluded("example.org"));
}

#[tokio::test]
async fn an_early_try_leaves_no_miss_for_an_aliass_target_either() {
    let app = app_with_zone().await;
    let zone = delegate(&app, 2).await;
    let (claim, target) = (app.claim("example.org").await, "proofs.example.org");
    for server in [&zone, &app.dns] {
        server.alias(&claim.name, "step.example.org").await;
        server.alias("step.example.org", target).await;
    }
    assert_eq!(finding(&app, &claim).await, "alias");
    assert!(!app.dns.was_asked_for(target));
    for server in [&zone, &app.dns] {
        server.txt(target, &claim.value).await;
    }
    assert_eq!(finding(&app, &claim).await, "found");
}

#[tokio::test]
async fn each_common_slip_is_named() {
    let app = app_with_zone().await;
    for (number, expected) in (0..).zip([
        "code_cut",
        "name_as_value",
        "no_underscore",
        "under_www",
        "under_www",
    ]) {
        let domain = format!("site{number}.example.org");
        let claim = app.claim(&domain).await;
        let (name, value) = match number {
            0 => (claim.name.clone(), &claim.value[..20]),
            1 => (claim.name.clone(), claim.name.as_str()),
            2 => (claim.name[1..].to_owned(), claim.value.as_str()),
            3 => (
                format!("_examplebot-challenge.www.{domain}"),
                claim.value.as_str(),
            ),
            _ => (format!("www.{domain}"), claim.value.as_str()),
        };
        app.dns.txt(&claim.name, "token=ofanotherclaim").await;
        app.dns.txt(&name, value).await;
        assert_eq!(finding(&app, &claim).await, expected);
        for language in ["/en/", "/de/"] {
            let page = app
                .visitor()
                .get(&claim.url.replace("/en/", language))
                .await;
            assert_eq!(
                page.attribute(".notice.warning[data-finding]", "data-finding"),
                expected
            );
        }
    }
    assert_eq!(app.lines(), [""; 0]);
}

#[tokio::test]
async fn the_short_name_is_relative_to_the_real_zone_from_the_start() {
    let app = app_with_zone().await;
    let server = delegate(&app, 2).await;
    server.zone("lab.example.org").await;
    let body = serde_json::json!({"domain": "wiki.lab.example.org", "email": "a@example.org"});
    let claim = app.claim_with(body).await;
    assert_eq!(
        app.show(&claim).await["record"]["short_name"],
        "_examplebot-challenge.wiki"
    );
    let mail = app.mail_about("Your link").await.text();
    assert!(
        mail.lines()
            .any(|line| line == "Name: _examplebot-challenge.wiki"),
        "{mail}"
    );
    assert!(mail.contains("“.lab.example.org” by themselves") && mail.contains("twice"));

    server
        .txt(
            "_examplebot-challenge.wiki.lab.lab.example.org",
            &claim.value,
        )
        .await;
    assert_eq!(finding(&app, &claim).await, "name_doubled");
    let elsewhere = app.claim("blog.example.org").await;
    assert_eq!(
        app.show(&elsewhere).await["record"]["short_name"],
        "_examplebot-challenge.blog"
    );
}

#[tokio::test]
async fn a_name_servers_second_address_is_asked_too() {
    let app = app_with_zone().await;
    app.dns
        .address("ns2.example.net", [127, 0, 0, 3].into())
        .await;
    let (server, claim) = (delegate(&app, 2).await, app.claim("example.org").await);
    server.txt(&claim.name, &claim.value).await;
    assert_eq!(finding(&app, &claim).await, "resolver_lags");
}

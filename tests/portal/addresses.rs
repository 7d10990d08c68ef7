use serde_json::json;

use crate::harness::{App, Page, operator_profile};

fn profile(keys: &str) -> String {
    operator_profile(&format!("reverse_dns = 'bot.example.net'\n{keys}"))
}

async fn check(app: &App, typed: &str) -> Page {
    app.visitor()
        .post("/bot/en/address", &[("ip", typed)])
        .await
}

#[tokio::test]
async fn reverse_dns_counts_only_when_confirmed_forward_and_in_our_domain() {
    let app = App::start_with(&profile("addresses = ['192.0.2.0/30']")).await;
    let pairs = [
        (1, "gone.bot.example.net", false),
        (5, "gone.bot.example.net", false),
        (6, "c1.notbot.example.net", true),
        (7, "a.edge.example.com", true),
        (7, "c7.bot.example.net", true),
        (8, "c8.bot.example.net", true),
        (8, "z.edge.example.com", true),
    ];
    for (last, name, has_address) in pairs {
        app.dns
            .pointer(&format!("{last}.2.0.192.in-addr.arpa"), name)
            .await;
        if has_address {
            app.dns.address(name, [192, 0, 2, last].into()).await;
        }
    }
    app.dns
        .alias("9.2.0.192.in-addr.arpa", "9.0/27.2.0.192.in-addr.arpa")
        .await;
    app.dns
        .pointer("9.0/27.2.0.192.in-addr.arpa", "c9.bot.example.net")
        .await;
    app.dns
        .pointer(
            &format!("5.{}8.b.d.0.1.0.0.2.ip6.arpa", "0.".repeat(23)),
            "c9.bot.example.net",
        )
        .await;
    for address in ["192.0.2.9", "2001:db8::5"] {
        app.dns
            .address("c9.bot.example.net", address.parse().unwrap())
            .await;
    }
    for (address, verdict, detail) in [
        ("192.0.2.1", "Ours", "does not lead back"),
        ("192.0.2.5", "Not known to us", "does not lead back"),
        ("192.0.2.6", "Not known to us", "not in our domain"),
        ("192.0.2.7", "Ours", "which leads back"),
        ("192.0.2.8", "Ours", "which leads back"),
        ("192.0.2.9", "Ours", "which leads back"),
        ("2001:DB8:0:0::5", "Ours", "which leads back"),
        ("::ffff:192.0.2.2", "Ours", "no reverse DNS name"),
    ] {
        let page = check(&app, address).await;
        assert_eq!(page.text("td .verdict"), verdict, "{address}");
        page.assert_says(detail)
            .assert_says("the answer is for today");
    }
    app.dns.set_failing(true);
    check(&app, "192.0.2.8")
        .await
        .assert_says("could not be checked");
    app.dns.set_failing(false);
    check(&app, "192.0.2.8")
        .await
        .assert_says("which leads back");
}

#[tokio::test]
async fn log_lines_are_judged_by_their_own_dates() {
    let app = App::start().await;
    let token = app.token("provisioner").await;
    let rental = json!({"network": "203.0.113.7", "from": "2024-03-01", "until": "2024-03-31"});
    assert_eq!(
        app.api("POST addresses", Some(&token), Some(rental))
            .await
            .0,
        201
    );
    let log = [
        r#"203.0.113.7 - - [10/Mar/2024:13:55:36 +0100] "GET / HTTP/1.1" 200 5 "-" "ExampleBot""#,
        r#"example.org:443 203.0.113.7 - - [01/Apr/2024:01:30:00 +0200] "GET / HTTP/1.1" 200 5"#,
        r#"{"ts":1710075336.5,"request":{"remote_ip":"10.0.0.1","client_ip":"203.0.113.7"}}"#,
        "",
        r#"203.0.113.7 - - [10/May/2024:13:55:36 +0000] "GET / HTTP/1.1" 200 5"#,
        r#"203.0.113.8 - - [10/Mar/2024:13:55:36 +0000] "GET /203.0.113.7 HTTP/1.1" 200 5"#,
        "<b>no address</b>",
    ];
    let page = check(&app, &log.join("\r\n")).await;
    page.assert_says("3 of 5 requests came from our addresses")
        .assert_says("Not ours at that time")
        .assert_says("Line 7 holds no client address");
    assert!(page.texts("main b").is_empty());
    for (query, is_ours) in [("", false), ("&at=2024-03-10", true)] {
        assert_eq!(
            app.api(
                &format!("GET addresses/check?ip=203.0.113.7{query}"),
                None,
                None
            )
            .await
            .1,
            json!({"ours": is_ours})
        );
    }
}

#[tokio::test]
async fn only_a_complete_list_exposes_an_impostor() {
    let line = r#"203.0.113.8 - - [10/Mar/2024:13:55:36 +0000] "GET / HTTP/1.1" 200 5 "-" "ExampleBot/1.0""#;
    for (is_complete, verdict) in [
        (false, "Not known to us"),
        (true, "An impostor that uses our name"),
    ] {
        let app = App::start_with(&profile(&format!(
            "addresses = ['192.0.2.1']\naddresses_complete = {is_complete}"
        )))
        .await;
        assert_eq!(check(&app, line).await.text("td .verdict"), verdict);
    }
}

#[tokio::test]
async fn a_rented_server_enters_and_leaves_every_list_at_once() {
    let app = App::start_with(&profile("addresses = ['192.0.2.1']")).await;
    let (staff, visitor) = (app.staff().await, app.visitor());
    let etag = visitor.get("/bot/ips.json").await.header("etag").to_owned();
    let status = async || {
        Page::from(
            visitor
                .request("GET", "/bot/ips.json")
                .header("if-none-match", &etag),
        )
        .await
        .status
    };
    assert_eq!(status().await, 304);
    let form = staff.get("/bot/admin/addresses").await;
    for mistyped in ["192.0.2.0/", "192.0.2.5/24", "0.0.0.0/0"] {
        staff
            .press(&form, "Add", &[("network", mistyped)])
            .await
            .assert_says("or a range from its start");
    }
    let list = staff
        .press(&form, "Add", &[("network", "198.51.100.0/24")])
        .await;
    assert_eq!(
        (status().await, &*visitor.get("/bot/ips.txt").await.body),
        (200, "192.0.2.1/32\n198.51.100.0/24\n")
    );
    assert_eq!(
        check(&app, "198.51.100.9").await.text("td .verdict"),
        "Ours"
    );
    app.advance(5).await;
    staff
        .press(&list, "Retire now", &[])
        .await
        .assert_says("198.51.100.0/24");
    assert_eq!(visitor.get("/bot/ips.txt").await.body, "192.0.2.1/32\n");
    assert_eq!(
        check(&app, "198.51.100.9").await.text("td .verdict"),
        "Not ours at that time"
    );
}

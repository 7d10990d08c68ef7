//! The address check on the logs that owners have.

use serde_json::{Value, json};

use crate::harness::{App, operator_profile};

/// With a complete list: `192.0.2.5` is fixed, and `198.51.100.7` was rented for November 2025.
pub async fn app() -> App {
    let app = App::start_with(&operator_profile(
        "addresses = ['192.0.2.0/28', '2001:db8:b07::/48']\naddresses_complete = true",
    ))
    .await;
    let rental = json!({"network": "198.51.100.7", "from": "2025-11-01", "until": "2025-11-30"});
    let token = app.token("provisioner").await;
    assert_eq!(
        app.api("POST addresses", Some(&token), Some(rental))
            .await
            .0,
        201
    );
    app
}

pub async fn judged(app: &App, log: &str) -> Vec<Value> {
    let (status, mut answer) = app
        .api("POST addresses/check", None, Some(json!({"log": log})))
        .await;
    assert_eq!(status, 200, "{answer}");
    serde_json::from_value(answer["lines"].take()).unwrap()
}

/// `@` stands for the client. Each is for 15 November 2025, 10:00 UTC.
const FORMATS: &str = r#"
@ - - [15/Nov/2025:11:00:00 +0100] "GET /?a=192.0.2.9 HTTP/1.1" 200 5 "http://192.0.2.9/" "Bot 192.0.2.9 [01/Jan/2020:00:00:00 +0000]"
@ - - [15/Nov/2025:05:00:00 -0500] "GET / HTTP/1.1" 200 5 "192.0.2.9" "192.0.2.9"
@ - frank [15/Nov/2025:10:00:00 +0000] "GET /\" 192.0.2.9 HTTP/1.1" 400 5 "-" "{\"ip\":\"192.0.2.9\"}"
@ - - [15/Nov/2025:10:00:00 +0000] "\x16\x03\x01" 400 5 "-" "-"
example.org:443 @ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5
203.0.113.1:443 ::ffff:@ - - [2025-11-15T10:00:00+00:00] "GET / HTTP/1.1" 200 5
access.log.1:12:@ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5
/var/log/nginx/access.log:@ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5
Nov 15 11:00:00 203.0.113.1 web-server: @ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5
10.0.0.4 - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Bot" "@, 203.0.113.80"
203.0.113.80 - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Bot" "10.1.1.1, @"
203.0.113.80 - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Bot" xff="@" rt=0.1 upstream=10.0.0.2:80
@, 203.0.113.80 - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5
10.0.0.4 @ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5
2025-11-15 10:00:00 203.0.113.1 GET /a ip=192.0.2.9,1,2 443 - @ Bot/1.0+(compatible;+192.0.2.9) - 200 0 0 15
2025-11-15	10:00:00	FRA56-P1	512	@	GET	d1.cdn.example	/a	200	-	Bot 192.0.2.9	-	-	Hit
Nov 15 10:00:00 lb1 haproxy[811]: @:40112 [15/Nov/2025:10:00:00.063] web app/a1 0/0/0/1/1 200 512 - - ---- 1/1/0/0/0 0/0 "GET /a HTTP/1.1"
10.0.0.4:40112 [15/Nov/2025:10:00:00.063] web app/a1 0/0/0/1/1 200 512 - - ---- 1/1/0/0/0 0/0 {Bot (192.0.2.9)|@} "GET /a HTTP/1.1"
[Sat Nov 15 10:00:00.123456 2025] [authz_core:error] [pid 77] [client @:40112] AH01630: client denied: /srv/a, referer: http://192.0.2.9/
[Sat Nov 15 10:00:00 2025] [error] [client @] ModSecurity: denied [hostname "192.0.2.9"] [uri "/a"]
2025/11/15 10:00:00 [error] 7#7: *1 open() "/srv/a" failed (2: No such file), client: @, server: 192.0.2.9, request: "GET /a HTTP/1.1", host: "192.0.2.9"
https 2025-11-15T10:00:00.186641Z app/lb/50dc @:2817 203.0.113.1:80 0.000 0.001 0.000 200 200 34 366 "GET https://example.org:443/ HTTP/1.1" "192.0.2.9" - -
[2025-11-15T10:00:00.310Z] "GET /a HTTP/1.1" 200 - 154 0 226 100 "@" "Bot" "cc21d9b0" "example.org" "10.0.2.1:80"
1763200800.123     12 @ TCP_MISS/200 512 GET http://example.org/ - HIER_DIRECT/192.0.2.9 text/html
2025-11-15T10:00:00.1+00:00 router: at=info method=GET path="/a?ip=192.0.2.9" host=example.org fwd="@" status=200
time=2025-11-15T10:00:00Z remote_addr=@ server_addr=192.0.2.9 ua="192.0.2.9"
time:[15/Nov/2025:10:00:00 +0000]	remote_addr:@	req:GET / HTTP/1.1	ua:192.0.2.9
"2025-11-15 10:00:00","@","GET /a HTTP/1.1","200","Bot, 192.0.2.9"
15.11.2025 10:00:00;@;GET;/a;200
@, -, 11/15/25, 10:00:00, W3SVC2, WEB1, 203.0.113.1, 4502, 163, 3223, 200, 0, GET, /a, -,
2025-11-15 10:00:00	Access	@	200	GET /a HTTP/1.1		Bot 192.0.2.9	1.2 K	Apache access
Nov 15, 2025 10:00:00 AM @ GET /a
Nov 15th 2025, 10:00 @
2025-11-15 10:00:00 @
2025-11-15 10:00:00,123 fail2ban.actions [1]: NOTICE [nginx-badbots] Ban @
Sat Nov 15 10:00:00 CET 2025 @ GET /a
25-11-15 10:00:00 @ GET /a 2025-11-15T10:00:00Z
11/15/2025,10:00 AM,@,/a
[2025-11-15T10:00:00Z] "GET /a HTTP/1.1" 200 - via_upstream - "-" 0 135 4 4 "@" "Bot" "8496" "example.org" "10.44.1.27:80"
10.0.0.4 - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Bot" "@:5123"
Nov 15 10:00:00 203.0.113.80 haproxy[811]: @:40112 [15/Nov/2025:10:00:00.063] web "GET /a HTTP/1.1"
@ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Bot" "-" "203.0.113.80" 203.0.113.81:80, 203.0.113.82:80
HIT|200|1763200800000|412|390|@|-|https://x.cdn.example/a|DE|ExampleBot/1.0|322b|DE
CEF:0|Vendor|SIEM|1|1|Normal|0| fileId=1 start=1763200800000 requestMethod=GET spt=443 src=@
{"time":"2025-11-15T10:00:00Z","host":"@","method":"GET","agent":"192.0.2.9"}
{"time":"2025-11-15T10:00:00Z","user_ip":"@","lb":"203.0.113.80","params":{"ip":"192.0.2.9"}}
{"time":"2025-11-15T10:00:00Z","remote_addr":"@","realip_remote_addr":"203.0.113.80","gl2_remote_ip":"203.0.113.81"}
{"records":[{"time":"2025-11-15T10:00:00Z","properties":{"clientIp":"@"}}]}
{"ts":1763200800.5,"request":{"remote_ip":"10.0.0.1","client_ip":"@","host":"192.0.2.9","headers":{"User-Agent":["192.0.2.9"]}}}
{"msec":"1763200800.500","remote_addr":"@","ua":"192.0.2.9"}
2025/11/15 10:00:00.123	INFO	handled request	{"request": {"remote_ip": "10.0.0.1", "headers": {"X-Forwarded-For": ["@"]}}}
{"ClientAddr":"@:40112","ClientHost":"@","RequestAddr":"203.0.113.1","ServiceAddr":"10.0.0.2:80","StartUTC":"2025-11-15T10:00:00.2Z"}
{"ClientIP":"@","ClientRequestHost":"192.0.2.9","OriginIP":"192.0.2.9","EdgeStartTimestamp":1763200800000000000}
{"httpRequest":{"remoteIp":"@","serverIp":"192.0.2.9","referer":"192.0.2.9"},"timestamp":"2025-11-15T10:00:00Z"}
{"date":"2025-11-15","request_time":0.003,"time":"10:00:00","remote_addr":"203.0.113.80","http_forwarded":"for=@;proto=https"}
{"log":"@ - - [15/Nov/2025:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n","stream":"stdout","time":"2025-11-15T10:00:00Z"}
"#;

#[tokio::test]
async fn every_format_gives_its_client_and_time() {
    let (app, mut wrong) = (app().await, Vec::new());
    for (client, verdict) in [("198.51.100.7", "ours"), ("203.0.113.9", "not_ours")] {
        for format in FORMATS.trim().lines() {
            let line = format.replace('@', client);
            let found: Vec<_> = judged(&app, &line)
                .await
                .iter()
                .map(|line| json!([line["address"], line["at"], line["verdict"]]))
                .collect();
            if found != [json!([client, "2025-11-15T10:00:00Z", verdict])] {
                wrong.push(format!("{line}\n{}", json!(found)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn nobody_is_accused_where_the_line_leaves_doubt() {
    let (app, date) = (app().await, "15/Nov/2025:10:00:00 +0000");
    for (client, date, doubt) in [
        ("10.0.0.4", date, "private_address"),
        ("::1", date, "private_address"),
        ("203.0.113.9 10.0.0.4", date, "private_address"),
        ("172.70.1.1", date, "cdn_address"),
        ("198.51.100.0", date, "shortened_address"),
        ("192.0.2.0", date, "shortened_address"),
        ("198.51.100.xxx", date, "shortened_address"),
        ("2001:db8:1::", date, "shortened_address"),
        ("198.51.100.7", "15/Лис/2025:10:00:00", "unreadable_date"),
        (
            "203.0.113.9",
            "31/Feb/2025:10:00:00 +0000",
            "unreadable_date",
        ),
        ("198.51.100.7", "01/Dec/2025:02:00:00", "vague_date"),
        ("198.51.100.7", "11/03/2025 10:00:00 +0000", "vague_date"),
    ] {
        let line = format!(r#"{client} - - [{date}] "GET / HTTP/1.1" 200 5 "-" "ExampleBot""#);
        let found = &judged(&app, &line).await[0];
        assert_eq!(
            [&found["verdict"], &found["doubt"]],
            ["unknown", doubt],
            "{line}"
        );
        let page = app
            .visitor()
            .post("/bot/en/address", &[("ip", &line)])
            .await;
        assert_eq!(page.text("td .verdict"), "Cannot tell");
    }
}

#[tokio::test]
async fn headers_name_columns_and_json_may_span_lines() {
    let app = app().await;
    for (log, line) in [
        (
            "#Version: 1.0\r\n#Fields: date time c-ip s-ip cs(Referer)\r\n2025-11-15 10:00:00 203.0.113.9 192.0.2.9 192.0.2.9",
            3,
        ),
        (
            "Date,Server IP,Client IP\n\n15.11.2025 10:00,192.0.2.9,203.0.113.9",
            3,
        ),
        (
            "[\n  {\n    \"ip\": \"203.0.113.9\",\n    \"time\": 1763200800\n  }\n]",
            2,
        ),
        (
            "{\n  \"ip\": \"203.0.113.9\",\n  \"time\": 1763200800\n}",
            1,
        ),
    ] {
        let expected = json!({"line": line, "address": "203.0.113.9", "at": "2025-11-15T10:00:00Z", "verdict": "not_ours", "forwarded": false});
        assert_eq!(judged(&app, log).await, [expected], "{log}");
    }
}

#[tokio::test]
async fn ipv6_clients_and_bare_addresses_are_found() {
    let app = app().await;
    let client = "2001:db8:b07::5";
    for text in [
        format!("12:{client} - - \"GET /\""),
        format!("access.log:12:{client} - - \"GET /\""),
        format!("[{client}]:40112 [15/Nov/2025:10:00:00.063] web \"GET / HTTP/1.1\""),
        format!("[Sat Nov 15 10:00:00 2025] [client {client}:40112] denied"),
        format!("Is [{client}]:443 yours?"),
    ] {
        assert_eq!(judged(&app, &text).await[0]["address"], client, "{text}");
    }
    let bare = judged(&app, "192.0.2.5, 203.0.113.9 (192.0.2.6) http://192.0.2.7/").await;
    assert_eq!(
        Vec::from_iter(bare.iter().map(|line| &line["verdict"])),
        ["ours", "ours", "not_ours"]
    );
}

#[tokio::test]
async fn the_page_names_every_line_a_span_of_time_and_a_forwarded_address() {
    let line = |minute: u8| match minute {
        11 => "no address".to_owned(),
        _ => format!(
            r#"203.0.113.80 - - [15/Nov/2025:10:{minute}:00 +0000] "GET / HTTP/1.1" 200 5 "-" "ExampleBot" "192.0.2.5""#
        ),
    };
    let log = Vec::from_iter((10..30).map(line)).join("\n");
    let page = app()
        .await
        .visitor()
        .post("/bot/en/address", &[("ip", &log)])
        .await;
    page.assert_says("19 lines: 1, 3–20")
        .assert_says("Forwarded: another machine")
        .assert_says("From 15 Nov 2025, 10:10:00 UTC to 15 Nov 2025, 10:29:00 UTC")
        .assert_says("Line 2 holds no client address");
}

#[tokio::test]
async fn neither_a_stray_address_nor_an_odd_date_decides() {
    let app = app().await;
    let start = "203.0.113.9 - - [15/Nov/2025:10:00:00 +0000]";
    for (line, doubt) in [
        (
            &*format!(r#"{start} "GET / HTTP/1.1" 200 5 example.org "-" "192.0.2.5""#),
            "unclear_line",
        ),
        (
            "[Sat Nov 15 10:00:00 2025] [client 203.0.113.9:5] No file: /a 192.0.2.5 x",
            "unclear_line",
        ),
        (
            "HIT|200|1763200800000|4|3|203.0.113.9|http://a.example/|192.0.2.5||DE",
            "unclear_line",
        ),
        ("198.51.100.7 15 déc. 2025 10:00", "unreadable_date"),
        ("20251115100000 198.51.100.7", "unreadable_date"),
        (
            "2026-12-01T00:00:00Z 198.51.100.7 - - [15/Nov/2025:10:00:00 +0000]",
            "vague_date",
        ),
    ] {
        assert_eq!(judged(&app, line).await[0]["doubt"], doubt, "{line}");
    }
    assert_eq!(
        judged(&app, "Was 198.51.100.7 you on 15.11.2025?").await[0]["verdict"],
        "ours"
    );
    let without_client = r#"[2025-11-15T10:00:00Z] "GET / HTTP/1.1" 200 - 1 0 2 1 "-" "192.0.2.5" "203.0.113.80:80""#;
    assert!(judged(&app, without_client).await.is_empty());
}

#[tokio::test]
async fn a_line_may_be_cut_off_anywhere() {
    let (app, log) = (app().await, FORMATS.replace('@', "192.0.2.5"));
    for line in log.trim().lines() {
        let starts = line.char_indices().map(|(end, _)| &line[..end]);
        assert!(
            !judged(&app, &Vec::from_iter(starts.chain([line])).join("\n"))
                .await
                .is_empty(),
            "{line}"
        );
    }
}

/// `@` stands for the client, and `~` for a place that the client fills: the query, the referrer or the user agent.
const CLIENTS_TEXT: &str = r#"
2025-11-15 10:00:00 203.0.113.1 GET /a ~ 443 - @ Bot - 200 0 0 15
2025-11-15 10:00:00 203.0.113.1 GET /a - 443 - @ ~ - 200 0 0 15
2025-11-15 10:00:00 203.0.113.1 GET /a - 443 - @ Bot ~ 200 0 0 15
HIT|200|1763200800000|412|390|@|~|https://x.cdn.example/a|DE|Bot|322b|DE
CEF:0|Vendor|SIEM|1|1|Normal|0| id=1 requestClientApplication=~ start=1763200800000 requestMethod=GET spt=443 src=@
CEF:0|Vendor|SIEM|1|1|Normal|0| id=1 ref=~ start=1763200800000 requestMethod=GET spt=443 src=@
@ - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 example.org "~" "Bot" "-"
@ 0.1 - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5 0.1 "-" "~"
@	/a	11/15/25, 10:00 AM	1234	200	GET	HTTP/1.1	-	~
2025-11-15	10:00:00	FRA2	512	@	GET	d1.cdn.example	/a	200	-	Bot	~	-	Hit
@ - - [15/Nov/2025:10:00:00 +0000] "PURGE / HTTP/1.1" 405 5 "-" "~"
@ - - [15/Nov/2025:10:00:00 +0000] "-" 408 0 "~" "Bot"
"#;

#[tokio::test]
async fn what_the_client_wrote_is_never_its_address() {
    let app = app().await;
    let texts = [
        "192.0.2.5",
        "Bot+192.0.2.5",
        "ip=192.0.2.5",
        "http://a.example/?a=1,192.0.2.5,b|192.0.2.5|c;192.0.2.5;d",
    ];
    for format in CLIENTS_TEXT.trim().lines() {
        for client in ["203.0.113.9", "10.0.0.4", "172.70.1.1"] {
            for text in texts {
                let line = format.replace('@', client).replace('~', text);
                let found = &judged(&app, &line).await[0];
                assert_eq!(found["address"], client, "{line}");
            }
        }
    }
}

#[tokio::test]
async fn behind_a_proxy_an_address_clear_of_the_clients_text_is_forwarded() {
    let app = app().await;
    let start = r#"172.70.1.1 - - [15/Nov/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 5"#;
    for line in [
        &format!(r#"{start} "-" "Bot" 0.1 192.0.2.5 HIT"#),
        &format!(r#"{start} "192.0.2.5""#),
        "2025-11-15 10:00:00 10.0.0.9 GET /a - 443 - 10.0.0.4 Bot - 200 0 0 15 192.0.2.5",
        r#"172.70.1.1:4011 [15/Nov/2025:10:00:00.063] web {Bot|192.0.2.5} "GET /a HTTP/1.1""#,
    ] {
        let found = &judged(&app, line).await[0];
        let judgement = json!([found["verdict"], found["forwarded"]]);
        assert_eq!(judgement, json!(["ours", true]), "{line}");
    }
}

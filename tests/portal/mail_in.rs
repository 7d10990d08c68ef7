use std::{collections::HashSet, fs};

use botportal::internals::{Database, inbox, incoming};

use crate::harness::{App, Mail, Page, Visitor, eventually, finish};

const FIRST: &str =
    "From: owner@example.org\nMessage-ID: <a1@example.org>\nSubject: Crawler\n\nPlease stop";

async fn conversation(staff: &Visitor, id: usize) -> Page {
    staff.get(&format!("/bot/admin/inbox/{id}")).await
}

async fn answer(app: &App, staff: &Visitor, id: usize, button: &str) -> Mail {
    staff
        .press(&conversation(staff, id).await, button, &[("reply", "Done")])
        .await;
    app.mail_about(&format!("[#{id}]")).await
}

async fn staff_with_notices(app: &App) -> Visitor {
    let staff = app.staff().await;
    staff
        .submit("/bot/admin/account", "Save", &[("notices", "on")])
        .await;
    staff
}

#[tokio::test]
async fn automatic_mail_is_stored_and_causes_no_mail() {
    let app = App::start().await;
    let staff = staff_with_notices(&app).await;
    for (index, header) in ["Auto-Submitted: auto-replied", "Return-Path: <>"]
        .iter()
        .enumerate()
    {
        app.receive(&format!(
            "From: a@example.org\n{header}\nSubject: Away {index}\n\nBack soon"
        ))
        .await;
        assert_eq!(
            conversation(&staff, index + 1).await.text("article .badge"),
            "Automatic"
        );
    }
    assert_eq!(app.count("outbox").await, 0);

    app.receive("From: a@example.org\nPrecedence: list\nList-Id: <web.example.org>\nSubject: A person\n\nHello").await;
    assert_eq!(conversation(&staff, 3).await.text("article .badge"), "");
    let notice = app.mail_about("3").await;
    assert!(!notice.raw.contains("A person"));
    incoming::ingest(app.portal(), notice.raw.as_bytes())
        .await
        .unwrap();
    assert_eq!(
        (app.count("messages").await, app.count("outbox").await),
        (4, 1)
    );
}

#[tokio::test]
async fn a_responder_that_marks_nothing_meets_a_daily_cap() {
    let app = App::start().await;
    staff_with_notices(&app).await;
    for round in 0..103 {
        app.receive(&format!(
            "From: a@example.org\nSubject: Ticket {round}\n\nThank you"
        ))
        .await;
    }
    assert_eq!(app.count("outbox").await, 100);
}

#[tokio::test]
async fn odd_bodies_stay_readable() {
    let app = App::start().await;
    let staff = app.staff().await;
    let bodies: [(&str, &[u8], &str); 7] = [
        (
            "text/plain; charset=ks_c_5601-1987",
            b"\xbe\xc8\xb3\xe7",
            "안녕",
        ),
        ("text/plain; charset=windows-1258", b"\xf0i", "đi"),
        ("text/plain; charset=us-ascii", b"sch\xf6n hier", "n hier"),
        ("text/plain", b"a\0b", "b"),
        (
            "text/html",
            b"<p>Please stop</p><img src='http://127.0.0.1:1/pixel'>",
            "Please stop",
        ),
        (
            "text/plain",
            b"> Which site?\nexample.org\n> All of it?\nyes",
            "example.org > All of it? yes",
        ),
        (
            "text/plain",
            b"<script>alert(1)</script>",
            "<script>alert(1)</script>",
        ),
    ];
    for (index, (kind, body, shown)) in bodies.into_iter().enumerate() {
        let raw = [
            format!("From: a@example.org\r\nContent-Type: {kind}\r\n\r\n").as_bytes(),
            body,
        ]
        .concat();
        incoming::ingest(app.portal(), &raw).await.unwrap();
        let page = conversation(&staff, index + 1).await;
        assert!(
            page.text("article > .text").ends_with(shown),
            "{kind}: {}",
            page.text("article")
        );
        assert!(page.texts("article img, article script").is_empty());
        let original = staff
            .request("GET", &page.attribute(".files a", "href"))
            .send()
            .await
            .unwrap();
        assert_eq!(original.bytes().await.unwrap(), raw);
    }
    app.receive("\u{1}no headers at all").await;
    conversation(&staff, 8)
        .await
        .assert_says("no headers at all");
    app.receive("From: a@example.org\n\nYes\n\nOn Monday you wrote:\n> All of it?")
        .await;
    assert!(
        conversation(&staff, 9)
            .await
            .text("article details")
            .contains("All of it?")
    );
}

#[tokio::test]
async fn a_mail_nested_without_end_is_stored_like_any_other() {
    let app = App::start().await;
    let nested = "Content-Type: message/rfc822\n\n".repeat(15_000) + "Subject: Inner\n\nHello";
    let encoded = data_encoding::BASE64_MIME.encode(nested.as_bytes());
    app.receive(&format!("From: a@example.org\n{nested}")).await;
    app.receive(&format!("From: a@example.org\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{encoded}")).await;
    let staff = app.staff().await;
    conversation(&staff, 2).await.assert_says("forwarded.eml");
    assert!(staff.get("/bot/admin/mail/2/0").await.body == nested);
}

#[tokio::test]
async fn a_mail_of_countless_parts_appears_with_its_start_and_keeps_its_original() {
    let app = App::start().await;
    let mail = "From: a@example.org\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nFirst words\r\n".to_owned() + &"--b\r\n\r\n".repeat(200_000);
    botportal::internals::incoming::ingest(app.portal(), mail.as_bytes())
        .await
        .unwrap();
    let staff = app.staff().await;
    conversation(&staff, 1)
        .await
        .assert_says("First words")
        .assert_says("too intricate");
    assert!(staff.get("/bot/admin/mail/1").await.body == mail);
}

#[tokio::test]
async fn attachments_are_downloads_that_never_render() {
    let app = App::start().await;
    let staff = app.staff().await;
    app.receive(
        "From: a@example.org\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee below\n\
         --b\nContent-Type: message/rfc822\n\nSubject: Inner\n\nForwarded words\n\
         --b\nContent-Type: text/html\nContent-Disposition: attachment; filename=\"a\\\".html\"\n\n<script>1</script>\n--b--",
    )
    .await;
    conversation(&staff, 1).await.assert_says("part-1.eml");
    assert!(
        staff
            .get("/bot/admin/mail/1/0")
            .await
            .body
            .contains("Forwarded words")
    );
    let file = staff.get("/bot/admin/mail/1/1").await;
    assert_eq!(file.header("content-type"), "application/octet-stream");
    assert!(file.header("content-disposition").starts_with("attachment"));
}

#[tokio::test]
async fn a_reply_goes_to_the_one_who_asked_for_it_and_threads() {
    let app = App::start().await;
    let staff = app.staff().await;
    for (index, sender) in [
        "From: bot@example.net\nTo: bot@example.net\nReply-To: web@example.org",
        "From: \"Team, Web\" <web@example.org>",
        "From: =?utf-8?q?Team=2C_Web?= <web@example.org>",
    ]
    .iter()
    .enumerate()
    {
        app.receive(&format!("{sender}\nMessage-ID: <a{index}@example.org>\nSubject: =?utf-8?q?Hi=0D=0ABcc:_x@example.org?=\n\nHello")).await;
        let reply = answer(&app, &staff, index + 1, "Send answer").await;
        assert_eq!(reply.recipients, ["web@example.org"]);
        assert!(
            reply
                .raw
                .contains(&format!("In-Reply-To: <a{index}@example.org>\r\n")),
            "{}",
            reply.raw
        );
        assert!(reply.parsed().bcc().is_none());
    }
}

#[tokio::test]
async fn mail_joins_the_right_conversation_and_no_other() {
    let app = App::start().await;
    let staff = app.staff().await;
    let conversations = async |mail: &str| {
        app.receive(mail).await;
        app.count("conversations").await
    };
    assert_eq!(conversations(FIRST).await, 1);
    assert_eq!(
        conversations(
            "From: owner@example.org\nIn-Reply-To: <a1@example.org>\nSubject: Re: Crawler\n\nAlso"
        )
        .await,
        1
    );
    let reply = answer(&app, &staff, 1, "Send answer").await;
    let by_relay = format!(
        "In-Reply-To: <x@relay.example>\nReferences: <x@relay.example>\nSubject: {}\n\nThanks",
        reply.subject()
    );
    assert_eq!(
        conversations(&format!("From: Owner@example.org\n{by_relay}")).await,
        1
    );
    assert_eq!(
        conversations(&format!("From: stranger@example.com\n{by_relay}")).await,
        2
    );
    assert_eq!(
        conversations("From: other@example.com\nSubject: Crawler\n\nPlease stop").await,
        3
    );
    staff
        .press(&conversation(&staff, 1).await, "Close", &[])
        .await;
    let id = reply.parsed().message_id().unwrap().to_owned();
    assert_eq!(
        conversations(&format!(
            "From: owner@example.org\nIn-Reply-To: <{id}>\nSubject: Another site\n\nAnd this"
        ))
        .await,
        4
    );
    staff
        .get("/bot/admin/inbox")
        .await
        .assert_says("Another site");
}

#[tokio::test]
async fn a_long_thread_keeps_the_first_and_the_latest_references() {
    let app = App::start().await;
    app.receive(FIRST).await;
    for number in 2..=80 {
        app.receive(&format!("From: owner@example.org\nMessage-ID: <a{number}@example.org>\nReferences: <a1@example.org>\n\nMore")).await;
    }
    let reply = answer(&app, &app.staff().await, 1, "Send answer").await;
    let parsed = reply.parsed();
    let references = parsed.references().as_text_list().unwrap();
    assert_eq!(
        (references.len(), &*references[0], &*references[9]),
        (10, "a1@example.org", "a80@example.org")
    );
    assert!(reply.raw.lines().all(|line| line.len() < 100));
}

#[tokio::test]
async fn a_bounce_flags_the_reply_and_a_delay_notice_does_not() {
    let app = App::start().await;
    let staff = app.staff().await;
    app.receive(FIRST).await;
    let reply = answer(&app, &staff, 1, "Send and close").await;
    eventually("sent", async || {
        app.count("outbox WHERE state = 'sent'").await == 1
    })
    .await;
    let id = reply.parsed().message_id().unwrap().to_owned();
    for (sender, text) in [
        ("postmaster", "Thanks, 550 times"),
        ("MAILER-DAEMON", "Delayed: 451 Later"),
    ] {
        app.receive(&format!("From: {sender}@example.org\nIn-Reply-To: <{id}>\nSubject: [EXTERNAL] SV: Crawler\n\n{text}")).await;
    }
    assert_eq!(app.count("conversations").await, 1);
    for (action, state) in [("delayed", "Sent"), ("failed", "Bounced")] {
        app.receive(&format!(
            "From: MAILER-DAEMON@example.org\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n\n\
             --b\nContent-Type: message/delivery-status\n\nAction: {action}\n--b\nContent-Type: message/rfc822\n\n{}\n--b--",
            reply.raw.replace('\r', "")
        ))
        .await;
        assert_eq!(conversation(&staff, 1).await.text(".reply .badge"), state);
    }
    staff.submit("/bot/admin", "Send again", &[]).await;
    eventually("sent again", async || app.smtp.mails().len() == 2).await;
}

#[tokio::test]
async fn the_pipe_succeeds_only_once_the_mail_is_stored() {
    let app = App::start().await;
    let pipe = async |mail: &str| {
        let path = app.folder.path().join("mail.eml");
        fs::write(&path, mail).unwrap();
        let mut command = app.command(&["mail", "ingest"], "");
        command.stdin(fs::File::open(path).unwrap());
        finish(command).await.code
    };
    if let Database::Sqlite(_) = app.portal().settings.database {
        let _lock = app.portal().db.begin().await.unwrap();
        assert_eq!(pipe(FIRST).await, 75);
    }
    let forwarded = format!(
        "Received: by another way\r\n{}\r\n",
        FIRST.replace('\n', "\r\n")
    );
    assert_eq!(
        [
            pipe(FIRST).await,
            pipe(&forwarded).await,
            pipe("").await,
            pipe(&"a".repeat(50_000_001)).await
        ],
        [0, 0, 65, 65]
    );
    let shown = app.run(&["inbox", "show", "1", "--json"]).await.json();
    assert_eq!(
        (&shown["messages"][0]["text"], app.count("messages").await),
        (&"Please stop".into(), 1)
    );
}

#[tokio::test]
#[ignore = "needs the public test data"]
async fn every_public_sample_is_stored_and_readable_and_none_is_answered() {
    let app = App::start().await;
    let (staff, data) = (
        app.staff().await,
        std::path::PathBuf::from(std::env::var("BOTPORTAL_TEST_DATA").unwrap()),
    );
    let files = ["mail/ordinary", "mail/bounces"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(data.join(folder)).unwrap());
    let (mut distinct, mut blank) = (HashSet::new(), Vec::new());
    for path in files.map(|file| file.unwrap().path()) {
        let raw = fs::read(&path).unwrap();
        assert_eq!(
            incoming::ingest(app.portal(), &raw).await.unwrap(),
            distinct.insert(raw),
            "{path:?}"
        );
        let id = app.count("conversations").await;
        assert_eq!(conversation(&staff, id as usize).await.status, 200);
        let message = inbox::read(app.portal(), id)
            .await
            .unwrap()
            .1
            .pop()
            .unwrap();
        if message.text.is_empty() && message.attachments.0.is_empty() {
            blank.push(path);
        }
    }
    let stored = distinct.len() as i64;
    assert!(stored > 50 && blank.is_empty(), "{blank:?}");
    assert_eq!(
        (app.count("messages").await, app.count("outbox").await),
        (stored, 0)
    );
}

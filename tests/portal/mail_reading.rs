//! What the desk makes of mail as real programs write it.

use std::{fs, path::PathBuf};

use botportal::internals::{incoming, sql};
use regex::bytes::Regex;

use crate::harness::{App, Visitor, eventually};

const FIRST: &str = "/bot/admin/inbox/1";

fn test_data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("BOTPORTAL_TEST_DATA").unwrap()).join(path)
}

/// A closed conversation, and the Message-ID of our answer in it.
async fn answered() -> (App, Visitor, String) {
    let app = App::start().await;
    app.receive("From: sam@example.org\nSubject: Crawling of example.org [#482113]\n\nHello")
        .await;
    let staff = app.staff().await;
    staff
        .submit(FIRST, "Send and close", &[("reply", "Done")])
        .await;
    let sent = app
        .mail_about("Re: Crawling of example.org [#482113] [#1]")
        .await;
    eventually("sent", async || {
        app.count("outbox WHERE state = 'sent'").await == 1
    })
    .await;
    let id = sent.parsed().message_id().unwrap().to_owned();
    (app, staff, id)
}

async fn was_bounced(app: &App) -> bool {
    let reset = sql("UPDATE outbox SET state = 'sent' WHERE state = 'bounced'");
    app.portal().db.write(reset).await.unwrap() == 1
}

#[tokio::test]
async fn only_notes_of_absence_leave_a_conversation_closed() {
    let (app, _, id) = answered().await;
    for (headers, open) in [
        ("Auto-Submitted: auto-replied\nSubject: Re: [#1]", 0),
        (
            "Auto-Submitted: auto-generated\nSubject: Automatische Antwort: [#1]",
            0,
        ),
        ("Return-Path: <>\nSubject: Away [#1]", 0),
        (
            "Auto-Submitted: auto-generated\nSubject: [EXTERNAL] Respuesta automática: [#1]",
            0,
        ),
        (
            "Return-Path: <>\nAuto-Submitted: auto-generated\nSubject: Re: [#1] [#77]",
            1,
        ),
    ] {
        app.receive(&format!(
            "From: help@example.org\nIn-Reply-To: <{id}>\n{headers}\n\nCall 0511 550 12"
        ))
        .await;
        assert_eq!(
            app.count("conversations WHERE state = 'open'").await,
            open,
            "{headers}"
        );
        assert!(!was_bounced(&app).await);
    }
    assert_eq!(app.count("conversations").await, 1);
}

#[tokio::test]
async fn a_bounce_is_known_however_it_quotes_our_mail() {
    let (app, _, id) = answered().await;
    let (local, domain) = id.split_once('@').unwrap();
    let encoded = data_encoding::BASE64.encode(format!("Message-ID: <{id}>\n").as_bytes());
    for part in [
        format!("\nMessage-ID:\n <{id}>"),
        format!("\nMessage-Id: =?utf-8?q?=3C{local}?=\n =?utf-8?q?=40{domain}=3E?="),
        format!("Content-Transfer-Encoding: quoted-printable\n\nMessage-ID: <{local}=\n@{domain}>"),
        format!("Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{encoded}"),
    ] {
        app.receive(&format!("From: postmaster@example.org\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nAction: failed\n--b\n{part}\n--b--")).await;
        assert!(was_bounced(&app).await, "{part}");
    }
}

#[tokio::test]
#[ignore = "needs the public test data"]
async fn every_public_bounce_that_quotes_our_mail_flags_it() {
    let ((app, _, id), mut missed, mut tried) = (answered().await, Vec::new(), 0);
    let quoted_id = Regex::new(r"(?i-u)(Message-ID:\s*)<[^>]+>").unwrap();
    let end_of_headers = Regex::new(r"\n\r?\n").unwrap();
    for file in fs::read_dir(test_data("mail/bounces")).unwrap() {
        let (name, raw) = file
            .map(|file| (file.file_name(), fs::read(file.path()).unwrap()))
            .unwrap();
        let (head, body) = raw.split_at(end_of_headers.find(&raw).unwrap().start());
        if quoted_id.is_match(body) {
            let body = quoted_id.replace_all(body, format!("${{1}}<{id}>").as_bytes());
            // The collection holds some mails twice.
            if incoming::ingest(app.portal(), &[head, &body].concat())
                .await
                .unwrap()
            {
                missed.extend((!was_bounced(&app).await).then_some(name));
                tried += 1;
            }
        }
    }
    assert!(tried > 50 && missed.is_empty(), "{missed:?} of {tried}");
}

#[tokio::test]
#[ignore = "needs the public test data"]
async fn reported_mail_shows_its_text_and_its_site() {
    let app = App::start().await;
    let staff = app.staff().await;
    let names =
        "abuse-report defanged empty-plain-part forwarded-by-rule opaque-signed wrapped-link";
    for (id, name) in (1..).zip(names.split(' ')) {
        let raw = fs::read(test_data(&format!("reported/{name}.eml"))).unwrap();
        incoming::ingest(app.portal(), &raw).await.unwrap();
        let page = staff.get(&format!("/bot/admin/inbox/{id}")).await;
        assert_eq!(page.texts(".site h3"), ["example.org"], "{name}");
        assert!(page.text("article > .text").contains("example"), "{name}");
    }
}

#[tokio::test]
async fn a_forwarded_request_is_in_view_and_its_author_can_be_answered() {
    let app = App::start().await;
    let staff = app.staff().await;
    let forwards = [
        "Subject: Bitte\n\nFür euch.\n\nVon: Sam <sam@example.org>\nGesendet: Montag\n\nRemove example.org",
        "Subject: Look\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee\n--b\nContent-Type: message/rfc822\n\nFrom: sam@example.org\n\nRemove example.org\n--b--",
    ];
    for (id, forward) in (1..).zip(forwards) {
        app.receive(&format!("From: office@example.net\n{forward}"))
            .await;
        let page = staff.get(&format!("/bot/admin/inbox/{id}")).await;
        assert!(page.text("article > .text").ends_with("Remove example.org"));
        staff
            .press(
                &page,
                "Send answer",
                &[("reply", "Done"), ("recipient", "sam@example.org")],
            )
            .await;
        assert_eq!(
            app.mail_about(&format!("[#{id}]")).await.recipients,
            ["sam@example.org"]
        );
    }
}

#[tokio::test]
async fn a_later_ticket_number_is_kept_and_a_bounced_copy_does_not_flag_the_answer() {
    let (app, staff, _) = answered().await;
    app.receive(
        "From: sam@example.org\nCc: kim@example.org\nSubject: [Ticket#4711] Crawling [#1]\n\nMore",
    )
    .await;
    staff
        .submit(
            FIRST,
            "Send answer",
            &[("reply", "Yes"), ("copy", "kim@example.org")],
        )
        .await;
    let sent = app.mail_about("Re: [Ticket#4711] Crawling [#1]").await;
    let report = "From: MAILER-DAEMON@example.org\n\nFinal-Recipient: rfc822; Kim@example.org\nAction: failed";
    app.receive(&format!("{report}\n\n{}", sent.raw.replace('\r', "")))
        .await;
    assert!(!was_bounced(&app).await);
    staff
        .get(FIRST)
        .await
        .assert_says("Concerns kim@example.org");
    app.receive("From: kim@example.org\nSubject: Re: [#1]\n\nHere I am")
        .await;
    assert_eq!(app.count("conversations").await, 1);
}

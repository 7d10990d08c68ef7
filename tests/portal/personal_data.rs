use botportal::internals::tidy;
use serde_json::{Value, json};

use crate::harness::{App, Visitor};

const MAIL: &str = "From: Owner@example.org\nSubject: Private matter\n\nAbout zebras";

/// Answers the first conversation, and gives the reply's Message-ID.
async fn answer(app: &App, staff: &Visitor) -> String {
    staff
        .submit("/bot/admin/inbox/1", "Send answer", &[("reply", "Noted")])
        .await;
    let reply = app.mail_about("Re: Private").await;
    reply.parsed().message_id().unwrap().to_owned()
}

/// The archive's JSON, and the content of its other files.
async fn download(staff: &Visitor, email: &str) -> (Value, Vec<String>) {
    let request = staff
        .request("POST", "/bot/admin/personal-data")
        .header("content-type", "application/x-www-form-urlencoded");
    let answer = request
        .body(format!("action=export&email={email}"))
        .send()
        .await
        .unwrap();
    let mut archive =
        zip::ZipArchive::new(std::io::Cursor::new(answer.bytes().await.unwrap())).unwrap();
    let mut files = (0..archive.len())
        .map(|index| std::io::read_to_string(archive.by_index(index).unwrap()).unwrap());
    (
        serde_json::from_str(&files.next().unwrap()).unwrap(),
        files.collect(),
    )
}

#[tokio::test]
async fn an_export_holds_all_of_a_persons_data_and_nobody_elses() {
    let app = App::start().await;
    let staff = app.staff().await;
    let mail = "From: owner@example.org\nCc: kim@example.org\nSubject: Private\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n\
        --b\nContent-Disposition: attachment; filename=../a.log\n\nMy log\n--b--";
    app.receive(mail).await;
    let id = answer(&app, &staff).await;
    app.receive(&format!(
        "From: third@example.org\nIn-Reply-To: <{id}>\n\nLions"
    ))
    .await;
    let (owners, files) = download(&staff, "owner@example.org").await;
    assert_eq!(files, [&mail.replace('\n', "\r\n"), "My log"]);
    assert!(owners.to_string().contains("Noted") && !owners.to_string().contains("Lions"));
    let (own, _) = download(&staff, crate::harness::STAFF_EMAIL).await;
    assert_eq!(own["account"]["messages"][0]["text"], "Noted");
    assert!(!own.to_string().contains("owner@"));

    let found = staff
        .submit(
            "/bot/admin/personal-data",
            "Search",
            &[("email", "owner@example.org")],
        )
        .await;
    let asked = staff
        .press(&found, "Erase…", &[("email", "kim@example.org")])
        .await;
    asked.assert_says("Erase all of this about kim@example.org?");
    staff
        .press(&asked, "Erase for good", &[])
        .await
        .assert_says("Nothing is stored about kim@");
    assert_eq!(app.count("messages WHERE copies = '[]'").await, 3);
}

#[tokio::test]
async fn a_person_is_exported_and_erased_for_good_and_the_exclusion_stays() {
    let app = App::start().await;
    let staff = app.staff().await;
    app.prove(app.claim_with(json!({"domain": "example.org", "request": {"kind": "remove"}, "email": "owner@example.org"})).await).await;
    app.receive(MAIL).await;
    app.receive("From: other@example.org\nSubject: Other\n\nHello")
        .await;
    let id = answer(&app, &staff).await;
    app.receive(&format!(
        "From: MAILER-DAEMON@example.org\n\n550 No owner@example.org\nMessage-ID: <{id}>"
    ))
    .await;
    assert_eq!(app.count("outbox WHERE state = 'bounced'").await, 1);
    staff
        .submit(
            "/bot/admin/inbox/1",
            "Assign",
            &[("reply", "A draft on zebras")],
        )
        .await;
    let found = staff
        .submit(
            "/bot/admin/personal-data",
            "Search",
            &[("email", "owner@example.org")],
        )
        .await;
    let (export, _) = download(&staff, "owner@example.org").await;
    found.assert_says("Private matter");
    assert_eq!(
        export["conversations"][0]["messages"][0]["text"],
        "About zebras"
    );
    assert_eq!(export["claims"][0]["domain"], "example.org");
    assert!(!export.to_string().contains("other@"));

    staff
        .post(
            "/bot/admin/personal-data",
            &[("email", "owner@example.org"), ("action", "erase")],
        )
        .await
        .assert_says("Nothing is stored");
    app.receive(MAIL).await;
    for (rows, left) in [
        ("conversations", 1),
        ("messages", 1),
        ("originals WHERE raw IS NOT NULL", 1),
        ("claims", 0),
        ("outbox", 0),
    ] {
        assert_eq!(app.count(rows).await, left, "{rows}");
    }
    assert!(
        staff
            .get("/bot/admin/inbox?search=zebras")
            .await
            .texts("tbody tr")
            .is_empty()
    );
    assert!(!staff.get("/bot/admin/audit").await.body.contains("owner@"));
    assert_eq!(app.count("sessions WHERE data LIKE '%zebras%'").await, 0);
    assert!(app.is_excluded("example.org"));
    assert!(!app.is_on_disk("zebras"));
}

#[tokio::test]
async fn erasing_a_third_party_leaves_the_rest_of_a_conversation_findable() {
    let app = App::start().await;
    let staff = app.staff().await;
    app.receive(MAIL).await;
    let id = answer(&app, &staff).await;
    for (from, subject) in [("owner", "Giraffes"), ("third", "Lions")] {
        app.receive(&format!(
            "From: {from}@example.org\nIn-Reply-To: <{id}>\nSubject: {subject}\n\nMore"
        ))
        .await;
    }
    staff
        .post(
            "/bot/admin/personal-data",
            &[("email", "third@example.org"), ("action", "erase")],
        )
        .await;
    for (word, found) in [("giraffes", 1), ("zebras", 1), ("lions", 0)] {
        let page = staff.get(&format!("/bot/admin/inbox?search={word}")).await;
        assert_eq!(page.texts("tbody tr").len(), found, "{word}");
    }
}

#[tokio::test]
async fn retention_deletes_only_what_is_finished_and_old() {
    let app = App::start_with("retention.days = 30").await;
    let staff = app.staff().await;
    app.receive(MAIL).await;
    app.receive("From: other@example.org\nSubject: Still open\n\nHello")
        .await;
    staff.submit("/bot/admin/inbox/1", "Close", &[]).await;
    for (days, left) in [(29, 2), (2, 1)] {
        app.advance(days * 86_400).await;
        tidy(app.portal()).await.unwrap();
        assert_eq!(app.count("conversations").await, left);
        assert_eq!(app.count("originals WHERE raw IS NOT NULL").await, left);
    }
    assert_eq!(
        app.count("conversations WHERE subject = 'Still open'")
            .await,
        1
    );
    assert!(!app.is_on_disk("zebras"));
}

use botportal::internals::sql;

use crate::harness::{App, Page, STAFF_EMAIL, STAFF_PASSWORD, Visitor};

const CONVERSATION: &str = "/bot/admin/inbox/1";

async fn with_a_request(sender: &str) -> (App, Visitor) {
    let app = App::start().await;
    app.receive(&format!("From: {sender}\nSubject: Stop\n\nPlease take shop.example.org out. You came from 192.0.2.5.")).await;
    let staff = app.staff().await;
    (app, staff)
}

async fn subjects(staff: &Visitor, query: &str) -> Vec<String> {
    staff
        .get(&format!("/bot/admin/inbox?{query}"))
        .await
        .texts("tbody th a")
}

#[tokio::test]
async fn one_action_excludes_and_drafts_and_can_be_undone() {
    let (app, staff) = with_a_request("someone@example.com\nReply-To: owner@example.org").await;
    let page = staff.get(CONVERSATION).await;
    page.assert_says("shop.example.org Not excluded Not the sender's domain")
        .assert_says("A From line proves nothing")
        .assert_says("192.0.2.5");
    let scope = staff.press(&page, "Exclude…", &[]).await;
    scope
        .assert_says("shop.example.org and all its subdomains")
        .assert_says("is in another domain");
    assert!(!app.is_excluded("shop.example.org"));
    let done = staff
        .press(
            &scope,
            "Exclude and draft the confirmation",
            &[("reason", "Asked by mail")],
        )
        .await;
    assert!(app.is_excluded("a.shop.example.org") && !app.is_excluded("example.org"));
    assert!(done.value("#reply").contains("shop.example.org"));
    assert_eq!(app.count("outbox").await, 0);
    staff
        .get("/bot/admin/audit")
        .await
        .assert_says("Asked by mail");
    staff.press(&done, "Undo", &[]).await;
    assert!(!app.is_excluded("shop.example.org"));
}

#[tokio::test]
async fn staff_send_a_link_to_prove_ownership_and_use_their_saved_replies() {
    let (app, staff) = with_a_request("owner@shop.example.org").await;
    let page = staff
        .submit(
            CONVERSATION,
            "Send link to prove it",
            &[("reply", "Half a thought")],
        )
        .await;
    assert!(
        app.mail_about("Re: Stop")
            .await
            .link()
            .ends_with("/bot/en/remove?domain=shop.example.org")
    );
    assert_eq!(page.value("#reply").trim(), "Half a thought");
    staff
        .submit(
            "/bot/admin/replies",
            "Save",
            &[("title", "Ours"), ("text", "Regards, [operator]")],
        )
        .await;
    let id = app.count("saved_replies").await.to_string();
    let page = staff
        .submit(CONVERSATION, "Insert", &[("saved", &id)])
        .await;
    assert_eq!(
        page.value("#reply").trim(),
        "Half a thought\n\nRegards, Example Search"
    );
}

#[tokio::test]
async fn a_colleagues_answer_stops_mine_once_and_a_note_stays_inside() {
    let (app, staff) = with_a_request("owner@example.org").await;
    let (colleague, mine) = (
        app.colleague("agent@example.net", "agent").await,
        staff.get(CONVERSATION).await,
    );
    let noted = colleague
        .submit(
            CONVERSATION,
            "Save as internal note",
            &[("reply", "Known troublemaker")],
        )
        .await;
    colleague
        .press(&noted, "Send answer", &[("reply", "Theirs")])
        .await;
    let mine = staff.press(&mine, "Assign", &[("reply", "Mine")]).await;
    let warned = staff.press(&mine, "Send answer", &[]).await;
    warned.assert_says("agent@example.net has written meanwhile");
    assert_eq!(
        (warned.value("#reply").trim(), app.count("outbox").await),
        ("Mine", 1)
    );
    staff.press(&warned, "Send answer", &[]).await;
    assert_eq!(app.count("outbox").await, 2);
    assert!(
        !app.mail_about("Re: Stop")
            .await
            .text()
            .contains("troublemaker")
    );
}

#[tokio::test]
async fn a_draft_survives_an_expired_sign_in() {
    let (app, staff) = with_a_request("owner@example.org").await;
    let page = staff.get(CONVERSATION).await;
    app.portal()
        .db
        .write(sql("DELETE FROM sessions"))
        .await
        .unwrap();
    let sign_in = staff
        .press(&page, "Send answer", &[("reply", "A long answer")])
        .await;
    let back = staff
        .press(
            &sign_in,
            "Sign in",
            &[("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)],
        )
        .await;
    assert_eq!(
        (
            back.url.path(),
            back.value("#reply").trim(),
            app.count("outbox").await
        ),
        (CONVERSATION, "A long answer", 0)
    );
}

#[tokio::test]
async fn lists_page_search_and_move_in_bulk() {
    let (app, staff) = with_a_request("owner@example.org").await;
    for number in 0..60 {
        app.receive(&format!(
            "From: a@example.com\nSubject: Frage {number}\n\nGrüße"
        ))
        .await;
    }
    let first = staff.get("/bot/admin/inbox").await;
    let second = staff.get(&first.attribute("a[rel=next]", "href")).await;
    let mut all = [first.texts("tbody th a"), second.texts("tbody th a")].concat();
    all.sort();
    all.dedup();
    assert_eq!(all.len(), 61);
    for search in [
        "SHOP.example.org",
        "owner@example.org",
        "take+please",
        "192.0.2.5",
    ] {
        assert_eq!(
            subjects(&staff, &format!("search={search}")).await,
            ["Stop"],
            "{search}"
        );
    }
    assert_eq!(subjects(&staff, "search=GRÜßE+17").await, ["Frage 17"]);
    assert_eq!(subjects(&staff, "search=%25'").await, [""; 0]);
    staff
        .press(&first, "Mark as spam", &[("id", "2"), ("id", "3")])
        .await;
    staff.press(&first, "Assign to me", &[("id", "1")]).await;
    assert_eq!(subjects(&staff, "view=spam").await, ["Frage 1", "Frage 0"]);
    assert_eq!(subjects(&staff, "view=mine").await, ["Stop"]);
}

#[tokio::test]
async fn a_request_for_single_pages_is_due_in_a_month_and_excludes_only_those() {
    let app = App::start().await;
    let (visitor, staff) = (app.visitor(), app.staff().await);
    let typed = [
        ("email", "a@example.com"),
        ("message", "About me"),
        ("urls", "https://example.org/people?id=7"),
    ];
    visitor
        .submit("/bot/en/contact", "Send message", &typed)
        .await;
    assert_eq!(subjects(&staff, "view=due").await, ["About me"]);
    for (days, overdue) in [(27, "0"), (5, "1")] {
        let age = sql("UPDATE conversations SET due_at = due_at - $1").bind(days * 86_400_000_i64);
        app.portal().db.write(age).await.unwrap();
        assert_eq!(
            staff
                .get("/bot/admin")
                .await
                .text("a[href$='view=due'] strong"),
            overdue
        );
    }
    let scope = staff
        .submit(CONVERSATION, "Exclude only the pages named…", &[])
        .await;
    staff
        .press(&scope, "Exclude and draft the confirmation", &[])
        .await;
    assert!(
        app.is_excluded("https://example.org/people?id=7")
            && !app.is_excluded("https://example.org/people")
    );
}

#[tokio::test]
async fn entries_are_added_found_exported_and_lifted() {
    let app = App::start().await;
    let staff = app.staff().await;
    let list = staff.get("/bot/admin/entries").await;
    staff
        .press(&list, "Add to the list", &[("target", "co.uk")])
        .await
        .assert_says("is a public suffix");
    staff
        .press(
            &list,
            "Add to the list",
            &[("target", "Shop.Example.org/=1+1"), ("reason", "=cmd|<b>")],
        )
        .await;
    assert!(app.is_excluded("https://shop.example.org/=1+1/a"));
    let found = staff.get("/bot/admin/entries?search=example.org").await;
    found.assert_says("=cmd|<b>");
    let csv = staff.get("/bot/admin/entries/export?format=csv").await.body;
    assert!(
        csv.contains("shop.example.org")
            && csv
                .split([',', '\n', '"'])
                .all(|cell| !cell.starts_with(['=', '+', '-', '@'])),
        "{csv}"
    );
    staff
        .get("/bot/admin/entries/export?format=domains")
        .await
        .assert_says("cannot express 1 of the entries");
    staff
        .submit(
            &found.attribute("tbody th a", "href"),
            "Lift this entry",
            &[],
        )
        .await;
    assert!(!app.is_excluded("https://shop.example.org/=1+1/a"));
    staff
        .get("/bot/admin/entries?search=example.org")
        .await
        .assert_says("Lifted");
}

#[tokio::test]
async fn an_import_shows_a_preview_and_changes_nothing_until_confirmed() {
    let app = App::start().await;
    let staff = app.staff().await;
    let body = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"hosts\"\r\n\r\n0.0.0.0 a.example\nco.uk\n\r\n--b--\r\n";
    let upload = staff
        .request("POST", "/bot/admin/imports")
        .header("content-type", "multipart/form-data; boundary=b");
    let preview = Page::from(upload.body(body)).await;
    preview
        .assert_says("a.example and all its subdomains")
        .assert_says("A public suffix");
    assert!(!app.is_excluded("a.example"));
    let done = staff.press(&preview, "Import", &[("scope", "host")]).await;
    assert!(app.is_excluded("a.example") && !app.is_excluded("cdn.a.example"));
    staff.press(&done, "Undo", &[]).await;
    assert!(!app.is_excluded("a.example"));
}

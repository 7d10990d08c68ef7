//! The desk on a busy day: changes of mind, colleagues, and mail that arrives in between.

use botportal::internals::sql;

use crate::harness::{App, Page, STAFF_EMAIL, STAFF_PASSWORD, Visitor};

const FIRST: &str = "/bot/admin/inbox/1";
const REQUEST: &str = "From: sam@example.org\nSubject: Stop\n\nPlease stop crawling example.org.";

async fn desk_with(mail: &str) -> (App, Visitor) {
    let app = App::start().await;
    app.receive(mail).await;
    let staff = app.staff().await;
    (app, staff)
}

async fn exclude(staff: &Visitor, conversation: &str, site: &str) -> Page {
    let path = format!("{conversation}/exclude?targets={site}");
    staff
        .submit(&path, "Exclude and draft the confirmation", &[])
        .await
}

#[tokio::test]
async fn one_confirmation_lists_what_is_excluded_now() {
    let (app, staff) = desk_with(REQUEST).await;
    let wrong = exclude(&staff, FIRST, "wrong.example").await;
    let typed = wrong.value("#reply").replace('\n', "\r\n") + "\r\nPS: sorry";
    let undone = staff.press(&wrong, "Undo", &[("reply", &typed)]).await;
    assert_eq!(undone.value("#reply").trim(), "PS: sorry");
    exclude(&staff, FIRST, "a.example").await;
    let both = exclude(&staff, FIRST, "b.example").await;
    let reworded = both.value("#reply").replace("Hello", "Dear Sam");
    assert_eq!(
        (
            reworded.matches("Dear Sam").count(),
            reworded.matches("\n- ").count()
        ),
        (1, 2)
    );

    let colleague = app.colleague("agent@example.net", "agent").await;
    colleague.submit(FIRST, "Undo", &[]).await;
    let stopped = staff
        .press(&both, "Send answer", &[("reply", &reworded)])
        .await;
    stopped.assert_says("no longer excluded");
    staff.press(&stopped, "Send answer", &[]).await;
    let text = app.mail_about("Re: Stop").await.text();
    assert!(
        text.starts_with("Dear Sam") && text.contains("b.example"),
        "{text}"
    );
    assert!(
        !text.contains("a.example") && !text.contains("wrong.example"),
        "{text}"
    );
}

#[tokio::test]
async fn each_conversation_has_its_own_entry_and_the_entry_links_it() {
    let (app, staff) = desk_with(REQUEST).await;
    app.receive("From: kim@example.org\n\nTake example.org out")
        .await;
    let first = exclude(&staff, FIRST, "example.org").await;
    exclude(&staff, "/bot/admin/inbox/2", "example.org").await;
    staff.press(&first, "Undo", &[]).await;
    assert!(app.is_excluded("example.org"));
    let entry = staff.get("/bot/admin/entries/2").await;
    assert_eq!(entry.attribute(".facts a", "href"), "/bot/admin/inbox/2");
    app.write("list.txt", "imported.example");
    app.change(&["exclusions", "import", "list.txt"]).await;
    assert_eq!(
        staff.get("/bot/admin/entries/3").await.text(".facts a"),
        "list.txt"
    );
}

#[tokio::test]
async fn the_answer_goes_to_who_wrote_last_unless_staff_chose() {
    let (app, staff) = desk_with(&format!(
        "To: info@example.net\nCc: Kim <kim@law.example>\n{REQUEST}"
    ))
    .await;
    let page = staff.get(FIRST).await;
    assert_eq!(page.text(".copies"), "In copy: kim@law.example");
    staff
        .press(
            &page,
            "Send answer",
            &[("reply", "One"), ("copy", "kim@law.example")],
        )
        .await;
    let sent = app.mail_about("Re: Stop").await;
    assert_eq!(sent.recipients, ["sam@example.org", "kim@law.example"]);
    let id = sent.parsed().message_id().unwrap().to_owned();
    app.receive(&format!(
        "From: kim@law.example\nIn-Reply-To: <{id}>\n\nThanks"
    ))
    .await;
    staff
        .submit(FIRST, "Send answer", &[("reply", "Two")])
        .await;
    staff
        .submit(
            FIRST,
            "Assign",
            &[("reply", "Three"), ("recipient", "sam@example.org")],
        )
        .await;
    let page = staff.submit(FIRST, "Send answer", &[]).await;
    assert_eq!(
        page.texts(".reply .hint:not(.copies)"),
        [
            "To sam@example.org",
            "To kim@law.example",
            "To sam@example.org"
        ]
    );
}

#[tokio::test]
async fn mail_that_arrives_meanwhile_is_not_closed_unread() {
    let (app, staff) = desk_with(REQUEST).await;
    app.receive("From: kim@example.org\nSubject: Other\n\nHello")
        .await;
    let (page, list) = (staff.get(FIRST).await, staff.get("/bot/admin/inbox").await);
    app.receive("From: sam@example.org\nSubject: Re: Stop [#1]\n\nUrgent")
        .await;
    let list = staff
        .press(&list, "Close", &[("id", "1"), ("id", "2")])
        .await;
    list.assert_says("a new message has arrived in conversation #1");
    assert_eq!(list.attribute("[name=id][checked]", "value"), "2");
    let page = staff.press(&page, "Close", &[]).await;
    page.assert_says("Urgent").assert_says("Read it first");
    assert_eq!(app.count("conversations WHERE state = 'open'").await, 2);
    staff.press(&page, "Close", &[]).await;
    assert_eq!(app.count("conversations WHERE state = 'open'").await, 1);
}

#[tokio::test]
async fn active_staff_stay_signed_in_and_a_draft_outlasts_excluding_too_late() {
    let (app, staff) = desk_with(REQUEST).await;
    let expire_in = async |hours: i64| {
        let at = app.portal().clock.now().as_millisecond() + hours * 3_600_000;
        app.portal()
            .db
            .write(sql("UPDATE sessions SET expires_at = $1").bind(at))
            .await
            .unwrap();
    };
    expire_in(3).await;
    for _ in 0..2 {
        app.advance(7200).await;
        assert!(staff.is_signed_in().await);
    }
    let page = staff.get(FIRST).await;
    expire_in(-1).await;
    let sign_in = staff.press(&page, "Exclude…", &[("reply", "Long")]).await;
    let account = [("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)];
    assert_eq!(
        staff
            .press(&sign_in, "Sign in", &account)
            .await
            .value("#reply")
            .trim(),
        "Long"
    );
}

#[tokio::test]
async fn adding_someone_twice_is_an_error_and_a_reset_is_its_own_action() {
    let (app, staff) = desk_with(REQUEST).await;
    app.colleague("agent@example.net", "agent").await;
    for email in ["Agent@example.net", STAFF_EMAIL] {
        let page = staff
            .submit(
                "/bot/admin/staff",
                "Create account and link",
                &[("email", email)],
            )
            .await;
        page.assert_says("has an account already");
    }
    let own = format!(r#"{{"reset":"{STAFF_EMAIL}"}}"#);
    staff
        .post("/bot/admin/staff", &[("action", &own)])
        .await
        .assert_says("Another admin has to");
    assert_eq!(app.count("staff_links").await, 0);
    staff
        .submit("/bot/admin/staff", "Reset sign-in", &[])
        .await
        .assert_says("removes any second factor");
    assert_eq!(app.run(&["staff", "add", STAFF_EMAIL]).await.code, 0);
    assert_eq!(
        app.count("audit_log WHERE action = 'password_reset'").await,
        2
    );
}

#[tokio::test]
async fn a_mailed_request_for_a_page_is_due_and_covers_its_other_spellings() {
    let (app, staff) =
        desk_with("From: a@example.com\n\nPlease remove https://example.org/team/sam?utm_source=x")
            .await;
    assert_eq!(app.count("conversations WHERE due_at IS NOT NULL").await, 1);
    let scope = staff
        .submit(FIRST, "Exclude only the pages named…", &[])
        .await;
    staff
        .press(&scope, "Exclude and draft the confirmation", &[])
        .await;
    for (rest, expected) in [
        ("", true),
        ("/", true),
        ("/?fbclid=1&utm_medium=a", true),
        ("uel", false),
        ("/photos", false),
        ("?page=2", false),
    ] {
        assert_eq!(
            app.is_excluded(&format!("https://example.org/team/sam{rest}")),
            expected,
            "{rest}"
        );
    }
    let page = staff
        .submit(
            FIRST,
            "Save",
            &[("due", "31.03.2031"), ("reply_language", "de")],
        )
        .await;
    page.assert_says("Due 31 March 2031")
        .assert_says("/bot/de/remove?domain=example.org");
    staff.press(&page, "Save", &[("due", "")]).await;
    assert_eq!(app.count("conversations WHERE due_at IS NOT NULL").await, 0);
}

#[tokio::test]
async fn search_finds_numbers_parts_and_either_spelling_of_a_name() {
    let (app, staff) = desk_with(REQUEST).await;
    app.receive("From: Kim Schneider <kim@xn--mller-shop-9db.example>\nSubject: Second\n\nAbout meinladen.example").await;
    for search in [
        "%232",
        "müller",
        "Müller-Shop.example",
        "xn--mller-shop-9db",
        "schnei",
        "laden",
    ] {
        let found = staff
            .get(&format!("/bot/admin/inbox?search={search}"))
            .await;
        assert_eq!(found.texts("tbody th a"), ["Second"], "{search}");
    }
}

#[tokio::test]
async fn error_pages_keep_the_navigation_and_name_no_flags() {
    let (app, staff) = desk_with(REQUEST).await;
    app.change(&["exclusions", "add", "example.org/a"]).await;
    for path in [
        "inbox/99",
        "inbox/x",
        "nothing",
        "entries/export?format=domains",
    ] {
        let page = staff.get(&format!("/bot/admin/{path}")).await;
        assert!(
            page.status >= 400 && page.text("nav.tabs").contains("Inbox"),
            "{path}"
        );
        assert!(!page.text("main").contains("--"));
    }
    assert!(
        app.visitor()
            .get("/bot/admin/nothing")
            .await
            .texts("nav.tabs")
            .is_empty()
    );
    assert!(
        app.run(&["exclusions", "add", "github.io"])
            .await
            .err
            .contains("--force")
    );
}

#[tokio::test]
async fn undoing_takes_our_words_out_of_a_reworded_letter_and_both_spellings_off_the_list() {
    let (app, staff) = desk_with(REQUEST).await;
    let wrong = exclude(&staff, FIRST, "wrong.example/a?b").await;
    let reworded = wrong
        .value("#reply")
        .replace("Hello", "Dear Sam")
        .replace("a?b", "a?b (as you asked)");
    let undone = staff.press(&wrong, "Undo", &[("reply", &reworded)]).await;
    assert_eq!(undone.value("#reply").trim(), "Dear Sam,");
    assert!(!app.is_excluded("wrong.example/a?b") && !app.is_excluded("wrong.example/a/?b"));
}

#[tokio::test]
async fn changing_the_language_keeps_a_colleagues_due_date_and_translates_the_letter() {
    let (app, staff) = desk_with(REQUEST).await;
    let mine = exclude(&staff, FIRST, "example.org").await;
    let colleague = app.colleague("agent@example.net", "agent").await;
    colleague
        .submit(FIRST, "Save", &[("due", "2031-03-31")])
        .await;
    let saved = staff
        .press(&mine, "Save", &[("reply_language", "de")])
        .await;
    saved.assert_says("Due 31 March 2031");
    assert!(saved.value("#reply").trim().starts_with("Hallo,"));
}

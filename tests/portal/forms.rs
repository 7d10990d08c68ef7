//! What holds for every form: a redirect after each POST, one result for a double click, and a language switch that loses nothing.

use std::{fs, path::Path, time::Duration};

use botportal::internals::tidy;

use crate::harness::{App, Page, STAFF_EMAIL, STAFF_PASSWORD, Typed, Visitor};

/// The browser drops the first request when the second begins, so its answer and cookies never arrive.
async fn double_click(
    app: &App,
    visitor: &Visitor,
    page: &Page,
    button: &str,
    typed: Typed<'_>,
) -> Page {
    let dropped = app.visitor().with_cookies(&visitor.cookies());
    let second = async {
        tokio::time::sleep(Duration::from_millis(5)).await;
        visitor.press(page, button, typed).await
    };
    tokio::join!(dropped.press(page, button, typed), second).1
}

#[tokio::test]
async fn a_double_click_makes_one_claim_and_the_browser_remembers_it() {
    let app = App::start().await;
    let (owner, typed) = (
        app.visitor(),
        [("domain", "example.org"), ("email", "a@example.org")],
    );
    let form = owner.get("/bot/en/remove").await;
    let page = double_click(&app, &owner, &form, "Get the DNS record", &typed).await;
    let late = owner.press(&form, "Get the DNS record", &typed).await;
    assert_eq!(late.text("#record-value"), page.text("#record-value"));
    assert_eq!(
        (app.count("claims").await, app.count("outbox").await),
        (1, 1)
    );
    assert_eq!(
        owner.get("/bot/en/remove").await.texts("#remembered a"),
        ["example.org"]
    );

    // Another answer on the same page is another request.
    owner
        .press(&form, "Get the DNS record", &[("domain", "example.com")])
        .await;
    assert_eq!(app.count("claims").await, 2);
}

#[tokio::test]
async fn a_double_click_on_the_desk_gives_the_first_clicks_result() {
    let app = App::start().await;
    app.receive("From: a@example.org\nSubject: Hello\n\nHello")
        .await;
    let (staff, link) = (
        app.visitor(),
        app.server().first_account_link.as_ref().unwrap(),
    );
    let click = async |path: &str, button: &str, typed: Typed<'_>| {
        double_click(&app, &staff, &staff.get(path).await, button, typed).await
    };
    let account = [("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)];
    assert_eq!(
        click(link.path(), "Save and sign in", &account)
            .await
            .url
            .path(),
        "/bot/admin"
    );

    let token = click("/bot/admin/tokens", "Create token", &[("name", "fleet")]).await;
    let secret = token.text("#once code");
    assert_eq!(app.api("GET exclusions", Some(&secret), None).await.0, 200);
    let colleague = app.colleague("second@example.net", "admin").await;
    assert!(staff.get(token.url.as_str()).await.body.contains(&secret));
    assert!(
        !colleague
            .get(token.url.as_str())
            .await
            .body
            .contains(&secret)
    );

    for button in ["Save as internal note", "Send answer"] {
        let page = click("/bot/admin/inbox/1", button, &[("reply", "Once")]).await;
        assert_eq!((page.status, page.value("#reply").trim()), (200, ""));
    }
    assert_eq!(
        (app.count("messages").await, app.count("outbox").await),
        (3, 1)
    );

    let file = "--b\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\na.example\r\n--b--\r\n";
    let upload = staff
        .request("POST", "/bot/admin/imports")
        .header("content-type", "multipart/form-data; boundary=b");
    let preview = Page::from(upload.body(file)).await;
    let imported = double_click(&app, &staff, &preview, "Import", &[]).await;
    assert_eq!((imported.status, app.count("imports").await), (200, 1));

    let new = [
        ("current", STAFF_PASSWORD),
        ("password", "another long password"),
    ];
    click("/bot/admin/account", "Change password", &new).await;
    assert!(staff.is_signed_in().await);
}

#[tokio::test]
async fn a_refused_form_can_be_reloaded_on_any_replica_until_it_expires() {
    let app = App::start().await;
    let typed = [("email", "nobody"), ("message", "About zebras")];
    let refused = app
        .visitor()
        .submit("/bot/en/contact", "Send message", &typed)
        .await;
    let address = format!("{}?{}", refused.url.path(), refused.url.query().unwrap());
    let replica = app.replica().await;
    let origin = format!("http://{}", replica.portal.settings.server.listen);
    let again = Visitor::new(origin.parse().unwrap(), &[])
        .get(&address)
        .await;
    assert_eq!(
        (again.status, again.value("#message")),
        (400, "About zebras".into())
    );
    let german = app
        .visitor()
        .get(&again.attribute(".languages a", "href"))
        .await;
    german.assert_says("Gib eine E-Mail-Adresse ein");
    assert_eq!(german.value("#message"), "About zebras");
    let elsewhere = app
        .visitor()
        .get(&address.replace("contact", "remove"))
        .await;
    assert_eq!(elsewhere.value("#email"), "");
    assert!(!app.is_on_disk("zebras"));

    app.advance(3601).await;
    app.visitor()
        .get(&address)
        .await
        .assert_says("This page has expired");
    tidy(app.portal()).await.unwrap();
    assert_eq!(app.count("submissions").await, 0);
}

#[tokio::test]
async fn a_paste_too_large_to_keep_is_answered_all_the_same() {
    let app = App::start().await;
    let log = format!("192.0.2.5 {}\n", "x".repeat(200)).repeat(3000);
    let page = app.visitor().post("/bot/en/address", &[("ip", &log)]).await;
    assert!(
        page.text("#result").contains("3000 lines"),
        "{}",
        page.text("#result")
    );
    assert_eq!(
        (page.url.query(), app.count("submissions").await),
        (None, 0)
    );
}

#[tokio::test]
async fn switching_language_sends_nothing_and_keeps_no_password() {
    let app = App::start().await;
    app.staff().await;
    let visitor = app.visitor();
    let typed = [
        ("email", STAFF_EMAIL),
        ("password", STAFF_PASSWORD),
        ("switch_language", "de"),
    ];
    let page = visitor.post("/bot/admin/sign-in", &typed).await;
    assert_eq!(
        (page.attribute("html", "lang"), page.value("#email")),
        ("de".into(), STAFF_EMAIL.into())
    );
    assert!(!page.body.contains(STAFF_PASSWORD) && !visitor.is_signed_in().await);
}

#[test]
fn every_posted_form_carries_a_key() {
    let areas = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("templates")).unwrap();
    let files = areas.filter_map(|area| fs::read_dir(area.unwrap().path()).ok());
    let mut forms = 0;
    for file in files.flatten().map(|file| file.unwrap().path()) {
        let text = fs::read_to_string(&file).unwrap();
        for form in text.split("method=\"post\"").skip(1) {
            let form = form.split("</form>").next().unwrap();
            assert!(
                form.contains("ui::key(") || form.contains("carried.html"),
                "{file:?}"
            );
            forms += 1;
        }
    }
    assert!(forms > 30);
}

#[tokio::test]
async fn the_same_form_sent_much_later_is_neither_repeated_nor_passed_off_as_done() {
    let app = App::start().await;
    let (staff, typed) = (app.staff().await, [("target", "example.org")]);
    let form = staff.get("/bot/admin/entries").await;
    staff.press(&form, "Add to the list", &typed).await;
    app.change(&["exclusions", "lift", "example.org"]).await;
    app.advance(60).await;
    let refused = staff.press(&form, "Add to the list", &typed).await;
    refused.assert_says("You have sent this before");
    assert!(!app.is_excluded("example.org"));
    staff.press(&refused, "Add to the list", &[]).await;
    assert!(app.is_excluded("example.org"));
}

#[tokio::test]
async fn a_used_password_link_signs_nobody_in_later() {
    let app = App::start().await;
    let link = app.server().first_account_link.as_ref().unwrap();
    let (form, late) = (app.visitor().get(link.path()).await, app.visitor());
    let account = [("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)];
    app.visitor()
        .press(&form, "Save and sign in", &account)
        .await;
    app.advance(60).await;
    late.press(&form, "Save and sign in", &account).await;
    assert!(!late.is_signed_in().await);
}

#[tokio::test]
async fn a_switch_of_language_keeps_a_large_paste_and_a_live_check() {
    let app = App::start().await;
    let (visitor, log) = (
        app.visitor(),
        format!("192.0.2.5 {}\n", "x".repeat(200)).repeat(3000),
    );
    let form = visitor.get("/bot/en/address").await;
    let page = visitor.switch_language(&form, "de", &[("ip", &log)]).await;
    assert!(page.attribute("html", "lang") == "de" && page.value("#ip") == log);

    let site = app.site("example.org").await;
    site.robots("User-agent: *\r\nDisallow: /a\r\n");
    let live = visitor
        .get(&format!(
            "/bot/de/check?url={}&robots_txt=x&asked=test",
            site.url("/a")
        ))
        .await;
    let same = visitor
        .switch_language(&live, "en", &[("paths", "/shop")])
        .await;
    assert_eq!(same.value("details[open] #paths"), "/shop");
    assert!(!same.body.contains("Result for your text"));
    let edited = visitor
        .switch_language(&live, "en", &[("robots_txt", "User-agent: *")])
        .await;
    edited.assert_says("Result for your text");
}

#[tokio::test]
async fn an_answer_against_a_full_removal_is_never_passed_over() {
    let app = App::start().await;
    for answer in [
        ("kind", "pause"),
        ("bot", "ExampleBot"),
        ("targets", "/shop"),
        ("scope", "url"),
    ] {
        let page = app
            .visitor()
            .post("/bot/en/remove", &[("domain", "example.org"), answer])
            .await;
        page.assert_says("What should happen?");
    }
    assert_eq!(app.count("claims").await, 0);
}

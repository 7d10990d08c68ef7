use std::fs;

use crate::harness::{App, Chromium, Dovecot, ImapServer, Visitor, eventually};

fn mail(subject: &str) -> String {
    format!("From: owner@example.org\r\nSubject: {subject}\r\n\r\nHello\r\n")
}

async fn until_stored(app: &App, count: i64) {
    eventually("the mail is stored", async || {
        app.count("messages").await == count
    })
    .await;
}

async fn until_start_page_says(staff: &Visitor, text: &str) {
    staff.wait_for("/bot/admin", "#mailbox", text).await;
}

#[tokio::test]
async fn one_mail_that_fails_holds_up_no_other_and_comes_later() {
    let imap = ImapServer::start().await;
    imap.folder().mails = ["One", "Two", "Three"].map(mail).into();
    imap.folder().refused_uid = Some(2);
    let app = App::start_with(&imap.settings()).await;
    let staff = app.staff().await;
    until_start_page_says(&staff, "UIDs [2]").await;
    assert_eq!(
        app.count("conversations WHERE subject IN ('One', 'Three')")
            .await,
        2
    );
    imap.folder().refuses_search = true;
    until_start_page_says(
        &staff,
        "cannot search the folder: the server says “Refused”",
    )
    .await;
    imap.folder().refused_uid = None;
    imap.folder().refuses_search = false;
    until_stored(&app, 3).await;
}

#[tokio::test]
async fn a_rebuilt_mailbox_is_read_again_without_duplicates() {
    let imap = ImapServer::start().await;
    imap.folder().mails = ["One", "Two"].map(mail).into();
    let app = App::start_with(&imap.settings()).await;
    until_stored(&app, 2).await;
    {
        let mut folder = imap.folder();
        (folder.uid_validity, folder.mails) = (2, ["New", "One", "Two", "Last"].map(mail).into());
    }
    eventually("the last mail", async || {
        app.count("conversations WHERE subject = 'Last'").await == 1
    })
    .await;
    assert_eq!(app.count("conversations").await, 4);
}

#[tokio::test]
async fn a_silent_server_times_out_and_polling_goes_on() {
    let imap = ImapServer::start().await;
    let app = App::start_with(&imap.settings()).await;
    let staff = app.staff().await;
    until_start_page_says(&staff, "last read on").await;
    imap.folder().is_silent_after_login = true;
    until_start_page_says(&staff, "did not answer in time").await;
    imap.folder().is_silent_after_login = false;
    staff.get("/bot/admin").await.assert_says("last read on");
    imap.folder().mails.push(mail("One"));
    until_stored(&app, 1).await;
}

#[tokio::test]
async fn a_server_that_wants_oauth_is_not_blamed_on_the_password() {
    let imap = ImapServer::start().await;
    imap.folder().wants_oauth = true;
    let app = App::start_with(&imap.settings()).await;
    until_start_page_says(&app.staff().await, "pipe it to `botportal mail ingest`").await;
}

#[tokio::test]
#[ignore = "needs dovecot, root and chromedriver"]
async fn mail_from_dovecot_is_settled_and_answered_in_one_conversation() {
    let dovecot = Dovecot::start("").await;
    let port = dovecot.port;
    let app = App::start_with(&format!("[mail]\nimap_url = 'imap://bot:secret@127.0.0.1:{port}'\nimap_interval = '1s'\nimap_since = '2020-01-01'")).await;

    // The first was read on a phone already.
    let request = "From: owner@example.org\nMessage-ID: <1@example.org>\nSubject: Bitte entfernen\n\nBitte nehmt meine Seite example.org aus dem Index. Vielen Dank und viele Grüße";
    dovecot.deliver("1.test:2,S", request);
    until_stored(&app, 1).await;
    let browser = Chromium::start("en", true).await;
    browser.become_first_staff(&app).await;
    browser.press(".tiles a").await;
    browser.press("tbody th a").await;
    browser.press(".site > p > button").await;
    browser.wait_for("example.org and all its subdomains").await;
    browser.press("main .actions button").await;
    assert!(app.is_excluded("https://www.example.org/"));
    browser.press("button[value=send_and_close]").await;

    let reply = app.mail_about("Re: Bitte entfernen").await;
    assert!(
        reply.text().contains("example.org") && reply.text().contains("auf unsere Ausschlussliste"),
        "{}",
        reply.text()
    );
    let (id, subject) = (
        reply.parsed().message_id().unwrap().to_owned(),
        reply.subject(),
    );
    dovecot.deliver(
        "2.test:2,",
        &format!("From: owner@example.org\nIn-Reply-To: <{id}>\nSubject: {subject}\n\nDanke!"),
    );
    eventually("the answer", async || {
        app.count("conversations WHERE state = 'open'").await == 1
    })
    .await;
    browser
        .open(app.origin().join("/bot/admin/inbox/1").unwrap())
        .await;
    browser.wait_for("Danke!").await;
    browser.close().await;
    let mut names: Vec<_> = fs::read_dir(dovecot.maildir.join("cur"))
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    names.sort();
    assert_eq!(
        names,
        ["1.test:2,S", "2.test:2,"],
        "the flags stay as they were"
    );
}

#[tokio::test]
async fn a_refused_sign_in_is_quoted_and_tried_again_later_each_time() {
    let imap = ImapServer::start().await;
    imap.folder().alert = Some("Use an app password");
    imap.folder().mails.push(mail("Waiting"));
    let mut app = App::start_with(&imap.settings().replace("'1s'", "'10m'")).await;
    until_start_page_says(&app.staff().await, "[ALERT] Use an app password").await;
    for (minutes, refusals) in [(21, 2), (41, 3)] {
        app.advance(minutes * 60).await;
        let paused = format!("mailboxes WHERE refusals = {refusals}");
        crate::harness::eventually("another try", async || app.count(&paused).await == 1).await;
    }
    let in_59_minutes = app.portal().clock.now().as_millisecond() + 59 * 60_000;
    assert_eq!(
        app.count(&format!("mailboxes WHERE paused_until > {in_59_minutes}"))
            .await,
        1
    );
    app.advance(11 * 60).await;
    app.stop().await;
    assert_eq!(imap.folder().sign_ins, 3);
    imap.folder().alert = None;
    app.restart_with(&imap.settings()).await;
    app.advance(11 * 60).await;
    until_stored(&app, 1).await;
}

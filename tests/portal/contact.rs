use crate::harness::{App, Page, Visitor, eventually};

async fn write(visitor: &Visitor, subject: &str, message: &str) -> Page {
    let fields = [
        ("email", "owner@example.org"),
        ("subject", subject),
        ("message", message),
    ];
    visitor.post("/bot/en/contact", &fields).await
}

async fn answer(staff: &Visitor, text: &str) -> Page {
    staff
        .submit("/bot/admin/inbox/1", "Send answer", &[("reply", text)])
        .await
}

#[tokio::test]
async fn what_a_visitor_types_stays_text_in_pages_and_headers() {
    let app = App::start().await;
    write(
        &app.visitor(),
        "Grüße\r\nBcc: other@example.org",
        "<script>1</script>\0\n.\nEnd",
    )
    .await;
    let staff = app.staff().await;
    answer(&staff, "First")
        .await
        .assert_says("<script>1</script>");
    let mail = app.mail_about("Re: Grüße Bcc: other@example.org").await;
    assert_eq!(mail.recipients, ["owner@example.org"]);
    assert!(mail.text().contains("> .\n> End"));

    answer(&staff, "Second").await;
    eventually("the second mail", async || app.smtp.mails().len() == 2).await;
    let first_id = mail.parsed().message_id().unwrap().to_owned();
    assert!(
        app.smtp.mails()[1]
            .raw
            .contains(&format!("In-Reply-To: <{first_id}>"))
    );
}

#[tokio::test]
async fn a_bad_form_keeps_its_input_and_a_trapped_one_goes_under_spam() {
    let app = App::start().await;
    let page = app
        .visitor()
        .post(
            "/bot/de/contact",
            &[("email", "nobody"), ("message", "\nMein Text")],
        )
        .await;
    assert_eq!(
        (page.status, page.value("#message")),
        (400, "\nMein Text".into())
    );
    page.assert_says("Gib eine E-Mail-Adresse ein");
    let trapped = [
        ("email", "a@example.org"),
        ("message", "Buy"),
        ("homepage", "x"),
    ];
    app.visitor().post("/bot/en/contact", &trapped).await;
    let shown = app.run(&["inbox", "show", "1", "--json"]).await.json();
    assert!(
        shown["state"] == "spam"
            && shown["from"] == "a@example.org"
            && shown["messages"][0]["text"] == "Buy"
    );
}

#[tokio::test]
async fn visitors_behind_one_proxy_are_limited_one_by_one_and_told() {
    let app = App::start_with("server.trusted_proxies = ['127.0.0.1']").await;
    let visitor = |address| Visitor::new(app.origin(), &[("x-forwarded-for", address)]);
    for _ in 0..20 {
        assert_eq!(write(&visitor("192.0.2.1"), "", "Again").await.status, 200);
    }
    let refused = write(&visitor("192.0.2.1"), "", "Kept").await;
    assert_eq!(
        (refused.status, refused.value("#message")),
        (429, "Kept".into())
    );
    assert_eq!(write(&visitor("192.0.2.2"), "", "Hello").await.status, 200);
}

#[tokio::test]
async fn a_subject_cannot_smuggle_encoded_words_into_the_reply() {
    let app = App::start().await;
    write(&app.visitor(), "Hi =?utf-8?b?SGlkZGVu?=", "Why?").await;
    answer(&app.staff().await, "Because.").await;
    assert!(
        app.mail_about("Re: Hi")
            .await
            .subject()
            .contains("SGlkZGVu")
    );
}

#[tokio::test]
async fn the_pages_to_remove_reach_staff_as_they_were_typed() {
    let app = App::start().await;
    let send = async |urls| {
        let fields = [
            ("email", "a@example.com"),
            ("message", "Hello"),
            ("urls", urls),
        ];
        app.visitor().post("/bot/en/contact", &fields).await.status
    };
    let typed = "https://example.org/#/a\nexample.org/Liste 2026.pdf und mehr";
    assert_eq!(
        [send("nur ein paar Worte").await, send(typed).await],
        [400, 200]
    );
    let shown = app.run(&["inbox", "show", "1"]).await.out;
    assert!(shown.contains(typed), "{shown}");
}

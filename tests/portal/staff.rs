use crate::harness::{App, STAFF_EMAIL, STAFF_PASSWORD};

fn first_link(app: &App) -> String {
    app.server()
        .first_account_link
        .as_ref()
        .unwrap()
        .path()
        .to_owned()
}

#[tokio::test]
async fn the_first_link_is_replaced_by_a_restart_and_lasts_an_hour() {
    let mut app = App::start().await;
    let earlier = first_link(&app);
    app.restart_with("").await;
    assert_eq!(app.visitor().get(&earlier).await.status, 404);
    app.advance(3500).await;
    assert_eq!(app.visitor().get(&first_link(&app)).await.status, 200);
    app.advance(101).await;
    assert_eq!(app.visitor().get(&first_link(&app)).await.status, 404);
}

#[tokio::test]
async fn the_first_link_survives_a_look_and_a_mistake_and_works_once() {
    let mut app = App::start().await;
    let link = first_link(&app);
    let short = app
        .visitor()
        .post(&link, &[("email", STAFF_EMAIL), ("password", "short")])
        .await;
    assert_eq!(
        (short.status, short.value("#email")),
        (400, STAFF_EMAIL.into())
    );
    app.staff().await;
    let again = app
        .visitor()
        .post(
            &link,
            &[("email", "other@example.net"), ("password", STAFF_PASSWORD)],
        )
        .await;
    assert_eq!(again.status, 404);
    app.restart_with("").await;
    assert_eq!(app.server().first_account_link, None);
}

#[tokio::test]
async fn signing_in_leads_back_to_the_desk_and_nowhere_else() {
    let app = App::start().await;
    app.staff().await;
    let visitor = app.visitor();
    let form = visitor.get("/bot/admin/audit").await;
    let wrong = visitor
        .press(
            &form,
            "Sign in",
            &[("email", STAFF_EMAIL), ("password", "not the password")],
        )
        .await;
    wrong.assert_says("is wrong");
    let typed = [
        ("email", " Staff@Example.net "),
        ("password", STAFF_PASSWORD),
    ];
    let audit = visitor.press(&wrong, "Sign in", &typed).await;
    assert_eq!(audit.url.path(), "/bot/admin/audit");
    visitor.press(&audit, "Sign out", &[]).await;
    assert!(!visitor.is_signed_in().await);
    assert_eq!(
        visitor
            .post("/bot/admin/sign-in?next=/healthz", &typed)
            .await
            .url
            .path(),
        "/bot/admin"
    );
}

#[tokio::test]
async fn a_session_outlives_a_restart_but_not_a_new_password() {
    let mut app = App::start().await;
    let staff = app.staff().await;
    app.restart_with(&format!(
        "server.listen = '{}'",
        app.portal().settings.server.listen
    ))
    .await;
    assert!(staff.is_signed_in().await);
    let link = app.change(&["staff", "add", STAFF_EMAIL]).await.out;
    let other = app.visitor();
    other
        .post(link.trim(), &[("password", "another long password")])
        .await;
    assert!(other.is_signed_in().await && !staff.is_signed_in().await);
}

#[tokio::test]
async fn the_desk_remembers_its_language() {
    let app = App::start().await;
    let staff = app.staff().await;
    staff
        .get(
            &staff
                .get("/bot/admin")
                .await
                .attribute(".languages a", "href"),
        )
        .await;
    staff
        .get("/bot/admin/entries")
        .await
        .assert_says("Noch ist nichts ausgeschlossen");
}

#[tokio::test]
async fn the_audit_log_speaks_the_readers_language() {
    let app = App::start().await;
    let staff = app.staff().await;
    app.remove_as_owner("example.org").await;
    app.change(&["exclusions", "add", "example.com/shop", "--delay", "30"])
        .await;
    let rows = staff
        .get("/bot/admin/audit?language=de")
        .await
        .texts("tbody tr");
    for (row, words) in rows.iter().zip([
        ["example.com/shop", "Kommandozeile"],
        ["example.org", "Inhaber"],
        ["example.org", "Per DNS-Eintrag"],
    ]) {
        assert!(words.iter().all(|word| row.contains(word)), "{row}");
    }
    assert!(
        rows.len() > 3 && !rows.concat().contains("removed") && !rows.concat().contains("staff:")
    );
}

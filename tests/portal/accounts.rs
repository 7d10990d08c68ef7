use crate::harness::{App, STAFF_EMAIL, STAFF_PASSWORD, Visitor};

async fn sign_in(app: &App, password: &str, code: &str) -> Visitor {
    let visitor = app.visitor();
    visitor
        .post(
            "/bot/admin/sign-in",
            &[
                ("email", STAFF_EMAIL),
                ("password", password),
                ("code", code),
            ],
        )
        .await;
    visitor
}

#[tokio::test]
async fn with_a_second_factor_each_code_works_once() {
    let app = App::start().await;
    let staff = app.staff().await;
    let account = staff.get("/bot/admin/account").await;
    let secret = data_encoding::BASE32_NOPAD
        .decode(account.value("[name=secret]").as_bytes())
        .unwrap();
    let totp = totp_rs::Builder::new().with_secret(secret).build().unwrap();
    let code = || {
        totp.generate(app.clock.now().as_second() as u64)
            .to_string()
    };
    staff
        .press(
            &account,
            "Turn on",
            &[("code", "no"), ("confirm", STAFF_PASSWORD)],
        )
        .await
        .assert_says("Enter the current code");
    staff
        .press(
            &account,
            "Turn on",
            &[("code", &code()), ("confirm", STAFF_PASSWORD)],
        )
        .await
        .assert_says("needs a code");
    app.advance(60).await;
    let code = code();
    for (password, code, is_admitted) in [
        (STAFF_PASSWORD, "", false),
        ("wrong", &code, false),
        (STAFF_PASSWORD, &code, true),
        (STAFF_PASSWORD, &code, false),
    ] {
        assert_eq!(
            sign_in(&app, password, code).await.is_signed_in().await,
            is_admitted,
            "{password} {code}"
        );
    }
}

#[tokio::test]
async fn a_new_password_ends_every_other_sign_in() {
    let app = App::start().await;
    let (staff, elsewhere) = (app.staff().await, sign_in(&app, STAFF_PASSWORD, "").await);
    let account = staff.get("/bot/admin/account").await;
    staff
        .press(
            &account,
            "Change password",
            &[("current", "wrong"), ("password", "another long password")],
        )
        .await
        .assert_says("is wrong");
    assert!(elsewhere.is_signed_in().await);
    staff
        .press(
            &account,
            "Change password",
            &[
                ("current", STAFF_PASSWORD),
                ("password", "another long password"),
            ],
        )
        .await;
    assert!(staff.is_signed_in().await && !elsewhere.is_signed_in().await);
}

#[tokio::test]
async fn a_new_role_and_disabling_take_effect_at_once() {
    let app = App::start().await;
    let (admin, colleague) = (
        app.staff().await,
        app.colleague("second@example.net", "admin").await,
    );
    assert_eq!(colleague.get("/bot/admin/staff").await.status, 200);
    let list = admin.submit("/bot/admin/staff", "Make agent", &[]).await;
    assert_eq!(colleague.get("/bot/admin/staff").await.status, 403);
    admin.press(&list, "Disable", &[]).await;
    assert!(!colleague.is_signed_in().await);
    let disable = serde_json::json!({"change": [STAFF_EMAIL, "disable"]}).to_string();
    admin
        .post("/bot/admin/staff", &[("action", &disable)])
        .await
        .assert_says("Another admin has to");
}

#[tokio::test]
async fn a_token_is_shown_once_and_works_until_revoked() {
    let app = App::start().await;
    let admin = app.staff().await;
    let form = admin.get("/bot/admin/tokens").await;
    admin
        .press(&form, "Create token", &[("name", "fleet")])
        .await;
    assert_eq!(
        admin
            .submit("/bot/admin/tokens", "Create token", &[("name", "fleet")])
            .await
            .value("#name"),
        "fleet"
    );
    let token = admin
        .press(&form, "Create token", &[("name", "a fleet")])
        .await
        .text("#once code");
    let status = async || {
        app.api("GET exclusions/check?url=example.org", Some(&token), None)
            .await
            .0
    };
    assert_eq!(status().await, 200);
    assert!(!admin.get("/bot/admin/tokens").await.body.contains(&token));
    admin
        .post(
            "/bot/admin/tokens",
            &[("action", r#"{"revoke": "a fleet"}"#)],
        )
        .await;
    assert_eq!(status().await, 401);
}

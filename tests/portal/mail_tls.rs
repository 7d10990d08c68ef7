//! Mail over TLS, with Dovecot as the IMAP server and as the submission server in front of our SMTP server.

use crate::harness::{App, Dovecot, certify, eventually, finish, free_port};

#[tokio::test]
#[ignore = "needs dovecot and root"]
async fn passwords_travel_only_to_a_server_with_a_trusted_certificate() {
    let app = App::start().await;
    let (folder, [imaps, smtps, submission]) = (app.folder.path(), [(); 3].map(|()| free_port()));
    certify(folder, "stranger", "localhost");
    certify(folder, "trusted", "localhost");
    let dovecot = Dovecot::start(&format!(
        "protocols = imap submission\nssl = yes\nssl_cert = <{0}/certificate.pem\nssl_key = <{0}/key.pem\n\
         submission_relay_host = 127.0.0.1\nsubmission_relay_port = {1}\n\
         service imap-login {{\n inet_listener imaps {{\n port = {imaps}\n }}\n}}\n\
         service submission-login {{\n inet_listener submission {{\n port = {submission}\n }}\n\
         inet_listener submissions {{\n port = {smtps}\n ssl = yes\n }}\n}}",
        folder.display(),
        app.smtp.address.port(),
    )).await;
    // In capitals the name does not count as loopback, so STARTTLS is required.
    let ways = [
        ["smtps", "imaps"].into_iter().zip([smtps, imaps]),
        ["smtp", "imap"].into_iter().zip([submission, dovecot.port]),
    ];
    for (authority, expected) in [("stranger", "problem"), ("trusted", "ok")] {
        assert!(!dovecot.log().contains("Login:"));
        for way in ways.clone() {
            let mut doctor = app.command(&["doctor", "--json"], "");
            doctor
                .env(
                    "SSL_CERT_FILE",
                    folder.join(authority).with_extension("pem"),
                )
                .env_remove("SSL_CERT_DIR");
            doctor
                .env("BOTPORTAL_SERVER__PUBLIC_URL", "https://example.net")
                .env("BOTPORTAL_SERVER__TRUSTED_PROXIES", "[]");
            for (scheme, port) in way {
                doctor.env(
                    format!("BOTPORTAL_MAIL__{scheme:.4}_URL"),
                    format!("{scheme}://bot:secret@LOCALHOST:{port}"),
                );
            }
            let findings = finish(doctor).await.json();
            for finding in findings.as_array().unwrap().iter().rev().take(2) {
                assert_eq!(finding["health"], expected, "{finding}\n{}", dovecot.log());
            }
        }
    }
    let is_encrypted_login = |line: &&str| line.contains("Login:") && line.contains(", TLS");
    eventually("four encrypted logins", async || {
        dovecot.log().lines().filter(is_encrypted_login).count() == 4
    })
    .await;
}

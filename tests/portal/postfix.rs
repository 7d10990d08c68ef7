//! Mail in and out through a real Postfix on loopback. Dovecot checks its passwords, and our own server is its relay.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    process::{Child, Command},
};

use crate::harness::{
    App, Dovecot, Running, certify, eventually, finish, free_port, open_folder, until_listening,
};

const SERVICES: &str = "cleanup unix n - n - 0 cleanup\nqmgr unix n - n 300 1 qmgr\ntlsmgr unix - - n 1000? 1 tlsmgr\n\
    rewrite unix - - n - - trivial-rewrite\nbounce unix - - n - 0 bounce\ndefer unix - - n - 0 bounce\nflush unix n - n 1000? 0 flush\n\
    proxymap unix - - n - - proxymap\nsmtp unix - - n - - smtp\nerror unix - - n - - error\nretry unix - - n - - error\n\
    pickup unix n - n 60 1 pickup\nanvil unix - - n - 1 anvil\nscache unix - - n - 1 scache\npostlog unix-dgram n - n - 1 postlogd\n";

async fn start_postfix(folder: &Path, port: u16, settings: &str, services: &str) -> Child {
    let (home, config) = (folder.display(), folder.join("postfix"));
    for name in ["postfix", "queue"] {
        fs::create_dir(folder.join(name)).unwrap();
    }
    let main = format!(
        "compatibility_level = 3.6\nqueue_directory = {home}/queue\ndata_directory = {home}/state\nmaillog_file = {home}/log\n\
         maillog_file_prefixes = {home}\nmyhostname = mail.example.net\nmydestination =\nalias_maps =\ninet_interfaces = 127.0.0.1\n\
         inet_protocols = ipv4\nsmtpd_peername_lookup = no\nsmtp_dns_support_level = disabled\nmax_idle = 5s\n{settings}\n"
    );
    fs::write(config.join("main.cf"), main).unwrap();
    fs::write(
        config.join("master.cf"),
        format!("127.0.0.1:{port} inet n - n - - smtpd\n{SERVICES}{services}\n"),
    )
    .unwrap();
    // This creates the queue's folders.
    Command::new("postfix")
        .arg("-c")
        .arg(&config)
        .arg("check")
        .output()
        .await
        .unwrap();
    let mut master = Command::new("/usr/lib/postfix/sbin/master");
    let child = master
        .arg("-c")
        .arg(config)
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    until_listening(port).await;
    child
}

/// Postfix's log. A failing test prints it, since the cause is written nowhere else.
struct Log(PathBuf);

impl Log {
    fn read(&self) -> String {
        fs::read_to_string(&self.0).unwrap_or_default()
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        eprintln!("{}", self.read());
    }
}

/// The block in the manual that starts with this comment.
fn from_manual(file: &str) -> &'static str {
    let start = format!("# /etc/postfix/{file}\n");
    let rest = include_str!("../../docs/mail.md")
        .split_once(&start)
        .unwrap()
        .1;
    rest.split("```").next().unwrap()
}

#[tokio::test]
#[ignore = "needs postfix and root"]
async fn the_manuals_transport_stores_mail_and_keeps_it_while_the_settings_are_wrong() {
    let (folder, port) = (open_folder(), free_port());
    let (home, program, config) = (
        folder.path().display(),
        folder.path().join("botportal"),
        folder.path().join("botportal.toml"),
    );
    fs::copy(env!("CARGO_BIN_EXE_botportal"), &program).unwrap();
    let transport = from_manual("master.cf")
        .replace("user=botportal", "user=daemon")
        .replace("/usr/local/bin", &home.to_string())
        .replace("/etc/botportal", &home.to_string());
    let settings = format!(
        "{}\ndefault_transport = error\nmydestination = example.net\nlocal_recipient_maps =",
        from_manual("main.cf")
    );
    let _postfix = start_postfix(folder.path(), port, &settings, &transport).await;

    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).await.unwrap());
    let mail = "From: sam@example.org\r\nSubject: Through the pipe\r\n\r\nHello\r\n.";
    for line in [
        "HELO a.example",
        "MAIL FROM:<sam@example.org>",
        "RCPT TO:<bot@example.net>",
        "DATA",
        mail,
        "QUIT",
    ] {
        let mut answer = String::new();
        stream.read_line(&mut answer).await.unwrap();
        assert!(answer.starts_with(['2', '3']), "{answer}");
        stream
            .write_all(format!("{line}\r\n").as_bytes())
            .await
            .unwrap();
    }
    let log = Log(folder.path().join("log"));
    let is_kept = async || log.read().contains("status=deferred");
    eventually("the mail is kept", is_kept).await;
    fs::write(
        &config,
        format!("[database]\nurl = 'sqlite://{home}/portal.db'"),
    )
    .unwrap();
    // Postfix puts a mail off for a minute if a retry finds it still locked. Only a flush overrides that.
    let is_stored = async || {
        let mut flush = Command::new("postqueue");
        flush.arg("-c").arg(folder.path().join("postfix")).arg("-f");
        let flushed = finish(flush).await;
        assert_eq!(flushed.code, 0, "{}", flushed.err);
        log.read().contains("status=sent")
    };
    eventually("the mail is stored", is_stored).await;
    let mut list = Command::new(program);
    list.arg("--config").arg(config).args(["inbox", "list"]);
    assert!(finish(list).await.out.contains("Through the pipe"));
}

#[tokio::test]
#[ignore = "needs postfix, dovecot and root"]
async fn answers_go_out_over_starttls_and_each_refusal_is_judged_rightly() {
    let (mut app, folder, [port, auth, web]) = (
        App::start().await,
        open_folder(),
        [(); 3].map(|()| free_port()),
    );
    let recipients = [
        ("sam@example.org", "Sent"),
        ("gone@example.com", "Failed"),
        ("blocked@example.org", "5.7.1"),
        ("jörg@example.org", "Failed"),
    ];
    for (address, _) in recipients {
        app.receive(&format!(
            "From: {address}\nCc: unknown@example.com, held@example.org\nSubject: Question\n\nWhy?"
        ))
        .await;
    }
    let cookies = app.staff().await.cookies();
    app.stop().await;
    certify(folder.path(), "trusted", "localhost");
    let _dovecot = Dovecot::start(&format!(
        "service auth {{\n inet_listener {{\n port = {auth}\n }}\n}}"
    ))
    .await;
    let (home, relay) = (folder.path().display(), app.smtp.address.port());
    let settings = format!(
        "relayhost = [127.0.0.1]:{relay}\nsmtpd_tls_security_level = encrypt\nsmtpd_tls_chain_files = {home}/key.pem {home}/certificate.pem\n\
         smtpd_sasl_auth_enable = yes\nsmtpd_sasl_type = dovecot\nsmtpd_sasl_path = inet:127.0.0.1:{auth}\nsmtputf8_enable = no\n\
         smtpd_relay_restrictions = permit_sasl_authenticated, reject\nsmtpd_helo_restrictions = reject_non_fqdn_helo_hostname\n\
         smtpd_recipient_restrictions = check_recipient_access inline:{{blocked@example.org=REJECT, held@example.org=DEFER}}\n\
         relay_domains = example.com\nrelay_recipient_maps = inline:{{known@example.com=x}}"
    );
    let _postfix = start_postfix(folder.path(), port, &settings, "").await;
    let mut serve = app.command(&["serve"], "");
    // In capitals the name does not count as loopback, so STARTTLS is required.
    serve
        .env(
            "BOTPORTAL_MAIL__SMTP_URL",
            format!("smtp://bot:secret@LOCALHOST:{port}"),
        )
        .env(
            "BOTPORTAL_SERVER__PUBLIC_URL",
            format!("http://127.0.0.1:{web}"),
        )
        .env("BOTPORTAL_SERVER__LISTEN", format!("127.0.0.1:{web}"))
        .env("SSL_CERT_FILE", folder.path().join("trusted.pem"))
        .env_remove("SSL_CERT_DIR");
    let portal = Running::start(serve).await;
    let staff = portal.visitor().with_cookies(&cookies);
    for (id, (_, state)) in (1..).zip(recipients) {
        let path = format!("/bot/admin/inbox/{id}");
        staff
            .submit(
                &path,
                "Send answer",
                &[
                    ("reply", "Darum. Grüße"),
                    ("copy", "unknown@example.com"),
                    ("copy", "held@example.org"),
                ],
            )
            .await;
        staff.wait_for(&path, ".message.reply", state).await;
    }
    staff
        .get("/bot/admin/inbox/1")
        .await
        .assert_says("Cc unknown@example.com: permanent error (550): 5.1.1");
    assert_eq!(
        staff.get("/bot/admin/inbox/3").await.text(".reply .badge"),
        "Queued"
    );
    staff
        .get("/bot/admin/inbox/4")
        .await
        .assert_says("SMTPUTF8");
    assert_eq!(
        app.mail_about("Re: Question [#1]").await.recipients,
        ["sam@example.org"]
    );
}

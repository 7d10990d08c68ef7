use botportal::internals::{Database, Settings};
use tempfile::TempDir;

use crate::harness::quick_profile;

fn load(texts: &[&str], variables: &[(&str, &str)]) -> (TempDir, Result<Settings, String>) {
    let folder = TempDir::new().unwrap();
    let files: Vec<_> = (0..texts.len())
        .map(|number| folder.path().join(format!("{number}.toml")))
        .collect();
    files
        .iter()
        .zip(texts)
        .for_each(|(file, text)| std::fs::write(file, text).unwrap());
    let variables = variables
        .iter()
        .map(|(name, value)| (name.to_string(), value.to_string()));
    let settings = Settings::load(&files, variables).map_err(|error| format!("{error:#}"));
    (folder, settings)
}

#[test]
fn later_sources_win_and_a_path_resolves_against_its_file() {
    let first =
        "\u{FEFF}[server]\r\nlisten = '127.0.0.1:1'\r\n[database]\r\nurl = 'sqlite://my data/a.db'";
    let variables = [
        ("BOTPORTAL_FEED__LEASE", "90s"),
        ("BOTPORTAL_NETWORK__ALLOW", "127.0.0.1, ::1/128"),
        ("BOTPORTAL_NETWORK__RESOLVERS", "[\"127.0.0.1:5353\"]"),
        ("BOTPORTAL_TOKEN", "not a setting"),
    ];
    let (folder, settings) = load(
        &[first, "server.listen = '127.0.0.1:2'\nfeed.lease = '2h'"],
        &variables,
    );
    let settings = settings.unwrap();
    assert_eq!(
        (settings.server.listen.port(), settings.feed.lease.as_secs()),
        (2, 90)
    );
    assert_eq!(
        (
            settings.network.allow.len(),
            settings.network.resolvers.len()
        ),
        (2, 1)
    );
    assert!(
        matches!(settings.database, Database::Sqlite(path) if path == folder.path().join("my data/a.db"))
    );
}

#[test]
fn a_fault_names_its_file_and_key() {
    let circle = "falls_back_on = 'B'\n[[bots]]\nname = 'B'\npurpose = { en = 'e', de = 'd' }\nkeeps_index = false\nfalls_back_on = 'ExampleBot'";
    for (text, expected) in [
        ("server.lisen = 'x'".into(), "server.lisen: unknown key"),
        ("[sever]\nlisten = 'x'".into(), "sever: unknown key"),
        (
            "server.listen = 'nowhere'".into(),
            "server.listen: invalid socket address",
        ),
        (
            "feed.lease = 'soon'".into(),
            "feed.lease: must be a duration",
        ),
        ("feed.lease = 60".into(), "feed.lease: must be a duration"),
        (
            quick_profile("timeout = '-1s'"),
            "bots[0].timeout: must be a duration",
        ),
        (
            "network.allow = ['192.0.2.0/']".into(),
            "network.allow: `192.0.2.0/` is no address",
        ),
        (
            "network.allow = ['192.0.2.5/24']".into(),
            "network.allow: `192.0.2.5/24` starts inside",
        ),
        ("database.url = 'mysql://x'".into(), "database.url: must be"),
        (
            "server.public_url = 'https://example.net'".into(),
            "server.public_url: differs from the listen address, so set server.trusted_proxies",
        ),
        (
            "server.public_url = 'https://example.net/bot'".into(),
            "server.public_url: must be an origin",
        ),
        (
            "mail.smtp_url = 'smtp://mail.example.net'".into(),
            "mail.smtp_url: mail leaves this machine",
        ),
        (
            quick_profile("colour = 'red'"),
            "bots[0].colour: unknown key",
        ),
        (
            quick_profile("when.en = 'Daily'"),
            "bots[0].when: the translation `de` is missing",
        ),
        (
            quick_profile("user_agent = 'Mozilla/5.0'"),
            "bots[0].user_agent: it must name ExampleBot",
        ),
        (
            quick_profile("robots_cache = '25h'"),
            "bots[0].robots_cache: RFC 9309",
        ),
        (
            quick_profile(circle),
            "bots[0].falls_back_on: the fallbacks form a circle",
        ),
        (
            quick_profile("").replace("ExampleBot", "My Bot"),
            "bots[0].name: robots.txt cannot carry",
        ),
    ] {
        let error = load(&["", &text, ""], &[]).1.err().unwrap();
        assert!(error.contains(&format!("1.toml: {expected}")), "{error}");
    }
    let error = load(&[], &[("BOTPORTAL_MAIL__SMPT_URL", "x")])
        .1
        .err()
        .unwrap();
    assert_eq!(
        error,
        "BOTPORTAL_MAIL__SMPT_URL: mail.smpt_url: unknown key"
    );
}

#[test]
fn a_duration_may_be_written_in_days() {
    let settings = load(
        &[&quick_profile("robots_cache = '1d'")],
        &[("BOTPORTAL_FEED__LEASE", "2 days")],
    )
    .1
    .unwrap();
    assert_eq!(settings.feed.lease.as_secs(), 172_800);
    assert_eq!(
        settings.profile.bots[0].robots_cache.unwrap().as_secs(),
        86_400
    );
}

#[test]
fn a_profile_replaces_the_example_whole() {
    let profile = load(&[&quick_profile("")], &[]).1.unwrap().profile;
    assert!(profile.bots.len() == 1 && profile.operator.addresses.is_empty());
    assert!(load(&["operator.name = 'Half'"], &[]).1.is_err());
}

#[test]
fn an_error_in_a_url_does_not_repeat_its_password() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("settings.toml");
    for (line, cause) in [
        (
            "mail.imap_url = 'imaps://bot:se/cret@example.net'",
            "percent-encode",
        ),
        (
            "mail.smtp_url = 'smtps://bot:se/cret@example.net'",
            "percent-encode",
        ),
        (
            "database.url = 'postgres://bot:secret@example.net",
            "line 1",
        ),
    ] {
        std::fs::write(&file, line).unwrap();
        let error = Settings::load(std::slice::from_ref(&file), [])
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause) && !error.contains("cret"), "{error}");
    }
}

//! The owner's journey against NSD behind Unbound, in Chromium.

use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::harness::{App, Chromium, eventually, free_port, until_listening};

/// Unbound would remember a miss for an hour, so an early try that reached it would fail this test.
const ZONE: &str = "$TTL 3600\n@ SOA ns admin 1 3600 600 86400 3600\n@ NS ns\nns A 127.0.0.1\n";

struct Servers {
    folder: TempDir,
    nsd: Child,
    _unbound: Child,
    settings: String,
}

impl Servers {
    async fn start() -> Self {
        let (folder, nsd_port, unbound_port) = (TempDir::new().unwrap(), free_port(), free_port());
        let write =
            |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
        let path = folder.path().display();
        write("zone", ZONE.into());
        write(
            "nsd.conf",
            format!(
                "server:\n ip-address: 127.0.0.1@{nsd_port}\n username: \"\"\n zonesdir: {path}\n database: \"\"\n pidfile: \"\"\n \
             zonelistfile: zones\n xfrdfile: \"\"\n logfile: nsd.log\nremote-control:\n control-enable: no\n\
             zone:\n name: example.org\n zonefile: zone\n"
            ),
        );
        write(
            "unbound.conf",
            format!(
                "server:\n interface: 127.0.0.1@{unbound_port}\n outgoing-interface: 127.0.0.1\n do-ip6: no\n username: \"\"\n \
             chroot: \"\"\n pidfile: \"\"\n do-not-query-localhost: no\n module-config: iterator\n verbosity: 0\n \
             local-zone: . refuse\n local-zone: example.org transparent\n\
             forward-zone:\n name: .\n forward-addr: 127.0.0.1@{nsd_port}\n"
            ),
        );
        let spawn = |program: &str| {
            let config = folder.path().join(format!("{program}.conf"));
            Command::new(program)
                .args(["-d", "-c"])
                .arg(config)
                .kill_on_drop(true)
                .spawn()
                .unwrap()
        };
        let (nsd, _unbound) = (spawn("nsd"), spawn("unbound"));
        for port in [nsd_port, unbound_port] {
            until_listening(port).await;
        }
        let settings = format!(
            "[network]\nresolvers = ['127.0.0.1:{unbound_port}']\nname_server_port = {nsd_port}"
        );
        Self {
            folder,
            nsd,
            _unbound,
            settings,
        }
    }

    fn publish(&self, line: &str) {
        std::fs::write(self.folder.path().join("zone"), format!("{ZONE}{line}\n")).unwrap();
        self.signal("-HUP");
    }

    fn signal(&self, signal: &str) {
        std::process::Command::new("kill")
            .args([signal, &self.nsd.id().unwrap().to_string()])
            .status()
            .unwrap();
    }
}

impl Drop for Servers {
    /// NSD ends its own helper processes only if it is asked to stop.
    fn drop(&mut self) {
        self.signal("-TERM");
        while self.nsd.try_wait().is_ok_and(|status| status.is_none()) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}

async fn journey(language: &str, has_javascript: bool) {
    let servers = Servers::start().await;
    let (app, browser) = (
        App::start_with(&servers.settings).await,
        Chromium::start(language, has_javascript).await,
    );
    let press_until = async |css: &str| {
        eventually(css, async || {
            browser.press("#verify button").await;
            browser.has(css).await
        })
        .await;
    };
    browser.open(app.origin()).await;
    browser.press(".tasks a[href$='/remove']").await;
    browser.fill(&[("domain", "Example.org")]).await;
    browser.press("main form > p > button").await;
    assert_eq!(browser.has(".copyable button").await, has_javascript);
    assert!(browser.has(&format!("html[lang={language}]")).await);
    press_until("[data-finding=not_yet]").await;

    let (name, value) = (
        browser.text("#record-name code").await,
        browser.text("#record-value code").await,
    );
    servers.publish(&format!("{name} TXT \"{value}\""));
    press_until("[data-finding=name_doubled]").await;
    servers.publish(&format!(
        "{} TXT \"{value}\"",
        browser.text("#record-short-name code").await
    ));
    if has_javascript {
        browser.find(".timeline").await;
    } else {
        press_until(".timeline").await;
    }
    assert!(app.is_excluded("www.example.org"));

    browser.press("a[href$='/request']").await;
    browser.click("[value=lift]").await;
    browser.press("main .actions button").await;
    browser.click("[value=domain]").await;
    for _ in ["pages", "bots", "check"] {
        browser.press("main form > .actions button").await;
    }
    assert!(!app.is_excluded("www.example.org"));
    browser.close().await;
}

#[tokio::test]
#[ignore = "needs nsd, unbound and chromedriver"]
async fn the_journey_works_in_both_languages_with_javascript() {
    tokio::join!(journey("de", true), journey("en", true));
}

#[tokio::test]
#[ignore = "needs nsd, unbound and chromedriver"]
async fn the_journey_works_in_both_languages_without_javascript() {
    tokio::join!(journey("de", false), journey("en", false));
}

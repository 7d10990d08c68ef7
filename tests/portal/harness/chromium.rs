//! Headless Chromium, driven through `chromedriver` from PATH.

use std::{process::Stdio, time::Duration};

use fantoccini::{
    Client, ClientBuilder, Locator, elements::Element, wd::WebDriverCompatibleCommand,
};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use url::Url;

use super::{App, STAFF_EMAIL, STAFF_PASSWORD, eventually};

/// A command of the DevTools protocol, which alone can set the colour scheme, a small width or a latency.
#[derive(Debug)]
struct DevTools(&'static str, Value);

impl WebDriverCompatibleCommand for DevTools {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &Url) -> (reqwest::Method, Option<String>) {
        (
            reqwest::Method::POST,
            Some(json!({"cmd": self.0, "params": self.1}).to_string()),
        )
    }
}

pub struct Chromium {
    pub client: Client,
    _driver: tokio::process::Child,
}

impl Chromium {
    pub async fn start(language: &str, has_javascript: bool) -> Self {
        let mut driver = tokio::process::Command::new("chromedriver");
        let mut driver = driver
            .arg("--port=0")
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines();
        let port = loop {
            let line = lines.next_line().await.unwrap().unwrap();
            if let Some((_, port)) = line.split_once("successfully on port ") {
                break port.trim_end_matches('.').to_owned();
            }
        };
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
            // With a pipe, the browser ends when a failing test takes the driver down.
            "--remote-debugging-pipe",
        ];
        // Chromium refuses to start its sandbox as root.
        if std::process::Command::new("id")
            .arg("-u")
            .output()
            .is_ok_and(|id| id.stdout == b"0\n")
        {
            arguments.push("--no-sandbox");
        }
        let preferences = json!({
            "intl.accept_languages": language,
            "profile.managed_default_content_settings.javascript": if has_javascript { 1 } else { 2 },
        });
        let options = json!({"args": arguments, "prefs": preferences});
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(
            [("goog:chromeOptions".to_owned(), options)]
                .into_iter()
                .collect(),
        );
        let client = builder
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        Self {
            client,
            _driver: driver,
        }
    }

    pub async fn dev_tools(&self, command: &'static str, parameters: Value) {
        self.client
            .issue_cmd(DevTools(command, parameters))
            .await
            .unwrap();
    }

    pub async fn open(&self, url: impl AsRef<str>) {
        self.client.goto(url.as_ref()).await.unwrap();
    }

    pub async fn find(&self, css: &str) -> Element {
        let wait = self.client.wait().at_most(Duration::from_secs(30));
        wait.for_element(Locator::Css(css))
            .await
            .unwrap_or_else(|error| panic!("{css}: {error}"))
    }

    pub async fn text(&self, css: &str) -> String {
        self.find(css).await.text().await.unwrap()
    }

    pub async fn click(&self, css: &str) {
        self.find(css).await.click().await.unwrap();
    }

    /// Clicks something that leads to another page, and waits until that has replaced this one.
    pub async fn press(&self, css: &str) {
        let old_page = self.find("html").await;
        self.click(css).await;
        eventually(css, async || old_page.attr("lang").await.is_err()).await;
        self.find("footer").await;
    }

    pub async fn has(&self, css: &str) -> bool {
        self.client.find(Locator::Css(css)).await.is_ok()
    }

    pub async fn become_first_staff(&self, app: &App) {
        self.open(app.server().first_account_link.as_ref().unwrap())
            .await;
        self.fill(&[
            ("email", STAFF_EMAIL),
            ("password", &format!("{STAFF_PASSWORD}\n")),
        ])
        .await;
    }

    pub async fn fill(&self, fields: &[(&str, &str)]) {
        for (id, text) in fields {
            self.find(&format!("#{id}"))
                .await
                .send_keys(text)
                .await
                .unwrap();
        }
    }

    pub async fn wait_for(&self, expected: &str) {
        let text = async || {
            self.client
                .find(Locator::Css("main"))
                .await
                .ok()?
                .text()
                .await
                .ok()
        };
        eventually(expected, async || {
            text().await.is_some_and(|text| text.contains(expected))
        })
        .await;
    }

    pub async fn close(self) {
        self.client.close().await.unwrap();
    }
}

//! Workers in processes of their own, and the crawlers that use them.

use std::time::{Duration, Instant};

use reqwest::{Certificate, Client, redirect::Policy};
use serde_json::{Value, json};

use super::{App, Running, Site, Visitor, eventually};

impl App {
    /// A `mirror` or a `proxy` with a token of its own. Sites' certificates must come from `sites.pem`.
    pub async fn worker_command(&self, kind: &str, folder: &str) -> tokio::process::Command {
        let origin = self.origin();
        let arguments = [
            kind,
            "--portal",
            origin.as_str(),
            "--listen",
            "127.0.0.1:0",
            "--folder",
            folder,
        ];
        let mut command = self.command(&arguments, &self.token("worker").await);
        if self.folder.path().join("sites.pem").exists() {
            command.env("SSL_CERT_FILE", "sites.pem");
        }
        command
    }

    pub async fn ready_worker(&self, kind: &str, folder: &str) -> Running {
        Running::start(self.worker_command(kind, folder).await)
            .await
            .ready()
            .await
    }

    /// The settings with which a restart keeps the portal's address.
    pub fn at_same_address(&self, settings: &str) -> String {
        format!("server.listen = '{}'\n{settings}", self.address())
    }

    /// A crawler that knows nothing but its proxy. `user` may end in `:password`.
    #[expect(
        clippy::disallowed_methods,
        reason = "this client goes through the proxy under test"
    )]
    pub fn crawler(&self, proxy: &Running, folder: &str, user: &str) -> Client {
        let certificate = std::fs::read(self.folder.path().join(folder).join("ca.pem")).unwrap();
        let address = reqwest::Proxy::all(format!("http://{user}@{}", proxy.address())).unwrap();
        let client = Client::builder().proxy(address).redirect(Policy::none());
        client
            .tls_certs_only(Certificate::from_pem(&certificate))
            .build()
            .unwrap()
    }
}

impl Running {
    pub async fn ready(self) -> Self {
        eventually("the worker's list", async || {
            self.visitor().get("/readyz").await.status == 200
        })
        .await;
        self
    }

    /// Asks for a turn of ExampleBot, and does not wait.
    pub async fn turn(&self, url: &str) -> Value {
        self.visitor().turn(None, url, "ExampleBot").await
    }

    /// Reports a request with these further keys.
    pub async fn report(&self, url: &str, turn: &Value, mut fetch: Value) {
        (fetch["url"], fetch["bot"]) = (url.into(), "ExampleBot".into());
        (fetch["at"], fetch["turn"]) = ("2027-01-01T00:00:00Z".into(), turn["turn"].clone());
        let (status, answer) = self
            .visitor()
            .api("POST fetches", None, Some(json!({"fetches": [fetch]})))
            .await;
        assert_eq!(status, 200, "{answer}");
    }

    /// Takes a turn that must be free, and ends it.
    pub async fn visit(&self, url: &str, fetch: Value) {
        let turn = self.turn(url).await;
        assert_eq!(turn["allowed"], true, "{url}: {turn}");
        self.report(url, &turn, fetch).await;
    }

    /// The seconds until a turn that must not be free.
    pub async fn wait_for(&self, url: &str) -> f64 {
        let turn = self.turn(url).await;
        assert_eq!(
            (&turn["allowed"], &turn["reason"]),
            (&json!(false), &json!("later")),
            "{url}: {turn}"
        );
        turn["retry_after"].as_f64().unwrap()
    }
}

impl Visitor {
    pub async fn turn(&self, token: Option<&str>, url: &str, bot: &str) -> Value {
        let (status, turn) = self
            .api("POST turns", token, Some(json!({"url": url, "bot": bot})))
            .await;
        assert_eq!(status, 200, "{turn}");
        turn
    }
}

impl Site {
    /// Checks that no page came before its time, and gives their number.
    ///
    /// It counts from `start` and not from page to page, since a busy machine may deliver any one request late.
    #[track_caller]
    pub fn pages_at_most_every(&self, gap: Duration, start: Instant) -> usize {
        let mut visits = self.visits();
        visits.retain(|visit| visit.at >= start && visit.path != "/robots.txt");
        for (visit, earlier) in visits.iter().zip(0..) {
            assert!(
                visit.at - start >= gap * earlier,
                "page {earlier} came after {:?}",
                visit.at - start
            );
        }
        visits.len()
    }
}

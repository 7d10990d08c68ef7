//! Starts the portal as `serve` does, among real DNS, mail and web servers on loopback.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use super::{
    DnsServer, Mail, Ran, Running, Site, SmtpServer, Visitor, binary, databases, eventually, finish,
};
use botportal::{
    crawler::{Clock, WorkerSettings},
    internals::{
        Database, Portal, Server, Settings, feed, flush_turns, incoming, random_code, sql,
    },
};
use serde_json::{Value, json};
use tempfile::TempDir;

use url::Url;

const POSTGRES_VARIABLE: &str = "BOTPORTAL_TEST_POSTGRES";
pub const STAFF_EMAIL: &str = "staff@example.net";
pub const STAFF_PASSWORD: &str = "a long test password";

pub struct App {
    pub dns: DnsServer,
    pub smtp: SmtpServer,
    pub clock: Clock,
    pub folder: TempDir,
    server: Option<Server>,
}

pub struct Claim {
    pub id: String,
    pub secret: String,
    pub url: String,
    pub name: String,
    pub value: String,
}

impl App {
    pub async fn start() -> Self {
        Self::start_with("").await
    }

    /// `settings` is TOML that wins over the harness's own.
    pub async fn start_with(settings: &str) -> Self {
        let (dns, smtp, folder) = (
            DnsServer::start().await,
            SmtpServer::start().await,
            TempDir::new().unwrap(),
        );
        let base = format!(
            "server.listen = '127.0.0.1:0'\ndatabase.url = '{}'\nmail.smtp_url = 'smtp://{}'\n\
             [network]\nresolvers = ['{}']\nallow = ['127.0.0.0/30']\nname_server_port = {}",
            databases::create(POSTGRES_VARIABLE, "template0").await,
            smtp.address,
            dns.address,
            dns.address.port(),
        );
        std::fs::write(folder.path().join("base.toml"), base).unwrap();
        let mut app = Self {
            dns,
            smtp,
            folder,
            clock: Clock::default(),
            server: None,
        };
        app.restart_with(settings).await;
        app
    }

    pub async fn stop(&mut self) {
        if let Some(server) = self.server.take() {
            server.stop().await;
        }
    }

    pub async fn restart_with(&mut self, settings: &str) {
        self.stop().await;
        self.write("own.toml", settings);
        self.server = Some(self.replica().await);
    }

    /// Another portal on the same database.
    pub async fn replica(&self) -> Server {
        Server::start(
            Settings::load(&self.files(), []).unwrap(),
            self.clock.clone(),
        )
        .await
        .unwrap()
    }

    pub fn files(&self) -> [PathBuf; 2] {
        ["base.toml", "own.toml"].map(|name| self.folder.path().join(name))
    }

    /// Into the folder in which commands run.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// For a worker that knows no DNS server but ours.
    pub fn worker_settings(&self, folder: Option<&str>) -> WorkerSettings {
        WorkerSettings {
            folder: folder.map(|name| self.folder.path().join(name)),
            network: self.portal().settings.network.clone(),
            clock: Clock::default(),
        }
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    pub fn portal(&self) -> &Portal {
        &self.server().portal
    }

    pub fn address(&self) -> SocketAddr {
        self.portal().settings.server.listen
    }

    /// Copies the database, and returns the setting that starts a portal on the copy.
    pub async fn backup(&mut self) -> String {
        let database = self.portal().settings.database.clone();
        let copy = match database {
            Database::Postgres(url) => {
                self.stop().await;
                let copy =
                    databases::create(POSTGRES_VARIABLE, url.rsplit('/').next().unwrap()).await;
                self.server = Some(self.replica().await);
                copy
            }
            Database::Sqlite(_) => {
                let file = format!("backup-{}.db", random_code::<5>());
                self.change(&["backup", &file]).await;
                format!("sqlite://{file}")
            }
        };
        format!("database.url = '{copy}'")
    }

    /// Counts a table's rows, or those that meet a `WHERE`.
    pub async fn count(&self, rows: &str) -> i64 {
        sql(format!("SELECT count(*) FROM {rows}"))
            .number(&self.portal().db)
            .await
            .unwrap()
    }

    /// In SQLite's file or its log.
    pub fn is_on_disk(&self, text: &str) -> bool {
        let mut files = std::fs::read_dir(self.folder.path()).unwrap();
        files.any(|file| {
            let content = std::fs::read(file.unwrap().path()).unwrap();
            memchr::memmem::find(&content, text.as_bytes()).is_some()
        })
    }

    pub async fn spawn(&self, arguments: &[&str], token: &str) -> Running {
        Running::start(self.command(arguments, token)).await
    }

    pub async fn spawn_mirror(&self, portal: &str, token: &str, folder: &str) -> Running {
        let arguments = [
            "mirror",
            "--portal",
            portal,
            "--listen",
            "127.0.0.1:0",
            "--folder",
            folder,
        ];
        self.spawn(&arguments, token).await
    }

    pub async fn remove_as_owner(&self, domain: &str) -> Claim {
        self.prove(self.claim(domain).await).await
    }

    pub async fn prove(&self, claim: Claim) -> Claim {
        self.dns.txt(&claim.name, &claim.value).await;
        assert_eq!(self.verify(&claim).await["state"], "verified");
        claim
    }

    pub fn origin(&self) -> Url {
        format!("http://{}", self.address()).parse().unwrap()
    }

    pub fn visitor(&self) -> Visitor {
        Visitor::new(self.origin(), &[])
    }

    /// The first member of staff, signed in.
    pub async fn staff(&self) -> Visitor {
        let (staff, link) = (
            self.visitor(),
            self.server().first_account_link.as_ref().unwrap(),
        );
        let form = staff.get(link.path()).await;
        let typed = [("email", STAFF_EMAIL), ("password", STAFF_PASSWORD)];
        assert_eq!(
            staff
                .press(&form, "Save and sign in", &typed)
                .await
                .url
                .path(),
            "/bot/admin"
        );
        staff
    }

    /// A site that the guard admits, with its name in DNS.
    pub async fn site(&self, host: &str) -> Site {
        let site = Site::start(host, "127.0.0.1").await;
        self.dns.address(host, site.address.ip()).await;
        site
    }

    pub fn command(&self, arguments: &[&str], token: &str) -> tokio::process::Command {
        let mut command = binary(self.folder.path());
        for file in self.files() {
            command.arg("--config").arg(file);
        }
        command.args(arguments).env("BOTPORTAL_TOKEN", token);
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        finish(self.command(arguments, "")).await
    }

    /// Runs a command that must succeed, and waits until the portal has seen its change.
    pub async fn change(&self, arguments: &[&str]) -> Ran {
        let ran = self.run(arguments).await;
        assert_eq!(ran.code, 0, "{}", ran.err);
        feed::sync(self.portal()).await.unwrap();
        ran
    }

    pub async fn token(&self, role: &str) -> String {
        let name = format!("{role}-{}", random_code::<5>());
        self.change(&["token", "create", &name, "--role", role])
            .await
            .out
            .trim()
            .to_owned()
    }

    pub async fn fetch(&self, token: &str, urls: &[&str]) -> Ran {
        let origin = self.origin();
        finish(self.command(
            &[&["fetch", "--portal", origin.as_str()], urls].concat(),
            token,
        ))
        .await
    }

    pub async fn api(&self, route: &str, token: Option<&str>, body: Option<Value>) -> (u16, Value) {
        self.visitor().api(route, token, body).await
    }

    pub fn is_excluded(&self, url: &str) -> bool {
        let url = botportal::names::parse_url(url).unwrap();
        self.portal().mirror.status(&url, None).unwrap().excluded
    }

    /// A claim for the full removal of a domain.
    pub async fn claim(&self, domain: &str) -> Claim {
        self.claim_with(json!({"domain": domain, "request": {"kind": "remove"}}))
            .await
    }

    pub async fn claim_with(&self, body: Value) -> Claim {
        let (status, claim) = self.api("POST claims", None, Some(body)).await;
        assert_eq!(status, 201, "{claim}");
        let text = |pointer| claim.pointer(pointer).unwrap().as_str().unwrap().to_owned();
        Claim {
            id: text("/id"),
            secret: text("/secret"),
            url: text("/url"),
            name: text("/record/name"),
            value: text("/record/value"),
        }
    }

    pub async fn verify(&self, claim: &Claim) -> Value {
        let route = format!("POST claims/{}/verify", claim.id);
        let (status, answer) = self.api(&route, Some(&claim.secret), None).await;
        assert_eq!(status, 200, "{answer}");
        answer
    }

    pub async fn advance(&self, seconds: u64) {
        // A back-off that reached the book only after the jump would start anew.
        flush_turns(self.portal()).await;
        self.clock.advance(Duration::from_secs(seconds));
        feed::sync(self.portal()).await.unwrap();
    }

    /// Takes in a mail, which may be written with bare line feeds.
    pub async fn receive(&self, mail: &str) {
        incoming::ingest(self.portal(), mail.replace('\n', "\r\n").as_bytes())
            .await
            .unwrap();
    }

    /// Invites a member of staff, and signs them in.
    pub async fn colleague(&self, email: &str, role: &str) -> Visitor {
        let link = self
            .change(&["staff", "add", email, "--role", role])
            .await
            .out;
        let visitor = self.visitor();
        let form = visitor.get(Url::parse(link.trim()).unwrap().path()).await;
        visitor
            .press(&form, "Save and sign in", &[("password", STAFF_PASSWORD)])
            .await;
        visitor
    }

    pub async fn mail_about(&self, subject: &str) -> Mail {
        let find = || {
            self.smtp
                .mails()
                .into_iter()
                .find(|mail| mail.subject().contains(subject))
        };
        eventually(subject, async || find().is_some()).await;
        find().unwrap()
    }
}

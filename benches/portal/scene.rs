//! A portal with its staff, its tokens, a name server and a site.

use std::process::Command;

use crate::{
    dns::DnsServer,
    servers::{BOTPORTAL, Installation, Server, post},
    site::Site,
};

pub const FORM: &str = "Content-Type: application/x-www-form-urlencoded\r\n";
pub const JSON: &str = "Content-Type: application/json\r\n";
pub const ROBOTS: &str = "User-agent: *\nDisallow: /cart\nAllow: /cart/*.css$\n";
pub const CREDENTIALS: &str = "email=staff@example.net&password=a+long+password";

pub struct Scene {
    pub site: Installation,
    pub dns: DnsServer,
    /// Answers for every name below `example.org`.
    pub target: Site,
    /// The header that carries the staff's session.
    pub session: String,
    pub worker: String,
    pub indexer: String,
}

impl Scene {
    pub async fn new() -> Self {
        let (dns, target) = (
            DnsServer::start().await,
            Site::start("www.example.org", "127.0.0.1").await,
        );
        dns.address("*.example.org", target.address.ip()).await;
        target.robots(ROBOTS);
        let site = Installation::new(dns.address).await;
        let token = |role| {
            site.run(&["token", "create", role, "--role", role])
                .0
                .trim()
                .to_owned()
        };
        let link = site.run(&["staff", "add", "staff@example.net"]).0;
        let answer = site.serve(Command::new(BOTPORTAL)).ask(&post(
            link[link.find("/bot/").unwrap()..].trim(),
            FORM,
            CREDENTIALS,
        ));
        let cookie = header(&answer, "set-cookie").split(';').next().unwrap();
        Self {
            session: format!("Cookie: {cookie}\r\n"),
            worker: token("worker"),
            indexer: token("indexer"),
            site,
            dns,
            target,
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.site.folder.path().join(name), content).unwrap();
    }

    pub fn serve(&self) -> Server {
        self.site.serve(Command::new(BOTPORTAL))
    }
}

pub fn header<'a>(answer: &'a str, name: &str) -> &'a str {
    answer
        .split_once(&format!("\n{name}: "))
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
}

pub fn bearer(secret: &str) -> String {
    format!("Authorization: Bearer {secret}\r\n")
}

pub fn form(fields: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish()
}

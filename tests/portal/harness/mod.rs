//! What the tests stand on: the portal, its clients, and the servers around it.

mod app;
mod chromium;
mod client;
#[path = "../../support/databases.rs"]
mod databases;
#[path = "../../support/dns.rs"]
mod dns;
mod dovecot;
mod fleet;
mod imap;
mod owner;
mod processes;
mod profiles;
mod proxy;
#[path = "../../support/site.rs"]
mod site;
#[path = "../../support/smtp.rs"]
mod smtp;
mod tls;

pub use app::{App, Claim, STAFF_EMAIL, STAFF_PASSWORD};
pub use chromium::Chromium;
pub use client::{Page, Visitor};
pub use dns::DnsServer;
pub use dovecot::Dovecot;
pub use imap::ImapServer;
pub use owner::Typed;
pub use processes::{
    Ran, Running, binary, eventually, finish, free_port, open_folder, until_listening,
};
pub use profiles::{operator_profile, quick_profile, two_bots};
pub use proxy::Proxy;
pub use site::{Answer, Site};
pub use smtp::{Mail, SmtpServer};
pub use tls::{certify, serve_tls};

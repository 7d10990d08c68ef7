//! The settings, checked as a whole before anything starts.

mod checks;
mod sources;

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    time::Duration,
};

use ipnet::IpNet;
use jiff::Timestamp;
use lettre::message::Mailbox;
use serde::{Deserialize, Deserializer};
use url::Url;

use self::sources::Sources;
use super::input;
use crate::{
    crawler::Network,
    profile::{Bot, Operator, Profile},
};

#[derive(Clone)]
pub struct Settings {
    pub server: Server,
    pub database: Database,
    pub is_default_database: bool,
    pub network: Network,
    pub mail: Mail,
    pub feed: Feed,
    pub retention: Retention,
    pub profile: Profile,
    pub logo: Option<Logo>,
}

#[derive(Deserialize)]
struct Written {
    #[serde(default)]
    server: Server,
    #[serde(default)]
    database: WrittenDatabase,
    #[serde(default)]
    network: Network,
    #[serde(default)]
    mail: Mail,
    #[serde(default)]
    feed: Feed,
    #[serde(default)]
    retention: Retention,
    operator: Operator,
    #[serde(default)]
    bots: Vec<Bot>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Server {
    pub listen: SocketAddr,
    pub public_url: Option<Url>,
    /// Metrics have an address of their own, so that no proxy rule can publish them by accident.
    pub metrics_listen: Option<SocketAddr>,
    #[serde(deserialize_with = "some_networks")]
    pub trusted_proxies: Option<Vec<IpNet>>,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            public_url: None,
            metrics_listen: None,
            trusted_proxies: None,
        }
    }
}

impl Server {
    /// The origin in every link and mail.
    pub fn origin(&self) -> Url {
        self.public_url.clone().unwrap_or_else(|| self.listen_url())
    }

    pub fn is_https(&self) -> bool {
        self.origin().scheme() == "https"
    }

    fn listen_url(&self) -> Url {
        let ip = self.listen.ip();
        let reachable = if ip.is_unspecified() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            ip
        };
        let address = SocketAddr::new(reachable, self.listen.port());
        Url::parse(&format!("http://{address}")).expect("a socket address is a valid authority")
    }
}

fn some_networks<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<IpNet>>, D::Error> {
    crate::names::networks(from).map(Some)
}

#[derive(Deserialize, Default)]
struct WrittenDatabase {
    url: Option<String>,
}

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    Postgres(String),
}

#[derive(Clone, Deserialize)]
#[serde(default)]
pub struct Mail {
    #[serde(deserialize_with = "some_secret_url")]
    pub smtp_url: Option<Url>,
    pub from: Option<String>,
    #[serde(deserialize_with = "some_secret_url")]
    pub imap_url: Option<Url>,
    pub imap_folder: String,
    /// Mail that arrived before this time is ignored. The default is the portal's first start with this mailbox.
    #[serde(deserialize_with = "some_date")]
    pub imap_since: Option<Timestamp>,
    #[serde(with = "crate::duration")]
    pub imap_interval: Duration,
}

impl Default for Mail {
    fn default() -> Self {
        Self {
            smtp_url: None,
            from: None,
            imap_url: None,
            imap_folder: "INBOX".into(),
            imap_since: None,
            imap_interval: Duration::from_secs(15),
        }
    }
}

/// Reads a URL that may hold a password. It writes its own error, because the library's would quote the password.
fn some_secret_url<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Url>, D::Error> {
    let url = String::deserialize(from)?.parse().map(Some);
    url.map_err(|_| {
        serde::de::Error::custom(
            "is not a URL; percent-encode any / ? # or @ in the name and password",
        )
    })
}

fn some_date<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    let date = input::date(&String::deserialize(from)?);
    date.map(Some)
        .map_err(|_| serde::de::Error::custom("must be a date such as 2027-03-31"))
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Retention {
    /// After this, finished conversations and owners' addresses are deleted.
    pub days: u16,
}

impl Default for Retention {
    fn default() -> Self {
        Self { days: 365 }
    }
}

#[derive(Clone)]
pub struct Logo {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Logo {
    fn read(path: &Path) -> Result<Self, Fault> {
        let media_type = match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("svg") => "image/svg+xml",
            Some("png") => "image/png",
            Some("webp") => "image/webp",
            Some("jpg" | "jpeg") => "image/jpeg",
            _ => return fault("operator.logo", "must be an SVG, PNG, WebP or JPEG file"),
        };
        let bytes = std::fs::read(path).or_else(|error| {
            fault(
                "operator.logo",
                format!("cannot read {}: {error}", path.display()),
            )
        })?;
        Ok(Self { media_type, bytes })
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Feed {
    /// How long a worker may crawl without hearing from the portal.
    #[serde(with = "crate::duration")]
    pub lease: Duration,
    /// How long a purge waits after all mirrors have confirmed a removal, so that fetches and indexing under way can
    /// end.
    #[serde(with = "crate::duration")]
    pub purge_grace: Duration,
}

impl Default for Feed {
    fn default() -> Self {
        Self {
            lease: Duration::from_secs(3600),
            purge_grace: Duration::from_secs(600),
        }
    }
}

/// A key and what is wrong with its value.
type Fault = (String, String);

fn fault<T>(key: &str, problem: impl ToString) -> Result<T, Fault> {
    Err((key.to_owned(), problem.to_string()))
}

impl Settings {
    /// Reads the files in order, then the `BOTPORTAL_<SECTION>__<KEY>` among `variables`.
    pub fn load(
        files: &[PathBuf],
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> anyhow::Result<Self> {
        let sources = Sources::read(files, variables)?;
        let checked = sources.merged().and_then(|written| {
            let settings = Self::new(written, &sources)?;
            settings.check()?;
            Ok(settings)
        });
        checked.map_err(|(key, problem)| sources.blame(&key, &problem))
    }

    fn new(written: Written, sources: &Sources) -> Result<Self, Fault> {
        let url = written
            .database
            .url
            .as_deref()
            .unwrap_or("sqlite://data/botportal.db");
        let database = match url.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Database::Postgres(url.to_owned()),
            Some(("sqlite", path)) if !path.is_empty() && !path.contains('?') => {
                let path = std::path::absolute(sources.folder_of("database.url").join(path));
                Database::Sqlite(path.or_else(|error| fault("database.url", error))?)
            }
            _ => return fault("database.url", "must be sqlite://PATH or postgres://…"),
        };
        Ok(Self {
            is_default_database: written.database.url.is_none(),
            database,
            server: written.server,
            network: written.network,
            mail: written.mail,
            feed: written.feed,
            retention: written.retention,
            logo: written
                .operator
                .logo
                .as_ref()
                .map(|path| Logo::read(&sources.folder_of("operator.logo").join(path)))
                .transpose()?,
            profile: Profile {
                operator: written.operator,
                bots: written.bots,
            },
        })
    }

    /// The sender of all mail.
    pub fn sender(&self) -> Result<Mailbox, lettre::address::AddressError> {
        let operator = &self.profile.operator;
        let mut sender: Mailbox = self
            .mail
            .from
            .as_ref()
            .unwrap_or(&operator.contact)
            .parse()?;
        sender.name.get_or_insert_with(|| operator.name.clone());
        Ok(sender)
    }
}

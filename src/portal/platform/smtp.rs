use std::{net::IpAddr, time::Duration};

use anyhow::Context;
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor, transport::smtp::Error as SmtpError,
};
use url::Url;

use super::settings::Settings;

/// The library limits only the time to connect. A job has to end within its own limit.
const EXCHANGE_TIME: Duration = Duration::from_secs(40);

/// Why the server did not take a mail.
pub struct Undelivered {
    pub reason: String,
    pub is_final: bool,
}

pub struct Smtp(AsyncSmtpTransport<Tokio1Executor>);

impl Smtp {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.mail.smtp_url else {
            return Ok(None);
        };
        let builder = AsyncSmtpTransport::<Tokio1Executor>::from_url(secured(url).as_str());
        let builder = builder
            .context("mail.smtp_url")?
            .timeout(Some(Duration::from_secs(20)));
        Ok(Some(Self(builder.build())))
    }

    /// Connects and signs in, and sends nothing.
    pub async fn test(&self) -> anyhow::Result<()> {
        let answered =
            tokio::time::timeout(Duration::from_secs(20), self.0.test_connection()).await?;
        // Its text holds its causes already.
        let answered = answered.map_err(|error| anyhow::anyhow!("{error}"))?;
        anyhow::ensure!(answered, "it closed the connection");
        Ok(())
    }

    pub async fn send(&self, message: lettre::Message) -> Result<(), Undelivered> {
        let (reason, is_final) =
            match tokio::time::timeout(EXCHANGE_TIME, self.0.send(message)).await {
                Ok(Ok(_)) => return Ok(()),
                Ok(Err(error)) => (
                    error.to_string(),
                    error.is_permanent() && !is_about_us(&error),
                ),
                Err(_) => ("the server did not answer in time".into(), false),
            };
        Err(Undelivered { reason, is_final })
    }
}

/// A refused login (53x), sender or relay is the operator's to fix, and no verdict on this mail.
fn is_about_us(error: &SmtpError) -> bool {
    let text = error.to_string().to_lowercase();
    error
        .status()
        .is_some_and(|code| code.to_string().starts_with("53"))
        || ["sender", "relay", "authenticat", " 5.1.7", " 5.1.8"]
            .iter()
            .any(|sign| text.contains(sign))
}

/// Mail carries private links, so it leaves the machine over TLS or not at all.
fn secured(url: &Url) -> Url {
    let mut url = url.clone();
    if url.scheme() == "smtp" && !is_loopback(&url) {
        url.set_query(Some("tls=required"));
    }
    url
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_silent_server_is_a_passing_failure() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("smtp://{}", listener.local_addr().unwrap());
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(&url)
            .unwrap()
            .timeout(None);
        let address = || "a@example.org".parse().unwrap();
        let message = lettre::Message::builder()
            .from(address())
            .to(address())
            .body(String::new());
        let failure = Smtp(transport.build())
            .send(message.unwrap())
            .await
            .unwrap_err();
        assert!(!failure.is_final && failure.reason.contains("in time"));
    }

    #[test]
    fn tls_is_required_for_every_server_but_loopback() {
        for (url, query) in [
            ("smtp://127.0.0.1:2525", None),
            ("smtp://localhost", None),
            ("smtp://localhost.example.net", Some("tls=required")),
            ("smtp://192.0.2.1:25", Some("tls=required")),
        ] {
            assert_eq!(secured(&url.parse().unwrap()).query(), query, "{url}");
        }
    }
}

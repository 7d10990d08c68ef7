//! Hands mail to the operator's server.
//! Each SMTP command is sent separately, because the meaning of a refusal depends on which command it answers.

mod refusal;

use std::{error::Error as _, net::IpAddr, time::Duration};

use anyhow::Context;
use lettre::{
    Address,
    transport::smtp::{
        self, SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT,
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::{AsyncSmtpConnection, TlsParameters},
        commands::{Data, Mail, Rcpt},
        extension::{ClientId, Extension, MailBodyParameter, MailParameter},
    },
};
use percent_encoding::percent_decode_str;
use url::Url;

use self::refusal::Step;
use super::settings::Settings;

const CONNECT_TIME: Duration = Duration::from_secs(20);
/// Limits the whole exchange, so that the job ends within its time limit. The SMTP library limits only connecting.
const EXCHANGE_TIME: Duration = Duration::from_secs(40);

/// Why the server did not take a mail.
#[derive(Debug)]
pub struct Undelivered {
    pub reason: String,
    pub is_final: bool,
}

fn refused_at(step: Step) -> impl Fn(smtp::Error) -> Undelivered {
    move |error| {
        let text = error.source().map(ToString::to_string).unwrap_or_default();
        Undelivered {
            is_final: error
                .status()
                .is_some_and(|code| refusal::is_final(step, code.into(), &text)),
            reason: error.to_string(),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Security {
    Tls,
    StartTls,
    None,
}

/// Mail carries private links, so it leaves the machine over TLS or not at all.
fn security(url: &Url) -> (Security, u16) {
    match url.scheme() {
        "smtps" => (Security::Tls, SUBMISSIONS_PORT),
        _ if is_loopback(url) => (Security::None, SMTP_PORT),
        _ => (Security::StartTls, SUBMISSION_PORT),
    }
}

pub struct Smtp {
    url: Url,
    sender: Address,
    /// Many servers refuse a greeting without a full host name.
    own_name: ClientId,
}

impl Smtp {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(url) = settings.mail.smtp_url.clone() else {
            return Ok(None);
        };
        let (sender, origin) = (
            settings.sender().context("mail.from")?.email,
            settings.server.origin(),
        );
        let own_name = origin
            .domain()
            .filter(|name| name.contains('.'))
            .unwrap_or(sender.domain());
        Ok(Some(Self {
            own_name: ClientId::Domain(own_name.to_owned()),
            url,
            sender,
        }))
    }

    /// Connects and signs in, and sends nothing.
    pub async fn test(&self) -> anyhow::Result<()> {
        let connected = tokio::time::timeout(CONNECT_TIME, self.connect()).await?;
        // Only the error's text is kept, because that text already names the causes.
        connected
            .map_err(|error| anyhow::anyhow!("{error}"))?
            .abort()
            .await;
        Ok(())
    }

    /// Sends a mail, and fails if the server refuses the first recipient. Returns the refusals of addresses in copy.
    pub async fn send(&self, message: &lettre::Message) -> Result<Vec<String>, Undelivered> {
        let exchange = async {
            let mut connection = self.connect().await.map_err(refused_at(Step::Opening))?;
            let sent = self.transfer(&mut connection, message).await;
            // In the background, so that a slow goodbye cannot make a sent mail count as failed.
            tokio::spawn(
                async move { tokio::time::timeout(CONNECT_TIME, connection.abort()).await },
            );
            sent
        };
        let too_slow = Undelivered {
            reason: "the server did not answer in time".into(),
            is_final: false,
        };
        tokio::time::timeout(EXCHANGE_TIME, exchange)
            .await
            .unwrap_or(Err(too_slow))
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection, smtp::Error> {
        let (host, (security, usual_port)) =
            (self.url.host_str().unwrap_or_default(), security(&self.url));
        let (server, tls) = ((host, self.url.port().unwrap_or(usual_port)), || {
            TlsParameters::new(host.into())
        });
        let at_once = (security == Security::Tls).then(tls).transpose()?;
        let mut connection = AsyncSmtpConnection::connect_tokio1(
            server,
            Some(CONNECT_TIME),
            &self.own_name,
            at_once,
            None,
        )
        .await?;
        if security == Security::StartTls {
            connection.starttls(tls()?, &self.own_name).await?;
        }
        if let Some(password) = self.url.password() {
            let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
            let credentials = Credentials::new(decoded(self.url.username()), decoded(password));
            connection.auth(DEFAULT_MECHANISMS, &credentials).await?;
        }
        Ok(connection)
    }

    async fn transfer(
        &self,
        connection: &mut AsyncSmtpConnection,
        message: &lettre::Message,
    ) -> Result<Vec<String>, Undelivered> {
        let (content, recipients) = (message.formatted(), message.envelope().to());
        let offers = |extension| connection.server_info().supports_feature(extension);
        let needs_utf8 = |address: &Address| !address.user().is_ascii();
        let (has_utf8, mut options) = (offers(Extension::SmtpUtfEight), Vec::new());
        if has_utf8 && recipients.iter().chain([&self.sender]).any(needs_utf8) {
            options.push(MailParameter::SmtpUtfEight);
        }
        if !content.is_ascii() && offers(Extension::EightBitMime) {
            options.push(MailParameter::Body(MailBodyParameter::EightBitMime));
        }
        let opened = connection
            .command(Mail::new(Some(self.sender.clone()), options))
            .await;
        opened.map_err(refused_at(Step::Opening))?;
        let mut refused_copies = Vec::new();
        for (index, recipient) in recipients.iter().enumerate() {
            let named = match needs_utf8(recipient) && !has_utf8 {
                true => Err(Undelivered {
                    reason: "the mail server takes no address with letters beyond ASCII (SMTPUTF8)"
                        .into(),
                    is_final: true,
                }),
                false => connection
                    .command(Rcpt::new(recipient.clone(), Vec::new()))
                    .await
                    .map_err(refused_at(Step::Recipient)),
            };
            match named {
                Err(refused) if index > 0 => {
                    refused_copies.push(format!("Cc {recipient}: {}", refused.reason))
                }
                other => drop(other?),
            }
        }
        connection
            .command(Data)
            .await
            .map_err(refused_at(Step::Content))?;
        connection
            .message(&content)
            .await
            .map_err(refused_at(Step::Content))?;
        Ok(refused_copies)
    }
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
        let address = || "a@example.org".parse::<Address>().unwrap();
        let message = lettre::Message::builder()
            .from(address().into())
            .to(address().into())
            .body(String::new());
        let smtp = Smtp {
            url: url.parse().unwrap(),
            sender: address(),
            own_name: ClientId::default(),
        };
        let failure = smtp.send(&message.unwrap()).await.unwrap_err();
        assert!(
            !failure.is_final && failure.reason.contains("time"),
            "{failure:?}"
        );
    }

    #[test]
    fn tls_is_required_for_every_server_but_loopback() {
        for (url, expected) in [
            ("smtp://127.0.0.1:2525", Security::None),
            ("smtp://localhost", Security::None),
            ("smtp://localhost.example.net", Security::StartTls),
            ("smtp://192.0.2.1:25", Security::StartTls),
        ] {
            assert_eq!(security(&url.parse().unwrap()).0, expected, "{url}");
        }
    }
}

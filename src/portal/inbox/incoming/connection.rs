//! Speaks IMAP, over TLS unless the server is on this machine.

use std::{collections::HashSet, fmt::Debug, sync::Arc};

use anyhow::{Context, bail, ensure};
use async_imap::{
    imap_proto::{MailboxDatum, Response, Status},
    types::Fetch,
};
use futures_util::TryStreamExt;
use percent_encoding::percent_decode_str;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
};
use url::Url;

use crate::portal::platform::is_loopback;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + Debug {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send + Debug> Stream for T {}

pub type Session = async_imap::Session<Box<dyn Stream>>;

pub async fn sign_in(url: &Url) -> anyhow::Result<Session> {
    let (host, is_tls) = (
        url.host_str().unwrap_or_default().trim_matches(['[', ']']),
        url.scheme() == "imaps",
    );
    let port = url.port().unwrap_or(if is_tls { 993 } else { 143 });
    let mut stream: Box<dyn Stream> = Box::new(
        TcpStream::connect((host, port))
            .await
            .context("cannot connect")?,
    );
    if is_tls {
        stream = encrypt(stream, host).await?;
    }
    read_until(&mut stream, "* ").await?;
    if !is_tls && !is_loopback(url) {
        ensure!(
            command(&mut stream, "STARTTLS").await?.contains("\nA OK"),
            "the server offers no TLS; use imaps://"
        );
        stream = encrypt(stream, host).await?;
    }
    let capabilities = command(&mut stream, "CAPABILITY").await?;
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let (user, password) = (
        decoded(url.username()),
        decoded(url.password().unwrap_or_default()),
    );
    match async_imap::Client::new(stream).login(user, password).await {
        Ok(session) => Ok(session),
        Err((async_imap::error::Error::No(_), _)) if capabilities.contains("XOAUTH2") => bail!(
            "the sign-in was refused, and the server offers OAuth (XOAUTH2). Providers such as Microsoft 365 take no \
             password over IMAP: forward the mail to another mailbox, or pipe it to `botportal mail ingest`"
        ),
        Err((async_imap::error::Error::No(_), _)) => {
            bail!("the sign-in was refused; check the name and password in mail.imap_url")
        }
        Err((error, _)) => Err(error).context("cannot sign in"),
    }
}

/// The library's own search takes a refusal or a cut connection for "no mail".
pub async fn search(session: &mut Session, query: &str) -> anyhow::Result<HashSet<u32>> {
    session.run_command(format!("UID SEARCH {query}")).await?;
    let mut uids = HashSet::new();
    while let Some(response) = session.read_response().await? {
        match response.parsed() {
            Response::MailboxData(MailboxDatum::Search(found)) => uids.extend(found),
            Response::Done {
                status: Status::Ok, ..
            } => return Ok(uids),
            Response::Done { .. } => bail!("the server refuses to search the folder"),
            _ => {}
        }
    }
    bail!("the server closed the connection")
}

/// Nothing if the server refuses.
pub async fn fetch(session: &mut Session, uid: u32, items: &str) -> anyhow::Result<Vec<Fetch>> {
    Ok(session
        .uid_fetch(uid.to_string(), items)
        .await?
        .try_collect()
        .await?)
}

async fn encrypt(stream: Box<dyn Stream>, host: &str) -> anyhow::Result<Box<dyn Stream>> {
    let config = rustls::ClientConfig::builder_with_provider(
        rustls::crypto::aws_lc_rs::default_provider().into(),
    );
    let config = config
        .with_safe_default_protocol_versions()?
        .with_platform_verifier()?
        .with_no_client_auth();
    let connector = tokio_rustls::TlsConnector::from(Arc::new(config));
    Ok(Box::new(
        connector
            .connect(host.to_owned().try_into()?, stream)
            .await
            .context("TLS failed")?,
    ))
}

/// The library offers no commands before the sign-in.
async fn command(stream: &mut Box<dyn Stream>, name: &str) -> anyhow::Result<String> {
    stream.write_all(format!("a {name}\r\n").as_bytes()).await?;
    stream.flush().await?;
    read_until(stream, "a ").await
}

/// The lines up to one with this start, in capitals, each after a line break.
async fn read_until(stream: &mut Box<dyn Stream>, start: &str) -> anyhow::Result<String> {
    let (mut lines, mut text) = (BufReader::new(stream.take(65_536)).lines(), String::new());
    while let Some(line) = lines.next_line().await? {
        text = format!("{text}\n{}", line.to_uppercase());
        if line.starts_with(start) {
            return Ok(text);
        }
    }
    bail!("the server closed the connection")
}

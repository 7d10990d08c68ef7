//! Speaks IMAP, over TLS unless the server is on this machine.

use std::{
    collections::HashSet,
    fmt,
    sync::{Arc, Mutex},
};

use anyhow::{Context, bail, ensure};
use async_imap::{
    imap_proto::{MailboxDatum, Response, ResponseCode, Status},
    types::Fetch,
};
use futures_util::TryStreamExt;
use percent_encoding::percent_decode_str;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
};
use tokio_util::io::InspectReader;
use url::Url;

use crate::portal::platform::{input, is_loopback};

const MAX_HEARD_BYTES: usize = 8192;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

/// The IMAP library asks for this.
impl fmt::Debug for dyn Stream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Stream")
    }
}

/// The server refused the sign-in. This error has its own type because retrying soon may get the account locked.
#[derive(Debug, thiserror::Error)]
#[error("the sign-in was refused. The server says: {reason}. {advice}")]
pub struct RefusedSignIn {
    reason: String,
    advice: &'static str,
}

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
    let greeting = read_until(&mut stream, "* ").await?;
    ensure!(
        !greeting.contains("\n* BYE"),
        "the server turns us away: {}",
        reasons_in(&greeting)
    );
    if !is_tls && !is_loopback(url) {
        ensure!(
            command(&mut stream, "STARTTLS")
                .await?
                .to_uppercase()
                .contains("\nA OK"),
            "the server offers no TLS; use imaps://"
        );
        stream = encrypt(stream, host).await?;
    }
    let capabilities = command(&mut stream, "CAPABILITY").await?.to_uppercase();
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let (user, password) = (
        decoded(url.username()),
        decoded(url.password().unwrap_or_default()),
    );
    // The server's lines are recorded here, because the IMAP library keeps only the last one, and an earlier line often
    // holds an ALERT with the reason.
    let heard = Arc::new(Mutex::new(Vec::new()));
    let listener = heard.clone();
    let listen = move |bytes: &[u8]| {
        if let Ok(mut heard) = listener.lock() {
            let room = MAX_HEARD_BYTES - heard.len();
            heard.extend(&bytes[..bytes.len().min(room)]);
        }
    };
    let stream: Box<dyn Stream> = Box::new(InspectReader::new(stream, listen));
    let error = match async_imap::Client::new(stream).login(user, &password).await {
        Ok(session) => return Ok(session),
        Err((error, _)) => error,
    };
    let mut reason = heard
        .lock()
        .map(|heard| reasons_in(&String::from_utf8_lossy(&heard)))
        .unwrap_or_default();
    if reason.is_empty() {
        return Err(error).context("cannot sign in");
    } else if !password.is_empty() {
        reason = reason.replace(&*password, "…");
    }
    let advice = match capabilities.contains("XOAUTH2") {
        true => {
            "It offers OAuth (XOAUTH2). If the provider takes no password over IMAP, as Microsoft 365 does not, \
                 forward the mail to another mailbox, or pipe it to `botportal mail ingest`"
        }
        false => "Check the name and password in mail.imap_url",
    };
    Err(RefusedSignIn { reason, advice }.into())
}

/// The refusals and alerts among a server's lines, each in quotes.
fn reasons_in(lines: &str) -> String {
    let reasons = lines.lines().filter_map(|line| {
        let (status, text) = line.split_once(' ')?.1.split_once(' ')?;
        let is_reason = ["NO", "BAD", "BYE"].contains(&status) || text.starts_with("[ALERT]");
        is_reason.then(|| quoted(text))
    });
    Vec::from_iter(reasons).join(", ")
}

fn quoted(text: &str) -> String {
    format!("“{}”", input::shortened(&input::one_line(text), 300))
}

/// Runs a command, and passes each line of the answer to `read`.
/// Only the last line can refuse the command (RFC 9051, section 7.1.2).
///
/// The library's own commands take a warning for a refusal, and a cut connection for "no mail".
async fn run(
    session: &mut Session,
    command: String,
    mut read: impl FnMut(&Response<'_>),
) -> anyhow::Result<()> {
    session.run_command(command).await?;
    let mut reasons = String::new();
    while let Some(response) = session.read_response().await? {
        let response = response.parsed();
        if let Response::Data { status, outcome }
        | Response::Done {
            status, outcome, ..
        } = response
            && (*status != Status::Ok || outcome.code == Some(ResponseCode::Alert))
            && reasons.len() < MAX_HEARD_BYTES
        {
            reasons += &format!(
                " {}",
                quoted(outcome.information.as_deref().unwrap_or_default())
            );
        }
        match response {
            Response::Done {
                status: Status::Ok, ..
            } => return Ok(()),
            Response::Done { .. } => bail!("the server says{reasons}"),
            _ => read(response),
        }
    }
    bail!("the server closed the connection{reasons}")
}

/// Opens a folder read-only, and gives its UIDVALIDITY.
pub async fn examine(session: &mut Session, folder: &str) -> anyhow::Result<Option<u32>> {
    let name = utf7_imap::encode_utf7_imap(folder.to_owned())
        .replace('\\', r"\\")
        .replace('"', "\\\"");
    let mut uid_validity = None;
    let read = |response: &Response<'_>| {
        if let Response::Data { outcome, .. } = response
            && let Some(ResponseCode::UidValidity(number)) = outcome.code
        {
            uid_validity = Some(number);
        }
    };
    let opened = run(session, format!("EXAMINE \"{name}\""), read).await;
    opened.context("cannot open the folder in mail.imap_folder")?;
    Ok(uid_validity)
}

pub async fn search(session: &mut Session, query: &str) -> anyhow::Result<HashSet<u32>> {
    let mut uids = HashSet::new();
    let read = |response: &Response<'_>| {
        if let Response::MailboxData(MailboxDatum::Search(found)) = response {
            uids.extend(found);
        }
    };
    let searched = run(session, format!("UID SEARCH {query}"), read).await;
    searched.context("cannot search the folder")?;
    Ok(uids)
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
    let config = crate::crawler::tls_client_config()?;
    let connector = tokio_rustls::TlsConnector::from(Arc::new(config));
    Ok(Box::new(
        connector
            .connect(host.to_owned().try_into()?, stream)
            .await
            .context("TLS failed")?,
    ))
}

/// Sends a command directly, because the IMAP library offers no commands before the sign-in.
async fn command(stream: &mut Box<dyn Stream>, name: &str) -> anyhow::Result<String> {
    stream.write_all(format!("a {name}\r\n").as_bytes()).await?;
    stream.flush().await?;
    read_until(stream, "a ").await
}

/// The lines up to one with this start, each after a line break.
async fn read_until(stream: &mut Box<dyn Stream>, start: &str) -> anyhow::Result<String> {
    let (mut lines, mut text) = (BufReader::new(stream.take(65_536)).lines(), String::new());
    while let Some(line) = lines.next_line().await? {
        text = format!("{text}\n{line}");
        if line.starts_with(start) {
            return Ok(text);
        }
    }
    bail!("the server closed the connection")
}

//! An IMAP server on loopback that can misbehave, which a real one does not do on demand.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard},
};

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

#[derive(Default)]
pub struct Folder {
    pub uid_validity: u32,
    /// A mail's UID is its position, from 1.
    pub mails: Vec<String>,
    pub refused_uid: Option<usize>,
    pub is_silent_after_login: bool,
    pub wants_oauth: bool,
    pub refuses_search: bool,
    /// Refuses the sign-in with this alert.
    pub alert: Option<&'static str>,
    pub sign_ins: usize,
}

pub struct ImapServer {
    address: SocketAddr,
    folder: Arc<Mutex<Folder>>,
}

impl ImapServer {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, folder) = (
            listener.local_addr().unwrap(),
            Arc::new(Mutex::new(Folder {
                uid_validity: 1,
                ..Folder::default()
            })),
        );
        let shared = folder.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(converse(stream, shared.clone()));
            }
        });
        Self { address, folder }
    }

    pub fn settings(&self) -> String {
        format!(
            "[mail]\nimap_url = 'imap://bot:secret@{}'\nimap_interval = '1s'",
            self.address
        )
    }

    pub fn folder(&self) -> MutexGuard<'_, Folder> {
        self.folder.lock().unwrap()
    }
}

impl Folder {
    fn answer(&mut self, line: &str) -> String {
        let words: Vec<_> = line.split(' ').collect();
        self.sign_ins += usize::from(words[1] == "LOGIN");
        let data = match words[1..] {
            ["CAPABILITY"] => format!(
                "* CAPABILITY IMAP4rev1{}\r\n",
                if self.wants_oauth {
                    " AUTH=XOAUTH2"
                } else {
                    ""
                }
            ),
            ["LOGIN", ..] if let Some(alert) = self.alert => {
                return format!("* OK [ALERT] {alert}\r\n{} NO Failed\r\n", words[0]);
            }
            ["LOGIN", ..] if !self.wants_oauth => String::new(),
            _ if self.is_silent_after_login => return String::new(),
            ["EXAMINE", ..] => format!(
                "* NO Quota is 95% full\r\n* OK [UIDVALIDITY {}] Ok\r\n",
                self.uid_validity
            ),
            ["UID", "SEARCH", ..] if !self.refuses_search => format!(
                "* SEARCH{}\r\n",
                (1..=self.mails.len())
                    .map(|uid| format!(" {uid}"))
                    .collect::<String>()
            ),
            ["UID", "FETCH", uid, item, ..] if uid.parse().ok() != self.refused_uid => {
                let mail = &self.mails[uid.parse::<usize>().unwrap() - 1];
                match item {
                    "BODY.PEEK[]" => format!(
                        "* {uid} FETCH (UID {uid} BODY[] {{{}}}\r\n{mail})\r\n",
                        mail.len()
                    ),
                    _ => format!("* {uid} FETCH (UID {uid} RFC822.SIZE {})\r\n", mail.len()),
                }
            }
            ["LOGOUT"] => String::new(),
            _ => return format!("{} NO Refused\r\n", words[0]),
        };
        format!("{data}{} OK Done\r\n", words[0])
    }
}

async fn converse(mut stream: TcpStream, folder: Arc<Mutex<Folder>>) -> std::io::Result<()> {
    let (reader, mut writer) = stream.split();
    let mut lines = BufReader::new(reader).lines();
    writer.write_all(b"* OK Ready\r\n").await?;
    while let Some(line) = lines.next_line().await? {
        let answer = folder.lock().unwrap().answer(&line);
        writer.write_all(answer.as_bytes()).await?;
    }
    Ok(())
}

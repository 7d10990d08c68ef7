//! Our own binary and other programs, each in a process of its own.

use std::{
    net::SocketAddr,
    process::Stdio,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpStream,
};
use url::Url;

use super::Visitor;

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

/// A command that serves, in a process of its own.
pub struct Running {
    pub origin: Url,
    child: tokio::process::Child,
}

impl Running {
    /// The first line that it prints ends in its address.
    pub async fn start(mut command: tokio::process::Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap())
            .lines()
            .next_line()
            .await
            .unwrap()
            .unwrap();
        let origin = Url::parse(line.rsplit(' ').next().unwrap())
            .unwrap()
            .join("/")
            .unwrap();
        Self { origin, child }
    }

    pub fn visitor(&self) -> Visitor {
        Visitor::new(self.origin.clone(), &[])
    }

    pub fn address(&self) -> SocketAddr {
        self.origin.socket_addrs(|| None).unwrap()[0]
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }
}

pub fn binary(folder: &std::path::Path) -> tokio::process::Command {
    let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_botportal"));
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .kill_on_drop(true);
    command
}

pub async fn finish(mut command: tokio::process::Command) -> Ran {
    let output = command.output().await.unwrap();
    Ran {
        code: output.status.code().unwrap(),
        out: String::from_utf8_lossy(&output.stdout).into_owned(),
        err: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// Waits for something that happens in the background. The deadline only ends a failing test.
pub async fn eventually(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(40);
    while !has_happened().await {
        assert!(Instant::now() < deadline, "never happened: {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

pub async fn until_listening(port: u16) {
    let is_listening = async || TcpStream::connect(("127.0.0.1", port)).await.is_ok();
    eventually(&format!("port {port} opens"), is_listening).await;
}

/// For a program that cannot choose a port itself.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

/// A folder for a server that drops to a user of its own.
pub fn open_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    #[cfg(unix)]
    std::fs::set_permissions(
        folder.path(),
        std::os::unix::fs::PermissionsExt::from_mode(0o777),
    )
    .unwrap();
    folder
}

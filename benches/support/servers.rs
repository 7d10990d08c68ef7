//! Servers under test, each on loopback and pinned to one core, and the load that drives them. Linux only.

#[path = "../../tests/support/databases.rs"]
mod databases;

use std::{
    fs,
    net::{SocketAddr, TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use botportal::internals::{Db, Portal, Settings};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

pub const BOTPORTAL: &str = env!("CARGO_BIN_EXE_botportal");

pub struct Server {
    child: Child,
    pub port: u16,
    pub start_up: Duration,
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

impl Server {
    pub fn start(command: &mut Command, port: u16) -> Self {
        let started = Instant::now();
        let mut server = Self {
            child: command.stdout(Stdio::null()).spawn().unwrap(),
            port,
            start_up: Duration::ZERO,
        };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(
                server.child.try_wait().unwrap().is_none() && started.elapsed().as_secs() < 120,
                "{command:?} does not listen"
            );
            std::thread::sleep(Duration::from_millis(1));
        }
        server
    }

    pub fn on_one_core(program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new("taskset");
        command.args(["-c", "0"]).arg(program);
        command
    }

    /// `botportal serve` or `mirror`, up to its first good answer.
    pub fn ready(command: &mut Command, port: u16) -> Self {
        let started = Instant::now();
        let mut server = Self::start(command, port);
        while !server.ask(&get("/readyz", "")).starts_with("HTTP/1.1 200") {
            std::thread::sleep(Duration::from_millis(2));
        }
        server.start_up = started.elapsed();
        server
    }

    pub fn nginx(folder: &Path, http: &str, location: &str) -> Self {
        let (port, file) = (free_port(), folder.join("nginx.conf"));
        let config = format!(
            "daemon off; master_process off; pid {0}/nginx.pid; error_log stderr error; events {{}}
             http {{ access_log off; keepalive_requests 100000000; {http}
               server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }} }}",
            folder.display()
        );
        fs::write(&file, config).unwrap();
        let server = Self::start(Self::on_one_core("nginx").arg("-c").arg(file), port);
        server.ask(&get("/", ""));
        server
    }

    pub fn redis() -> Self {
        let (port, mut command) = (free_port(), Self::on_one_core("redis-server"));
        Self::start(
            command.args([
                "--bind",
                "127.0.0.1",
                "--save",
                "",
                "--port",
                &port.to_string(),
            ]),
            port,
        )
    }

    /// One HTTP exchange.
    pub fn ask(&self, request: &[u8]) -> String {
        use std::io::{Read, Write};
        let (mut stream, mut answer) = (
            TcpStream::connect(("127.0.0.1", self.port)).unwrap(),
            Vec::new(),
        );
        stream.write_all(request).unwrap();
        while !is_whole_http(&answer) {
            let mut chunk = [0; 65_536];
            let length = stream.read(&mut chunk).unwrap();
            assert!(length > 0);
            answer.extend(&chunk[..length]);
        }
        String::from_utf8_lossy(&answer).into_owned()
    }

    pub fn resident_bytes(&self) -> f64 {
        self.status_bytes("VmRSS:")
    }

    pub fn peak_bytes(&self) -> f64 {
        self.status_bytes("VmHWM:")
    }

    fn status_bytes(&self, name: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kilobytes = status.split_once(name).unwrap().1.split_whitespace().next();
        kilobytes.unwrap().parse::<f64>().unwrap() * 1024.0
    }

    pub fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let ticks = stat
            .rsplit(") ")
            .next()
            .unwrap()
            .split(' ')
            .skip(11)
            .take(2);
        ticks
            .map(|ticks| ticks.parse::<f64>().unwrap())
            .sum::<f64>()
            / 100.0
    }

    /// Requests per second of the server's own processor time, so that a slow client hides nothing.
    pub async fn rate(
        &self,
        requests: &[Vec<u8>],
        connections: usize,
        is_whole: fn(&[u8]) -> bool,
    ) -> f64 {
        let (before, end) = (self.cpu_seconds(), Instant::now() + Duration::from_secs(2));
        let connection = async |first: usize| {
            let mut stream = tokio::net::TcpStream::connect(("127.0.0.1", self.port))
                .await
                .unwrap();
            let (mut answer, mut count) = (Vec::with_capacity(1 << 16), 0);
            while Instant::now() < end {
                stream
                    .write_all(&requests[(first + count * connections) % requests.len()])
                    .await
                    .unwrap();
                answer.clear();
                while !is_whole(&answer) {
                    assert!(stream.read_buf(&mut answer).await.unwrap() > 0);
                }
                assert!(answer.starts_with(b"HTTP/1.1 200") || b"*:".contains(&answer[0]));
                count += 1;
            }
            count
        };
        let counts = futures_util::future::join_all((0..connections).map(connection)).await;
        counts.iter().sum::<usize>() as f64 / (self.cpu_seconds() - before)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// On that core, the load would evict the servers' caches.
pub fn leave_the_servers_core() {
    timed(Command::new("taskset").args(["-acp", "1", &std::process::id().to_string()]));
}

pub fn redis_command<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    let words = Vec::from_iter(
        words
            .into_iter()
            .map(|word| format!("${}\r\n{word}\r\n", word.len())),
    );
    format!("*{}\r\n{}", words.len(), words.concat()).into_bytes()
}

pub fn get(path: &str, headers: &str) -> Vec<u8> {
    format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").into_bytes()
}

pub fn post(path: &str, headers: &str, body: &str) -> Vec<u8> {
    let length = body.len();
    format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
    )
    .into_bytes()
}

pub fn is_whole_http(answer: &[u8]) -> bool {
    let Some(head) = memchr::memmem::find(answer, b"\r\n\r\n") else {
        return false;
    };
    match memchr::memmem::find(&answer[..head], b"ength: ") {
        Some(at) => {
            let digits = answer[at + 7..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit());
            answer.len()
                >= head
                    + 4
                    + digits.fold(0, |length, digit| length * 10 + usize::from(digit - b'0'))
        }
        None => answer.ends_with(b"0\r\n\r\n"),
    }
}

/// A command's output, and the seconds that it took.
pub fn timed(command: &mut Command) -> (String, f64) {
    let started = Instant::now();
    let (output, seconds) = (command.output().unwrap(), started.elapsed().as_secs_f64());
    assert!(output.status.success(), "{command:?}: {output:?}");
    (String::from_utf8(output.stdout).unwrap(), seconds)
}

/// A portal's folder. The database is SQLite, or a new one on the server in `BOTPORTAL_BENCH_POSTGRES`.
pub struct Installation {
    pub folder: tempfile::TempDir,
    pub port: u16,
}

impl Installation {
    pub async fn new(resolver: SocketAddr) -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        let database = databases::create("BOTPORTAL_BENCH_POSTGRES", "template0").await;
        let settings = format!(
            "server.listen = '127.0.0.1:{port}'\ndatabase.url = '{database}'\n[network]\nresolvers = ['{resolver}']\nallow = ['127.0.0.1/32']"
        );
        fs::write(folder.path().join("settings.toml"), settings).unwrap();
        Self { folder, port }
    }

    pub fn add_settings(&self, tables: &str) {
        let file = self.folder.path().join("settings.toml");
        fs::write(
            &file,
            format!("{}\n{tables}", fs::read_to_string(&file).unwrap()),
        )
        .unwrap();
    }

    pub fn command(&self, mut program: Command, arguments: &[&str]) -> Command {
        program
            .current_dir(&self.folder)
            .args(["--config", "settings.toml"])
            .args(arguments);
        program.env("BOTPORTAL_LOG", "error");
        program
    }

    pub fn run(&self, arguments: &[&str]) -> (String, f64) {
        timed(&mut self.command(Command::new(BOTPORTAL), arguments))
    }

    pub fn serve(&self, program: Command) -> Server {
        Server::ready(&mut self.command(program, &["serve"]), self.port)
    }

    /// The database as a command sees it.
    pub async fn portal(&self) -> Portal {
        let settings = Settings::load(&[self.folder.path().join("settings.toml")], []).unwrap();
        let db = Db::open(&settings.database, true).await.unwrap();
        Portal::new(settings, db, Default::default()).unwrap()
    }
}

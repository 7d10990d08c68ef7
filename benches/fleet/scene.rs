//! A portal, and any number of sites in one nginx.

use std::{
    fs,
    net::{SocketAddr, UdpSocket},
    path::PathBuf,
    process::Command,
};

use reqwest::{Certificate, Client, ClientBuilder};

use crate::{
    servers::{BOTPORTAL, Installation, Server, free_port},
    tls::certify,
};

/// Under a public suffix each name is a registered domain of its own, and one certificate covers them all.
pub const SUFFIX: &str = "github.io";
pub const PAGE_BYTES: usize = 30_000;

pub struct Scene {
    pub site: Installation,
    pub token: String,
    pub nginx: Server,
    pub tls_port: u16,
}

/// A resolver for which every name is 127.0.0.1.
fn resolver() -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut question = [0; 512];
        while let Ok((_, asker)) = socket.recv_from(&mut question) {
            let name_end = 12 + memchr::memchr(0, &question[12..]).unwrap();
            let (mut answer, wants_ipv4) = (
                question[..name_end + 5].to_vec(),
                question[name_end + 2] == 1,
            );
            answer[2..12].copy_from_slice(&[0x81, 0x80, 0, 1, 0, wants_ipv4.into(), 0, 0, 0, 0]);
            if wants_ipv4 {
                answer.extend([0xc0, 12, 0, 1, 0, 1, 0, 0, 14, 16, 0, 4, 127, 0, 0, 1]);
            }
            _ = socket.send_to(&answer, asker);
        }
    });
    address
}

impl Scene {
    /// `pause` replaces the default profile. `logged` is the path whose requests nginx logs.
    ///
    /// The site `sN-F` serves the file `robots/F` as its robots.txt, and `/` is a page of 30 KB.
    pub async fn new(pause: Option<&str>, logged: &str) -> Self {
        let (site, port, tls_port) = (
            Installation::new(resolver()).await,
            free_port(),
            free_port(),
        );
        let folder = site.folder.path();
        if let Some(pause) = pause {
            site.add_settings(&format!(
                "[operator]\nname = 'Bench'\ncontact = 'bot@example.net'\nabout = {{ en = 'e', de = 'd' }}\n\
                 [[bots]]\nname = 'ExampleBot'\npurpose = {{ en = 'e', de = 'd' }}\nkeeps_index = false\npause = '{pause}'"
            ));
        }
        certify(folder, "sites", &format!("*.{SUFFIX}"));
        let page = "<head><meta name=robots content=index></head>".to_owned()
            + &"<p><a href=/a>Link</a>".repeat(PAGE_BYTES);
        fs::write(folder.join("page"), &page[..PAGE_BYTES]).unwrap();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {{ worker_connections 10000; }}
             http {{ keepalive_requests 100000000; open_file_cache max=3000; log_format visit '$host $msec';
               map $request_uri $is_logged {{ {logged} 1; }} access_log visits.log visit if=$is_logged;
               server {{ listen 127.0.0.1:{port} backlog=4096; listen 127.0.0.1:{tls_port} ssl backlog=4096; root .;
                 server_name ~-(?<file>\\d+)\\.; ssl_certificate certificate.pem; ssl_certificate_key key.pem;
                 ssl_protocols TLSv1.3; location = /robots.txt {{ try_files /robots/$file =404; }}
                 location = / {{ default_type text/html; try_files /page =404; }} }} }}"
        );
        fs::write(folder.join("nginx.conf"), config).unwrap();
        let mut nginx = Command::new("prlimit");
        nginx
            .args(["--nofile=10000", "nginx", "-c", "nginx.conf", "-p"])
            .arg(folder);
        let token = site
            .run(&["token", "create", "bench", "--role", "worker"])
            .0
            .trim()
            .to_owned();
        Self {
            nginx: Server::start(&mut nginx, port),
            site,
            token,
            tls_port,
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.site.folder.path().join(name)
    }

    pub fn portal(&self) -> Server {
        self.site.serve(Command::new(BOTPORTAL))
    }

    /// Its folder is named after its port.
    pub fn proxy(&self, program: Command, port: u16) -> Server {
        let arguments = [
            "proxy",
            "--listen",
            &format!("127.0.0.1:{port}"),
            "--folder",
            &port.to_string(),
        ];
        let mut command = self.site.command(program, &arguments);
        Server::ready(
            command
                .env("BOTPORTAL_TOKEN", &self.token)
                .env("SSL_CERT_FILE", "sites.pem"),
            port,
        )
    }

    /// It trusts the proxy with this port. Squid is given the same certificate.
    pub fn crawler(&self, through: u16, trusted: u16) -> ClientBuilder {
        let certificate = fs::read(self.file(&format!("{trusted}/ca.pem"))).unwrap();
        let proxy = reqwest::Proxy::all(format!("http://127.0.0.1:{through}")).unwrap();
        client()
            .proxy(proxy)
            .tls_certs_only(Certificate::from_pem(&certificate))
    }

    pub fn url(&self, site: usize, robots_file: usize) -> String {
        format!("http://s{site}-{robots_file}.{SUFFIX}:{}/", self.nginx.port)
    }

    /// Each logged request's host, and its time in seconds since 1970.
    pub fn visits(&self) -> Vec<(String, f64)> {
        let log = fs::read_to_string(self.file("visits.log")).unwrap();
        let visits = log.lines().map(|line| line.split_once(' ').unwrap());
        visits
            .map(|(host, time)| (host.to_owned(), time.parse().unwrap()))
            .collect()
    }
}

#[expect(
    clippy::disallowed_methods,
    reason = "this client calls the servers under test"
)]
pub fn client() -> ClientBuilder {
    Client::builder().no_proxy().http1_only()
}

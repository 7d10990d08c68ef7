//! A load balancer that can be pointed elsewhere, and can cut answers short.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use tokio::{
    io::AsyncReadExt,
    net::{TcpListener, TcpStream},
};

struct Routing {
    backends: Vec<SocketAddr>,
    most_bytes: u64,
    random: fastrand::Rng,
}

pub struct Proxy {
    pub origin: String,
    routing: Arc<Mutex<Routing>>,
}

impl Proxy {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let routing = Routing {
            backends: Vec::new(),
            most_bytes: u64::MAX,
            random: fastrand::Rng::with_seed(1),
        };
        let routing = Arc::new(Mutex::new(routing));
        let shared = routing.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let Routing {
                    backends,
                    most_bytes,
                    random,
                } = &mut *shared.lock().unwrap();
                if let Some(backend) = random.choice(backends.iter().copied()) {
                    tokio::spawn(relay(client, backend, random.u64(..=*most_bytes)));
                }
            }
        });
        Self { origin, routing }
    }

    pub fn lead_to(&self, backends: &[SocketAddr]) {
        self.routing.lock().unwrap().backends = backends.to_vec();
    }

    /// Each new connection ends after a random number of bytes up to this.
    pub fn cut_within(&self, bytes: u64) {
        self.routing.lock().unwrap().most_bytes = bytes;
    }
}

async fn relay(mut client: TcpStream, backend: SocketAddr, bytes: u64) -> std::io::Result<u64> {
    let mut server = TcpStream::connect(backend).await?;
    let ((mut question, mut to_client), (answer, mut to_server)) = (client.split(), server.split());
    let mut answer = answer.take(bytes);
    tokio::select! {
        copied = tokio::io::copy(&mut question, &mut to_server) => copied,
        copied = tokio::io::copy(&mut answer, &mut to_client) => copied,
    }
}

//! A load balancer that can be pointed elsewhere, and can cut answers short.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use tokio::{
    io::AsyncReadExt,
    net::{TcpListener, TcpStream},
};
use tokio_util::sync::CancellationToken;

struct Routing {
    backends: Vec<SocketAddr>,
    most_bytes: u64,
    random: fastrand::Rng,
    open: CancellationToken,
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
            open: CancellationToken::new(),
        };
        let routing = Arc::new(Mutex::new(routing));
        let shared = routing.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let Routing {
                    backends,
                    most_bytes,
                    random,
                    open,
                } = &mut *shared.lock().unwrap();
                if let Some(backend) = random.choice(backends.iter().copied()) {
                    let relay = relay(client, backend, random.u64(..=*most_bytes));
                    tokio::spawn(open.clone().run_until_cancelled_owned(relay));
                }
            }
        });
        Self { origin, routing }
    }

    pub fn lead_to(&self, backends: &[SocketAddr]) {
        self.routing.lock().unwrap().backends = backends.to_vec();
    }

    pub fn drop_connections(&self) {
        std::mem::take(&mut self.routing.lock().unwrap().open).cancel();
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

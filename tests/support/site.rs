//! A web site on loopback that answers as it is told, and remembers who asked.

use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, StatusCode},
    response::IntoResponse,
};
use tokio::net::TcpListener;

#[derive(Clone, Default)]
pub struct Answer {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
    delay: Duration,
}

impl Answer {
    pub fn text(body: impl AsRef<[u8]>) -> Self {
        Self {
            body: body.as_ref().to_vec(),
            ..Self::default()
        }
    }

    pub fn status(status: u16) -> Self {
        Self {
            status: status.try_into().unwrap(),
            ..Self::text("plain text")
        }
    }

    pub fn redirect(target: &str) -> Self {
        Self::status(302).header("location", target)
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers
            .insert(HeaderName::from_static(name), value.parse().unwrap());
        self
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

#[derive(Clone)]
pub struct Visit {
    pub path: String,
    pub headers: HeaderMap,
    pub at: Instant,
}

#[derive(Default)]
struct Shared {
    answers: HashMap<String, Answer>,
    visits: Vec<Visit>,
}

pub struct Site {
    pub address: SocketAddr,
    pub host: String,
    shared: Arc<Mutex<Shared>>,
}

impl Site {
    pub async fn start(host: &str, ip: &str) -> Self {
        let listener = TcpListener::bind((ip, 0)).await.unwrap();
        let (address, shared) = (
            listener.local_addr().unwrap(),
            Arc::<Mutex<Shared>>::default(),
        );
        let router = axum::Router::new()
            .fallback(answer)
            .with_state(shared.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        Self {
            address,
            host: host.to_owned(),
            shared,
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}:{}{path}", self.host, self.address.port())
    }

    /// With a host before the path, the answer is for that host alone.
    pub fn serve(&self, path: &str, answer: Answer) -> &Self {
        self.shared
            .lock()
            .unwrap()
            .answers
            .insert(path.to_owned(), answer);
        self
    }

    pub fn robots(&self, text: &str) -> &Self {
        self.serve("/robots.txt", Answer::text(text))
    }

    pub fn visits(&self) -> Vec<Visit> {
        self.shared.lock().unwrap().visits.clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.visits().into_iter().map(|visit| visit.path).collect()
    }
}

async fn answer(State(shared): State<Arc<Mutex<Shared>>>, request: Request) -> impl IntoResponse {
    let answer = {
        let (mut shared, path) = (shared.lock().unwrap(), request.uri().path().to_owned());
        let host = request
            .headers()
            .get("host")
            .and_then(|host| host.to_str().ok());
        let host = host
            .unwrap_or_default()
            .split(':')
            .next()
            .unwrap_or_default();
        let for_host = shared.answers.get(&format!("{host}{path}"));
        let answer = for_host.or(shared.answers.get(&path)).cloned();
        shared.visits.push(Visit {
            path,
            headers: request.headers().clone(),
            at: Instant::now(),
        });
        answer.unwrap_or(Answer::status(404))
    };
    tokio::time::sleep(answer.delay).await;
    (answer.status, answer.headers, answer.body)
}

//! Accepts connections. Unlike `axum::serve`, it drops a client that never finishes its request, or stops reading.

use std::{any::Any, convert::Infallible, net::SocketAddr, pin::pin, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::ConnectInfo,
    http::Request,
    response::{IntoResponse, Response},
    serve::Listener,
};
use futures_util::{FutureExt, TryFutureExt};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower_http::catch_panic::CatchPanic;
use tower_service::Service;

use super::Problem;

/// This closes idle connections too, so it outlasts the 60 s for which nginx keeps them.
const HEADER_TIME: Duration = Duration::from_secs(65);
/// An answer that waits holds memory: a download of the list holds all of it.
const STALL_TIME: Duration = Duration::from_secs(20);

/// Serves until `stop`, and then until the requests under way have ended.
pub async fn serve_until(mut listener: TcpListener, router: Router, stop: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some((stream, peer)) = stop.run_until_cancelled(accept(&mut listener)).await {
        connections.spawn(serve_connection(
            stream,
            peer,
            router.clone(),
            stop.child_token(),
        ));
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

pub(super) async fn accept(listener: &mut TcpListener) -> (TcpStream, SocketAddr) {
    let (stream, peer) = Listener::accept(listener).await;
    _ = stream.set_nodelay(true);
    (stream, peer)
}

async fn serve_connection(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    stop: CancellationToken,
) {
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let answer = CatchPanic::custom(router.clone(), after_panic).call(request.map(Body::new));
        answer.map_ok(IntoResponse::into_response).boxed()
    });
    converse(stream, service, false, stop).await;
}

/// Speaks HTTP/1.1 on one connection. Copying a short answer costs less than a vectored write, and a long one more.
pub(super) async fn converse(
    stream: impl AsyncRead + AsyncWrite + Send + 'static,
    service: impl hyper::service::Service<
        Request<Incoming>,
        Response = Response,
        Error = Infallible,
        Future: Send,
    > + Send,
    has_long_answers: bool,
    stop: CancellationToken,
) {
    let mut stream = Box::pin(TimeoutWriter::new(stream));
    stream.as_mut().set_timeout_pinned(Some(STALL_TIME));
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .writev(has_long_answers);
    let mut connection = pin!(
        builder
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
    );
    if stop.run_until_cancelled(&mut connection).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

/// Pages have a layer of their own for a panic, which renders a page.
fn after_panic(_: Box<dyn Any + Send>) -> Response {
    Problem::from(anyhow::anyhow!("a handler panicked")).into_response()
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// The client, once the server has given up on it.
    async fn dropped_after(request: &[u8], router: Router, within: Duration) -> TcpStream {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap())
            .await
            .unwrap();
        client.write_all(request).await.unwrap();
        let (stream, peer) = listener.accept().await.unwrap();
        stream.readable().await.unwrap();
        let served = serve_connection(stream, peer, router, CancellationToken::new());
        tokio::time::timeout(within, served).await.unwrap();
        client
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_never_finishes_its_headers_is_dropped() {
        let mut client =
            dropped_after(b"GET / HTTP/1.1\r\nHost: a", Router::new(), HEADER_TIME * 2).await;
        assert_eq!(client.read(&mut [0; 64]).await.unwrap_or_default(), 0);
    }

    #[tokio::test(start_paused = true)]
    async fn a_panic_is_a_problem_document() {
        async fn broken() {
            panic!("a bug")
        }
        let request = b"GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n";
        let mut client = dropped_after(request, Router::new().fallback(broken), HEADER_TIME).await;
        let mut answer = String::new();
        client.read_to_string(&mut answer).await.unwrap();
        assert!(answer.starts_with("HTTP/1.1 500"), "{answer}");
        assert!(answer.contains("application/problem+json"), "{answer}");
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_stops_reading_is_dropped() {
        let endless = || futures_util::stream::repeat(Ok::<_, Infallible>(vec![0; 1 << 16]));
        let router = Router::new().fallback(async move || Body::from_stream(endless()));
        let mut client = dropped_after(
            b"GET / HTTP/1.1\r\nHost: a\r\n\r\n",
            router,
            STALL_TIME * 100,
        )
        .await;
        assert_eq!(client.read_u8().await.unwrap(), b'H');
    }
}

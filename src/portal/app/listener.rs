//! Accepts connections. Unlike `axum::serve`, it drops a client that never finishes its request, or stops reading.

use std::{convert::Infallible, net::SocketAddr, pin::pin, time::Duration};

use axum::{body::Body, http::Request, serve::Listener};
use futures_util::FutureExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::portal::web::Routes;

/// This closes idle connections too, so it outlasts the 60 s for which nginx keeps them.
const HEADER_TIME: Duration = Duration::from_secs(65);
/// An answer that waits holds memory: a download of the list holds all of it.
const STALL_TIME: Duration = Duration::from_secs(20);

/// Serves until `stop`, and then until the requests under way have ended.
pub async fn serve_until(mut listener: TcpListener, routes: Routes, stop: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some((stream, peer)) = stop
        .run_until_cancelled(Listener::accept(&mut listener))
        .await
    {
        connections.spawn(converse(stream, peer, routes.clone(), stop.child_token()));
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn converse(stream: TcpStream, peer: SocketAddr, routes: Routes, stop: CancellationToken) {
    _ = stream.set_nodelay(true);
    let mut stream = Box::pin(TimeoutWriter::new(stream));
    stream.as_mut().set_timeout_pinned(Some(STALL_TIME));
    let service = service_fn(move |request: Request<Incoming>| {
        routes
            .answer(request.map(Body::new), peer)
            .map(Ok::<_, Infallible>)
    });
    let mut builder = http1::Builder::new();
    let builder = builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME);
    // Most answers are short, and copying them costs less than the vectored call.
    builder.writev(false);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    if stop.run_until_cancelled(&mut connection).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// The client, once the server has given up on it.
    async fn dropped_after(request: &[u8], router: axum::Router, within: Duration) -> TcpStream {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap())
            .await
            .unwrap();
        client.write_all(request).await.unwrap();
        let (stream, peer) = listener.accept().await.unwrap();
        stream.readable().await.unwrap();
        let served = converse(stream, peer, Routes::new(router), CancellationToken::new());
        tokio::time::timeout(within, served).await.unwrap();
        client
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_never_finishes_its_headers_is_dropped() {
        let mut client = dropped_after(
            b"GET / HTTP/1.1\r\nHost: a",
            axum::Router::new(),
            HEADER_TIME * 2,
        )
        .await;
        assert_eq!(client.read(&mut [0; 64]).await.unwrap_or_default(), 0);
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_stops_reading_is_dropped() {
        let endless = || futures_util::stream::repeat(Ok::<_, Infallible>(vec![0; 1 << 16]));
        let router = axum::Router::new().fallback(async move || Body::from_stream(endless()));
        let mut client = dropped_after(
            b"GET / HTTP/1.1\r\nHost: a\r\n\r\n",
            router,
            STALL_TIME * 100,
        )
        .await;
        assert_eq!(client.read_u8().await.unwrap(), b'H');
    }
}

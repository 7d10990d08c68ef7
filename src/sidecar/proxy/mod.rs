//! An HTTP and HTTPS proxy that makes any crawler keep the bot page's promises.
//!
//! It never passes bytes on unread. It ends each TLS tunnel itself, with a certificate that the crawler trusts.

mod access;
mod authority;
mod body;
mod forward;
mod headers;
mod refusals;

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    http::{HeaderValue, Method, Request, header, uri::Authority as HostAndPort},
    response::{IntoResponse, Response},
};
use hyper::{body::Incoming, service::service_fn, upgrade::OnUpgrade};
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader},
    net::TcpListener,
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower_service::Service;

pub use self::{access::Access, authority::Authority};
use super::{
    Sidecar,
    listener::{accept, converse},
};
use crate::{crawler::open_files_limit, names::parse_url};

/// For the first byte and the TLS handshake in a tunnel.
const HANDSHAKE_TIME: Duration = Duration::from_secs(20);
/// How long new connections wait for a free socket before idle ones are closed.
const CROWDED_TIME: Duration = Duration::from_secs(1);
/// A TLS handshake starts with this byte, and no HTTP request does.
const TLS_HANDSHAKE: u8 = 0x16;

/// A crawler's connection.
struct Socket {
    _permit: OwnedSemaphorePermit,
    /// Asks it to close as soon as it is idle.
    close: CancellationToken,
}

pub struct Proxy {
    sidecar: Sidecar,
    /// The routes of a mirror, for requests that are meant for the proxy itself.
    own_routes: Router,
    authority: Authority,
    access: Access,
    /// Crawlers get a share of the process's sockets. The rest is for sites.
    sockets: Arc<Semaphore>,
    most_sockets: usize,
    connections: TaskTracker,
    stop: CancellationToken,
}

impl Proxy {
    pub fn new(
        sidecar: Sidecar,
        authority: Authority,
        access: Access,
        stop: CancellationToken,
    ) -> Arc<Self> {
        let most_sockets = open_files_limit() * 3 / 8;
        Arc::new(Self {
            own_routes: sidecar.router(),
            sockets: Semaphore::new(most_sockets).into(),
            connections: TaskTracker::new(),
            sidecar,
            authority,
            access,
            most_sockets,
            stop,
        })
    }

    /// Serves until it is stopped, and then until the requests under way have ended.
    pub async fn serve(self: Arc<Self>, mut listener: TcpListener) {
        let mut current = self.stop.child_token();
        loop {
            let next = async {
                (
                    self.free_socket(&mut current).await,
                    accept(&mut listener).await,
                )
            };
            let Some((socket, (stream, _))) = self.stop.run_until_cancelled(next).await else {
                break;
            };
            let (proxy, socket) = (
                self.clone(),
                Arc::new(Socket {
                    _permit: socket,
                    close: current.child_token(),
                }),
            );
            let close = socket.close.clone();
            let service = service_fn(move |request| proxy.clone().answer(request, socket.clone()));
            self.connections
                .spawn(converse(stream, service, true, close));
        }
        drop(listener);
        self.connections.close();
        self.connections.wait().await;
    }

    /// If none comes free, it asks all connections to close as soon as they are idle. `current` is their signal for that.
    async fn free_socket(&self, current: &mut CancellationToken) -> OwnedSemaphorePermit {
        loop {
            match tokio::time::timeout(CROWDED_TIME, self.sockets.clone().acquire_owned()).await {
                Ok(permit) => return permit.expect("the semaphore is never closed"),
                Err(_) => std::mem::replace(current, self.stop.child_token()).cancel(),
            }
        }
    }

    async fn answer(
        self: Arc<Self>,
        mut request: Request<Incoming>,
        socket: Arc<Socket>,
    ) -> Result<Response, Infallible> {
        let Some(target) = request.uri().authority() else {
            return match self.access.admits_to_own_routes(&request) {
                true => self.own_routes.clone().call(request.map(Body::new)).await,
                false => {
                    Ok(super::Problem::from(crate::error::Error::Unauthorized).into_response())
                }
            };
        };
        let Some(user) = self.access.user(request.headers()) else {
            return Ok(refusals::credentials("The proxy needs its password."));
        };
        if request.method() == Method::CONNECT {
            let (target, upgrade) = (target.clone(), hyper::upgrade::on(&mut request));
            let tunnel = self
                .clone()
                .tunnel(upgrade, target, user.into(), socket.close.clone());
            self.connections
                .spawn(async move { (tunnel.await, socket) });
            return Ok(Response::default());
        }
        let url = request.uri().to_string();
        Ok(self.forward(request, &url, &user).await)
    }

    async fn forward(&self, request: Request<Incoming>, url: &str, user: &str) -> Response {
        let (parts, _) = request.into_parts();
        let mut response = forward::forward(&self.sidecar, parts, url, self.access.bot(user)).await;
        // An idle connection must not keep a new one waiting.
        if self.sockets.available_permits() < self.most_sockets / 4 {
            response
                .headers_mut()
                .insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    /// Some clients also tunnel plain HTTP, so the first byte decides. Anything but HTTP ends the connection.
    async fn tunnel(
        self: Arc<Self>,
        upgrade: OnUpgrade,
        target: HostAndPort,
        user: Arc<str>,
        close: CancellationToken,
    ) -> Option<()> {
        let mut stream = BufReader::with_capacity(1, TokioIo::new(upgrade.await.ok()?));
        let first = *tokio::time::timeout(HANDSHAKE_TIME, stream.fill_buf())
            .await
            .ok()?
            .ok()?
            .first()?;
        if first != TLS_HANDSHAKE {
            self.converse_in_tunnel(stream, format!("http://{target}"), user, close)
                .await;
            return Some(());
        }
        let origin = format!("https://{target}");
        let config = self.authority.config_for(&parse_url(&origin).ok()?).await;
        let config = config
            .inspect_err(|error| tracing::warn!(%error, %target, "cannot make a certificate"))
            .ok()?;
        let stream = tokio::time::timeout(HANDSHAKE_TIME, TlsAcceptor::from(config).accept(stream))
            .await
            .ok()?;
        let untrusted = |error: &std::io::Error| tracing::warn!(%error, %target, "TLS with the crawler failed; does it trust ca.pem?");
        self.converse_in_tunnel(stream.inspect_err(untrusted).ok()?, origin, user, close)
            .await;
        Some(())
    }

    /// Every request goes to the tunnel's own origin, whatever its `Host` says.
    async fn converse_in_tunnel(
        self: Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        origin: String,
        user: Arc<str>,
        close: CancellationToken,
    ) {
        let service = service_fn(move |request: Request<Incoming>| {
            let path = request
                .uri()
                .path_and_query()
                .map_or("", |path| path.as_str());
            let url = format!("{origin}/{}", path.strip_prefix('/').unwrap_or(path));
            let (proxy, user) = (self.clone(), user.clone());
            async move { Ok::<_, Infallible>(proxy.forward(request, &url, &user).await) }
        });
        converse(stream, service, true, close).await;
    }
}

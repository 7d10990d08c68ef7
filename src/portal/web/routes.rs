use std::{net::SocketAddr, sync::Arc};

use axum::{
    Router,
    extract::{ConnectInfo, Request},
    handler::Handler,
    http::Method,
    response::Response,
};
use futures_util::{FutureExt, future::BoxFuture};
use tower_service::Service;

type Shortcut = dyn Fn(Request) -> BoxFuture<'static, Response> + Send + Sync;

/// All that a listener answers.
#[derive(Clone)]
pub struct Routes {
    router: Router,
    shortcut: Option<(&'static str, Arc<Shortcut>)>,
}

impl Routes {
    pub fn new(router: Router) -> Self {
        Self {
            router,
            shortcut: None,
        }
    }

    /// Leads a GET of this path past the router, for a handler that takes less time than routing does.
    pub fn with_shortcut<T, S: Clone + Send + Sync + 'static>(
        self,
        path: &'static str,
        handler: impl Handler<T, S>,
        state: S,
    ) -> Self {
        let call = move |request| handler.clone().call(request, state.clone()).boxed();
        Self {
            shortcut: Some((path, Arc::new(call))),
            ..self
        }
    }

    pub fn answer(&self, mut request: Request, peer: SocketAddr) -> BoxFuture<'static, Response> {
        match &self.shortcut {
            Some((path, call))
                if request.method() == Method::GET && request.uri().path() == *path =>
            {
                call(request)
            }
            _ => {
                request.extensions_mut().insert(ConnectInfo(peer));
                self.router
                    .clone()
                    .call(request)
                    .map(|Ok(response)| response)
                    .boxed()
            }
        }
    }
}

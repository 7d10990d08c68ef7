use std::{net::SocketAddr, panic::AssertUnwindSafe, sync::Arc};

use axum::{
    Router,
    extract::{ConnectInfo, Request},
    handler::Handler,
    http::Method,
    response::{IntoResponse, Response},
};
use futures_util::{FutureExt, future::BoxFuture};
use tower_service::Service;

use super::api::Problem;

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

    /// A handler that panics gives a 500. Pages have a layer of their own for that, which renders one.
    pub fn answer(
        &self,
        request: Request,
        peer: SocketAddr,
    ) -> impl Future<Output = Response> + use<> {
        let answer = AssertUnwindSafe(self.route(request, peer)).catch_unwind();
        let failure = |_| Problem::from(anyhow::anyhow!("a handler panicked")).into_response();
        answer.map(move |answer| answer.unwrap_or_else(failure))
    }

    fn route(&self, mut request: Request, peer: SocketAddr) -> BoxFuture<'static, Response> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_is_a_problem_document_behind_the_router_and_past_it() {
        async fn broken() {
            panic!("a bug")
        }
        let routes =
            Routes::new(Router::new().fallback(broken)).with_shortcut("/short", broken, ());
        for path in ["/short", "/long"] {
            let request = Request::get(path).body(Default::default()).unwrap();
            let response = routes.answer(request, ([127, 0, 0, 1], 1).into()).await;
            assert_eq!(response.status(), 500);
            assert_eq!(
                response.headers()["content-type"],
                "application/problem+json"
            );
        }
    }
}

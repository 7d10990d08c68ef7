//! How an area declares its routes and its work. `app` joins all areas, and knows nothing of their insides.

use std::sync::Arc;

use axum::routing::{MethodRouter, get};
use futures_util::{FutureExt, future::BoxFuture};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::{Assets, Router, Web, forms, links};
use crate::portal::{
    auth::sessions,
    platform::{
        Portal, Result, allowance, jobs,
        link::{DeskLink, FixedLink, PublicLink, ROOT},
    },
};

type Step = for<'a> fn(&'a Portal) -> BoxFuture<'a, Result<()>>;
type Task = fn(Arc<Portal>) -> BoxFuture<'static, ()>;

pub struct Area {
    pub routes: fn(&Web, Routes) -> anyhow::Result<Routes>,
    /// These run in order, before the portal answers its first request.
    pub start: &'static [Step],
    pub jobs: &'static [jobs::Kind],
    /// These run until the portal stops.
    pub tasks: &'static [Task],
    /// These delete what has expired, every few minutes.
    pub tidy: &'static [Step],
}

impl Area {
    pub const EMPTY: Self = Self {
        routes: |_, routes| Ok(routes),
        start: &[],
        jobs: &[],
        tasks: &[],
        tidy: &[],
    };
}

/// What all areas share.
pub const AREA: Area = Area {
    routes: |_, routes| Ok(routes.fixed(links::ASSET, get(Assets::serve))),
    tidy: &[
        |portal| sessions::forget_expired(portal).boxed(),
        |portal| forms::forget_expired(portal).boxed(),
        |portal| allowance::forget_expired(portal).boxed(),
    ],
    ..Area::EMPTY
};

/// Routes in groups, each of which gets its own middleware.
#[derive(Default)]
pub struct Routes {
    pub public: Router,
    pub desk: Router,
    pub fixed: Router,
    /// Answers that are rendered and compressed in advance, and so need no middleware.
    pub prepared: Router,
    pub api: OpenApiRouter<Web>,
    pub fleet_api: OpenApiRouter<Web>,
}

impl Routes {
    pub fn public<const N: usize>(mut self, link: PublicLink<N>, page: MethodRouter<Web>) -> Self {
        self.public = self.public.route(link.pattern(), page);
        self
    }

    pub fn desk<const N: usize>(mut self, link: DeskLink<N>, page: MethodRouter<Web>) -> Self {
        let path = Some(link.pattern()).filter(|path| !path.is_empty());
        self.desk = self.desk.route(path.unwrap_or("/"), page);
        self
    }

    pub fn fixed<const N: usize>(mut self, link: FixedLink<N>, page: MethodRouter<Web>) -> Self {
        self.fixed = self.fixed.route(&format!("{ROOT}{}", link.pattern()), page);
        self
    }

    pub fn prepared(mut self, pages: Router) -> Self {
        self.prepared = self.prepared.merge(pages);
        self
    }

    /// An API route that visitors can reach, so that its large bodies count against their limit.
    pub fn api(mut self, route: UtoipaMethodRouter<Web>) -> Self {
        self.api = self.api.routes(route);
        self
    }

    /// API routes that check a worker's or an indexer's token before they read a body.
    pub fn fleet_api(mut self, routes: OpenApiRouter<Web>) -> Self {
        self.fleet_api = self.fleet_api.merge(routes);
        self
    }
}

//! What all pages and API routes share: the frame, extractors, errors and headers.

pub mod api;
mod assets;
mod desk;
mod errors;
pub mod forms;
mod frame;
pub mod headers;
pub mod large_bodies;
mod paging;
mod prepared;
mod render;
mod routes;
mod visitor;

use std::sync::Arc;

pub use assets::Assets;
pub use desk::{Admin, Desk, SIGN_IN_PATH};
pub use errors::render_errors;
pub use forms::{Form, FormState, Next};
pub use frame::{Frame, Text};
pub use headers::{cookie, download};
pub use paging::{Paged, Paging, Search};
pub use prepared::Prepared;
pub use render::{done, render};
pub use routes::Routes;

use super::{
    auth::tokens::TokenCache,
    platform::{Portal, slots::Slots},
};

/// The state of every handler.
#[derive(Clone)]
pub struct Web(Arc<Shared>);

struct Shared {
    portal: Arc<Portal>,
    assets: Assets,
    tokens: TokenCache,
    large_bodies: Slots,
}

pub type Router = axum::Router<Web>;

impl Web {
    pub fn new(portal: Arc<Portal>) -> Self {
        Self(Arc::new(Shared {
            assets: Assets::new(&portal.settings),
            tokens: TokenCache::default(),
            large_bodies: large_bodies::slots(),
            portal,
        }))
    }

    pub fn portal(&self) -> &Arc<Portal> {
        &self.0.portal
    }

    pub fn assets(&self) -> &Assets {
        &self.0.assets
    }
}

impl std::ops::Deref for Web {
    type Target = Portal;

    fn deref(&self) -> &Portal {
        self.portal()
    }
}

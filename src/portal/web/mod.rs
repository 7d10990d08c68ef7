//! What all pages and API routes share: the frame, extractors, errors and headers.

mod area;
mod assets;
pub(crate) mod callers;
mod desk;
mod errors;
pub(crate) mod forms;
mod frame;
pub(crate) mod headers;
pub(crate) mod large_bodies;
pub(super) mod links;
mod paging;
mod prepared;
mod render;
mod visitor;

use std::sync::Arc;

pub use area::{AREA, Area, Routes};
pub use assets::Assets;
pub use desk::{Admin, Desk};
pub use errors::render_errors;
pub use forms::{Form, FormState, Next};
pub use frame::{Frame, Text};
pub use headers::{cookie, download};
pub use paging::{Paged, Paging, Search};
pub use prepared::Prepared;
pub use render::{done, render};
use tokio_util::sync::CancellationToken;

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
    stopping: CancellationToken,
}

pub type Router = axum::Router<Web>;

impl Web {
    pub fn new(portal: Arc<Portal>, stopping: CancellationToken) -> Self {
        Self(Arc::new(Shared {
            assets: Assets::new(&portal.settings),
            tokens: TokenCache::default(),
            large_bodies: large_bodies::slots(),
            portal,
            stopping,
        }))
    }

    pub fn portal(&self) -> &Arc<Portal> {
        &self.0.portal
    }

    /// Cancelled when the portal stops, so that no request goes on waiting.
    pub fn stopping(&self) -> &CancellationToken {
        &self.0.stopping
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

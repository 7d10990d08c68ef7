//! The stylesheet, the script and the icons, in the operator's colour, and the operator's logo.

use std::collections::HashMap;

use axum::{
    extract::{Path, State},
    http::{HeaderMap, header},
    response::Response,
};

use super::{Prepared, Web};
use crate::portal::{
    links,
    platform::{Error, Result, settings::Settings},
};

/// The colour that the files are written in.
const DEFAULT_ACCENT: &str = "#2457d6";

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Files;

/// Maps each file's name to its address and content.
/// The address changes with the content, so browsers may cache a file for good.
pub struct Assets(HashMap<String, (String, Prepared)>);

impl Assets {
    pub(super) fn new(settings: &Settings) -> Self {
        let accent = settings
            .profile
            .operator
            .accent
            .as_deref()
            .unwrap_or(DEFAULT_ACCENT);
        let built_in = Files::iter().filter_map(|name| {
            let file = Files::get(&name)?;
            let body = String::from_utf8_lossy(&file.data).replace(DEFAULT_ACCENT, accent);
            Some((
                name.into_owned(),
                Prepared::new(
                    &format!("{}; charset=utf-8", file.metadata.mimetype()),
                    body.into(),
                ),
            ))
        });
        let logo = settings.logo.iter().map(|logo| {
            // An SVG may style itself, and must not run scripts in our origin.
            let file = Prepared::new(logo.media_type, logo.bytes.clone());
            (
                "logo".to_owned(),
                file.with(
                    header::CONTENT_SECURITY_POLICY,
                    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
                ),
            )
        });
        let with_address = |(name, file): (String, Prepared)| {
            let address = format!("{}?v={}", links::ASSET.of(&name), file.version());
            (
                name,
                (
                    address,
                    file.with(header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
                ),
            )
        };
        Self(built_in.chain(logo).map(with_address).collect())
    }

    pub fn url(&self, name: &str) -> &str {
        &self.0[name].0
    }

    pub fn logo_url(&self) -> &str {
        &self.0.get("logo").unwrap_or(&self.0["icon.svg"]).0
    }

    pub async fn serve(
        State(web): State<Web>,
        Path(name): Path<String>,
        headers: HeaderMap,
    ) -> Result<Response> {
        Ok(web
            .assets()
            .0
            .get(&name)
            .ok_or(Error::NotFound)?
            .1
            .respond(&headers))
    }
}

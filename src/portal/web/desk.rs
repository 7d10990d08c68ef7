use axum::{
    extract::FromRequestParts,
    http::request::Parts,
    response::{IntoResponse, Redirect, Response},
};
use tower_sessions::Session;
use url::form_urlencoded::byte_serialize;

use super::{Frame, Web};
use crate::portal::{
    auth::{sessions, staff::Staff},
    links,
    platform::Error,
};

/// A request by a signed-in member of staff. Anyone else is sent to sign in.
pub struct Desk {
    pub page: Frame,
    pub staff: Staff,
}

impl FromRequestParts<Web> for Desk {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let Ok(mut page) = Frame::from_request_parts(parts, web).await;
        let session = Session::from_request_parts(parts, web).await;
        let session = session.map_err(IntoResponse::into_response)?;
        let staff = sessions::signed_in(web, &session).await;
        let Some(staff) = staff.map_err(IntoResponse::into_response)? else {
            let here = page.address_in(page.language, page.ticket());
            let next: String = byte_serialize(here.as_bytes()).collect();
            return Err(Redirect::to(&format!("{}?next={next}", links::SIGN_IN)).into_response());
        };
        page.staff = Some(staff.clone());
        parts.extensions.insert(staff.clone());
        Ok(Self { page, staff })
    }
}

/// Like [`Desk`], but for admins only. Agents get a 403.
pub struct Admin(pub Desk);

impl FromRequestParts<Web> for Admin {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let desk = Desk::from_request_parts(parts, web).await?;
        if desk.staff.is_admin() {
            Ok(Self(desk))
        } else {
            Err(Error::Forbidden.into_response())
        }
    }
}

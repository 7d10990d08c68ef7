//! The one mechanism behind every form.
//!
//! A form is a type that holds its fields, with an enum for its buttons. [`route`] gives it the rest:
//!
//! - Each POST ends in a redirect, so Back and reload work. A page that must show the input again, with
//!   errors or as the next step, is kept for an hour under a ticket in its address.
//! - Each rendered form carries a random key. Sending the same key and answers twice, as a double click
//!   does, acts once and gives the same result both times. A later repeat is refused once, and says why.
//! - The language switch sends the form, so it keeps every answer.

mod handlers;
mod sent;
mod state;
mod submissions;

use axum::{
    extract::FromRequestParts,
    http::request::Parts,
    response::Response,
    routing::{MethodRouter, get},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::{
    sent::{Upload, action_value},
    state::FormState,
    submissions::forget_expired,
};
use super::Web;
use crate::portal::{
    auth::{sessions::Pass, staff::Staff},
    platform::Result,
};

/// A form's fields. Mark a password `#[serde(skip_serializing)]`, so that it is never kept.
pub trait Form: Default + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What the page needs from the request. This also decides who may use the form.
    type Context: FromRequestParts<Web> + Send + Sync + 'static;
    /// Its buttons. The default is what Enter does.
    type Action: Default + DeserializeOwned + Send + 'static;

    /// The fields that a link's query may fill in.
    const LINKED: &[&str] = &[];
    const TAKES_FILE: bool = false;

    fn attach(&mut self, _file: Upload) {}

    /// Whether a second click should act anew, because the action changes nothing or only looks.
    fn is_repeatable(_action: &Self::Action) -> bool {
        false
    }

    fn show(
        self,
        context: Self::Context,
        form: FormState,
    ) -> impl Future<Output = Result<Response>> + Send;

    /// An error shows the form again, with the fields as they are then.
    fn act(
        &mut self,
        context: &Self::Context,
        action: Self::Action,
    ) -> impl Future<Output = Result<Next>> + Send;

    /// Runs in place of [`act`](Self::act) if the context was refused, as after a sign-in has expired.
    fn turned_away(
        &self,
        _request: &mut Parts,
        _web: &Web,
    ) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }
}

pub fn route<F: Form>() -> MethodRouter<Web> {
    get(handlers::open::<F>).post(handlers::submit::<F>)
}

/// What follows an action.
pub enum Next {
    /// Shows the form again, with its fields as they are now. A second click runs the action again.
    Stay,
    /// Shows the form again after an action that took effect. A double click does not repeat the action.
    Done,
    /// The empty form, with a secret that is shown nowhere else.
    Reveal(String),
    Go(Destination),
    Download(Response),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Destination {
    address: String,
    cookie: Option<String>,
    sign_in: Option<Pass>,
}

impl Next {
    pub fn to(address: impl ToString) -> Self {
        Self::Go(Destination::at(address.to_string()))
    }

    /// `cookie` is the value of a `Set-Cookie` header.
    pub fn with_cookie(address: impl ToString, cookie: String) -> Self {
        Self::Go(Destination {
            cookie: Some(cookie),
            ..Destination::at(address.to_string())
        })
    }

    pub fn signed_in(address: impl ToString, staff: &Staff) -> Self {
        Self::Go(Destination {
            sign_in: Some(Pass::of(staff)),
            ..Destination::at(address.to_string())
        })
    }
}

impl Destination {
    fn at(address: String) -> Self {
        Self {
            address,
            cookie: None,
            sign_in: None,
        }
    }
}

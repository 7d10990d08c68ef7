//! Unsent answers, kept with the session of whoever writes them.

use anyhow::Context;
use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use tower_sessions::Session;

use crate::portal::{
    auth::{sessions, staff},
    platform::{
        Result,
        db::Tx,
        limits::{Activity, Visitor},
    },
    web::Web,
};

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    /// The newest message that the draft's writer had seen.
    pub seen: Option<i64>,
    /// Empty for whoever wrote last.
    pub recipient: String,
    pub copies: Vec<String>,
}

fn key_of(conversation: i64) -> String {
    format!("draft {conversation}")
}

/// Stores a draft in the session, where it survives a new sign-in. An empty draft is removed.
pub async fn keep(session: &Session, conversation: i64, draft: &Draft) -> Result<()> {
    let kept = match draft.text.trim() {
        "" if draft.recipient.is_empty() && draft.copies.is_empty() => {
            session.remove_value(&key_of(conversation)).await.map(drop)
        }
        _ => session.insert(&key_of(conversation), draft).await,
    };
    Ok(kept.context("cannot store the draft")?)
}

/// Saves the draft from a form that arrives after the sign-in has expired, so that the answer is not lost.
/// The form must carry a valid staff mark, so that strangers cannot store anything.
pub async fn rescue(request: &mut Parts, web: &Web, form_mark: &str, draft: &Draft) -> Result<()> {
    if !staff::is_form_mark(web, form_mark).await? {
        return Ok(());
    }
    match <(Visitor, Session, Path<i64>)>::from_request_parts(request, web).await {
        Ok((visitor, session, Path(id))) if web.limits.spend(Activity::SignIn, visitor).is_ok() => {
            keep(&session, id, draft).await
        }
        _ => Ok(()),
    }
}

pub async fn load(session: &Session, conversation: i64) -> Result<Draft> {
    Ok(session
        .get(&key_of(conversation))
        .await
        .context("cannot read the draft")?
        .unwrap_or_default())
}

pub async fn erase(tx: &mut Tx, conversation: i64) -> Result<()> {
    sessions::remove_from_all(tx, &key_of(conversation)).await
}

//! Unsent answers, kept with the session of whoever writes them.

use anyhow::Context;
use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use tower_sessions::Session;

use crate::portal::{
    auth::staff,
    platform::{
        Result,
        db::{Tx, sql},
        limits::{Activity, Visitor},
    },
    web::Web,
};

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    /// The last message that its writer had before them.
    pub seen: Option<i64>,
    /// Empty for whoever wrote last.
    pub recipient: String,
    pub copies: Vec<String>,
}

fn key_of(conversation: i64) -> String {
    format!("draft {conversation}")
}

/// It outlasts a new sign-in. An empty one is dropped.
pub async fn keep(session: &Session, conversation: i64, draft: &Draft) -> Result<()> {
    let kept = match draft.text.trim() {
        "" if draft.recipient.is_empty() && draft.copies.is_empty() => {
            session.remove_value(&key_of(conversation)).await.map(drop)
        }
        _ => session.insert(&key_of(conversation), draft).await,
    };
    Ok(kept.context("cannot store the draft")?)
}

/// For a form that arrives after its sign-in has expired. The answer must not be lost with it, but strangers store nothing.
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
    let key = key_of(conversation);
    let holders = sql("SELECT data FROM sessions WHERE data LIKE $1").bind(format!("%\"{key}\"%"));
    for (stored,) in holders.all::<(String,)>(&mut *tx).await? {
        let mut data: serde_json::Map<_, _> = serde_json::from_str(&stored)?;
        data.remove(&key);
        sql("UPDATE sessions SET data = $2 WHERE data = $1")
            .bind(stored)
            .bind(serde_json::to_string(&data)?)
            .run(tx)
            .await?;
    }
    Ok(())
}

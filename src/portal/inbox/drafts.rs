//! Unsent answers, kept with the session of whoever writes them.

use anyhow::Context;
use tower_sessions::Session;

use crate::portal::platform::{
    Result,
    db::{Tx, sql},
};

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Draft {
    pub text: String,
    /// The last message that its writer had before them.
    pub seen: Option<i64>,
}

fn key_of(conversation: i64) -> String {
    format!("draft {conversation}")
}

/// It outlasts a new sign-in. An empty text drops it.
pub async fn keep(session: &Session, conversation: i64, draft: &Draft) -> Result<()> {
    let kept = match draft.text.trim() {
        "" => session.remove_value(&key_of(conversation)).await.map(drop),
        _ => session.insert(&key_of(conversation), draft).await,
    };
    Ok(kept.context("cannot store the draft")?)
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

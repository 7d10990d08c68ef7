//! The keys with which sites can recognise our requests (Web Bot Auth). No private key leaves the portal.

pub(super) mod directory;
mod key;

use std::{
    sync::{Arc, PoisonError, RwLock},
    time::Duration,
};

use serde::Serialize;

pub use self::key::SigningKey;
use crate::{
    i18n::Message,
    portal::{
        auth::tokens::commit_everywhere,
        platform::{
            Error, Portal, Result,
            audit::{Action, Actor},
            db::{Db, Time, sql},
            random_bytes,
        },
    },
};

/// How long sites may keep our list of keys. A new key signs only after this, unless there is no other.
pub const DIRECTORY_AGE: Duration = Duration::from_secs(3600);
/// Shorter than the wait in [`commit_everywhere`].
const REFRESH_INTERVAL: Duration = Duration::from_millis(150);

/// The oldest first.
#[derive(Default)]
pub struct Keys(Vec<(SigningKey, Time)>);

#[derive(Serialize)]
pub struct KeyState {
    pub id: String,
    pub created_at: Time,
    pub signs: bool,
}

impl Keys {
    pub async fn load(db: &Db) -> Result<Self> {
        let rows = sql("SELECT seed, created_at FROM signing_keys ORDER BY created_at, id");
        let key =
            |(seed, created_at): (Vec<u8>, Time)| Ok((SigningKey::from_seed(&seed)?, created_at));
        Ok(Self(
            rows.all(db)
                .await?
                .into_iter()
                .map(key)
                .collect::<Result<_>>()?,
        ))
    }

    /// As this replica last read them, so that using them needs no query.
    pub fn current(portal: &Portal) -> Arc<Self> {
        portal
            .memory::<RwLock<Arc<Self>>>()
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The newest key that every site can know of by now.
    pub fn signing(&self, now: jiff::Timestamp) -> Option<&SigningKey> {
        let is_known = |(_, created_at): &&(SigningKey, Time)| created_at.0 + DIRECTORY_AGE <= now;
        self.0
            .iter()
            .rfind(is_known)
            .or(self.0.first())
            .map(|(key, _)| key)
    }

    pub fn states(&self, now: jiff::Timestamp) -> Vec<KeyState> {
        let state = |(key, created_at): &(SigningKey, Time)| KeyState {
            id: key.id.clone(),
            created_at: *created_at,
            signs: self
                .signing(now)
                .is_some_and(|signing| signing.id == key.id),
        };
        self.0.iter().map(state).collect()
    }
}

pub(super) async fn refresh(portal: &Portal) -> Result<()> {
    let keys = Arc::new(Keys::load(&portal.db).await?);
    *portal
        .memory::<RwLock<Arc<Keys>>>()
        .write()
        .unwrap_or_else(PoisonError::into_inner) = keys;
    Ok(())
}

/// Never returns. The feed's watcher reports a database that is down.
pub(super) async fn keep_refreshing(portal: Arc<Portal>) {
    loop {
        tokio::time::sleep(REFRESH_INTERVAL).await;
        _ = refresh(&portal).await;
    }
}

/// Returns the new key's id.
pub async fn create(portal: &Portal, actor: &Actor) -> Result<String> {
    let seed = random_bytes::<32>();
    let (id, mut tx) = (SigningKey::from_seed(&seed)?.id, portal.db.begin().await?);
    let insert = sql("INSERT INTO signing_keys (id, seed, created_at) VALUES ($1, $2, $3)");
    insert
        .bind(&id)
        .bind(&seed[..])
        .bind(portal.clock.now())
        .run(&mut tx)
        .await?;
    actor
        .did(portal, &mut tx, Action::KeyCreated, &id, "")
        .await?;
    commit_everywhere(tx).await?;
    Ok(id)
}

pub async fn retire(portal: &Portal, actor: &Actor, id: &str) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    if sql("DELETE FROM signing_keys WHERE id = $1")
        .bind(id)
        .run(&mut tx)
        .await?
        == 0
    {
        return Err(Error::invalid(
            "",
            Message::new("key-unknown").with("id", id),
        ));
    }
    actor
        .did(portal, &mut tx, Action::KeyRetired, id, "")
        .await?;
    commit_everywhere(tx).await
}

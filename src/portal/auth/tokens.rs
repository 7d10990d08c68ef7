//! API tokens for workers and indexers.

use std::{
    sync::{PoisonError, RwLock},
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    i18n::Message,
    portal::platform::{
        Error, Portal, Result, Secret,
        audit::{Action, Actor},
        db::{Query, Time, Tx, sql, stored_as_text},
        input,
    },
};

const CACHE_TIME: Duration = Duration::from_millis(250);
const ROTATION_OVERLAP: Duration = Duration::from_secs(86_400);

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    serde::Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TokenRole {
    /// Asks the gate and reads the exclusion list.
    #[default]
    Worker,
    /// Reads the exclusion list and confirms purges.
    Indexer,
    /// Has no rate limit, as with any token, and no other right. Each claim still needs its proof.
    Hoster,
    /// Adds and retires rented addresses.
    Provisioner,
}

stored_as_text!(TokenRole);

#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
pub struct Token {
    pub id: i64,
    pub name: String,
    pub role: TokenRole,
    pub created_at: Time,
    #[serde(skip)]
    pub revoked_at: Option<Time>,
    /// Set for an indexer.
    #[serde(skip)]
    pub store_id: Option<i64>,
}

/// An indexer's token also needs [`join_store`] in the same transaction.
pub async fn create(
    portal: &Portal,
    tx: &mut Tx,
    actor: &Actor,
    name: &str,
    role: TokenRole,
) -> Result<(Token, Secret)> {
    let name = input::line(name, 100).and_then(|name| input::text(&name, 100));
    let name = name.map_err(|message| Error::invalid("name", message))?;
    let secret = Secret::generate();
    let insert = sql(
        "INSERT INTO api_tokens (name, role, secret_hash, created_at)
                      VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING *",
    );
    let insert = insert
        .bind(&name)
        .bind(role)
        .bind(secret.hash())
        .bind(portal.clock.now());
    let Some(token) = insert.optional(&mut *tx).await? else {
        return Err(Error::invalid(
            "name",
            Message::new("token-name-taken").with("name", name),
        ));
    };
    actor
        .did(portal, tx, Action::TokenCreated, &name, "")
        .await?;
    Ok((token, secret))
}

pub async fn join_store(tx: &mut Tx, token: i64, store: i64) -> Result<()> {
    sql("UPDATE api_tokens SET store_id = $2 WHERE id = $1")
        .bind(token)
        .bind(store)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn revoke_of_store(tx: &mut Tx, store: i64, at: Timestamp) -> Result<()> {
    let revoke =
        sql("UPDATE api_tokens SET revoked_at = $2 WHERE store_id = $1 AND revoked_at IS NULL");
    revoke.bind(store).bind(at).run(tx).await?;
    Ok(())
}

/// Commits a transaction that revokes or replaces a secret, then waits until every replica's token cache has expired.
pub async fn commit_everywhere(tx: Tx) -> Result<()> {
    tx.commit().await?;
    tokio::time::sleep(CACHE_TIME).await;
    Ok(())
}

/// Runs an update of the working token with this name, which the query has as `$1`.
async fn change(
    portal: &Portal,
    tx: &mut Tx,
    (actor, action): (&Actor, Action),
    name: &str,
    update: Query,
) -> Result<()> {
    if update.run(&mut *tx).await? == 0 {
        return Err(Error::invalid(
            "name",
            Message::new("token-unknown").with("name", name),
        ));
    }
    actor.did(portal, tx, action, name, "").await
}

pub async fn revoke(portal: &Portal, actor: &Actor, name: &str) -> Result<()> {
    let revoke =
        sql("UPDATE api_tokens SET revoked_at = $2 WHERE name = $1 AND revoked_at IS NULL");
    let revoke = revoke.bind(name).bind(portal.clock.now());
    let mut tx = portal.db.begin().await?;
    change(portal, &mut tx, (actor, Action::TokenRevoked), name, revoke).await?;
    commit_everywhere(tx).await
}

/// Gives a token a new secret. Unless `ends_now` is set, all its secrets that still work remain valid for one more day.
/// All are kept because, after a second rotation, nobody can tell which secret the workers use.
pub async fn rotate(portal: &Portal, actor: &Actor, name: &str, ends_now: bool) -> Result<Secret> {
    const WORKING: &str = "FROM api_tokens WHERE name = $1 AND revoked_at IS NULL";
    let (secret, now) = (Secret::generate(), portal.clock.now());
    let until = match ends_now {
        true => Timestamp::UNIX_EPOCH,
        false => now + ROTATION_OVERLAP,
    };
    let mut tx = portal.db.begin().await?;
    let ended = sql("DELETE FROM old_secrets WHERE works_until <= $1");
    ended.bind(now).run(&mut tx).await?;
    for keep in [
        format!("UPDATE old_secrets SET works_until = $2 WHERE token_id IN (SELECT id {WORKING})"),
        format!("INSERT INTO old_secrets SELECT secret_hash, id, $2 {WORKING}"),
    ] {
        sql(keep).bind(name).bind(until).run(&mut tx).await?;
    }
    let rotate =
        sql("UPDATE api_tokens SET secret_hash = $2 WHERE name = $1 AND revoked_at IS NULL");
    let rotate = rotate.bind(name).bind(secret.hash());
    change(portal, &mut tx, (actor, Action::TokenRotated), name, rotate).await?;
    commit_everywhere(tx).await?;
    Ok(secret)
}

/// The tokens that work.
pub async fn list(portal: &Portal) -> Result<Vec<Token>> {
    let mut tokens = with_revoked(portal).await?;
    tokens.retain(|token| token.revoked_at.is_none());
    Ok(tokens)
}

pub async fn with_revoked(portal: &Portal) -> Result<Vec<Token>> {
    Ok(sql("SELECT * FROM api_tokens ORDER BY id")
        .all(&portal.db)
        .await?)
}

/// Remembers valid tokens for a moment, so that a worker's question needs no query.
#[derive(Default)]
pub struct TokenCache(RwLock<foldhash::HashMap<[u8; 32], (Caller, Instant)>>);

#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub token: i64,
    /// Set for an indexer.
    store: Option<i64>,
    pub role: TokenRole,
}

impl Caller {
    pub fn store(self) -> Result<i64> {
        self.store.ok_or(Error::Forbidden)
    }

    pub fn actor(self) -> Actor {
        Actor::Token(self.token)
    }
}

impl TokenCache {
    pub async fn authenticate(
        &self,
        portal: &Portal,
        secret: &Secret,
        roles: &[TokenRole],
    ) -> Result<Caller> {
        let (digest, asked_at) = (secret.digest(), Instant::now());
        let cached = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&digest)
            .copied();
        let caller = match cached {
            Some((caller, since)) if asked_at < since + CACHE_TIME => caller,
            _ => {
                let caller = Box::pin(look_up(portal, secret)).await?;
                self.0
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(digest, (caller, asked_at));
                caller
            }
        };
        if roles.contains(&caller.role) {
            Ok(caller)
        } else {
            Err(Error::Forbidden)
        }
    }
}

async fn look_up(portal: &Portal, secret: &Secret) -> Result<Caller> {
    let token =
        sql("SELECT id, store_id, role FROM api_tokens
             WHERE revoked_at IS NULL
               AND (secret_hash = $1 OR id IN (SELECT token_id FROM old_secrets WHERE secret_hash = $1 AND works_until > $2))");
    // A database failure is reported as `Stale`, so that a worker gets the same 503 as for an outdated list.
    let found = token
        .bind(secret.hash())
        .bind(portal.clock.now())
        .optional(&portal.db)
        .await
        .map_err(|_| Error::Stale)?;
    let (token, store, role) = found.ok_or(Error::Unauthorized)?;
    Ok(Caller { token, store, role })
}

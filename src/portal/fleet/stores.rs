//! A store is an index, cache or corpus that holds pages.
//! Indexers act for a store with their API tokens, and the store remains when those tokens are revoked.

use serde::Serialize;

use crate::{
    i18n::Message,
    portal::{
        auth::tokens::{self, TokenRole},
        platform::{
            Error, Portal, Result, Secret,
            audit::{Action, Actor},
            db::{Time, sql},
        },
    },
};

#[derive(Debug, Serialize, sqlx::FromRow)]
pub struct Store {
    #[serde(skip)]
    id: i64,
    pub name: String,
    pub created_at: Time,
    /// Whether the store has a working token. Without a token, no indexer can confirm the store's purges.
    #[sqlx(skip)]
    pub has_token: bool,
}

/// Creates an API token. An indexer's speaks for the store of its name, which is made if there is none.
pub async fn create_token(
    portal: &Portal,
    actor: &Actor,
    name: &str,
    role: TokenRole,
) -> Result<Secret> {
    let mut tx = portal.db.begin().await?;
    let (token, secret) = tokens::create(portal, &mut tx, actor, name, role).await?;
    if role == TokenRole::Indexer {
        let new = sql(
            "INSERT INTO stores (id, name, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        new.bind(token.id)
            .bind(&token.name)
            .bind(token.created_at.0)
            .run(&mut tx)
            .await?;
        let store = sql("SELECT id FROM stores WHERE name = $1 AND retired_at IS NULL");
        let store = store.bind(&token.name).number(&mut tx).await?;
        tokens::join_store(&mut tx, token.id, store).await?;
    }
    tx.commit().await?;
    Ok(secret)
}

/// The stores that are not retired.
pub async fn list(portal: &Portal) -> Result<Vec<Store>> {
    let stores = sql("SELECT * FROM stores WHERE retired_at IS NULL ORDER BY id");
    let (mut stores, tokens) = (
        stores.all::<Store>(&portal.db).await?,
        tokens::list(portal).await?,
    );
    for store in &mut stores {
        store.has_token = tokens.iter().any(|token| token.store_id == Some(store.id));
    }
    Ok(stores)
}

/// For a store that no longer holds pages. Ends its open purges and revokes its token.
pub async fn retire(portal: &Portal, actor: &Actor, name: &str) -> Result<()> {
    let (mut tx, now) = (portal.db.begin().await?, portal.clock.now());
    let retire = sql(
        "UPDATE stores SET retired_at = $2 WHERE name = $1 AND retired_at IS NULL RETURNING id",
    );
    let Some((id,)) = retire
        .bind(name)
        .bind(now)
        .optional::<(i64,)>(&mut tx)
        .await?
    else {
        return Err(Error::invalid(
            "",
            Message::new("store-unknown").with("name", name),
        ));
    };
    tokens::revoke_of_store(&mut tx, id, now).await?;
    actor
        .did(portal, &mut tx, Action::StoreRetired, name, "")
        .await?;
    tokens::commit_everywhere(tx).await
}

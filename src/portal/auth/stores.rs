//! A store is an index, cache or corpus that holds pages. Indexers' tokens speak for it, and it outlives them.

use serde::Serialize;

use super::tokens;
use crate::portal::platform::{
    Error, Portal, Result,
    audit::{Action, Actor},
    db::{Time, Tx, sql},
    i18n::Message,
};

#[derive(Debug, Serialize, sqlx::FromRow)]
pub struct Store {
    pub name: String,
    pub created_at: Time,
    /// Without one, nothing can confirm its purges.
    pub has_token: bool,
}

/// Ties a new token to the store of its name, which is made if there is none.
pub(super) async fn join(tx: &mut Tx, token: i64) -> Result<()> {
    for statement in [
        "INSERT INTO stores (id, name, created_at) SELECT id, name, created_at FROM api_tokens WHERE id = $1 ON CONFLICT DO NOTHING",
        "UPDATE api_tokens SET store_id = (SELECT id FROM stores WHERE stores.name = api_tokens.name AND retired_at IS NULL) WHERE id = $1",
    ] {
        sql(statement).bind(token).run(tx).await?;
    }
    Ok(())
}

/// Those that are not retired.
pub async fn list(portal: &Portal) -> Result<Vec<Store>> {
    let stores = sql("SELECT name, created_at,
                        EXISTS (SELECT 1 FROM api_tokens WHERE store_id = stores.id AND revoked_at IS NULL) AS has_token
                      FROM stores WHERE retired_at IS NULL ORDER BY id");
    Ok(stores.all(&portal.db).await?)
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
    let revoke =
        sql("UPDATE api_tokens SET revoked_at = $2 WHERE store_id = $1 AND revoked_at IS NULL");
    revoke.bind(id).bind(now).run(&mut tx).await?;
    actor
        .did(portal, &mut tx, Action::StoreRetired, name, "")
        .await?;
    tokens::commit_everywhere(tx).await
}

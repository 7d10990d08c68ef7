//! Staff sessions, stored in our own database.

use anyhow::Context;
use async_trait::async_trait;
use serde_json::{Map, Value};
use tower_sessions::{
    Expiry, Session, SessionManagerLayer, SessionStore,
    cookie::{
        SameSite,
        time::{Duration, OffsetDateTime},
    },
    session::{Id, Record},
    session_store,
};

use super::staff::{self, Staff};
use crate::{
    crawler::Clock,
    portal::platform::{
        Portal, Result,
        db::{Db, Json, Query, Tx, sql},
        link::DESK,
        sha256_hex,
    },
};

const STAFF_KEY: &str = "staff";
const ACTIVE_KEY: &str = "active";

pub fn layer(portal: &Portal) -> SessionManagerLayer<Store> {
    let store = Store {
        db: portal.db.clone(),
        clock: portal.clock.clone(),
    };
    SessionManagerLayer::new(store)
        .with_name("botportal_session")
        .with_path(DESK)
        // Strict would withhold the cookie after a click in webmail.
        .with_same_site(SameSite::Lax)
        .with_secure(portal.settings.server.is_https())
        .with_expiry(Expiry::OnInactivity(Duration::days(14)))
}

/// Says who is signed in: a staff id, and the account's `session_epoch` at sign-in.
/// Raising the epoch, as a new password does, ends all earlier sessions.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Pass(i64, i64);

impl Pass {
    pub fn of(staff: &Staff) -> Self {
        Self(staff.id, staff.session_epoch)
    }
}

pub async fn start(session: &Session, pass: Pass) -> Result<()> {
    session
        .cycle_id()
        .await
        .context("cannot renew the session")?;
    let signed_in = session.insert(STAFF_KEY, pass);
    Ok(signed_in.await.context("cannot store the session")?)
}

pub async fn end(session: &Session) -> Result<()> {
    Ok(session.flush().await.context("cannot end the session")?)
}

pub async fn signed_in(portal: &Portal, session: &Session) -> Result<Option<Staff>> {
    let stored = session.get(STAFF_KEY).await;
    let Some(Pass(id, epoch)) = stored.context("cannot read the session")? else {
        return Ok(None);
    };
    let staff = staff::by_id(&portal.db, id).await?;
    let staff = staff.filter(|staff| staff.session_epoch == epoch);
    // A session's expiry is extended only when its content changes. Storing the current hour extends it once an hour.
    if staff.is_some() {
        let hour = portal.clock.now().as_second() / 3600;
        session
            .insert(ACTIVE_KEY, hour)
            .await
            .context("cannot renew the session")?;
    }
    Ok(staff)
}

/// Takes a value out of every session that holds it.
pub async fn remove_from_all(tx: &mut Tx, key: &str) -> Result<()> {
    let all = sql("SELECT id_hash, data FROM sessions")
        .all::<(String, Json<Map<String, Value>>)>(&mut *tx);
    for (id, Json(mut data)) in all.await? {
        if data.remove(key).is_some() {
            let update = sql("UPDATE sessions SET data = $2 WHERE id_hash = $1");
            update
                .bind(id)
                .bind(serde_json::to_string(&data)?)
                .run(tx)
                .await?;
        }
    }
    Ok(())
}

pub async fn forget_expired(portal: &Portal) -> Result<()> {
    let expired = sql("DELETE FROM sessions WHERE expires_at <= $1").bind(portal.clock.now());
    portal.db.write(expired).await?;
    Ok(())
}

#[derive(Debug, Clone)]
pub struct Store {
    db: Db,
    clock: Clock,
}

impl Store {
    async fn write(&self, query: Query, record: &Record) -> session_store::Result<()> {
        let query = query
            .bind(hash(&record.id))
            .bind(serde_json::to_string(&record.data).map_err(backend)?)
            .bind(record.expiry_date.unix_timestamp() * 1000);
        self.db.write(query).await.map(drop).map_err(backend)
    }
}

#[async_trait]
impl SessionStore for Store {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        let insert = sql("INSERT INTO sessions (id_hash, data, expires_at) VALUES ($1, $2, $3)");
        self.write(insert, record).await
    }

    /// Only updates, so that a request in flight cannot undo a sign-out.
    async fn save(&self, record: &Record) -> session_store::Result<()> {
        let update = sql("UPDATE sessions SET data = $2, expires_at = $3 WHERE id_hash = $1");
        self.write(update, record).await
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        let query =
            sql("SELECT data, expires_at FROM sessions WHERE id_hash = $1 AND expires_at > $2");
        let row = query
            .bind(hash(id))
            .bind(self.clock.now())
            .optional::<(Json<_>, i64)>(&self.db);
        let Some((Json(data), expires_at)) = row.await.map_err(backend)? else {
            return Ok(None);
        };
        Ok(Some(Record {
            id: *id,
            data,
            expiry_date: OffsetDateTime::from_unix_timestamp(expires_at / 1000).map_err(backend)?,
        }))
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        let delete = sql("DELETE FROM sessions WHERE id_hash = $1").bind(hash(id));
        self.db.write(delete).await.map(drop).map_err(backend)
    }
}

fn hash(id: &Id) -> String {
    sha256_hex(id.to_string())
}

fn backend(error: impl ToString) -> session_store::Error {
    session_store::Error::Backend(error.to_string())
}

//! The fleet's book of turns. With SQLite there is one portal, which keeps it in memory. Replicas share it in PostgreSQL.

mod in_memory;
mod shared;
mod store;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use jiff::Timestamp;

use self::{in_memory::InMemory, shared::Shared};
use super::workers;
use crate::{
    crawler::{Batch, Fleet, Ledger, PortalError, Reply},
    pacing::{Book, Ruling},
    portal::{
        bots::signing::Keys,
        platform::{Portal, Result, db::Db},
    },
};

const COUNT_INTERVAL: Duration = Duration::from_millis(200);
const TIDY_INTERVAL: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Turns {
    in_memory: InMemory,
    shared: Shared,
    workers: AtomicU32,
    profile: std::sync::OnceLock<String>,
}

fn apply(book: &mut Book, batch: &Batch, now: Timestamp) -> Vec<Ruling> {
    batch.ends.iter().for_each(|end| book.end(end, now));
    batch.held.iter().for_each(|gap| book.hold(*gap, now));
    batch.asks.iter().map(|ask| book.ask(ask, now)).collect()
}

pub async fn exchange(portal: &Portal, batch: &Batch) -> Result<Reply> {
    let turns = portal.memory::<Turns>();
    let rulings = match portal.db {
        _ if batch.asks.is_empty() && batch.ends.is_empty() && batch.held.is_empty() => Vec::new(),
        Db::Sqlite { .. } => turns.in_memory.apply(portal, batch).await,
        Db::Postgres(_) => turns.shared.apply(batch.clone()).await?,
    };
    let (keys, now) = (Keys::current(portal), portal.clock.now());
    let key = keys.signing(now);
    let mut signatures = Vec::new();
    if let Some(key) = key.filter(|_| !batch.sign.is_empty()) {
        let origin = portal
            .settings
            .server
            .origin()
            .origin()
            .ascii_serialization();
        let form = portal.profile().operator.signature_agent;
        signatures.extend(
            batch
                .sign
                .iter()
                .map(|site| key.sign_for_site(site, &origin, form, now)),
        );
    }
    let fleet = Fleet {
        workers: turns.workers.load(Ordering::Relaxed),
        profile: turns
            .profile
            .get_or_init(|| portal.profile().digest())
            .clone(),
        key: key.map(|key| key.id.clone()),
    };
    let back_offs = match batch.back_offs_since {
        // The turns have been granted, so they must not fail with this. The worker asks again.
        Some(since) => store::back_offs(&portal.db, since, now).await.ok(),
        None => None,
    };
    Ok(Reply {
        back_offs,
        rulings,
        signatures,
        fleet,
    })
}

/// The portal's own gate takes its turns as a worker does, without the detour over HTTP.
struct Direct(Arc<Portal>);

impl Ledger for Direct {
    async fn exchange(&self, batch: &Batch) -> Result<Reply, PortalError> {
        let reply = exchange(&self.0, batch).await;
        reply.map_err(|error| PortalError::Refused {
            status: error.status(),
            detail: error.to_string(),
        })
    }
}

pub async fn start(portal: &Portal) -> Result<()> {
    count_workers(portal).await?;
    match portal.db {
        Db::Sqlite { .. } => portal.memory::<Turns>().in_memory.load(portal).await,
        Db::Postgres(_) => Ok(()),
    }
}

async fn count_workers(portal: &Portal) -> Result<()> {
    let count = workers::count_with_lease(portal)
        .await?
        .try_into()
        .unwrap_or(u32::MAX);
    portal
        .memory::<Turns>()
        .workers
        .store(count, Ordering::Relaxed);
    Ok(())
}

/// Never returns. The feed's watcher reports a database that is down.
pub async fn run(portal: Arc<Portal>) {
    let turns = portal.memory::<Turns>();
    let keep_counting = async {
        loop {
            tokio::time::sleep(COUNT_INTERVAL).await;
            _ = count_workers(&portal).await;
        }
    };
    let keep_tidy = async {
        loop {
            tokio::time::sleep(TIDY_INTERVAL).await;
            turns.in_memory.forget_idle(portal.clock.now());
        }
    };
    let own_gate = portal.gate.turns.clone().run(Direct(portal.clone()), false);
    tokio::join!(
        keep_counting,
        keep_tidy,
        own_gate,
        turns.shared.run(&portal)
    );
}

pub async fn forget_idle(portal: &Portal) -> Result<()> {
    store::forget_idle(&portal.db, portal.clock.now()).await
}

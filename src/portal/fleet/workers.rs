//! Which mirrors hold a lease, and how far each has confirmed the list.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::sync::{mpsc, oneshot};

use crate::{
    i18n::Message,
    portal::{
        auth::tokens,
        entries,
        platform::{
            Error, Portal, Result,
            audit::{Action, Actor},
            db::{Query, Time, sql},
        },
    },
};

const SETTLE_INTERVAL: Duration = Duration::from_millis(200);
const SILENT_SECONDS: i64 = 120;
const FORGET_AFTER: Duration = Duration::from_secs(7 * 86_400);

#[derive(Debug, sqlx::FromRow)]
pub struct Worker {
    pub token_id: i64,
    #[sqlx(skip)]
    pub token_name: String,
    /// When its token was revoked.
    #[sqlx(skip)]
    pub revoked_at: Option<Time>,
    pub name: String,
    /// How many changes it has yet to confirm.
    pub behind: i64,
    pub seen_at: Time,
    pub lease_end: Time,
    pub released_at: Option<Time>,
    /// The digest of the profile that it enforces, if it says.
    pub profile: Option<String>,
    #[sqlx(skip)]
    pub has_old_profile: bool,
}

impl Worker {
    /// Whether the worker still holds a lease, which delays purges, although it has gone silent or its token is
    /// revoked.
    pub fn may_be_gone(&self, now: Timestamp) -> bool {
        let is_silent = now.duration_since(self.seen_at.0).as_secs() > SILENT_SECONDS;
        self.lease_end.0 > now && (is_silent || self.revoked_at.is_some())
    }

    /// It lags or has gone silent. A healthy mirror asks at least every minute.
    pub fn needs_attention(&self, now: Timestamp) -> bool {
        let silence = now.duration_since(self.seen_at.0).as_secs();
        self.released_at.is_none()
            && silence < 86_400
            && (self.may_be_gone(now)
                || silence > SILENT_SECONDS
                || self.behind > 0 && silence > 30
                || self.lease_end.0 <= now)
    }
}

/// When every mirror had confirmed a change, and how many there were.
#[derive(Debug, Clone, Copy, serde::Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Confirmation {
    pub at: Time,
    pub mirrors: i64,
}

struct Report {
    token: i64,
    name: String,
    confirmed: i64,
    profile: Option<String>,
    recorded: oneshot::Sender<bool>,
}

/// Records leases. After a change all mirrors ask at once, so their reports share a commit.
pub struct Leases(mpsc::Sender<Report>);

impl Leases {
    pub fn start(portal: Arc<Portal>) -> Self {
        let (sender, mut receiver) = mpsc::channel::<Report>(4096);
        tokio::spawn(async move {
            let mut reports = Vec::new();
            while receiver.recv_many(&mut reports, 4096).await > 0 {
                let recorded = record(&portal, &reports).await;
                let is_recorded = recorded
                    .inspect_err(|error| tracing::error!(%error, "cannot record leases"))
                    .is_ok();
                reports
                    .drain(..)
                    .for_each(|report| _ = report.recorded.send(is_recorded));
            }
        });
        Self(sender)
    }

    /// Records a mirror's lease. This must succeed before the mirror gets its answer, because purges wait only for
    /// mirrors whose lease is recorded.
    pub async fn renew(
        &self,
        token: i64,
        name: String,
        confirmed: i64,
        profile: Option<String>,
    ) -> Result<()> {
        let (recorded, answer) = oneshot::channel();
        _ = self
            .0
            .send(Report {
                token,
                name,
                confirmed,
                profile,
                recorded,
            })
            .await;
        if answer.await == Ok(true) {
            Ok(())
        } else {
            Err(Error::Stale)
        }
    }
}

async fn record(portal: &Portal, reports: &[Report]) -> Result<()> {
    // Each worker gets one row, and the rows are sorted, so that two replicas cannot deadlock.
    let latest: BTreeMap<_, _> = reports
        .iter()
        .map(|report| ((report.token, &report.name), report))
        .collect();
    let rows: Vec<_> = latest
        .into_iter()
        .map(|((token, name), report)| (token, name, report.confirmed, &report.profile))
        .collect();
    let upsert = sql(format!(
        "INSERT INTO workers (token_id, name, confirmed_sequence, profile, seen_at, lease_end)
         SELECT CAST(value ->> 0 AS BIGINT), value ->> 1, CAST(value ->> 2 AS BIGINT), value ->> 3, $2, $3 FROM {} WHERE true
         ON CONFLICT (token_id, name) DO UPDATE SET confirmed_sequence = excluded.confirmed_sequence, profile = excluded.profile,
           seen_at = excluded.seen_at, lease_end = excluded.lease_end, released_at = NULL",
        portal.db.json_items()
    ));
    let now = portal.clock.now();
    portal
        .db
        .write(
            upsert
                .bind(serde_json::to_string(&rows)?)
                .bind(now)
                .bind(now + portal.settings.feed.lease),
        )
        .await?;
    Ok(())
}

fn release_query(portal: &Portal, token: i64, name: &str) -> Query {
    let release =
        "UPDATE workers SET lease_end = $3, released_at = $3 WHERE token_id = $1 AND name = $2";
    sql(release).bind(token).bind(name).bind(portal.clock.now())
}

pub async fn release(portal: &Portal, token: i64, name: &str) -> Result<()> {
    portal.db.write(release_query(portal, token, name)).await?;
    Ok(())
}

/// Staff vouch that a worker no longer runs. One that still reports cannot be released.
pub async fn release_by_hand(portal: &Portal, actor: &Actor, token: i64, name: &str) -> Result<()> {
    let is_meant = |worker: &Worker| {
        worker.token_id == token && worker.name == name && worker.may_be_gone(portal.clock.now())
    };
    let worker = list(portal).await?.into_iter().find(is_meant);
    let worker = worker.ok_or_else(|| Error::invalid("", Message::new("worker-not-gone")))?;
    let (mut tx, subject) = (
        portal.db.begin().await?,
        format!("{} {name}", worker.token_name),
    );
    release_query(portal, token, name).run(&mut tx).await?;
    actor
        .did(portal, &mut tx, Action::WorkerReleased, &subject, "")
        .await?;
    Ok(tx.commit().await?)
}

/// Notes how far all mirrors with a live lease have confirmed.
pub async fn settle(portal: &Portal) -> Result<()> {
    // The head is read before the workers. A mirror that joins after this read starts at this head or a later one.
    let head = entries::head(&portal.db).await?.cursor.sequence;
    let settled = sql("SELECT coalesce(max(sequence), 0) FROM confirmations")
        .number(&portal.db)
        .await?;
    if settled >= head {
        return Ok(());
    }
    let live = sql("SELECT min(confirmed_sequence), count(*) FROM workers WHERE lease_end > $1");
    let (least, mirrors): (Option<i64>, i64) =
        live.bind(portal.clock.now()).one(&portal.db).await?;
    let confirmed = least.map_or(head, |least| least.min(head));
    if confirmed > settled {
        let insert = sql(
            "INSERT INTO confirmations (sequence, at, mirrors) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        portal
            .db
            .write(
                insert
                    .bind(confirmed)
                    .bind(portal.clock.now())
                    .bind(mirrors),
            )
            .await?;
    }
    Ok(())
}

/// Calls [`settle`] for ever. Errors are ignored, because `feed::watch` already logs when the database is down.
pub async fn keep_settling(portal: Arc<Portal>) {
    loop {
        tokio::time::sleep(SETTLE_INTERVAL).await;
        _ = settle(&portal).await;
    }
}

pub(super) async fn confirmation_of(
    portal: &Portal,
    sequence: i64,
) -> Result<Option<Confirmation>> {
    let first = sql("SELECT * FROM confirmations WHERE sequence >= $1 ORDER BY sequence LIMIT 1");
    Ok(first.bind(sequence).optional(&portal.db).await?)
}

/// The last change that all mirrors had confirmed by then.
pub(super) async fn confirmed_by(portal: &Portal, time: Timestamp) -> Result<i64> {
    let last = sql("SELECT coalesce(max(sequence), 0) FROM confirmations WHERE at <= $1");
    Ok(last.bind(time).number(&portal.db).await?)
}

/// Those furthest behind first.
pub async fn list(portal: &Portal) -> Result<Vec<Worker>> {
    let (head, now) = (
        entries::head(&portal.db).await?.cursor.sequence,
        portal.clock.now(),
    );
    let workers = sql("SELECT *, $2 - confirmed_sequence AS behind FROM workers
                       ORDER BY lease_end > $1 DESC, behind DESC, token_id, name LIMIT 1000");
    let mut workers: Vec<Worker> = workers.bind(now).bind(head).all(&portal.db).await?;
    for token in tokens::with_revoked(portal).await? {
        for worker in workers
            .iter_mut()
            .filter(|worker| worker.token_id == token.id)
        {
            (worker.token_name, worker.revoked_at) = (token.name.clone(), token.revoked_at);
        }
    }
    let profile = portal.profile().digest();
    for worker in &mut workers {
        worker.has_old_profile = worker.profile.as_ref().is_some_and(|own| *own != profile);
    }
    workers.sort_by_key(|worker| {
        (
            worker.lease_end.0 <= now,
            -worker.behind,
            worker.token_name.clone(),
        )
    });
    Ok(workers)
}

pub(super) async fn count_with_lease(portal: &Portal) -> Result<i64> {
    let live = sql("SELECT count(*) FROM workers WHERE lease_end > $1");
    Ok(live.bind(portal.clock.now()).number(&portal.db).await?)
}

pub async fn forget_stopped(portal: &Portal) -> Result<()> {
    let stopped =
        sql("DELETE FROM workers WHERE lease_end < $1").bind(portal.clock.now() - FORGET_AFTER);
    portal.db.write(stopped).await?;
    Ok(())
}

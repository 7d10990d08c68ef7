//! The one queue. A job runs at least once, and never in two places at a time.

use std::{collections::HashMap, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::Context;
use futures_util::{FutureExt, future::BoxFuture};
use jiff::Timestamp;
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{
    Portal, Result,
    db::{Tx, sql, stored_as_text},
};

/// A job is stopped after this long, so that it ends before its lease does and another runner can take the job.
const TIME_LIMIT: Duration = Duration::from_secs(55);
const LEASE: Duration = Duration::from_secs(60);
/// A general job that takes longer runs in the slow lane next time.
const SLOW: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(15 * 60);

/// Work that is stored, and done later. An area defines its jobs, and lists their [`Kind`]s.
pub trait Job: Serialize + DeserializeOwned + Send {
    /// It is stored with each queued job, so it must never change.
    const NAME: &str;
    const LANE: Lane;

    /// After an error, the job is tried again.
    fn run(self, portal: &Portal) -> impl Future<Output = Result<Next>> + Send;
}

/// How to run the stored jobs of one type.
#[derive(Clone, Copy)]
pub struct Kind {
    name: &'static str,
    run: for<'a> fn(&'a Portal, &'a str) -> BoxFuture<'a, Result<Next>>,
}

impl Kind {
    pub const fn of<J: Job>() -> Self {
        Self {
            name: J::NAME,
            run: |portal, payload| {
                async { serde_json::from_str::<J>(payload)?.run(portal).await }.boxed()
            },
        }
    }
}

/// A job as it is stored: its name beside its fields.
#[derive(Serialize, Deserialize)]
struct Payload<'a, Fields> {
    job: &'a str,
    #[serde(flatten)]
    fields: Fields,
}

pub(super) fn payload_of<J: Job>(job: &J) -> Result<String> {
    Ok(serde_json::to_string(&Payload {
        job: J::NAME,
        fields: job,
    })?)
}

async fn dispatch(portal: &Portal, kinds: &[Kind], payload: &str) -> Result<Next> {
    let Payload::<IgnoredAny> { job, .. } = serde_json::from_str(payload)?;
    let kind = kinds.iter().find(|kind| kind.name == job);
    (kind.context("this version has no such job")?.run)(portal, payload).await
}

/// Each lane has its own runners, so slow name servers do not hold up mail.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    Mail,
    Mailbox,
    General,
    /// Runs the jobs that were slow last time, so that claims with dead name servers or slow sites delay only each
    /// other.
    Slow,
}

stored_as_text!(Lane);

impl Lane {
    /// Without its mail server, a lane's jobs wait.
    pub fn is_worked(self, portal: &Portal) -> bool {
        match self {
            Self::Mail => portal.smtp.is_some(),
            Self::Mailbox => portal.settings.mail.imap_url.is_some(),
            Self::General | Self::Slow => true,
        }
    }

    fn width(self) -> usize {
        match self {
            Self::Mail => 2,
            Self::Mailbox => 1,
            // These jobs spend their time waiting for other servers.
            Self::General => 512,
            Self::Slow => 256,
        }
    }

    fn after_run_of(self, time: Duration) -> Self {
        match self {
            Self::General | Self::Slow if time > SLOW => Self::Slow,
            Self::Slow => Self::General,
            lane => lane,
        }
    }
}

pub enum Next {
    Done,
    Again(Timestamp),
}

/// Queues a job on the caller's transaction, so that it exists only if its cause does.
pub async fn queue<J: Job>(tx: &mut Tx, job: J, run_at: Timestamp) -> Result<()> {
    insert(tx, J::LANE, payload_of(&job)?, false, run_at).await
}

/// Queues a job unless it is queued already. This is for jobs that repeat for ever, which all replicas share.
pub async fn queue_once<J: Job>(tx: &mut Tx, job: J, run_at: Timestamp) -> Result<()> {
    insert(tx, J::LANE, payload_of(&job)?, true, run_at).await
}

pub(super) async fn insert(
    tx: &mut Tx,
    lane: Lane,
    payload: String,
    is_singleton: bool,
    run_at: Timestamp,
) -> Result<()> {
    let insert = sql(
        "INSERT INTO jobs (lane, payload, singleton, run_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    );
    insert
        .bind(lane)
        .bind(&payload)
        .bind(is_singleton.then_some(&payload))
        .bind(run_at)
        .run(tx)
        .await?;
    Ok(())
}

/// How many jobs failed at their last attempt.
pub async fn failing(portal: &Portal) -> Result<i64> {
    Ok(sql("SELECT count(*) FROM jobs WHERE failures > 0")
        .number(&portal.db)
        .await?)
}

#[derive(sqlx::FromRow)]
struct Due {
    id: i64,
    payload: String,
    run_at: i64,
    failures: i64,
}

/// Runs a lane's jobs until `stop`, then waits for those under way.
pub async fn work(portal: Arc<Portal>, lane: Lane, kinds: Arc<[Kind]>, stop: CancellationToken) {
    let mut tasks = JoinSet::new();
    let mut running = HashMap::new();
    while !stop.is_cancelled() {
        let mut pause = POLL_INTERVAL;
        match take(&portal, lane, &running).await {
            Ok(taken) => {
                for (due, lease_end) in taken {
                    let id = due.id;
                    running.insert(
                        tasks
                            .spawn(run(portal.clone(), lane, due, lease_end, kinds.clone()))
                            .id(),
                        id,
                    );
                }
            }
            Err(error) => {
                tracing::error!(%lane, %error, "cannot take jobs");
                pause *= 10;
            }
        }
        tokio::select! {
            Some(ended) = tasks.join_next_with_id() => {
                running.remove(&ended.map_or_else(|error| error.id(), |(task, ())| task));
            }
            _ = stop.run_until_cancelled(tokio::time::sleep(pause)) => {}
        }
    }
    while tasks.join_next().await.is_some() {}
}

async fn take(
    portal: &Portal,
    lane: Lane,
    running: &HashMap<tokio::task::Id, i64>,
) -> Result<Vec<(Due, Timestamp)>> {
    let mut due: Vec<Due> = sql("SELECT id, payload, run_at, failures FROM jobs
                             WHERE lane = $1 AND run_at <= $2 ORDER BY run_at, id LIMIT $3")
    .bind(lane)
    .bind(portal.clock.now())
    .bind((lane.width() - running.len()) as i64)
    .all(&portal.db)
    .await?;
    // If the clock jumps, a job that still runs here looks due again.
    due.retain(|due| running.values().all(|id| *id != due.id));
    if due.is_empty() {
        return Ok(Vec::new());
    }
    // Every replica locks the jobs in the order of their ids, so that two replicas cannot deadlock.
    due.sort_by_key(|due| due.id);
    let (mut tx, mut taken) = (portal.db.begin().await?, Vec::new());
    let lease_end = portal.clock.now() + LEASE;
    for due in due {
        let lease = sql("UPDATE jobs SET run_at = $3 WHERE id = $1 AND run_at = $2");
        if lease
            .bind(due.id)
            .bind(due.run_at)
            .bind(lease_end)
            .run(&mut tx)
            .await?
            == 1
        {
            taken.push((due, lease_end));
        }
    }
    tx.commit().await?;
    Ok(taken)
}

async fn run(portal: Arc<Portal>, lane: Lane, due: Due, lease_end: Timestamp, kinds: Arc<[Kind]>) {
    let waited = portal
        .clock
        .now()
        .duration_since(lease_end - LEASE)
        .unsigned_abs();
    let attempt = dispatch(&portal, &kinds, &due.payload);
    let attempt = AssertUnwindSafe(attempt).catch_unwind();
    let attempt =
        attempt.map(|ended| ended.unwrap_or_else(|_| Err(anyhow::anyhow!("it panicked").into())));
    let started = tokio::time::Instant::now();
    let outcome = tokio::time::timeout(TIME_LIMIT.saturating_sub(waited), attempt).await;
    let reschedule = |at: Timestamp, failures: i64| {
        let query = sql(
            "UPDATE jobs SET run_at = $3, failures = $4, lane = $5 WHERE id = $1 AND run_at = $2",
        );
        query
            .bind(due.id)
            .bind(lease_end)
            .bind(at)
            .bind(failures)
            .bind(lane.after_run_of(started.elapsed()))
    };
    let record = match outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("timed out").into())) {
        Ok(Next::Done) => sql("DELETE FROM jobs WHERE id = $1").bind(due.id),
        Ok(Next::Again(at)) => reschedule(at, 0),
        Err(error) => {
            let wait = Duration::from_secs(2 << due.failures.min(16)).min(LONGEST_BACK_OFF);
            tracing::warn!(job = due.payload, %error, ?wait, "job failed and will be retried");
            reschedule(portal.clock.now() + wait, due.failures + 1)
        }
    };
    if let Err(error) = portal.db.write(record).await {
        tracing::error!(job = due.payload, %error, "cannot record a job's end, so it will run again");
    }
}

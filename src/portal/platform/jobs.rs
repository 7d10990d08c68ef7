//! The one queue. A job runs at least once, and never in two places at a time.

use std::{collections::HashMap, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures_util::FutureExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{
    Portal, Result,
    db::{Tx, sql, stored_as_text},
};

/// A job is stopped after this long, which is before its lease ends and another may take it.
const TIME_LIMIT: Duration = Duration::from_secs(55);
const LEASE: Duration = Duration::from_secs(60);
/// A general job that takes longer runs in the slow lane next time.
const SLOW: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(15 * 60);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    LookForProof {
        claim: i64,
        round: i64,
    },
    MailOwner {
        mail: i64,
        claim: i64,
        occasion: Occasion,
    },
    MailReply {
        mail: i64,
    },
    MailStaff {
        mail: i64,
        conversation: i64,
        language: String,
    },
    FileMail {
        original: i64,
    },
    PollMailbox,
}

/// Why an owner gets mail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Link,
    /// What the proof will cause has changed since the first mail.
    Changed,
    Closed {
        request: i64,
    },
    Expired,
    LiftedByOther,
    Retired,
}

/// Each lane has its own runners, so slow name servers do not hold up mail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    Mail,
    Mailbox,
    General,
    /// So that claims with dead name servers or slow sites wait only for each other.
    Slow,
}

stored_as_text!(Lane);

impl Lane {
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

impl Job {
    fn lane(&self) -> Lane {
        match self {
            Self::LookForProof { .. } | Self::FileMail { .. } => Lane::General,
            Self::PollMailbox => Lane::Mailbox,
            Self::MailOwner { .. } | Self::MailReply { .. } | Self::MailStaff { .. } => Lane::Mail,
        }
    }
}

pub enum Next {
    Done,
    Again(Timestamp),
}

/// Queues a job on the caller's transaction, so that it exists only if its cause does.
pub async fn queue(tx: &mut Tx, job: &Job, run_at: Timestamp) -> Result<()> {
    insert(tx, job, false, run_at).await
}

/// For a job that repeats for ever: all replicas share one.
pub async fn queue_once(tx: &mut Tx, job: &Job, run_at: Timestamp) -> Result<()> {
    insert(tx, job, true, run_at).await
}

async fn insert(tx: &mut Tx, job: &Job, is_singleton: bool, run_at: Timestamp) -> Result<()> {
    let payload = serde_json::to_string(job)?;
    sql("INSERT INTO jobs (lane, payload, singleton, run_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING").bind(job.lane()).bind(&payload).bind(is_singleton.then_some(&payload)).bind(run_at).run(tx).await?;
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
pub async fn work<Run: Future<Output = Result<Next>> + Send + 'static>(
    portal: Arc<Portal>,
    lane: Lane,
    dispatch: fn(Arc<Portal>, Job) -> Run,
    stop: CancellationToken,
) {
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
                            .spawn(run(portal.clone(), lane, due, lease_end, dispatch))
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
    // In one order, so that two replicas cannot deadlock.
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

async fn run<Run: Future<Output = Result<Next>>>(
    portal: Arc<Portal>,
    lane: Lane,
    due: Due,
    lease_end: Timestamp,
    dispatch: fn(Arc<Portal>, Job) -> Run,
) {
    let waited = portal
        .clock
        .now()
        .duration_since(lease_end - LEASE)
        .unsigned_abs();
    let attempt = async { dispatch(portal.clone(), serde_json::from_str(&due.payload)?).await };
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

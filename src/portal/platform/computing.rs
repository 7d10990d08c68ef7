//! Runs work that keeps the processor busy. Visitors, sign-ins, mail and staff each have their own lane (a limited
//! number of threads), so that one group never waits behind another.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::Semaphore;

use super::{Error, Result, limits::Visitor, slots::Slots};

/// A visitor's work adds no debt if it ends within this time.
const FREE_TIME: Duration = Duration::from_millis(100);
/// Slow work gives a visitor a debt of this many times its duration. The debt shrinks as time passes, and too much debt
/// gets further work refused. In the long run, this limits a visitor to a quarter of a core.
const DEBT_FACTOR: u32 = 4;
const MOST_DEBT: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy)]
pub enum Asker {
    Visitor(Visitor),
    /// Hashing or checking a password. Sign-ins have a rate limit of their own.
    SignIn,
    Mail,
    /// Staff, and holders of API tokens.
    Trusted,
}

impl Asker {
    /// The asker on a public route. `visitor` is `None` if the caller has an API token, and such a caller is trusted.
    pub fn of(visitor: Option<Visitor>) -> Self {
        visitor.map_or(Self::Trusted, Self::Visitor)
    }
}

pub struct Computing {
    waiting: Slots,
    /// When each visitor's debt is paid.
    debts: Arc<Mutex<HashMap<Visitor, Instant>>>,
    visitors: Arc<Semaphore>,
    debtors: Arc<Semaphore>,
    sign_ins: Arc<Semaphore>,
    mail: Arc<Semaphore>,
    trusted: Arc<Semaphore>,
}

impl Default for Computing {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let lane = |width: usize| Arc::new(Semaphore::new(width));
        // At least two, so that one long job never fills a lane.
        let wide = cores.div_ceil(2).max(2);
        Self {
            waiting: Slots::new(64, 512),
            debts: Arc::default(),
            visitors: lane(wide),
            debtors: lane(cores.div_ceil(4)),
            sign_ins: lane(wide),
            mail: lane(1),
            trusted: lane(wide),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Computing {
    /// A visitor's jobs run one at a time. They are refused if too many wait, or if earlier ones took too long.
    pub async fn run<T: Send + 'static>(
        &self,
        asker: Asker,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let visitor = match asker {
            Asker::Visitor(visitor) => visitor,
            Asker::SignIn => return run_in(&self.sign_ins, work).await,
            Asker::Mail => return run_in(&self.mail, work).await,
            Asker::Trusted => return run_in(&self.trusted, work).await,
        };
        let slot = self.waiting.take(visitor)?;
        let turn = slot.turn.clone().lock_owned().await;
        let paid_at = locked(&self.debts).get(&visitor).copied();
        let lane = match paid_at.and_then(|at| at.checked_duration_since(Instant::now())) {
            None => &self.visitors,
            Some(debt) if debt <= MOST_DEBT => &self.debtors,
            Some(debt) => {
                return Err(Error::TooMany {
                    retry_after: debt - MOST_DEBT,
                });
            }
        };
        let debts = self.debts.clone();
        let charged = move || {
            let (_held, started) = ((slot, turn), Instant::now());
            let done = work();
            if started.elapsed() > FREE_TIME {
                let owed_from = paid_at.map_or(started, |at| at.max(started));
                locked(&debts).insert(visitor, owed_from + started.elapsed() * DEBT_FACTOR);
            }
            done
        };
        run_in(lane, charged).await
    }

    pub fn forget_paid_debts(&self) {
        locked(&self.debts).retain(|_, paid_at| *paid_at > Instant::now());
    }
}

async fn run_in<T: Send + 'static>(
    lane: &Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let permit = lane
        .clone()
        .acquire_owned()
        .await
        .map_err(anyhow::Error::from)?;
    let work = tokio::task::spawn_blocking(move || {
        let _held_even_if_the_asker_leaves = permit;
        work()
    });
    Ok(work.await.map_err(anyhow::Error::from)?)
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::join_all};

    use super::*;

    fn visitor(last: u8) -> Visitor {
        Visitor::at([192, 0, 2, last].into())
    }

    #[tokio::test]
    async fn a_visitor_whose_work_never_ends_holds_up_nobody_else() {
        let (computing, gate) = (Computing::default(), Arc::new(Semaphore::new(0)));
        let stuck = |_| {
            let (gate, runtime) = (gate.clone(), tokio::runtime::Handle::current());
            computing.run(Asker::Visitor(visitor(1)), move || {
                runtime.block_on(gate.acquire()).is_ok()
            })
        };
        let mut jobs: Vec<_> = (0..65).map(stuck).map(Box::pin).collect();
        let mut polled = jobs
            .iter_mut()
            .map(|job| tokio::task::unconstrained(job).now_or_never());
        assert!(polled.by_ref().take(64).all(|ended| ended.is_none()));
        assert!(matches!(
            polled.next(),
            Some(Some(Err(Error::TooMany { .. })))
        ));

        for asker in [
            Asker::Visitor(visitor(2)),
            Asker::SignIn,
            Asker::Mail,
            Asker::Trusted,
        ] {
            assert_eq!(computing.run(asker, || 7).await.unwrap(), 7);
        }
        gate.close();
        jobs.pop();
        assert!(join_all(jobs).await.iter().all(Result::is_ok));
    }

    #[tokio::test]
    async fn slow_work_makes_a_debt_and_too_much_debt_is_refused() {
        let (computing, asker) = (Computing::default(), Asker::Visitor(visitor(1)));
        locked(&computing.debts).insert(visitor(1), Instant::now() + MOST_DEBT);
        computing
            .run(asker, || std::thread::sleep(FREE_TIME * 5))
            .await
            .unwrap();
        assert!(matches!(
            computing.run(asker, || ()).await,
            Err(Error::TooMany { .. })
        ));
    }
}

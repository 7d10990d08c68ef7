//! Carries asks and ends to the fleet's book. What gathers while one batch is under way forms the next.

use std::{sync::Arc, time::Duration};

use reqwest::Method;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::{Contact, Signature, Turns, lock};
use crate::{
    crawler::{PortalClient, PortalError, portal_client::json},
    pacing::{Ask, End, Gap, Ruling},
};

/// The most asks, ends or sites to sign for in one batch.
pub const MAX_BATCH: usize = 10_000;
/// A portal that takes longer counts as away.
const ANSWER_TIME: Duration = Duration::from_secs(3);
/// An idle worker sends an empty batch this often, to hear of a new profile and of the fleet's size.
const HEARTBEAT: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(250);

/// The ends are applied first, and then the asks in their order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema), schema(as = TurnBatch))]
#[serde(default)]
pub struct Batch {
    pub ends: Vec<End>,
    /// What is left of the gaps after requests that the worker sent during an outage.
    #[cfg_attr(feature = "portal", schema(value_type = Vec<Vec<i64>>))]
    pub held: Vec<Gap>,
    pub asks: Vec<Ask>,
    /// Asks for the back-offs that have begun since then, in milliseconds since 1970.
    pub back_offs_since: Option<i64>,
    /// Sites to sign for, each as host and port.
    pub sign: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema), schema(as = TurnReply))]
pub struct Reply {
    /// One for each ask.
    pub rulings: Vec<Ruling>,
    /// One for each site, or none if the portal has no key.
    pub signatures: Vec<Signature>,
    pub fleet: Fleet,
    pub back_offs: Option<BackOffs>,
}

/// Every worker learns of these ahead, so that it keeps them during an outage.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct BackOffs {
    /// Each host with the time that is left.
    #[cfg_attr(feature = "portal", schema(value_type = Vec<Vec<i64>>))]
    pub hosts: Vec<Gap>,
    /// The next `back_offs_since`.
    pub until: i64,
}

/// What every worker must know about the whole.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Fleet {
    /// How many hold a lease.
    pub workers: u32,
    /// Changes with anything in the profile that workers enforce.
    pub profile: String,
    /// The id of the key that signs requests.
    pub key: Option<String>,
}

/// The way to the fleet's book.
pub trait Ledger: Send + Sync {
    fn exchange(&self, batch: &Batch) -> impl Future<Output = Result<Reply, PortalError>> + Send;
}

impl Ledger for PortalClient {
    async fn exchange(&self, batch: &Batch) -> Result<Reply, PortalError> {
        json(self.request(Method::POST, "turns/batch").json(batch)).await
    }
}

/// The next batch, and those who wait for its reply. Dropping a sender says that the portal gave none.
#[derive(Default)]
pub(super) struct Pending {
    pub batch: Batch,
    asks: Vec<(Ask, oneshot::Sender<Ruling>)>,
    sign: Vec<(String, oneshot::Sender<Signature>)>,
    flushes: Vec<oneshot::Sender<()>>,
}

impl Turns {
    pub(super) fn queue(&self, add: impl FnOnce(&mut Pending)) {
        add(&mut lock(&self.pending));
        self.has_pending.notify_one();
    }

    /// None at once while the portal is away, since asking would only mean waiting.
    async fn call<T>(&self, add: impl FnOnce(&mut Pending, oneshot::Sender<T>)) -> Option<T> {
        let (sender, receiver) = oneshot::channel();
        match *lock(&self.contact) {
            Contact::Near => self.queue(|pending| add(pending, sender)),
            Contact::Away { .. } | Contact::Lost => return None,
        }
        receiver.await.ok()
    }

    pub(super) async fn ask_the_portal(&self, ask: &Ask) -> Option<Ruling> {
        self.call(|pending, sender| pending.asks.push((ask.clone(), sender)))
            .await
    }

    pub(super) async fn ask_for_signature(&self, authority: &str) -> Option<Signature> {
        self.call(|pending, sender| pending.sign.push((authority.to_owned(), sender)))
            .await
    }

    /// Returns when the portal has heard of all turns that have ended, or has not answered.
    pub async fn flush(&self) {
        self.call(|pending, sender| pending.flushes.push(sender))
            .await;
    }

    /// Never returns. With `has_lease`, the worker goes on by itself while the portal is away, or once this is dropped.
    pub async fn run(self: Arc<Self>, ledger: impl Ledger, has_lease: bool) {
        let _at_the_end = Stopping {
            turns: &self,
            has_lease,
        };
        let mut tidied_at = tokio::time::Instant::now();
        let (mut back_offs_since, mut back_offs_due) = (0, tidied_at);
        loop {
            let is_due = has_lease && back_offs_due <= tokio::time::Instant::now();
            match self
                .send_batch(&ledger, is_due.then_some(back_offs_since))
                .await
            {
                Ok(back_offs) => {
                    if let Some(BackOffs { hosts, until }) = back_offs {
                        let (mut book, now) = (lock(&self.own_book), self.clock.now());
                        hosts
                            .into_iter()
                            .for_each(|Gap(host, wait)| book.close(host, wait, now));
                        (back_offs_since, back_offs_due) =
                            (until, tokio::time::Instant::now() + HEARTBEAT / 2);
                    }
                    if !matches!(
                        std::mem::replace(&mut *lock(&self.contact), Contact::Near),
                        Contact::Near
                    ) {
                        tracing::info!("the portal grants turns again");
                    }
                    _ = tokio::time::timeout(HEARTBEAT, self.has_pending.notified()).await;
                    // Tasks that are ready to run may add to the batch.
                    tokio::task::yield_now().await;
                }
                Err((error, waiting)) => {
                    if matches!(*lock(&self.contact), Contact::Near) {
                        tracing::warn!(%error, "the portal grants no turns");
                    }
                    self.lose_contact(has_lease && !error.is_about_token());
                    drop(waiting);
                    tokio::time::sleep(RETRY.mul_f64(1.0 + fastrand::f64())).await;
                }
            }
            if tidied_at.elapsed() > HEARTBEAT * 10 {
                lock(&self.own_book).forget_idle(self.clock.now());
                tidied_at = tokio::time::Instant::now();
            }
        }
    }

    /// An error comes with those who wait, so that they hear of it only when the contact counts as lost.
    async fn send_batch(
        &self,
        ledger: &impl Ledger,
        back_offs_since: Option<i64>,
    ) -> Result<Option<BackOffs>, (PortalError, impl Send)> {
        let (mut batch, askers, signers, flushes) = self.next_batch();
        let sent_at = self.clock.now();
        (batch.back_offs_since, batch.held) = (back_offs_since, self.gaps_to_report(sent_at));
        let reply = tokio::time::timeout(ANSWER_TIME, ledger.exchange(&batch)).await;
        let is_whole = |reply: Reply| {
            (reply.rulings.len() == askers.len())
                .then_some(reply)
                .ok_or(PortalError::Malformed)
        };
        let reply = match reply
            .unwrap_or(Err(PortalError::Timeout))
            .and_then(is_whole)
        {
            Ok(reply) => reply,
            Err(error) => {
                // The portal must still hear of these, above all of the back-offs.
                let ends = &mut lock(&self.pending).batch.ends;
                ends.splice(..0, batch.ends);
                ends.drain(..ends.len().saturating_sub(MAX_BATCH));
                return Err((error, (askers, signers, flushes)));
            }
        };
        self.fleet.send_if_modified(|fleet| {
            *fleet != reply.fleet && {
                *fleet = reply.fleet;
                true
            }
        });
        (askers.into_iter().zip(reply.rulings)).for_each(|(asker, ruling)| _ = asker.send(ruling));
        (signers.into_iter().zip(reply.signatures))
            .for_each(|(signer, signature)| _ = signer.send(signature));
        // A gap that has begun again since the batch left must be reported again.
        for Gap(key, rest) in batch.held {
            let mut unreported = lock(&self.unreported_gaps);
            if unreported
                .get(&key)
                .is_some_and(|end| *end <= sent_at + Duration::from(rest))
            {
                unreported.remove(&key);
            }
        }
        Ok(reply.back_offs)
    }

    fn gaps_to_report(&self, now: jiff::Timestamp) -> Vec<Gap> {
        let mut unreported = lock(&self.unreported_gaps);
        unreported.retain(|_, end| *end > now);
        let rest = |(key, end): (&_, &jiff::Timestamp)| {
            Gap(*key, end.duration_since(now).unsigned_abs().into())
        };
        unreported.iter().take(MAX_BATCH).map(rest).collect()
    }

    fn next_batch(&self) -> (Batch, Senders<Ruling>, Senders<Signature>, Senders<()>) {
        fn first<T>(items: &mut Vec<T>) -> impl Iterator<Item = T> {
            items.drain(..items.len().min(MAX_BATCH))
        }
        let mut pending = lock(&self.pending);
        // Whoever has stopped waiting has sent its end already, so nothing would end its turn.
        let (asks, askers) = first(&mut pending.asks)
            .filter(|(_, asker)| !asker.is_closed())
            .unzip();
        let (sign, signers) = first(&mut pending.sign).unzip();
        let ends = first(&mut pending.batch.ends).collect();
        if !(pending.asks.is_empty() && pending.sign.is_empty() && pending.batch.ends.is_empty()) {
            self.has_pending.notify_one();
        }
        (
            Batch {
                ends,
                asks,
                sign,
                ..Batch::default()
            },
            askers,
            signers,
            std::mem::take(&mut pending.flushes),
        )
    }

    fn lose_contact(&self, may_go_on: bool) {
        let mut contact = lock(&self.contact);
        *contact = match *contact {
            _ if !may_go_on => Contact::Lost,
            away @ Contact::Away { .. } => away,
            Contact::Near | Contact::Lost => Contact::Away {
                since: self.clock.now(),
                place: fastrand::u32(..self.fleet.borrow().workers.max(1)),
            },
        };
        let mut pending = lock(&self.pending);
        *pending = Pending {
            batch: std::mem::take(&mut pending.batch),
            ..Pending::default()
        };
    }
}

type Senders<T> = Vec<oneshot::Sender<T>>;

struct Stopping<'a> {
    turns: &'a Turns,
    has_lease: bool,
}

impl Drop for Stopping<'_> {
    fn drop(&mut self) {
        self.turns.lose_contact(self.has_lease);
    }
}

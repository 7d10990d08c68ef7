//! A granted turn. Dropping it ends it.

use std::{fmt, str::FromStr, sync::Arc, time::Duration};

use reqwest::{Response, header};
use tokio::sync::OwnedSemaphorePermit;
use url::Url;

use super::{Signature, Turns};
use crate::pacing::{Ask, End, Key, Outcome, retry_after};

pub struct Turn {
    turns: Arc<Turns>,
    /// None once somebody else is to end it.
    end: Option<End>,
    pub signature: Option<Arc<Signature>>,
    _room: Option<OwnedSemaphorePermit>,
}

impl Turn {
    pub(super) fn new(turns: Arc<Turns>, ask: &Ask, room: Option<OwnedSemaphorePermit>) -> Self {
        let end = End {
            turn: ask.turn,
            host: ask.limits.host,
            keys: ask.limits.keys().collect(),
            outcome: None,
        };
        Self {
            turns,
            end: Some(end),
            signature: None,
            _room: room,
        }
    }

    pub(super) fn was_not_granted(mut self) {
        self.end = None;
    }

    /// For a request that another program sends. It reports the ticket when it is done.
    pub fn hand_over(mut self) -> Option<Ticket> {
        self.end
            .take()
            .map(|End { turn, keys, .. }| Ticket { turn, keys })
    }

    pub async fn sign_for(&mut self, url: &Url) {
        self.signature = self.turns.signature_for(url).await;
    }

    /// If the site asks for a break, this gives the time for which its host is closed.
    pub fn note_answer(&mut self, answer: &Response) -> Option<Duration> {
        let text = |name| answer.headers().get(name)?.to_str().ok();
        let asked = || {
            retry_after(
                text(header::RETRY_AFTER)?,
                text(header::DATE),
                self.turns.clock.now(),
            )
        };
        let outcome = Outcome::of_status(answer.status().as_u16(), asked);
        self.note(outcome);
        let host = self
            .end
            .as_ref()
            .filter(|_| matches!(outcome, Outcome::Break(_)))?
            .host;
        self.turns.closed_for(host)
    }

    /// Other workers hear of trouble at once. A good answer counts when the turn ends, since its body may yet fail.
    pub fn note(&mut self, outcome: Outcome) {
        let Some(end) = &mut self.end else { return };
        end.outcome = Some(outcome).filter(|outcome| *outcome == Outcome::Fine);
        if end.outcome.is_none() {
            self.turns.end(End {
                keys: Vec::new(),
                outcome: Some(outcome),
                ..*end
            });
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Some(end) = self.end.take() {
            self.turns.end(end);
        }
    }
}

/// A turn as text. It holds all that is needed to end the turn, so any mirror or replica can take its report.
pub struct Ticket {
    pub turn: i64,
    pub keys: Vec<Key>,
}

impl fmt::Display for Ticket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x}", self.turn)?;
        self.keys
            .iter()
            .try_for_each(|Key(key)| write!(formatter, "-{key:x}"))
    }
}

impl FromStr for Ticket {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |part| u64::from_str_radix(part, 16).map(u64::cast_signed);
        let (turn, keys) = text.split_once('-').unwrap_or((text, ""));
        let keys = keys.split('-').map(|part| number(part).map(Key));
        Ok(Self {
            turn: number(turn)?,
            keys: keys.collect::<Result<_, _>>()?,
        })
    }
}

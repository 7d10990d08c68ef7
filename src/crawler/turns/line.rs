//! Requests with the same limits wait in one line, and only its first asks the portal.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use tokio::sync::OwnedMutexGuard;

use super::lock;
use crate::pacing::Limits;

type Line = Arc<tokio::sync::Mutex<()>>;

/// A line exists only while somebody waits in it. Each has the number of those who do.
#[derive(Default)]
pub(super) struct Lines(Mutex<HashMap<Limits, (Line, u32)>>);

pub(super) struct Place<'a> {
    lines: &'a Lines,
    pub limits: Limits,
    line: Line,
    front: Option<OwnedMutexGuard<()>>,
}

impl Lines {
    pub fn length(&self, limits: &Limits) -> u32 {
        lock(&self.0).get(limits).map_or(0, |(_, length)| *length)
    }

    pub fn join(&self, limits: &Limits) -> Place<'_> {
        let mut lines = lock(&self.0);
        let (line, length) = lines.entry(limits.clone()).or_default();
        *length += 1;
        Place {
            lines: self,
            limits: limits.clone(),
            line: line.clone(),
            front: None,
        }
    }
}

impl Place<'_> {
    pub async fn reach_front(&mut self) {
        self.front = Some(self.line.clone().lock_owned().await);
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut lines = lock(&self.lines.0);
        match lines.get_mut(&self.limits) {
            Some((_, length @ 2..)) => *length -= 1,
            _ => _ = lines.remove(&self.limits),
        }
    }
}

//! What the portal does unasked.

use std::{sync::Arc, time::Duration};

use strum::VariantArray;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::AREAS;
use crate::portal::platform::{
    Error, Portal, Result,
    jobs::{self, Lane},
};

const TIDY_INTERVAL: Duration = Duration::from_secs(600);

pub fn spawn(portal: &Arc<Portal>, tasks: &TaskTracker, stop: &CancellationToken) {
    let kinds: Arc<[_]> = AREAS.iter().flat_map(|area| area.jobs).copied().collect();
    for lane in Lane::VARIANTS.iter().filter(|lane| lane.is_worked(portal)) {
        tasks.spawn(jobs::work(
            portal.clone(),
            *lane,
            kinds.clone(),
            stop.clone(),
        ));
    }
    for task in AREAS.iter().flat_map(|area| area.tasks) {
        tasks.spawn(stop.clone().run_until_cancelled_owned(task(portal.clone())));
    }
    tasks.spawn(
        stop.clone()
            .run_until_cancelled_owned(keep_tidy(portal.clone())),
    );
}

async fn keep_tidy(portal: Arc<Portal>) {
    loop {
        tokio::time::sleep(TIDY_INTERVAL).await;
        if let Err(error) = tidy(&portal).await {
            tracing::warn!(%error, "cannot delete expired data");
        }
    }
}

/// A step that fails does not keep the others from running. Returns the errors of all.
pub async fn tidy(portal: &Portal) -> Result<()> {
    portal.limits.forget_idle();
    portal.computing.forget_paid_debts();
    let mut outcomes = Vec::new();
    for area in &AREAS {
        for step in area.tidy {
            outcomes.push(step(portal).await);
        }
    }
    // The database's log may still hold what retention and owners have erased.
    outcomes.push(portal.db.empty_log().await.map_err(Into::into));
    Error::any_of(outcomes)
}

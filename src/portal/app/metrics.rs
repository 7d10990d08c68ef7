//! Gauges in Prometheus's text format.

use std::sync::Arc;

use axum::{Router, extract::State, routing::get};

use crate::portal::{
    admin::attention,
    inbox::incoming::mailbox,
    platform::{Portal, Result, jobs},
};

pub fn router(portal: Arc<Portal>) -> Router {
    Router::new()
        .route("/metrics", get(metrics))
        .with_state(portal)
}

async fn metrics(State(portal): State<Arc<Portal>>) -> Result<String> {
    let mut gauges = attention::survey(&portal)
        .await?
        .gauges
        .map(|gauge| (gauge.metric, gauge.count))
        .to_vec();
    gauges.push(("entries", portal.mirror.head()?.tally.size));
    gauges.push(("jobs_failing", jobs::failing(&portal).await?));
    gauges.push(("start_time_seconds", portal.started_at.as_second()));
    if let Some(mailbox) = mailbox::state(&portal).await? {
        gauges.push((
            "mailbox_poll_time_seconds",
            mailbox.polled_at.map_or(0, |time| time.0.as_second()),
        ));
    }
    let line = |(name, value)| format!("# TYPE botportal_{name} gauge\nbotportal_{name} {value}\n");
    Ok(gauges.into_iter().map(line).collect())
}

//! What needs attention, as the start page and the metrics both count it.

use crate::portal::{
    claims,
    fleet::{open_purges, workers},
    inbox, links,
    platform::{
        Portal, Result,
        outbox::{self, Troubled},
    },
};

/// Purges and mail are counted up to this, which keeps their queries short.
pub const COUNTED: i64 = 100;

pub struct Gauge {
    pub metric: &'static str,
    pub label: &'static str,
    pub count: i64,
    pub href: String,
    pub is_alarming: bool,
}

pub struct Attention {
    pub gauges: [Gauge; 6],
    pub mail: Vec<Troubled>,
}

pub async fn survey(portal: &Portal) -> Result<Attention> {
    let (inbox, now) = (inbox::counts(portal, None).await?, portal.clock.now());
    let held = claims::held(portal).await?.len();
    let purges = open_purges::list(portal, i64::MAX, COUNTED).await?.len();
    let workers = workers::list(portal)
        .await?
        .iter()
        .filter(|worker| worker.needs_attention(now))
        .count();
    let mail = outbox::troubled(portal, COUNTED).await?;
    #[rustfmt::skip]
    let rows = [
        ("conversations_open", "home-open", inbox.open, links::INBOX.to_string(), false),
        ("conversations_overdue", "home-overdue", inbox.overdue, format!("{}?view=due", links::INBOX), true),
        ("requests_held", "home-held", held as i64, links::CLAIMS.to_string(), false),
        ("purges_open", "home-purges", purges as i64, links::WORKERS.to_string(), false),
        ("workers_troubled", "home-workers", workers as i64, links::WORKERS.to_string(), true),
        ("mail_troubled", "home-mail", mail.len() as i64, "#mail".into(), true),
    ];
    let gauges = rows.map(|(metric, label, count, href, is_alarming)| Gauge {
        metric,
        label,
        count,
        href,
        is_alarming,
    });
    Ok(Attention { gauges, mail })
}

//! What needs attention, as the start page and the metrics both count it.

use crate::portal::{
    claims::carrying_out,
    entries::{open_purges, workers},
    inbox,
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
    pub href: &'static str,
    pub is_alarming: bool,
}

pub struct Attention {
    pub gauges: [Gauge; 6],
    pub mail: Vec<Troubled>,
}

pub async fn survey(portal: &Portal) -> Result<Attention> {
    let (inbox, now) = (inbox::counts(portal, None).await?, portal.clock.now());
    let held = carrying_out::held(portal).await?.len();
    let purges = open_purges::list(portal, i64::MAX, COUNTED).await?.len();
    let workers = workers::list(portal)
        .await?
        .iter()
        .filter(|worker| worker.needs_attention(now))
        .count();
    let mail = outbox::troubled(portal, COUNTED).await?;
    #[rustfmt::skip]
    let rows = [
        ("conversations_open", "home-open", inbox.open, "/bot/admin/inbox", false),
        ("conversations_overdue", "home-overdue", inbox.overdue, "/bot/admin/inbox?view=due", true),
        ("requests_held", "home-held", held as i64, "/bot/admin/claims", false),
        ("purges_open", "home-purges", purges as i64, "/bot/admin/workers", false),
        ("workers_troubled", "home-workers", workers as i64, "/bot/admin/workers", true),
        ("mail_troubled", "home-mail", mail.len() as i64, "#mail", true),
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

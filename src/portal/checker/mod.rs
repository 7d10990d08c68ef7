//! Tests URLs against a site's robots.txt and signals with the engine that workers use.

mod api;
mod area;
mod fetching;
mod form;
mod inspecting;
mod json;
pub(super) mod links;
mod listing;
mod pages;
mod question;
mod report;
mod second_reading;
mod uses_view;
mod view;
mod writing;

pub use area::AREA;
pub use fetching::fetch_all;
pub use question::Question;
pub use report::Report;

use self::question::{MAX_PASTED_BYTES, MAX_SITES, MAX_URLS};
use super::platform::{
    Error, Portal, Result,
    computing::Asker,
    limits::{Activity, Visitor},
};
use crate::i18n::Message;

/// Runs a check for the page or the API. It enforces the limits, and adds what the exclusion list says to the report.
async fn check(
    portal: &Portal,
    visitor: Option<Visitor>,
    urls: &[impl AsRef<str>],
    bot: Option<&str>,
    pasted: Option<Vec<u8>>,
) -> Result<Report> {
    if urls.len() > MAX_URLS {
        return Err(Error::invalid(
            "url",
            Message::new("check-too-many-urls").with("limit", MAX_URLS),
        ));
    }
    if pasted
        .as_ref()
        .is_some_and(|text| text.len() > MAX_PASTED_BYTES)
    {
        return Err(Error::invalid(
            "robots_txt",
            Message::new("check-text-too-large"),
        ));
    }
    let mut question = Question::new(portal.profile(), urls, bot, pasted)?;
    if question.sites().len() > MAX_SITES {
        return Err(Error::invalid(
            "url",
            Message::new("check-too-many-sites").with("limit", MAX_SITES),
        ));
    }
    let spend = |url: &url::Url| {
        let Some(visitor) = visitor else {
            return Ok(());
        };
        portal.limits.spend(Activity::FetchForVisitor, visitor)?;
        portal.limits.spend_on_site(url)
    };
    let sources = fetch_all(&portal.http, &mut question, &spend).await?;
    let now = portal.clock.now();
    let mut report = portal
        .computing
        .run(Asker::of(visitor), move || {
            Report::new(question, sources, now)
        })
        .await??;
    let is_ours = |name: &str| portal.profile().bot(name).is_some();
    portal
        .mirror
        .consult(|list| report.add_exclusions(is_ours, list))?;
    report.inspect(&portal.http, is_ours, &spend, now).await?;
    Ok(report)
}

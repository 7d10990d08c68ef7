//! A worker that fills an index in memory, and an indexer that purges it.

use std::{collections::BTreeMap, sync::Mutex, time::Duration};

use botportal::{
    crawler::{Clock, PortalClient, Worker},
    internals::{Entry, EntrySet, Purging},
    names::parse_url,
};

#[derive(Default, Clone)]
pub struct Page {
    pub is_indexed: bool,
    pub last_attempt: String,
}

pub type Pages = Mutex<BTreeMap<String, Page>>;

pub async fn crawl(worker: &Worker, urls: &[String], pages: &Pages) -> anyhow::Result<()> {
    let fetcher = worker.fetcher("ExampleBot")?;
    loop {
        futures_util::future::join_all(urls.iter().map(async |url| {
            let fetched = fetcher.get(url).await;
            let mut pages = pages.lock().unwrap();
            let page = pages.entry(url.clone()).or_default();
            page.is_indexed |= fetched.is_ok();
            page.last_attempt = fetched.map_or_else(
                |reason| reason.to_string().replace(&format!("{url}: "), ""),
                |_| "fetched".into(),
            );
        }))
        .await;
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

pub async fn purge(portal: PortalClient, pages: &Pages) -> anyhow::Result<()> {
    loop {
        for purge in portal.due_purges(0, 100).await? {
            let (mut list, mut deleted) = (EntrySet::default(), 0);
            list.add(&Entry::removal(purge.target), Default::default());
            for (url, page) in pages.lock().unwrap().iter_mut() {
                if list
                    .status(&parse_url(url)?, None, Clock::default().now())
                    .excluded
                {
                    deleted += u64::from(std::mem::take(&mut page.is_indexed));
                }
            }
            portal.confirm_purge(purge.id, Some(deleted)).await?;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

//! Streams the whole list.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use axum::body::Body;
use tokio::sync::mpsc;

use crate::{
    crawler::{ListCopy, Mirror, Stale},
    exclusions::{Head, Snapshot},
};

/// A download keeps its version of the list in memory.
/// At most this many versions are kept at once, and a download that needs a further version waits.
const MOST_VERSIONS: usize = 4;
const CHUNK_BYTES: usize = 128 << 10;

type Version = (Arc<ListCopy>, Head);

#[derive(Default)]
pub struct Downloads(Mutex<Vec<Weak<Version>>>);

pub struct Download(Arc<Version>);

impl Downloads {
    pub async fn start(&self, mirror: &Mirror) -> Result<Download, Stale> {
        loop {
            if let Some(version) = self.admit(mirror.snapshot()?) {
                return Ok(Download(version));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    fn admit(&self, wanted: Version) -> Option<Arc<Version>> {
        let mut versions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        versions.retain(|version| version.strong_count() > 0);
        let same = versions
            .iter()
            .filter_map(Weak::upgrade)
            .find(|version| version.1 == wanted.1);
        if same.is_some() || versions.len() == MOST_VERSIONS {
            return same;
        }
        let version = Arc::new(wanted);
        versions.push(Arc::downgrade(&version));
        Some(version)
    }
}

impl Download {
    pub fn into_body(self, history_changed: bool, has_provenance: bool) -> Body {
        let (sender, mut chunks) = mpsc::channel(4);
        tokio::task::spawn_blocking(move || {
            self.write_json(history_changed, has_provenance, &sender)
        });
        Body::from_stream(futures_util::stream::poll_fn(move |context| {
            chunks.poll_recv(context)
        }))
    }

    /// Writes one JSON document with one entry per line. A truncated download is invalid JSON, so the client notices.
    fn write_json(
        &self,
        history_changed: bool,
        has_provenance: bool,
        sender: &mpsc::Sender<std::io::Result<Vec<u8>>>,
    ) -> anyhow::Result<()> {
        let (copy, head) = &*self.0;
        let mut chunk = serde_json::to_vec(&Snapshot {
            head: *head,
            history_changed,
        })?;
        chunk.pop();
        chunk.extend(b",\"entries\":[");
        for (index, listed) in copy.entries().listed().enumerate() {
            chunk.extend(if index == 0 { &b"\n"[..] } else { b",\n" });
            let shown = if has_provenance {
                listed
            } else {
                listed.entry.into()
            };
            serde_json::to_writer(&mut chunk, &shown)?;
            if chunk.len() > CHUNK_BYTES {
                let next = Vec::with_capacity(CHUNK_BYTES + 512);
                sender.blocking_send(Ok(std::mem::replace(&mut chunk, next)))?;
            }
        }
        chunk.extend(b"\n]}\n");
        Ok(sender.blocking_send(Ok(chunk))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exclusions::{Cursor, Tally};

    #[test]
    fn downloads_share_a_version_and_a_fifth_version_waits() {
        let downloads = Downloads::default();
        let admit = |sequence| {
            let (cursor, tally) = (Cursor { sequence, stamp: 0 }, Tally::default());
            downloads.admit((Arc::default(), Head { cursor, tally }))
        };
        let mut running = Vec::from([1, 2, 3, 4].map(admit));
        assert!(admit(5).is_none() && admit(4).is_some());
        running.remove(0);
        assert!(admit(5).is_some());
    }
}

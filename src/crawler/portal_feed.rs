//! The list's feed over HTTP.

use std::time::Duration;

use reqwest::{Method, StatusCode};
use tokio::sync::watch;

use super::{
    Feed, Fleet, ListCopy, PortalClient, PortalError,
    portal_client::{json, send},
};
use crate::exclusions::{Changes, Cursor, HandBack, Snapshot};

/// Below the 60 seconds after which proxies commonly give up.
const WAIT_SECONDS: u64 = 25;
const RELEASE_TIME: Duration = Duration::from_secs(5);
/// A URL of 8 KiB, every byte escaped, with room to spare.
const MAX_LINE_BYTES: usize = 1 << 20;

pub(super) struct PortalFeed {
    pub portal: PortalClient,
    /// Tells this process from others with the same token.
    pub worker: String,
    /// The digest of the profile that this worker enforces, for the desk.
    pub profile: String,
    /// News about the fleet ends a wait for changes, so that the follower can act on it.
    pub cut_short: Option<watch::Receiver<Fleet>>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Release {
    /// The portal may have recorded the release, even if no answer came.
    Sent,
    NotSent,
}

impl PortalFeed {
    pub async fn hand_back(&self, vanished: &HandBack) -> Result<(), PortalError> {
        let request = self.portal.request(Method::POST, "exclusions/vanished");
        send(request.json(vanished)).await.map(drop)
    }

    /// Gives the lease back to the portal. A harmless request first checks that the portal is up, because a proxy's 502
    /// to the release itself would not show whether the release arrived.
    pub async fn release(&self) -> Release {
        let ask =
            |method, route: &str| send(self.portal.request(method, route).timeout(RELEASE_TIME));
        if ask(Method::GET, "profile").await.is_err() {
            return Release::NotSent;
        }
        match ask(Method::DELETE, &format!("workers/{}", self.worker)).await {
            Err(PortalError::Transport(error)) if error.is_connect() => Release::NotSent,
            _ => Release::Sent,
        }
    }
}

impl Feed for PortalFeed {
    type Error = PortalError;

    /// The answer is one JSON document with an entry to a line, so it can be read as it arrives.
    async fn whole(&self, cursor: Option<Cursor>) -> Result<(ListCopy, Snapshot), PortalError> {
        let request = self
            .portal
            .request(Method::GET, "exclusions")
            .query(&[("cursor", cursor)])
            .query(&[("provenance", true)]);
        let mut response = send(request.timeout(Duration::from_secs(3600))).await?;
        let (mut pending, mut list) = (Vec::new(), None::<(ListCopy, Snapshot)>);
        while let Some(chunk) = response.chunk().await? {
            pending.extend_from_slice(&chunk);
            let whole_lines = memchr::memrchr(b'\n', &pending).map_or(0, |last| last + 1);
            let text =
                str::from_utf8(&pending[..whole_lines]).map_err(|_| PortalError::Malformed)?;
            for line in text.lines() {
                match (list.take(), line) {
                    (None, _) => {
                        let snapshot: Snapshot = parse(&format!("{line}]}}"))?;
                        list = Some((ListCopy::expecting(snapshot.head.tally), snapshot));
                    }
                    (Some(list), "]}") => return Ok(list),
                    (Some((mut copy, snapshot)), _) => {
                        copy.add(&parse(line.trim_end_matches(','))?);
                        list = Some((copy, snapshot));
                    }
                }
            }
            pending.drain(..whole_lines);
            if pending.len() > MAX_LINE_BYTES {
                break;
            }
        }
        Err(PortalError::Malformed)
    }

    async fn changes(
        &self,
        cursor: Cursor,
        may_wait: bool,
    ) -> Result<Option<Changes>, PortalError> {
        if let Some(mut news) = self.cut_short.clone().filter(|_| may_wait) {
            tokio::select! {
                answer = self.ask_for_changes(cursor, WAIT_SECONDS) => return answer,
                _ = news.changed() => {}
            }
        }
        self.ask_for_changes(cursor, 0).await
    }
}

impl PortalFeed {
    async fn ask_for_changes(
        &self,
        cursor: Cursor,
        wait: u64,
    ) -> Result<Option<Changes>, PortalError> {
        let query = [
            ("cursor", cursor.to_string()),
            ("worker", self.worker.clone()),
            ("profile", self.profile.clone()),
            ("wait", wait.to_string()),
            ("provenance", true.to_string()),
        ];
        let request = self
            .portal
            .request(Method::GET, "exclusions/changes")
            .query(&query);
        match json(request.timeout(Duration::from_secs(wait + 15))).await {
            Err(PortalError::Refused {
                status: StatusCode::GONE,
                ..
            }) => Ok(None),
            answer => answer.map(Some),
        }
    }
}

fn parse<T: serde::de::DeserializeOwned>(line: &str) -> Result<T, PortalError> {
    serde_json::from_str(line).map_err(|_| PortalError::Malformed)
}

//! The portal signs for one site at a time, and a worker uses that signature for a few minutes.

use std::{sync::Arc, time::Duration};

use moka::future::Cache;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::{Contact, Turns, lock};

const MOST_KEPT: u64 = 20_000;

/// The values of the three headers of Web Bot Auth.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "portal", derive(utoipa::ToSchema))]
pub struct Signature {
    /// The id of the key that made it.
    pub key: String,
    pub agent: String,
    pub input: String,
    pub signature: String,
}

impl Signature {
    /// How long a worker may go on sending one. The signature itself is valid for longer.
    pub const USED_FOR: Duration = Duration::from_secs(180);

    pub fn headers(&self) -> [(&'static str, &str); 3] {
        [
            ("Signature-Agent", &self.agent),
            ("Signature-Input", &self.input),
            ("Signature", &self.signature),
        ]
    }
}

/// By host and port, each with the time at which it was asked for.
pub(super) struct Signatures(Cache<String, (Arc<Signature>, jiff::Timestamp)>);

impl Default for Signatures {
    fn default() -> Self {
        Self(
            Cache::builder()
                .max_capacity(MOST_KEPT)
                .time_to_live(Signature::USED_FOR)
                .build(),
        )
    }
}

impl Turns {
    /// None if the portal has no key. None while it is away too, since the key may have been retired meanwhile.
    pub(super) async fn signature_for(&self, url: &Url) -> Option<Arc<Signature>> {
        let key = self.fleet.borrow().key.clone()?;
        matches!(*lock(&self.contact), Contact::Near).then_some(())?;
        let (authority, now) = (
            &url[Position::BeforeHost..Position::AfterPort],
            self.clock.now(),
        );
        // The cache's own clock stands still while the machine sleeps.
        match self.signatures.0.get(authority).await {
            Some((kept, at)) if kept.key == key && now < at + Signature::USED_FOR => Some(kept),
            _ => {
                let signature = Arc::new(self.ask_for_signature(authority).await?);
                self.signatures
                    .0
                    .insert(authority.to_owned(), (signature.clone(), now))
                    .await;
                Some(signature)
            }
        }
    }
}

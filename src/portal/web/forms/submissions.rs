//! What became of each sent form. It is in the database, so that every replica finds it.
//!
//! An outcome can hold a private link, a token or a pasted log. So it is encrypted with its ticket,
//! which only the browser has.

use std::time::Duration;

use anyhow::anyhow;
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::portal::platform::{
    Portal, Result, Secret,
    db::{Time, sql, stored_as_text},
};

/// After this, the same form sent again is no double click. The action may have been undone meanwhile.
const DOUBLE_CLICK: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Stage {
    Running,
    /// The action took effect, and a second click gets its outcome.
    Done,
    /// The action took effect too long ago for a repeat to be a double click.
    /// This stage is never stored: `find` reports it for an old `Done`.
    Past,
    /// No action took effect, and only the page to show is kept. A second click runs the action again.
    Shown,
}

stored_as_text!(Stage);

impl Stage {
    fn lifetime(self) -> Duration {
        Duration::from_secs(match self {
            Self::Running | Self::Done | Self::Past => 600,
            Self::Shown => 3600,
        })
    }
}

#[derive(Clone)]
pub(super) struct Submission {
    pub ticket: Secret,
    /// The path of the form's page, without the language. The outcome can be decrypted only for this path.
    pub place: String,
}

impl Submission {
    fn key(&self) -> Result<RandomizedNonceKey> {
        let key = Sha256::new_with_prefix("key").chain_update(self.ticket.reveal());
        let key = RandomizedNonceKey::new(&AES_256_GCM, &key.finalize());
        Ok(key.map_err(|_| anyhow!("cannot make a form's key"))?)
    }

    /// How far it has come, and its outcome once it has one.
    pub async fn find<T: DeserializeOwned>(
        &self,
        portal: &Portal,
    ) -> Result<Option<(Stage, Option<T>)>> {
        let now = portal.clock.now();
        let found = sql(
            "SELECT stage, expires_at, sealed FROM submissions WHERE ticket_hash = $1 AND expires_at > $2",
        );
        let found = found.bind(self.ticket.hash()).bind(now);
        let found = found.optional::<(Stage, Time, Vec<u8>)>(&portal.db).await?;
        Ok(found.map(|(stage, expires_at, sealed)| {
            let is_past =
                stage == Stage::Done && now > expires_at.0 - stage.lifetime() + DOUBLE_CLICK;
            (
                if is_past { Stage::Past } else { stage },
                self.unseal(sealed),
            )
        }))
    }

    fn unseal<T: DeserializeOwned>(&self, mut sealed: Vec<u8>) -> Option<T> {
        let nonce = sealed.split_off(sealed.len().checked_sub(NONCE_LEN)?);
        let nonce = Nonce::try_assume_unique_for_key(&nonce).ok()?;
        let key = self.key().ok()?;
        let json = key.open_in_place(nonce, Aad::from(&self.place), &mut sealed);
        serde_json::from_slice(json.ok()?).ok()
    }

    /// Reserves the submission for this click. Returns false if another click is running the action or has run it.
    pub async fn reserve(&self, portal: &Portal) -> Result<bool> {
        let now = portal.clock.now();
        let reserve = sql("INSERT INTO submissions (ticket_hash, stage, sealed, expires_at) VALUES ($1, 'running', $2, $3)
                           ON CONFLICT (ticket_hash) DO UPDATE SET stage = 'running', expires_at = $3
                           WHERE submissions.stage = 'shown' OR submissions.expires_at <= $4")
        .bind(self.ticket.hash())
        .bind(b"".as_slice())
        .bind(now + Stage::Running.lifetime())
        .bind(now);
        Ok(portal.db.write(reserve).await? == 1)
    }

    pub async fn record(&self, portal: &Portal, stage: Stage, mut json: Vec<u8>) -> Result<()> {
        let nonce = (self.key()?).seal_in_place_append_tag(Aad::from(&self.place), &mut json);
        json.extend(
            nonce
                .map_err(|_| anyhow!("cannot encrypt a form"))?
                .as_ref(),
        );
        let record = sql("INSERT INTO submissions (ticket_hash, stage, sealed, expires_at) VALUES ($1, $2, $3, $4)
                          ON CONFLICT (ticket_hash) DO UPDATE SET stage = $2, sealed = $3, expires_at = $4")
        .bind(self.ticket.hash())
        .bind(stage)
        .bind(json.as_slice())
        .bind(portal.clock.now() + stage.lifetime());
        portal.db.write(record).await?;
        Ok(())
    }

    pub async fn release(&self, portal: &Portal) -> Result<()> {
        let release = sql("DELETE FROM submissions WHERE ticket_hash = $1 AND stage = 'running'");
        portal.db.write(release.bind(self.ticket.hash())).await?;
        Ok(())
    }
}

pub async fn forget_expired(portal: &Portal) -> Result<()> {
    let expired = sql("DELETE FROM submissions WHERE expires_at <= $1").bind(portal.clock.now());
    portal.db.write(expired).await?;
    Ok(())
}

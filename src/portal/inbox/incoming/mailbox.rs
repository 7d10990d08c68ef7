//! Polls an IMAP folder. It is opened read-only, and flags play no part, so it stays as it was.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    MAX_MAIL_BYTES,
    connection::{RefusedSignIn, Session, examine, fetch, search, sign_in},
};
use crate::portal::platform::{
    Portal, Result,
    db::{Json, Time, sql},
    jobs::{self, Job, Lane, Next},
    settings::Mail,
    sha256_hex, with_causes,
};

const ANSWER_TIME: Duration = Duration::from_secs(10);
const DOWNLOAD_TIME: Duration = Duration::from_secs(30);
/// With a backlog, a poll ends after this and the next begins at once.
const POLL_TIME: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Position {
    uid_validity: Option<u32>,
    last_uid: u32,
    /// Seen in the folder, and not stored yet.
    pending: VecDeque<u32>,
}

#[derive(sqlx::FromRow)]
pub struct MailboxState {
    position: Json<Position>,
    first_started_at: Time,
    refusals: i64,
    paused_until: Option<Time>,
    /// The last poll that went well.
    pub polled_at: Option<Time>,
    pub error: Option<String>,
}

/// Identifies a mailbox by its server, account, folder and start date. Changing the password keeps the key.
fn key(url: &Url, mail: &Mail) -> String {
    sha256_hex(format!(
        "{:?}",
        (
            url.host_str(),
            url.username(),
            &mail.imap_folder,
            mail.imap_since
        )
    ))
}

pub async fn schedule(portal: &Portal) -> Result<()> {
    let Some(url) = &portal.settings.mail.imap_url else {
        return Ok(());
    };
    let mut tx = portal.db.begin().await?;
    // A restart may bring the right password, so it ends a pause.
    let insert = sql(
        "INSERT INTO mailboxes (name_hash, position, first_started_at) VALUES ($1, $2, $3)
         ON CONFLICT (name_hash) DO UPDATE SET refusals = 0, paused_until = NULL",
    );
    let insert = insert
        .bind(key(url, &portal.settings.mail))
        .bind(serde_json::to_string(&Position::default())?);
    insert.bind(portal.clock.now()).run(&mut tx).await?;
    jobs::queue_once(&mut tx, PollMailbox {}, portal.clock.now()).await?;
    Ok(tx.commit().await?)
}

#[derive(Serialize, Deserialize)]
pub struct PollMailbox {}

impl Job for PollMailbox {
    const NAME: &str = "poll_mailbox";
    const LANE: Lane = Lane::Mailbox;

    async fn run(self, portal: &Portal) -> Result<Next> {
        poll(portal).await
    }
}

pub async fn state(portal: &Portal) -> Result<Option<MailboxState>> {
    let key = portal
        .settings
        .mail
        .imap_url
        .as_ref()
        .map(|url| key(url, &portal.settings.mail));
    Ok(sql("SELECT * FROM mailboxes WHERE name_hash = $1")
        .bind(key)
        .optional(&portal.db)
        .await?)
}

async fn within<T, E: Into<anyhow::Error>>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> anyhow::Result<T> {
    let done = tokio::time::timeout(limit, work).await;
    done.map_err(|_| anyhow!("the server did not answer in time"))?
        .map_err(Into::into)
}

/// Signs in and opens the folder, and gives its UIDVALIDITY.
pub async fn open(url: &Url, mail: &Mail) -> anyhow::Result<(Session, Option<u32>)> {
    let open = async {
        let mut session = sign_in(url).await?;
        let uid_validity = examine(&mut session, &mail.imap_folder).await?;
        anyhow::Ok((session, uid_validity))
    };
    within(ANSWER_TIME, open).await
}

async fn poll(portal: &Portal) -> Result<Next> {
    let mail = &portal.settings.mail;
    let (url, state) = mail
        .imap_url
        .as_ref()
        .zip(state(portal).await?)
        .context("no mailbox is set")?;
    if state
        .paused_until
        .is_some_and(|until| portal.clock.now() < until.0)
    {
        return Ok(Next::Again(portal.clock.now() + mail.imap_interval));
    }
    let mut poll = Poll {
        portal,
        key: key(url, mail),
        since: mail.imap_since.unwrap_or(state.first_started_at.0),
        position: state.position.0,
    };
    let polled = poll.run(url).await;
    let (now, error) = (portal.clock.now(), polled.as_ref().err().map(with_causes));
    if error != state.error && error.is_some() {
        tracing::warn!(error, "cannot poll the mailbox");
    }
    let is_refused = polled
        .as_ref()
        .is_err_and(|error| error.is::<RefusedSignIn>());
    let refusals = if is_refused { state.refusals + 1 } else { 0 };
    let pause = (mail.imap_interval * (1 << refusals.min(16))).min(LONGEST_PAUSE);
    let record = sql("UPDATE mailboxes SET error = $2, polled_at = coalesce($3, polled_at), refusals = $4, paused_until = $5
                      WHERE name_hash = $1");
    let record = record
        .bind(&poll.key)
        .bind(&error)
        .bind(polled.is_ok().then_some(now));
    portal
        .db
        .write(
            record
                .bind(refusals)
                .bind(is_refused.then_some(now + pause)),
        )
        .await?;
    let has_backlog = polled.is_ok() && !poll.position.pending.is_empty();
    Ok(Next::Again(if has_backlog {
        now
    } else {
        now + mail.imap_interval
    }))
}

struct Poll<'a> {
    portal: &'a Portal,
    key: String,
    since: Timestamp,
    position: Position,
}

impl Poll<'_> {
    async fn run(&mut self, url: &Url) -> anyhow::Result<()> {
        let (mut session, uid_validity) = open(url, &self.portal.settings.mail).await?;
        // A new UIDVALIDITY means that the server has renumbered its mail, so polling starts over.
        // Mail that is already stored is recognised by its fingerprint.
        if uid_validity != self.position.uid_validity {
            self.position = Position {
                uid_validity,
                ..Position::default()
            };
        }
        self.find_new(&mut session).await?;
        let (started, mut failed) = (Instant::now(), Vec::new());
        for _ in 0..self.position.pending.len() {
            // The mail moves to the back of the queue before it is fetched.
            // If it hangs this poll, the next poll starts with the other mails.
            let uid = self.position.pending[0];
            self.position.pending.rotate_left(1);
            self.save().await?;
            match within(DOWNLOAD_TIME, self.store(&mut session, uid)).await? {
                true => _ = self.position.pending.pop_back(),
                false => failed.push(uid),
            }
            if started.elapsed() > POLL_TIME {
                break;
            }
        }
        self.save().await?;
        _ = within(Duration::from_secs(2), session.logout()).await;
        ensure!(
            failed.is_empty(),
            "the server does not hand over the mail with the UIDs {failed:?}; it will be tried again"
        );
        Ok(())
    }

    async fn find_new(&mut self, session: &mut Session) -> anyhow::Result<()> {
        let Position {
            last_uid, pending, ..
        } = &mut self.position;
        let first = pending
            .iter()
            .copied()
            .min()
            .unwrap_or(last_uid.saturating_add(1));
        // The search starts a day early, because IMAP's SINCE compares only dates, in the server's time zone.
        let day_before = (self.since - Duration::from_secs(86_400)).strftime("%-d-%b-%Y");
        let found = within(
            ANSWER_TIME,
            search(session, &format!("UID {first}:* SINCE {day_before}")),
        )
        .await?;
        pending.retain(|uid| found.contains(uid));
        let mut new: Vec<_> = found.into_iter().filter(|uid| uid > last_uid).collect();
        new.sort_unstable();
        *last_uid = new.last().copied().unwrap_or(*last_uid);
        pending.extend(new);
        Ok(())
    }

    /// False if the server refuses this one mail.
    async fn store(&self, session: &mut Session, uid: u32) -> anyhow::Result<bool> {
        let Some(facts) = fetch(session, uid, "(RFC822.SIZE INTERNALDATE)")
            .await?
            .into_iter()
            .find(|facts| facts.size.is_some())
        else {
            return Ok(false);
        };
        if facts
            .internal_date()
            .is_some_and(|arrived| arrived.timestamp() < self.since.as_second())
        {
            return Ok(true);
        }
        let is_too_large = facts
            .size
            .is_some_and(|size| size as usize > MAX_MAIL_BYTES);
        let parts = fetch(
            session,
            uid,
            if is_too_large {
                "BODY.PEEK[HEADER]"
            } else {
                "BODY.PEEK[]"
            },
        )
        .await?;
        let Some(raw) = parts.iter().find_map(|part| {
            if is_too_large {
                part.header()
            } else {
                part.body()
            }
        }) else {
            return Ok(false);
        };
        if is_too_large {
            let notice = b"[This mail is larger than the limit of 50 MB. Read it in the mailbox.]";
            super::ingest(
                self.portal,
                &[
                    raw.trim_ascii_end(),
                    b"\r\nContent-Type: text/plain\r\nContent-Transfer-Encoding: 7bit\r\n\r\n",
                    notice,
                ]
                .concat(),
            )
            .await?;
        } else {
            super::ingest(self.portal, raw).await?;
        }
        Ok(true)
    }

    async fn save(&self) -> Result<()> {
        let update =
            sql("UPDATE mailboxes SET position = $2 WHERE name_hash = $1 AND position <> $2");
        self.portal
            .db
            .write(
                update
                    .bind(&self.key)
                    .bind(serde_json::to_string(&self.position)?),
            )
            .await?;
        Ok(())
    }
}

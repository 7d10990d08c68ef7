//! What the portal does unasked.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::portal::{
    admin::privacy,
    auth::sessions,
    claims, entries,
    inbox::{
        self,
        incoming::{self, mailbox},
    },
    platform::{
        Error, Portal, Result, allowance,
        jobs::{self, Job, Lane, Next},
        outbox,
    },
    web::forms,
};

const TIDY_INTERVAL: Duration = Duration::from_secs(600);

pub fn spawn(portal: &Arc<Portal>, tasks: &TaskTracker, stop: &CancellationToken) {
    let lanes = [
        Some(Lane::General),
        Some(Lane::Slow),
        portal
            .settings
            .mail
            .imap_url
            .is_some()
            .then_some(Lane::Mailbox),
        portal.smtp.is_some().then_some(Lane::Mail),
    ];
    for lane in lanes.into_iter().flatten() {
        tasks.spawn(jobs::work(portal.clone(), lane, dispatch, stop.clone()));
    }
    for endless in [
        entries::feed::watch(portal.clone()).boxed(),
        entries::feed::keep_whole(portal.clone()).boxed(),
        entries::workers::keep_settling(portal.clone()).boxed(),
        keep_tidy(portal.clone()).boxed(),
    ] {
        tasks.spawn(stop.clone().run_until_cancelled_owned(endless));
    }
}

async fn dispatch(portal: Arc<Portal>, job: Job) -> Result<Next> {
    let portal = &*portal;
    match job {
        Job::LookForProof { claim, round } => {
            return claims::looking::keep_looking(portal, claim, round).await;
        }
        Job::MailOwner {
            mail,
            claim,
            occasion,
        } => {
            outbox::deliver(
                portal,
                mail,
                claims::mail::letter(portal, mail, claim, occasion),
            )
            .await?
        }
        Job::PollMailbox => return mailbox::poll(portal).await,
        Job::FileMail { original } => incoming::file_again(portal, original).await?,
        Job::MailStaff {
            mail,
            conversation,
            language,
        } => {
            let letter = inbox::notices::letter(portal, conversation, &language);
            outbox::deliver(portal, mail, async { Ok(Some(letter)) }).await?;
        }
        Job::MailReply { mail } => {
            outbox::deliver(portal, mail, inbox::replies::letter(portal, mail)).await?
        }
    }
    Ok(Next::Done)
}

async fn keep_tidy(portal: Arc<Portal>) {
    loop {
        tokio::time::sleep(TIDY_INTERVAL).await;
        if let Err(error) = tidy(&portal).await {
            tracing::warn!(%error, "cannot delete expired data");
        }
    }
}

/// A step that fails does not keep the others from running. Returns the errors of all.
pub async fn tidy(portal: &Portal) -> Result<()> {
    portal.limits.forget_idle();
    portal.computing.forget_paid_debts();
    let steps = [
        privacy::apply_retention(portal).await,
        sessions::forget_expired(portal).await,
        forms::forget_expired(portal).await,
        entries::workers::forget_stopped(portal).await,
        entries::imports::delete_leftovers(portal).await,
        entries::vanished::forget_settled(portal).await,
        allowance::forget_expired(portal).await,
        // For what retention and owners have erased.
        portal.db.empty_log().await.map_err(Into::into),
    ];
    Error::any_of(steps)
}

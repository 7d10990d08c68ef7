//! Mail that tells staff of a new message.

use serde::{Deserialize, Serialize};

use super::{Conversation, ConversationState};
use crate::{
    i18n::{Language, Message},
    portal::{
        auth::staff,
        links,
        platform::{
            Portal, Result, allowance,
            db::Tx,
            jobs::{Job, Lane, Next},
            outbox::{self, Letter},
        },
    },
};

/// Marks notices in the outbox.
pub const TOPIC: &str = "notice";
/// The backstop against a loop with a responder that does not mark its mail.
const DAILY_NOTICES_PER_STAFF: i64 = 100;

#[derive(Serialize, Deserialize)]
pub struct MailStaff {
    mail: i64,
    conversation: i64,
    language: String,
}

impl Job for MailStaff {
    const NAME: &str = "mail_staff";
    const LANE: Lane = Lane::Mail;

    async fn run(self, portal: &Portal) -> Result<Next> {
        let letter = letter(portal, self.conversation, &self.language);
        outbox::deliver(portal, self.mail, async { Ok(Some(letter)) }).await
    }
}

pub(super) async fn notify_staff(
    portal: &Portal,
    tx: &mut Tx,
    conversation: &Conversation,
) -> Result<()> {
    if conversation.state != ConversationState::Open {
        return Ok(());
    }
    for staff in staff::list(&mut *tx)
        .await?
        .into_iter()
        .filter(|staff| staff.disabled_at.is_none())
    {
        if let Some(language) = staff.notice_language
            && allowance::spend(
                portal,
                tx,
                &format!("notice to {}", staff.id),
                DAILY_NOTICES_PER_STAFF,
            )
            .await?
        {
            let job = |mail| MailStaff {
                mail,
                conversation: conversation.id,
                language: language.to_string(),
            };
            outbox::queue(portal, tx, &staff.email, TOPIC, job).await?;
        }
    }
    Ok(())
}

/// The notice quotes nothing from the message, so that no copy is left in staff's mailboxes after an erasure.
fn letter(portal: &Portal, conversation: i64, language: &str) -> Letter {
    let message = Message::new("mail-notice")
        .with("id", conversation.to_string())
        .with("link", portal.link(links::CONVERSATION.of(conversation)));
    Letter::automatic(Language::preferred(language), &message)
}

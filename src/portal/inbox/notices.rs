//! Mail that tells staff of a new message.

use super::{Conversation, ConversationState};
use crate::portal::{
    auth::staff,
    platform::{
        Portal, Result, allowance,
        db::Tx,
        i18n::{Language, Message},
        jobs::Job,
        outbox::{self, Letter},
    },
};

/// The backstop against a loop with a responder that does not mark its mail.
const DAILY_NOTICES_PER_STAFF: i64 = 100;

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
            let job = |mail| Job::MailStaff {
                mail,
                conversation: conversation.id,
                language: language.to_string(),
            };
            outbox::queue(portal, tx, &staff.email, "notice", job).await?;
        }
    }
    Ok(())
}

/// Holds nothing of the message, so that no copy of it outlives an erasure.
pub fn letter(portal: &Portal, conversation: i64, language: &str) -> Letter {
    let message = Message::new("mail-notice")
        .with("id", conversation.to_string())
        .with(
            "link",
            portal.link(&format!("/bot/admin/inbox/{conversation}")),
        );
    Letter::automatic(Language::preferred(language), &message)
}

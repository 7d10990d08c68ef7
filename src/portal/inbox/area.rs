use axum::routing::get;
use futures_util::FutureExt;

use super::{
    incoming::{
        FileMail,
        mailbox::{self, PollMailbox},
    },
    links,
    notices::MailStaff,
    pages::{
        contact::{self, ContactForm},
        conversation::ConversationForm,
        downloads,
        exclude::ExcludeForm,
        list::BulkForm,
        saved::SavedReplyForm,
    },
    privacy,
    replies::MailReply,
    saved_replies,
};
use crate::portal::{
    platform::jobs::Kind,
    web::{Area, Routes, Web, forms},
};

pub const AREA: Area = Area {
    routes,
    start: &[
        |portal| saved_replies::seed(portal).boxed(),
        |portal| mailbox::schedule(portal).boxed(),
    ],
    jobs: &[
        Kind::of::<FileMail>(),
        Kind::of::<PollMailbox>(),
        Kind::of::<MailReply>(),
        Kind::of::<MailStaff>(),
    ],
    tidy: &[|portal| privacy::apply_retention(portal).boxed()],
    ..Area::EMPTY
};

fn routes(_: &Web, routes: Routes) -> anyhow::Result<Routes> {
    Ok(routes
        .public(links::CONTACT, forms::route::<ContactForm>())
        .public(links::CONTACT_SENT, get(contact::sent))
        .desk(links::INBOX, forms::route::<BulkForm>())
        .desk(links::CONVERSATION, forms::route::<ConversationForm>())
        .desk(links::EXCLUDE, forms::route::<ExcludeForm>())
        .desk(links::SAVED_REPLIES, forms::route::<SavedReplyForm>())
        .desk(links::ORIGINAL, get(downloads::original))
        .desk(links::ATTACHMENT, get(downloads::attachment)))
}

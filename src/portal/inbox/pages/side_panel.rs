//! What the portal knows about the sites and addresses that a conversation names.

use std::net::IpAddr;

use crate::{
    exclusions::Status,
    names::{Host, parse_url},
    portal::{
        bots::addresses::{AddressBook, Standing},
        claims::{self, Claim},
        entries::{self, StoredEntry},
        fleet::evidence::Evidence,
        inbox::{
            Conversation, InboxMessage,
            mentions::{Mentions, is_from},
        },
        platform::{Portal, Result},
    },
};

pub struct Site {
    pub domain: Host,
    pub status: Option<Status>,
    pub claims: Vec<Claim>,
    pub is_senders: bool,
}

pub struct SidePanel {
    pub sites: Vec<Site>,
    pub names_pages: bool,
    pub addresses: Vec<(IpAddr, Standing)>,
    /// Entries made from this conversation, and whether a purge has run.
    pub entries: Vec<(StoredEntry, bool)>,
}

impl SidePanel {
    pub async fn of(
        portal: &Portal,
        conversation: &Conversation,
        messages: &[InboxMessage],
    ) -> Result<Self> {
        let mentions = Mentions::of(portal, conversation, messages);
        let mut sites = Vec::new();
        for domain in mentions.domains {
            sites.push(Site {
                status: parse_url(domain.as_str())
                    .ok()
                    .and_then(|url| portal.mirror.status(&url, None).ok()),
                claims: claims::matching(portal, domain.as_str(), 3).await?,
                is_senders: is_from(conversation, messages, &domain),
                domain,
            });
        }
        let mut made = Vec::new();
        for stored in entries::of_conversation(portal, conversation.id).await? {
            let is_purged = Evidence::of(portal, &stored).await?.has_purge_run();
            made.push((stored, is_purged));
        }
        let (book, now) = (AddressBook::load(portal).await?, portal.clock.now());
        Ok(Self {
            sites,
            names_pages: !mentions.pages.is_empty(),
            addresses: mentions
                .addresses
                .into_iter()
                .map(|address| (address, book.standing(address, now)))
                .collect(),
            entries: made,
        })
    }
}

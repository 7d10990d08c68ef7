//! The exclusion list: its entries, the one writer, imports, and the feed that copies follow.
//!
//! Other areas may read the view `listed_entries` in their queries. The tables behind it are this area's alone.

mod api;
mod area;
pub(crate) mod binding;
mod downloads;
pub(crate) mod feed;
mod history;
pub(crate) mod imports;
mod indexing;
pub(super) mod links;
mod pages;
mod store;
pub(crate) mod vanished;
mod writer;

pub use self::{
    area::AREA,
    history::head,
    indexing::indexing_bots,
    store::{StoredEntry, by_id, standing_of_requests},
    writer::{Origin, Writer},
};
use super::{
    auth::staff::Staff,
    platform::{Error, Portal, Result, audit::Actor, computing::Asker, input},
};
use crate::{
    exclusions::{
        Effect, Entry, Scope, Source, Target,
        export::{Export, Format},
        typed::TargetReader,
    },
    i18n::{Language, Message},
    names::{Host, readable_path},
};

pub const MAX_REASON_CHARACTERS: usize = 500;
const LONGEST_DELAY_SECONDS: u32 = 86_400;

/// An entry that staff want on the list.
pub struct Addition<'a> {
    pub entry: Entry,
    pub reason: &'a str,
    /// Staff have confirmed that they mean a public suffix.
    pub is_suffix_meant: bool,
    /// Skips the hour that a purge normally waits so that staff can undo a mistake.
    pub purges_now: bool,
    /// The conversation that it settles.
    pub conversation: Option<i64>,
}

impl Addition<'_> {
    pub fn of(entry: Entry) -> Self {
        Self {
            entry,
            reason: "",
            is_suffix_meant: false,
            purges_now: false,
            conversation: None,
        }
    }
}

/// Checks the bots' names and spells them as the profile does.
/// Naming no bot or every bot gives an empty list, which stands for all bots, including those added later.
pub fn known_bots(portal: &Portal, names: &[String]) -> Result<Vec<String>> {
    for name in names {
        portal.gate.bot(Some(name))?;
    }
    let named = (portal.profile().bots.iter()).filter(|bot| bot.is_named_in(names));
    let mut chosen: Vec<_> = named.map(|bot| bot.name.clone()).collect();
    if chosen.len() == portal.profile().bots.len() {
        chosen.clear();
    }
    Ok(chosen)
}

/// The targets that staff typed into this field.
pub fn read_targets(field: &'static str, typed: &str, scope: Option<Scope>) -> Result<Vec<Target>> {
    let read = input::targets(TargetReader { scope, site: None }, typed);
    let read = read.map_err(|message| Error::invalid(field, message))?;
    Ok(read
        .into_iter()
        .map(|(_, reading)| reading.target)
        .collect())
}

/// What a target covers, in words and with an example where the edge is not obvious.
pub fn coverage(target: &Target) -> Message {
    Message::variant("covers", target.scope)
        .with("host", &target.host)
        .with("path", readable_path(target.path()))
}

/// A pause in words, which change once it has ended.
pub fn pause(portal: &Portal, language: Language, until: jiff::Timestamp) -> Message {
    let key = match until > portal.clock.now() {
        true => "effect-paused",
        false => "effect-ended",
    };
    Message::new(key).with("until", language.deadline(until))
}

pub fn check_effect(portal: &Portal, effect: Effect) -> Result<()> {
    match effect {
        Effect::Paused { until } if until <= portal.clock.now() => {
            Err(Error::invalid("until", Message::new("entry-pause-past")))
        }
        Effect::Slowed { delay } if !(1..=LONGEST_DELAY_SECONDS).contains(&delay) => {
            Err(Error::invalid(
                "delay",
                Message::new("entry-delay-range").with("limit", LONGEST_DELAY_SECONDS),
            ))
        }
        _ => Ok(()),
    }
}

/// Adds all of them or none. Gives each entry as listed, and false if an equal one of staff's stands already.
pub async fn add_all(
    portal: &Portal,
    actor: &Actor,
    additions: Vec<Addition<'_>>,
) -> Result<Vec<(Entry, bool)>> {
    let (mut tx, mut listed) = (portal.db.begin().await?, Vec::new());
    let mut writer = Writer::lock(portal, &mut tx, actor).await?;
    for Addition {
        mut entry,
        reason,
        is_suffix_meant,
        purges_now,
        conversation,
    } in additions
    {
        if entry.target.covers_public_suffix() && !is_suffix_meant {
            return Err(Error::invalid(
                "target",
                Message::new("entry-public-suffix").with("domain", &entry.target.host),
            ));
        }
        entry.bots = known_bots(portal, &entry.bots)?;
        check_effect(portal, entry.effect)?;
        let standing = writer.standing_on(&entry.target.host).await?;
        // Each conversation has its own entry, so that undoing one leaves the others.
        let equal = standing.iter().find(|stored| {
            let bots = portal.profile().current_names(&stored.named_bots());
            stored.source == Source::Staff
                && stored.conversation_id == conversation
                && stored.entry.for_bots(bots) == entry
        });
        match equal {
            None => {
                check_size(writer.size() + 1, "target")?;
                _ = writer
                    .add(
                        &entry,
                        Origin::Staff {
                            purges_now,
                            conversation,
                        },
                        &checked_reason(reason)?,
                    )
                    .await?
            }
            Some(stored) if purges_now => {
                store::hasten_purge(writer.tx, stored.id, portal.clock.now()).await?
            }
            Some(_) => {}
        }
        listed.push((entry, equal.is_none()));
    }
    tx.commit().await?;
    Ok(listed)
}

/// Refuses to let the list grow past its limit.
/// Owners' requests skip this check, because an owner is never turned away.
fn check_size(size: i64, field: &'static str) -> Result<()> {
    if size > crate::exclusions::MAX_ENTRIES as i64 {
        return Err(Error::invalid(
            field,
            Message::new("import-refusal-too_many"),
        ));
    }
    Ok(())
}

fn checked_reason(typed: &str) -> Result<String> {
    input::line(typed, MAX_REASON_CHARACTERS).map_err(|message| Error::invalid("reason", message))
}

/// Lifts one entry. If an owner asked for the entry, only an admin may lift it, and must give a reason.
pub async fn lift_one(portal: &Portal, staff: &Staff, id: i64, reason: &str) -> Result<()> {
    let (stored, reason) = (
        store::by_id(&portal.db, id).await?.ok_or(Error::NotFound)?,
        checked_reason(reason)?,
    );
    if stored.source.is_owner() && !staff.is_admin() {
        return Err(Error::Forbidden);
    }
    if stored.source.is_owner() && reason.is_empty() {
        return Err(Error::invalid(
            "reason",
            Message::new("entry-reason-needed"),
        ));
    }
    let (mut tx, actor) = (portal.db.begin().await?, staff.actor());
    Writer::lock(portal, &mut tx, &actor)
        .await?
        .lift(&stored, &reason)
        .await?;
    tx.commit().await?;
    feed::catch_up(portal).await;
    Ok(())
}

/// The list for another crawler. Fails where the format would block less, unless `is_partial`.
pub async fn export(
    portal: &Portal,
    format: Format,
    bot: Option<String>,
    is_partial: bool,
) -> Result<Export> {
    portal.gate.bot(bot.as_deref())?;
    feed::sync(portal).await.map_err(|_| Error::Stale)?;
    let ((copy, _), now) = (portal.mirror.snapshot()?, portal.clock.now());
    let meant = match bot {
        Some(bot) => vec![bot],
        None => portal
            .profile()
            .bots
            .iter()
            .map(|bot| bot.name.clone())
            .collect(),
    };
    let write = move || {
        crate::exclusions::export::export(
            copy.entries()
                .iter()
                .filter(|entry| meant.iter().any(|bot| entry.concerns(Some(bot)))),
            format,
            now,
        )
    };
    let export = portal.computing.run(Asker::Trusted, write).await?;
    match export.left_out.first().filter(|_| !is_partial) {
        Some(first) => {
            let message = Message::new("export-inexpressible")
                .with("format", format.to_string())
                .with("count", export.left_out.len());
            Err(Error::invalid(
                "partial",
                message.with("example", first.to_string()),
            ))
        }
        None => Ok(export),
    }
}

pub async fn of_conversation(portal: &Portal, conversation: i64) -> Result<Vec<StoredEntry>> {
    store::of_conversation(&portal.db, conversation).await
}

/// Lifts the entries for exactly this target that staff made or imported.
/// Returns how many were lifted, and the owners' entries for the target, which stay.
pub async fn lift(
    portal: &Portal,
    actor: &Actor,
    target: &Target,
    reason: &str,
) -> Result<(usize, Vec<StoredEntry>)> {
    let mut tx = portal.db.begin().await?;
    let mut writer = Writer::lock(portal, &mut tx, actor).await?;
    let standing = writer.standing_on(&target.host).await?.into_iter();
    let (own, owners): (Vec<_>, Vec<_>) = standing
        .filter(|stored| stored.entry.target == *target)
        .partition(|stored| !stored.source.is_owner());
    for stored in &own {
        writer.lift(stored, reason).await?;
    }
    tx.commit().await?;
    Ok((own.len(), owners))
}

/// The newest standing entries with an id below `before`.
pub async fn standing(portal: &Portal, before: i64, count: i64) -> Result<Vec<StoredEntry>> {
    store::standing(&portal.db, before, count).await
}

/// The entries that an owner's request made, lifted ones too.
pub async fn of_request(portal: &Portal, request: i64) -> Result<Vec<StoredEntry>> {
    store::of_request(&portal.db, request).await
}

/// The newest standing entries with a `*` in their path, which matches only itself.
pub async fn with_star(portal: &Portal, before: i64, count: i64) -> Result<Vec<StoredEntry>> {
    store::with_star(&portal.db, before, count).await
}

/// Whether an entry stands for exactly this target.
pub async fn is_listed(portal: &Portal, target: &Target) -> Result<bool> {
    let standing = store::standing_on(&portal.db, &target.host).await?;
    Ok(standing.iter().any(|stored| stored.entry.target == *target))
}

/// The standing entries without a path on this name and on the names above it.
pub async fn standing_over(portal: &Portal, host: &Host) -> Result<Vec<StoredEntry>> {
    let condition = "lifted_at IS NULL AND reversed_host <= $1 AND line NOT LIKE '%/%'";
    store::around(&portal.db, host, condition, i64::MAX).await
}

/// Up to `count` standing entries on this name and below it.
pub async fn standing_within(portal: &Portal, host: &Host, count: i64) -> Result<Vec<StoredEntry>> {
    store::around(
        &portal.db,
        host,
        "lifted_at IS NULL AND reversed_host >= $1",
        count,
    )
    .await
}

//! Entries that a restore from backup took off the list. Mirrors hand them back, and an admin decides.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    Origin, StoredEntry, Writer, check_size, feed,
    history::{self, MAX_CHANGES},
    imports::{self, Plan, batches::ROWS_AT_ONCE},
    store::{self, LISTED_LINE},
    writer::STAFF_PURGE_DELAY,
};
use crate::{
    exclusions::{Entry, EntrySet, HandBack, Listed, Source, Target},
    i18n::Message,
    names::Host,
    portal::platform::{
        Error, Portal, Result,
        audit::Actor,
        db::{Db, Query, Time, sql},
        sha256_hex,
    },
    robots::is_product_token,
};

/// The name of the import that puts entries back. Mirrors use this name too, for their file of vanished entries.
const IMPORT_NAME: &str = "vanished.csv";

fn digest(listed: &Listed) -> String {
    sha256_hex(listed.to_string())
}

fn is_well_formed(Entry { target, bots, .. }: &Entry) -> bool {
    Target::parse(&target.to_string(), Some(target.scope)).as_ref() == Ok(target)
        && bots.iter().all(|bot| is_product_token(bot))
}

/// Notes what a mirror hands back. The list stays as it is.
pub async fn note(portal: &Portal, handed: HandBack) -> Result<()> {
    let (db, now) = (&portal.db, portal.clock.now());
    if !history::contains(db, handed.cursor).await? {
        return Err(Error::invalid("cursor", Message::new("vanished-cursor")));
    }
    let mut entries: Vec<_> = handed.entries.into_iter().map(Listed::into_asked).collect();
    if !entries.iter().all(|listed| is_well_formed(&listed.entry)) {
        return Err(Error::invalid(
            "entries",
            Message::new("vanished-malformed"),
        ));
    }
    let noted = sql("SELECT count(*) FROM vanished").number(db).await?;
    check_size(noted + entries.len() as i64, "entries")?;
    let age = Duration::try_from_secs_f64(handed.age).unwrap_or_default();
    let known_at = now.checked_sub(age).unwrap_or(now);
    // A mirror that was offline may hand back entries that have since been put back and lifted. Those must stay lifted.
    let lifted = lifted_since(db, &entries, known_at).await?;
    let outdated: Vec<_> = entries
        .extract_if(.., |listed| lifted.accounts_for(listed))
        .collect();
    drop_from_mirrors(portal, &Actor::Portal, &outdated).await?;
    // The rows are inserted in sorted order, so that two replicas cannot deadlock.
    let row = |listed: &Listed| {
        (
            digest(listed),
            listed.entry.target.host.reversed(),
            listed.to_string(),
        )
    };
    let mut rows: Vec<_> = entries.iter().map(row).collect();
    rows.sort();
    let insert = sql(format!(
        "INSERT INTO vanished (digest, reversed_host, line, known_at)
         SELECT value ->> 0, value ->> 1, value ->> 2, $2 FROM {} WHERE true ON CONFLICT DO NOTHING",
        db.json_items()
    ));
    db.write(insert.bind(serde_json::to_string(&rows)?).bind(known_at))
        .await?;
    Ok(())
}

/// The entries on these entries' hosts that were lifted after that time.
async fn lifted_since(db: &Db, entries: &[Listed], time: Timestamp) -> Result<EntrySet> {
    let mut lifted = EntrySet::default();
    for entries in entries.chunks(ROWS_AT_ONCE) {
        let hosts: Vec<_> = entries
            .iter()
            .map(|listed| [listed.entry.target.host.reversed()])
            .collect();
        let rows = sql(format!(
            "SELECT {LISTED_LINE} FROM listed_entries WHERE reversed_host IN (SELECT value ->> 0 FROM {}) AND lifted_at > $2",
            db.json_items()
        ));
        for (listed,) in rows
            .bind(serde_json::to_string(&hosts)?)
            .bind(time)
            .all::<(Listed,)>(db)
            .await?
        {
            lifted.add(&listed.entry, listed.provenance);
        }
    }
    Ok(lifted)
}

/// The noted entries that are still missing, and those that have been put back in some way.
async fn sort_out(portal: &Portal, noted: Query) -> Result<(Vec<Listed>, Vec<Listed>)> {
    let mut rows: Vec<(Time, Listed)> = noted.all(&portal.db).await?;
    if !rows.is_empty() {
        feed::sync(portal).await?;
    }
    rows.sort();
    let (mut missing, mut settled) = (Vec::new(), Vec::new());
    for rows in rows.chunk_by(|first, second| first.0 == second.0) {
        let entries: Vec<_> = rows.iter().map(|(_, listed)| listed.clone()).collect();
        let lifted = lifted_since(&portal.db, &entries, rows[0].0.0).await?;
        let (list, _) = portal.mirror.snapshot()?;
        for listed in entries {
            match lifted.accounts_for(&listed) || list.entries().accounts_for(&listed) {
                true => settled.push(listed),
                false => missing.push(listed),
            }
        }
    }
    Ok((missing, settled))
}

const ALL: &str = "SELECT known_at, line FROM vanished";

/// Owners' entries first.
pub async fn missing(portal: &Portal) -> Result<Vec<Listed>> {
    let (mut missing, _) = sort_out(portal, sql(ALL)).await?;
    missing.sort_by_key(|listed| listed.provenance.source);
    Ok(missing)
}

/// A query for the noted entries on this name and below it.
fn noted_within(host: &Host) -> Query {
    let noted = sql(format!(
        "{ALL} WHERE reversed_host >= $1 AND reversed_host < $2"
    ));
    noted.bind(host.reversed()).bind(host.reversed() + "~")
}

pub async fn missing_within(portal: &Portal, host: &Host) -> Result<Vec<Listed>> {
    Ok(sort_out(portal, noted_within(host)).await?.0)
}

/// Puts back the vanished entries within a domain that a request is about to lift.
/// Mirrors still obey those entries, and only learn of the lift if the entries are on the list.
pub async fn put_back_to_lift(
    writer: &mut Writer<'_>,
    domain: &Host,
    is_lifted: impl Fn(&Entry, Source) -> bool,
) -> Result<Vec<StoredEntry>> {
    let (noted, mut listed_again) = (
        noted_within(domain)
            .all::<(Time, Listed)>(&mut *writer.tx)
            .await?,
        Vec::new(),
    );
    for (_, listed) in noted {
        let (entry, source) = (&listed.entry, listed.provenance.source);
        let bound = entry.bound(writer.profile());
        let is_back = |stored: &StoredEntry| (&stored.entry, stored.source) == (&*bound, source);
        if is_lifted(&bound, source)
            && !writer
                .standing_on(&entry.target.host)
                .await?
                .iter()
                .any(is_back)
        {
            let id = writer.add(entry, Origin::Restore(source), "").await?;
            listed_again.extend(store::by_id(&mut *writer.tx, id).await?);
            sql("DELETE FROM vanished WHERE digest = $1")
                .bind(digest(&listed))
                .run(writer.tx)
                .await?;
        }
    }
    Ok(listed_again)
}

/// All missing entries. Fails unless their number is `seen`, the number that the admin's page showed.
async fn as_seen(portal: &Portal, seen: usize) -> Result<Vec<Listed>> {
    match missing(portal).await? {
        entries if seen > 0 && entries.len() == seen => Ok(entries),
        _ => Err(Error::invalid("", Message::new("vanished-changed"))),
    }
}

/// Puts them back as one import, which can be undone.
pub async fn put_back(portal: &Portal, actor: &Actor, seen: usize) -> Result<()> {
    let entries = as_seen(portal, seen).await?;
    restore(portal, actor, entries.clone(), Duration::ZERO).await?;
    forget(portal, &entries).await
}

pub async fn discard(portal: &Portal, actor: &Actor, seen: usize) -> Result<()> {
    drop_from_mirrors(portal, actor, &as_seen(portal, seen).await?).await
}

/// Mirrors drop a vanished entry when they see it added, so each is added and lifted again.
async fn drop_from_mirrors(portal: &Portal, actor: &Actor, entries: &[Listed]) -> Result<()> {
    // The entries go in small imports.
    // A larger import is not sent as changes, so mirrors would miss it once it is undone.
    for entries in entries.chunks(MAX_CHANGES as usize) {
        let plan = Plan::adding(
            entries
                .iter()
                .map(|listed| listed.entry.clone().into())
                .collect(),
        );
        let id = imports::apply(portal, actor, IMPORT_NAME, &plan, |_| ()).await?;
        imports::undo(portal, actor, id).await?;
        forget(portal, entries).await?;
    }
    Ok(())
}

async fn restore(
    portal: &Portal,
    actor: &Actor,
    entries: Vec<Listed>,
    purge_delay: Duration,
) -> Result<()> {
    let mut plan = Plan::of(portal, entries, false).await?;
    (plan.purge_delay, plan.gives_way) = (purge_delay, true);
    imports::apply(portal, actor, IMPORT_NAME, &plan, |_| ())
        .await
        .map(drop)
}

async fn forget(portal: &Portal, entries: &[Listed]) -> Result<()> {
    for entries in entries.chunks(ROWS_AT_ONCE) {
        let digests: Vec<_> = entries.iter().map(|listed| [digest(listed)]).collect();
        let delete = format!(
            "DELETE FROM vanished WHERE digest IN (SELECT value ->> 0 FROM {})",
            portal.db.json_items()
        );
        portal
            .db
            .write(sql(delete).bind(serde_json::to_string(&digests)?))
            .await?;
    }
    Ok(())
}

pub async fn forget_settled(portal: &Portal) -> Result<()> {
    forget(portal, &sort_out(portal, sql(ALL)).await?.1).await
}

/// Puts back the entries that this portal still has in memory after its database was restored from a backup, so that
/// all replicas agree on the list.
pub async fn put_back_own(portal: &Portal) -> Result<()> {
    feed::sync(portal).await?;
    let Some((vanished, _)) = portal.mirror.vanished() else {
        return Ok(());
    };
    // The restore may have been meant to remove some of these entries.
    // So their purges wait, and staff can undo the import.
    restore(
        portal,
        &Actor::Portal,
        vanished.listed().map(Listed::into_asked).collect(),
        STAFF_PURGE_DELAY,
    )
    .await?;
    tracing::warn!(
        count = vanished.len(),
        "put back the entries that a restore took off the list, as an import"
    );
    Ok(feed::sync(portal).await?)
}

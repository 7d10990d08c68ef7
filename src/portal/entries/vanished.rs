//! Entries that a restore from backup took off the list. Mirrors hand them back, and an admin decides.

use std::time::Duration;

use super::{
    check_size, feed,
    history::{self, MAX_CHANGES},
    imports::{self, Plan, batches::ROWS_AT_ONCE},
    writer::STAFF_PURGE_DELAY,
};
use crate::{
    exclusions::{Entry, HandBack, Listed, Provenance, Source, Target},
    portal::platform::{Error, Portal, Result, audit::Actor, db::sql, i18n::Message, sha256_hex},
    robots::is_product_token,
};

/// The same as that of the file which mirrors write.
const IMPORT_NAME: &str = "vanished.csv";
/// An entry is no longer missing once an equal one of its kind stands, or has been added since.
const IS_MISSING: &str = "NOT EXISTS (
    SELECT 1 FROM listed_entries AS listed WHERE listed.reversed_host = vanished.reversed_host AND listed.line = vanished.line
      AND (listed.lifted_at IS NULL OR listed.added_sequence > vanished.sequence)
      AND vanished.source IN ('import', listed.source) AND (vanished.is_purged = 0 OR listed.purge_after IS NOT NULL))";

fn is_well_formed(Entry { target, bots, .. }: &Entry) -> bool {
    Target::parse(&target.to_string(), Some(target.scope)).as_ref() == Ok(target)
        && bots.iter().all(|bot| is_product_token(bot))
}

/// Notes what a mirror hands back. The list stays as it is.
pub async fn note(portal: &Portal, HandBack { cursor, entries }: HandBack) -> Result<()> {
    if !history::contains(&portal.db, cursor).await? {
        return Err(Error::invalid("cursor", Message::new("vanished-cursor")));
    }
    if !entries.iter().all(|listed| is_well_formed(&listed.entry)) {
        return Err(Error::invalid(
            "entries",
            Message::new("vanished-malformed"),
        ));
    }
    let noted = sql("SELECT count(*) FROM vanished")
        .number(&portal.db)
        .await?;
    check_size(noted + entries.len() as i64, "entries")?;
    let row = |listed: &Listed| {
        let (entry, Provenance { source, is_purged }) = (&listed.entry, listed.provenance);
        (
            sha256_hex(listed.to_string()),
            entry.target.host.reversed(),
            entry.line(),
            source,
            u8::from(is_purged),
        )
    };
    // In one order, so that two replicas cannot deadlock.
    let mut rows: Vec<_> = entries.iter().map(row).collect();
    rows.sort();
    let insert = sql(format!(
        "INSERT INTO vanished (digest, reversed_host, line, source, is_purged, sequence)
         SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, CAST(value ->> 4 AS BIGINT), $2 FROM {}
         WHERE true ON CONFLICT DO NOTHING",
        portal.db.json_items()
    ));
    portal
        .db
        .write(
            insert
                .bind(serde_json::to_string(&rows)?)
                .bind(cursor.sequence),
        )
        .await?;
    Ok(())
}

pub async fn count(portal: &Portal) -> Result<i64> {
    let count = sql(format!("SELECT count(*) FROM vanished WHERE {IS_MISSING}"));
    Ok(count.number(&portal.db).await?)
}

/// Owners' entries first.
pub async fn first(portal: &Portal, count: i64) -> Result<Vec<Listed>> {
    let rows = sql(format!(
        "SELECT line, source, is_purged FROM vanished WHERE {IS_MISSING}
         ORDER BY source = 'import', source, reversed_host, line LIMIT $1"
    ));
    let listed = |(entry, source, is_purged): (Entry, Source, i64)| Listed {
        entry,
        provenance: Provenance {
            source,
            is_purged: is_purged != 0,
        },
    };
    Ok(rows
        .bind(count)
        .all(&portal.db)
        .await?
        .into_iter()
        .map(listed)
        .collect())
}

/// All of them, if they are as many as the admin has seen.
async fn as_seen(portal: &Portal, seen: i64) -> Result<Vec<Listed>> {
    match first(portal, i64::MAX).await? {
        entries if seen > 0 && entries.len() as i64 == seen => Ok(entries),
        _ => Err(Error::invalid("", Message::new("vanished-changed"))),
    }
}

/// Puts them back as one import, which can be undone.
pub async fn put_back(portal: &Portal, actor: &Actor, seen: i64) -> Result<()> {
    let entries = as_seen(portal, seen).await?;
    restore(portal, actor, entries.clone(), Duration::ZERO).await?;
    forget(portal, &entries).await
}

/// Mirrors drop a vanished entry when they see it added, so each is added and lifted again.
pub async fn discard(portal: &Portal, actor: &Actor, seen: i64) -> Result<()> {
    // A mirror sees the entries of a larger import only if it still stands.
    for entries in as_seen(portal, seen).await?.chunks(MAX_CHANGES as usize) {
        let plain = entries.iter().map(|listed| listed.entry.clone().into());
        let id = imports::apply(
            portal,
            actor,
            IMPORT_NAME,
            &Plan::adding(plain.collect()),
            |_| (),
        )
        .await?;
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
        let digests: Vec<_> = entries
            .iter()
            .map(|listed| [sha256_hex(listed.to_string())])
            .collect();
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
    let settled = sql(format!("DELETE FROM vanished WHERE NOT ({IS_MISSING})"));
    portal.db.write(settled).await?;
    Ok(())
}

/// The database was restored under this running portal. It puts back what it alone remembers, so that all replicas agree.
pub async fn put_back_own(portal: &Portal) -> Result<()> {
    feed::sync(portal).await?;
    let Some((vanished, _)) = portal.mirror.vanished() else {
        return Ok(());
    };
    // The restore may have been meant to get rid of some, so staff get time to undo this.
    restore(
        portal,
        &Actor::Portal,
        vanished.listed().collect(),
        STAFF_PURGE_DELAY,
    )
    .await?;
    tracing::warn!(
        count = vanished.len(),
        "put back the entries that a restore took off the list, as an import"
    );
    Ok(feed::sync(portal).await?)
}

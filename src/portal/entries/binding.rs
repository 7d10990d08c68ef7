//! Keeps the bots on the list in step with the profile.
//!
//! An entry stores the names of the bots that it was made for.
//! The entry's line, which workers get, holds every name that the profile knows for those bots, old names included.

use std::collections::BTreeMap;

use super::{Writer, imports::batches, indexing::needs_purge, store::names_in};
use crate::{
    exclusions::{Entry, Source, Tally, includes_bots},
    portal::platform::{
        Portal, Result,
        audit::{Action, Actor},
        db::{Db, On, sql},
    },
    profile::{Profile, without_repeats},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// Only adds names. Another replica may run with another profile, and two must not undo each other's work.
    Widen,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    line: Entry,
    source: Source,
    batch_id: Option<i64>,
}

/// Each distinct value of the column `named_bots`. One index lookup per value avoids reading all entries.
async fn named_lists(db: &Db) -> Result<Vec<String>> {
    let mut lists = Vec::<String>::new();
    loop {
        let next =
            sql("SELECT named_bots FROM entries WHERE named_bots > $1 ORDER BY named_bots LIMIT 1");
        let next = next.bind(lists.last().map_or("", String::as_str));
        match next.optional(db).await? {
            Some((list,)) => lists.push(list),
            None => return Ok(lists),
        }
    }
}

/// The names in standing entries that the profile does not explain.
pub async fn unknown_bots(db: &Db, profile: &Profile) -> Result<Vec<String>> {
    let mut unknown = Vec::new();
    for list in named_lists(db).await? {
        let mut names = names_in(&list);
        names.retain(|name| !profile.knows(name));
        let standing = sql(
            "SELECT id FROM listed_entries WHERE named_bots = $1 AND lifted_at IS NULL LIMIT 1",
        );
        if !names.is_empty() && standing.bind(list).optional::<(i64,)>(db).await?.is_some() {
            unknown.extend(names);
        }
    }
    Ok(without_repeats(unknown.iter()))
}

/// Finds the standing entries made for this list of bots whose lines need other bot names.
/// Returns each entry with the names that it needs.
async fn misfits(
    on: impl Into<On<'_>>,
    profile: &Profile,
    list: &str,
    fit: Fit,
) -> Result<Vec<(Row, Vec<String>)>> {
    let wanted = profile.bound_names(&names_in(list));
    // Every line already holds the names that its entry was made for, so there is nothing to add.
    if fit == Fit::Widen && wanted.join(",") == list {
        return Ok(Vec::new());
    }
    let word = if wanted.is_empty() {
        "*".into()
    } else {
        wanted.join(",")
    };
    let rows = sql("SELECT id, line, source, batch_id FROM listed_entries
                    WHERE named_bots = $1 AND lifted_at IS NULL AND replace(line, $2, '') = line");
    let rows: Vec<Row> = rows.bind(list).bind(format!(" {word} ")).all(on).await?;
    let with_names = |row: Row| {
        let names = match fit {
            Fit::Widen if includes_bots(&row.line.bots, &wanted) => return None,
            Fit::Widen if !wanted.is_empty() => {
                without_repeats(row.line.bots.iter().chain(&wanted))
            }
            _ => wanted.clone(),
        };
        Some((row, names))
    };
    Ok(rows.into_iter().filter_map(with_names).collect())
}

pub async fn rebind(portal: &Portal, fit: Fit) -> Result<()> {
    for list in named_lists(&portal.db).await? {
        if !misfits(&portal.db, portal.profile(), &list, fit)
            .await?
            .is_empty()
        {
            rewrite(portal, &list, fit).await?;
        }
    }
    Ok(())
}

async fn rewrite(portal: &Portal, list: &str, fit: Fit) -> Result<()> {
    let (profile, mut tx) = (portal.profile(), portal.db.begin().await?);
    let mut writer = Writer::lock(portal, &mut tx, &Actor::Portal).await?;
    let (mut rows, mut differences) = (Vec::new(), BTreeMap::<_, Tally>::new());
    for (row, names) in misfits(&mut *writer.tx, profile, list, fit).await? {
        let bound = row.line.for_bots(names);
        let difference = differences.entry(row.batch_id).or_default();
        difference.subtract(Tally::of(&row.line));
        difference.add(Tally::of(&bound));
        // An owner's removal got no purge if the profile did not know its bot at the time. That purge is due now.
        let lacked_purge = row.source.is_owner()
            && row.line.bots.is_empty()
            && needs_purge(profile, &bound.for_bots(names_in(list)));
        let purge_after = lacked_purge.then(|| portal.clock.now().as_millisecond());
        rows.push((row.id, bound.line(), purge_after));
    }
    if rows.is_empty() {
        return Ok(());
    }
    for rows in rows.chunks(batches::ROWS_AT_ONCE) {
        let update = sql(format!(
            "UPDATE entries SET line = value ->> 1, purge_after = coalesce(purge_after, CAST(value ->> 2 AS BIGINT))
             FROM {} WHERE entries.id = CAST(value ->> 0 AS BIGINT)",
            portal.db.json_items()
        ));
        update
            .bind(serde_json::to_string(rows)?)
            .run(writer.tx)
            .await?;
    }
    for (batch, difference) in &differences {
        if let Some(batch) = batch {
            batches::adjust(writer.tx, *batch, *difference).await?;
        }
    }
    writer
        .announce_rewrite(differences.into_values().sum())
        .await?;
    (Actor::Portal)
        .did(portal, &mut tx, Action::EntriesRebound, list, "")
        .await?;
    Ok(tx.commit().await?)
}

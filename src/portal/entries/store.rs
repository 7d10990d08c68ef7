use jiff::Timestamp;
use serde::Serialize;

use crate::{
    exclusions::{Entry, Listed, Source},
    names::Host,
    portal::platform::{
        Result,
        db::{Db, On, Time, Tx, sql, stored_as_text},
    },
};

stored_as_text!(Source, Listed);

/// SQL for a row as the text of a [`Listed`].
pub const LISTED_LINE: &str = "line || CASE WHEN source = 'import' AND purge_after IS NULL AND named_bots IS NULL THEN ''
    ELSE ' #' || source || CASE WHEN purge_after IS NULL THEN '' ELSE '+purge' END || coalesce(':' || named_bots, '') END";

/// An entry's bots for the column `named_bots`.
pub fn named_bots(entry: &Entry) -> Option<String> {
    (!entry.bots.is_empty()).then(|| entry.bots.join(","))
}

pub fn names_in(named_bots: &str) -> Vec<String> {
    named_bots
        .split_terminator(',')
        .map(str::to_owned)
        .collect()
}

#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
pub struct StoredEntry {
    pub id: i64,
    /// As workers get it.
    #[sqlx(rename = "line")]
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(skip)]
    named_bots: Option<String>,
    pub source: Source,
    pub reason: String,
    pub added_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifted_at: Option<Time>,
    #[serde(skip)]
    pub purge_after: Option<Time>,
    #[serde(skip)]
    pub request_id: Option<i64>,
    #[serde(skip)]
    pub conversation_id: Option<i64>,
    #[serde(skip)]
    pub batch_id: Option<i64>,
    #[serde(skip)]
    pub added_sequence: i64,
}

impl StoredEntry {
    /// The bots that it was made for, as they were called then.
    pub fn named_bots(&self) -> Vec<String> {
        names_in(self.named_bots.as_deref().unwrap_or_default())
    }

    /// Whether it is neither lifted nor a pause that is over.
    pub fn applies_at(&self, now: Timestamp) -> bool {
        self.lifted_at.is_none() && !self.entry.effect.has_ended(now)
    }
}

pub struct NewEntry<'a> {
    pub asked: &'a Entry,
    pub bound: &'a Entry,
    pub source: Source,
    pub request: Option<i64>,
    pub conversation: Option<i64>,
    pub reason: &'a str,
    pub purge_after: Option<Timestamp>,
    pub at: Timestamp,
    pub sequence: i64,
}

pub async fn insert(tx: &mut Tx, new: NewEntry<'_>) -> Result<i64> {
    let insert = sql("INSERT INTO entries (reversed_host, line, source, request_id, reason, purge_after, added_at,
                        added_sequence, conversation_id, named_bots)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id")
    .bind(new.bound.target.host.reversed())
    .bind(new.bound)
    .bind(new.source)
    .bind(new.request)
    .bind(new.reason)
    .bind(new.purge_after)
    .bind(new.at)
    .bind(new.sequence)
    .bind(new.conversation)
    .bind(named_bots(new.asked));
    Ok(insert.number(tx).await?)
}

/// False if the entry does not stand.
pub async fn mark_lifted(tx: &mut Tx, id: i64, at: Timestamp, sequence: i64) -> Result<bool> {
    let lift = sql(
        "UPDATE entries SET lifted_at = $2, lifted_sequence = $3
                    WHERE id = (SELECT id FROM listed_entries WHERE id = $1 AND lifted_at IS NULL)",
    );
    Ok(lift.bind(id).bind(at).bind(sequence).run(tx).await? == 1)
}

pub async fn hasten_purge(tx: &mut Tx, id: i64, to: Timestamp) -> Result<()> {
    sql("UPDATE entries SET purge_after = $2 WHERE id = $1 AND purge_after > $2")
        .bind(id)
        .bind(to)
        .run(tx)
        .await?;
    Ok(())
}

pub async fn standing_on(on: impl Into<On<'_>>, host: &Host) -> Result<Vec<StoredEntry>> {
    let entries = sql(
        "SELECT * FROM listed_entries WHERE reversed_host = $1 AND lifted_at IS NULL ORDER BY id",
    );
    Ok(entries.bind(host.reversed()).all(on).await?)
}

/// The entries on this name and below it, and those on the names above. `condition` is SQL on a row.
pub async fn around(
    on: impl Into<On<'_>>,
    host: &Host,
    condition: &'static str,
    count: i64,
) -> Result<Vec<StoredEntry>> {
    let above: Vec<_> = std::iter::successors(host.parent(), Host::parent).collect();
    let exact: String = (0..above.len())
        .map(|index| format!(" OR reversed_host = ${}", index + 4))
        .collect();
    let entries = sql(format!(
        "SELECT * FROM listed_entries WHERE (reversed_host >= $1 AND reversed_host < $2{exact}) AND {condition} LIMIT $3"
    ));
    // No name holds a `~`, which sorts after every letter.
    let entries = entries
        .bind(host.reversed())
        .bind(host.reversed() + "~")
        .bind(count);
    Ok(above
        .iter()
        .fold(entries, |entries, name| entries.bind(name.reversed()))
        .all(on)
        .await?)
}

pub async fn standing(db: &Db, before: i64, count: i64) -> Result<Vec<StoredEntry>> {
    let entries = sql(
        "SELECT * FROM listed_entries WHERE id < $1 AND lifted_at IS NULL ORDER BY id DESC LIMIT $2",
    );
    Ok(entries.bind(before).bind(count).all(db).await?)
}

pub async fn with_star(db: &Db, before: i64, count: i64) -> Result<Vec<StoredEntry>> {
    // A star between spaces stands for all bots. The index `entries_with_star` has the same condition.
    let entries = sql(
        "SELECT * FROM listed_entries WHERE replace(line, ' * ', ' ') LIKE '%*%'
                         AND id + 0 < $1 AND lifted_at IS NULL ORDER BY id DESC LIMIT $2",
    );
    Ok(entries.bind(before).bind(count).all(db).await?)
}

pub async fn by_id(on: impl Into<On<'_>>, id: i64) -> Result<Option<StoredEntry>> {
    Ok(sql("SELECT * FROM listed_entries WHERE id = $1")
        .bind(id)
        .optional(on)
        .await?)
}

pub async fn of_conversation(db: &Db, conversation: i64) -> Result<Vec<StoredEntry>> {
    Ok(
        sql("SELECT * FROM listed_entries WHERE conversation_id = $1 ORDER BY id")
            .bind(conversation)
            .all(db)
            .await?,
    )
}

pub async fn of_request(db: &Db, request: i64) -> Result<Vec<StoredEntry>> {
    Ok(
        sql("SELECT * FROM listed_entries WHERE request_id = $1 ORDER BY id")
            .bind(request)
            .all(db)
            .await?,
    )
}

/// The standing entries that these requests made.
pub async fn standing_of_requests(
    on: impl Into<On<'_>>,
    requests: &[i64],
) -> Result<Vec<StoredEntry>> {
    let ids: String = requests.iter().map(|id| format!(", {id}")).collect();
    let entries =
        format!("SELECT * FROM listed_entries WHERE request_id IN (0{ids}) AND lifted_at IS NULL");
    Ok(sql(entries).all(on).await?)
}

/// Visits the list as it stood at `sequence`, however it changes meanwhile.
///
/// Entries arrive many to a row, because a row costs far more to fetch than a line to parse.
pub async fn visit_standing_at(
    db: &Db,
    sequence: i64,
    mut visit: impl FnMut(Listed),
) -> Result<()> {
    const IDS_PER_QUERY: i64 = 20_000;
    let last = sql("SELECT coalesce(max(id), 0) FROM entries")
        .number(db)
        .await?;
    let pages = (0..last).step_by(IDS_PER_QUERY as usize).map(|after| {
        let lines = sql(format!(
            "SELECT coalesce(string_agg({LISTED_LINE}, '|'), '') FROM listed_entries
                         WHERE id > $2 AND id <= $3 AND added_sequence <= $1
                           AND (lifted_sequence IS NULL OR lifted_sequence > $1)"
        ));
        lines
            .bind(sequence)
            .bind(after)
            .bind(after + IDS_PER_QUERY)
            .one::<(String,)>(db)
    });
    let mut pages = futures_util::StreamExt::buffered(futures_util::stream::iter(pages), 2);
    while let Some((lines,)) = futures_util::TryStreamExt::try_next(&mut pages).await? {
        for line in lines.split_terminator('|') {
            visit(line.parse().map_err(anyhow::Error::from)?);
        }
    }
    Ok(())
}

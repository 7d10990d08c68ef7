//! The tables that number the list's changes.

use super::store::LISTED_LINE;
use crate::{
    exclusions::{Change, Cursor, Head, Listed, Tally},
    portal::platform::{
        Result,
        db::{Db, Tx, sql},
    },
};

/// A larger batch is never sent as changes: loading the whole list is faster.
pub const MAX_CHANGES: i64 = 5000;

#[derive(sqlx::FromRow)]
struct HeadRow {
    sequence: i64,
    stamp: i64,
    size: i64,
    checksum: i64,
}

impl HeadRow {
    fn head(&self) -> Head {
        let Self {
            sequence,
            stamp,
            size,
            checksum,
        } = *self;
        Head {
            cursor: Cursor { sequence, stamp },
            tally: Tally { size, checksum },
        }
    }
}

/// What a change concerns.
#[derive(Clone, Copy)]
pub enum Subject {
    Entry(i64),
    Batch(i64),
    /// Standing entries were changed in place, so every copy must load the list anew.
    Rewrite,
}

pub async fn head(db: &Db) -> Result<Head> {
    Ok(sql("SELECT * FROM list_head")
        .one::<HeadRow>(db)
        .await?
        .head())
}

/// An `UPDATE` takes the row's lock on both databases.
pub async fn lock_head(tx: &mut Tx) -> Result<Head> {
    Ok(sql("UPDATE list_head SET id = id RETURNING *")
        .one::<HeadRow>(tx)
        .await?
        .head())
}

pub async fn advance_head(
    tx: &mut Tx,
    Head { cursor, tally }: Head,
    subject: Subject,
) -> Result<()> {
    let (entry, batch) = match subject {
        Subject::Entry(id) => (Some(id), None),
        Subject::Batch(id) => (None, Some(id)),
        Subject::Rewrite => (None, None),
    };
    let with_head = |text| {
        sql(text)
            .bind(cursor.sequence)
            .bind(cursor.stamp)
            .bind(tally.size)
            .bind(tally.checksum)
    };
    with_head("UPDATE list_head SET sequence = $1, stamp = $2, size = $3, checksum = $4")
        .run(tx)
        .await?;
    let change = with_head(
        "INSERT INTO list_changes (sequence, stamp, size, checksum, entry_id, batch_id)
                            VALUES ($1, $2, $3, $4, $5, $6)",
    );
    change.bind(entry).bind(batch).run(tx).await?;
    Ok(())
}

pub async fn contains(db: &Db, cursor: Cursor) -> Result<bool> {
    let known = sql("SELECT count(*) FROM list_changes WHERE sequence = $1 AND stamp = $2");
    Ok(known
        .bind(cursor.sequence)
        .bind(cursor.stamp)
        .number(db)
        .await?
        == 1)
}

#[derive(sqlx::FromRow)]
struct ChangeRow {
    #[sqlx(flatten)]
    after: HeadRow,
    listed: Option<Listed>,
    /// How many entries it concerns. Unset for a rewrite.
    count: Option<i64>,
    batch_id: Option<i64>,
    added_sequence: Option<i64>,
}

/// The next changes and the head that they lead to. `None` if a large batch or a rewrite is among them.
pub async fn changes_after(db: &Db, sequence: i64) -> Result<Option<(Vec<Change>, Option<Head>)>> {
    // An undo may since have split a batch that was added. Its parts have the same `added_sequence`.
    let rows = sql(format!(
        "SELECT sequence, stamp, list_changes.size, list_changes.checksum, {LISTED_LINE} AS listed, list_changes.batch_id,
           coalesce(entries.added_sequence, batches.added_sequence) AS added_sequence,
           CAST(CASE WHEN entry_id IS NOT NULL THEN 1 WHEN batches.lifted_sequence = sequence THEN staged
             ELSE (SELECT sum(staged) FROM batches AS parts WHERE parts.added_sequence = sequence) END AS BIGINT) AS count
         FROM list_changes
         LEFT JOIN entries ON entries.id = entry_id
         LEFT JOIN batches ON batches.id = list_changes.batch_id
         WHERE sequence > $1 ORDER BY sequence LIMIT $2"
    ));
    let rows: Vec<ChangeRow> = rows.bind(sequence).bind(MAX_CHANGES).all(db).await?;
    if rows
        .iter()
        .any(|row| row.count.is_none_or(|count| count > MAX_CHANGES))
    {
        return Ok(None);
    }
    let (mut changes, mut head) = (Vec::new(), None);
    for row in rows {
        let sequence = row.after.sequence;
        let change = if row.added_sequence == Some(sequence) {
            Change::Add
        } else {
            Change::Lift
        };
        changes.extend(row.listed.map(change));
        if let Some(batch) = row.batch_id {
            let lines = sql(format!(
                "SELECT {LISTED_LINE} FROM entries WHERE (lifted_sequence IS NULL OR lifted_sequence > $2)
                   AND batch_id IN (SELECT id FROM batches WHERE id = $1 OR added_sequence = $2)"
            ));
            let lines = lines
                .bind(batch)
                .bind(sequence)
                .all::<(Listed,)>(db)
                .await?;
            changes.extend(lines.into_iter().map(|(listed,)| change(listed)));
        }
        head = Some(row.after.head());
        if changes.len() as i64 >= MAX_CHANGES {
            break;
        }
    }
    Ok(Some((changes, head)))
}

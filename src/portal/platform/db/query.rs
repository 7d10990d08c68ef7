use std::{borrow::Cow, time::Duration};

use futures_util::future::BoxFuture;
use sqlx::{AssertSqlSafe, FromRow, postgres::PgRow, sqlite::SqliteRow};

use super::{Db, Tx, Value};

/// Starts a query with placeholders `$1`, `$2`, … The text must never hold user input.
pub fn sql(text: impl Into<Cow<'static, str>>) -> Query {
    Query {
        text: text.into(),
        values: Vec::new(),
    }
}

#[must_use]
pub struct Query {
    text: Cow<'static, str>,
    values: Vec<Value>,
}

/// Where a query runs: on the pool, for reads alone, or in a transaction.
pub enum On<'a> {
    Db(&'a Db),
    Tx(&'a mut Tx),
}

impl<'a> From<&'a Db> for On<'a> {
    fn from(db: &'a Db) -> Self {
        Self::Db(db)
    }
}

impl<'a> From<&'a mut Tx> for On<'a> {
    fn from(tx: &'a mut Tx) -> Self {
        Self::Tx(tx)
    }
}

pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}

impl<T> Row for T where T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{}

enum Rows {
    Sqlite(Vec<SqliteRow>),
    Postgres(Vec<PgRow>),
}

/// Binds a query's values for either driver. This is a macro because the drivers' types share no suitable trait.
macro_rules! bound {
    ($query:ident) => {{
        let start = sqlx::query(AssertSqlSafe($query.text));
        $query
            .values
            .into_iter()
            .fold(start, |query, value| match value {
                Value::Integer(value) => query.bind(value),
                Value::Text(value) => query.bind(value),
                Value::Bytes(value) => query.bind(value),
            })
    }};
}

/// Gives a database call 60 seconds, because a server that vanishes during a query never closes the connection.
/// The future is boxed to keep the drivers' code out of every caller, which saves megabytes.
pub(super) fn in_time<'a, T>(
    answer: impl Future<Output = sqlx::Result<T>> + Send + 'a,
) -> BoxFuture<'a, sqlx::Result<T>> {
    Box::pin(async {
        let answered = tokio::time::timeout(Duration::from_secs(60), answer).await;
        answered.map_err(std::io::Error::from)?
    })
}

impl Query {
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Returns how many rows changed.
    pub fn run(self, tx: &mut Tx) -> BoxFuture<'_, sqlx::Result<u64>> {
        in_time(async move {
            Ok(match tx {
                Tx::Sqlite(tx) => bound!(self).execute(&mut **tx).await?.rows_affected(),
                Tx::Postgres(tx) => bound!(self).execute(&mut **tx).await?.rows_affected(),
            })
        })
    }

    fn rows(self, on: On<'_>) -> BoxFuture<'_, sqlx::Result<Rows>> {
        in_time(async move {
            Ok(match on {
                On::Db(Db::Sqlite { readers, .. }) => {
                    Rows::Sqlite(bound!(self).fetch_all(readers).await?)
                }
                On::Db(Db::Postgres(pool)) => Rows::Postgres(bound!(self).fetch_all(pool).await?),
                On::Tx(Tx::Sqlite(tx)) => Rows::Sqlite(bound!(self).fetch_all(&mut **tx).await?),
                On::Tx(Tx::Postgres(tx)) => {
                    Rows::Postgres(bound!(self).fetch_all(&mut **tx).await?)
                }
            })
        })
    }

    pub async fn all<T: Row>(self, on: impl Into<On<'_>>) -> sqlx::Result<Vec<T>> {
        match self.rows(on.into()).await? {
            Rows::Sqlite(rows) => rows.iter().map(T::from_row).collect(),
            Rows::Postgres(rows) => rows.iter().map(T::from_row).collect(),
        }
    }

    pub async fn optional<T: Row>(self, on: impl Into<On<'_>>) -> sqlx::Result<Option<T>> {
        Ok(self.all(on).await?.into_iter().next())
    }

    pub async fn one<T: Row>(self, on: impl Into<On<'_>>) -> sqlx::Result<T> {
        self.optional(on).await?.ok_or(sqlx::Error::RowNotFound)
    }

    /// The one integer that the query gives, such as a count or a new row's id.
    pub async fn number(self, on: impl Into<On<'_>>) -> sqlx::Result<i64> {
        Ok(self.one::<(i64,)>(on).await?.0)
    }
}

/// Counts a table's rows by the day of their `created_at`. Each row of the result is a day's start and its count.
pub fn per_day(table: &str, since: jiff::Timestamp) -> Query {
    let text = format!(
        "SELECT created_at / 86400000 * 86400000, count(*) FROM {table} WHERE created_at >= $1 GROUP BY 1"
    );
    sql(text).bind(since)
}

use std::{borrow::Cow, time::Duration};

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

/// The same lines for either driver, whose types share no trait that would do.
macro_rules! bound {
    ($start:expr, $query:ident) => {{
        let start = $start(AssertSqlSafe($query.text));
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

/// A server that vanishes in the middle of a query closes no connection.
async fn in_time<T>(answer: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let answered = tokio::time::timeout(Duration::from_secs(60), answer).await;
    answered.map_err(std::io::Error::from)?
}

impl Query {
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Returns how many rows changed.
    pub async fn run(self, tx: &mut Tx) -> sqlx::Result<u64> {
        let changed = async {
            Ok(match tx {
                Tx::Sqlite(tx) => bound!(sqlx::query, self)
                    .execute(&mut **tx)
                    .await?
                    .rows_affected(),
                Tx::Postgres(tx) => bound!(sqlx::query, self)
                    .execute(&mut **tx)
                    .await?
                    .rows_affected(),
            })
        };
        in_time(changed).await
    }

    pub async fn all<T: Row>(self, on: impl Into<On<'_>>) -> sqlx::Result<Vec<T>> {
        let rows = async {
            match on.into() {
                On::Db(Db::Sqlite { readers, .. }) => {
                    bound!(sqlx::query_as, self).fetch_all(readers).await
                }
                On::Db(Db::Postgres(pool)) => bound!(sqlx::query_as, self).fetch_all(pool).await,
                On::Tx(Tx::Sqlite(tx)) => bound!(sqlx::query_as, self).fetch_all(&mut **tx).await,
                On::Tx(Tx::Postgres(tx)) => bound!(sqlx::query_as, self).fetch_all(&mut **tx).await,
            }
        };
        in_time(rows).await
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

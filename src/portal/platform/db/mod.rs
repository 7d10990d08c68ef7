//! SQLite and PostgreSQL behind one type, so that each query is written once.

mod query;
mod value;

use std::{fs, path::Path, str::FromStr, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use futures_util::future::BoxFuture;
use sqlx::{
    AssertSqlSafe, Executor, PgPool, Postgres, Sqlite, SqlitePool, Transaction,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use self::query::in_time;
pub(crate) use self::value::{read_from, stored_as_text};
pub use self::{
    query::{On, Query, per_day, sql},
    value::{Bindable, Json, Time, Value},
};
use super::settings::Database;

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub enum Db {
    Sqlite {
        readers: SqlitePool,
        /// One connection, so that writers queue here and not on the file's lock.
        writer: SqlitePool,
    },
    Postgres(PgPool),
}

/// Every write happens in one of these. Dropping it rolls back.
///
/// On PostgreSQL, a read followed by a write loses updates: begin with an `UPDATE` of the row.
pub enum Tx {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
}

impl Db {
    /// Connects, and brings the schema up to date.
    pub async fn open(database: &Database, may_create: bool) -> anyhow::Result<Self> {
        let db = match database {
            Database::Sqlite(path) => {
                let opened = Self::open_sqlite(path, may_create).await;
                opened.with_context(|| format!("cannot open the database {}", path.display()))?
            }
            Database::Postgres(url) => Self::open_postgres(url)
                .await
                .context("cannot use PostgreSQL (database.url)")?,
        };
        db.migrate().await?;
        Ok(db)
    }

    async fn open_postgres(url: &str) -> anyhow::Result<Self> {
        // `extra_float_digits` is left unset, and our settings follow after connecting, because PgBouncer refuses such
        // options when a connection starts.
        let options = PgConnectOptions::from_str(url)?.extra_float_digits(None);
        let pool = PgPoolOptions::new()
            .acquire_timeout(PATIENCE)
            .after_connect(|connection, _| {
                Box::pin(async { connection.execute(postgres_session()).await.map(drop) })
            });
        let db = Self::Postgres(
            pool.connect_with(options)
                .await
                .map_err(|error| match error {
                    sqlx::Error::PoolTimedOut => anyhow!("the server does not answer"),
                    sqlx::Error::Database(refusal) => anyhow!("{}", refusal.message()),
                    other => anyhow!("{other}"),
                })?,
        );
        let (encoding,): (String,) = sql("SHOW server_encoding").one(&db).await?;
        ensure!(
            ["UTF8", "SQL_ASCII"].contains(&encoding.as_str()),
            "the database's encoding {encoding} cannot hold all mail; create it with ENCODING 'UTF8'"
        );
        Ok(db)
    }

    async fn open_sqlite(path: &Path, may_create: bool) -> anyhow::Result<Self> {
        if !path.exists() {
            if !may_create {
                bail!("it does not exist; run `botportal serve` in this folder, or pass --config");
            }
            create_private_file(path)?;
        }
        let options = SqliteConnectOptions::new()
            .filename(path)
            .busy_timeout(PATIENCE);
        let pool = |connections| {
            let pool = SqlitePoolOptions::new().max_connections(connections);
            pool.acquire_timeout(PATIENCE * 2)
                .test_before_acquire(false)
        };
        // Erased addresses must not linger in the file's free pages.
        let durable = options
            .clone()
            .pragma("secure_delete", "on")
            .journal_mode(SqliteJournalMode::Wal);
        Ok(Self::Sqlite {
            writer: pool(1)
                .connect_with(durable.synchronous(SqliteSynchronous::Full))
                .await?,
            readers: pool(4).connect_lazy_with(options.pragma("query_only", "on")),
        })
    }

    async fn migrate(&self) -> anyhow::Result<()> {
        let migrated = match self {
            Self::Sqlite { writer, .. } => sqlx::migrate!("migrations/sqlite").run(writer).await,
            Self::Postgres(pool) => {
                // Another replica may be migrating, for however long that takes.
                let mut connection = pool.acquire().await?;
                connection.execute("SET lock_timeout = 0").await?;
                let migrated = sqlx::migrate!("migrations/postgres")
                    .run(&mut *connection)
                    .await;
                connection.execute(postgres_session()).await?;
                migrated
            }
        };
        if let Err(sqlx::migrate::MigrateError::VersionMissing(_)) = migrated {
            bail!("a newer release of botportal wrote this database; run that release");
        }
        migrated.context("cannot migrate the database")
    }

    pub fn begin(&self) -> BoxFuture<'_, sqlx::Result<Tx>> {
        in_time(async move {
            Ok(match self {
                // Other processes write too, and a deferred transaction cannot wait for their lock.
                Self::Sqlite { writer, .. } => {
                    Tx::Sqlite(writer.begin_with("BEGIN IMMEDIATE").await?)
                }
                Self::Postgres(pool) => Tx::Postgres(pool.begin().await?),
            })
        })
    }

    /// Runs one statement in a transaction of its own, and counts the rows it changed.
    pub async fn write(&self, query: Query) -> sqlx::Result<u64> {
        let mut tx = self.begin().await?;
        let changed = query.run(&mut tx).await?;
        tx.commit().await?;
        Ok(changed)
    }

    /// Runs one statement in a transaction of its own. The statement must return the new row's id.
    pub async fn insert(&self, query: Query) -> sqlx::Result<i64> {
        let mut tx = self.begin().await?;
        let id = query.number(&mut tx).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// Call this after a bulk write. Otherwise PostgreSQL keeps planning queries as if the table were still small.
    pub async fn refresh_statistics(&self, table: &'static str) -> sqlx::Result<()> {
        if let Self::Postgres(_) = self {
            self.write(sql(format!("ANALYZE {table}"))).await?;
        }
        Ok(())
    }

    /// A table of the items of the JSON array in `$1`, as `value`. Far faster than a placeholder for each.
    pub fn json_items(&self) -> &'static str {
        match self {
            Self::Sqlite { .. } => "json_each($1)",
            Self::Postgres(_) => "jsonb_array_elements(CAST($1 AS jsonb))",
        }
    }

    /// A query for the numbers in the JSON array in `$1`.
    pub fn json_numbers(&self) -> String {
        format!("SELECT CAST(value AS BIGINT) FROM {}", self.json_items())
    }

    /// Pauses between the transactions of a long task, so that other processes can write.
    /// SQLite's lock has no queue, so they might otherwise never get a turn.
    pub async fn make_way(&self) {
        if let Self::Sqlite { .. } = self {
            tokio::time::sleep(Duration::from_millis(12)).await;
        }
    }

    /// Empties SQLite's write-ahead log, which still holds the old data after an erasure.
    /// This gives up if a long reader, such as a backup, is in the way, because all writers have to wait meanwhile.
    pub async fn empty_log(&self) -> sqlx::Result<()> {
        if let Self::Sqlite { writer, .. } = self {
            let steps = format!(
                "PRAGMA busy_timeout = 500; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = {}",
                PATIENCE.as_millis()
            );
            writer.execute(AssertSqlSafe(steps)).await?;
        }
        Ok(())
    }

    /// Writes a consistent copy while others go on writing. The file appears whole or not at all.
    pub async fn back_up(&self, file: &Path) -> anyhow::Result<()> {
        let Self::Sqlite { writer, .. } = self else {
            bail!("PostgreSQL has its own tool for this: pg_dump")
        };
        ensure!(!file.exists(), "it exists already; choose another name");
        let partial = std::path::absolute(
            file.with_added_extension(format!("{}.partial", std::process::id())),
        )?;
        create_private_file(&partial)?;
        let copy =
            sqlx::query("VACUUM INTO $1").bind(partial.to_str().context("the name is not UTF-8")?);
        if let Err(error) = copy.execute(writer).await {
            fs::remove_file(&partial)?;
            return Err(error.into());
        }
        Ok(fs::rename(partial, file)?)
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

fn postgres_session() -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SET client_min_messages = warning; SET lock_timeout = {}; SET default_transaction_isolation = 'read committed'",
        PATIENCE.as_millis()
    ))
}

impl Tx {
    pub fn commit(self) -> BoxFuture<'static, sqlx::Result<()>> {
        in_time(async {
            match self {
                Self::Sqlite(tx) => tx.commit().await,
                Self::Postgres(tx) => tx.commit().await,
            }
        })
    }
}

/// Creates a file that only its owner can read, because the database holds mail and password hashes.
/// SQLite gives its side files the same permissions.
pub fn create_private_file(path: &Path) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

use botportal::internals::random_code;
use sqlx::{AssertSqlSafe, Connection};
use url::Url;

/// A database of its own on the server that `variable` names, or else a SQLite file.
pub async fn create(variable: &str, template: &str) -> String {
    let name = format!("test_{}", random_code::<10>());
    let Ok(server) = std::env::var(variable) else {
        return format!("sqlite://{name}.db");
    };
    let mut connection = sqlx::PgConnection::connect(&server).await.unwrap();
    let create = AssertSqlSafe(format!("CREATE DATABASE {name} TEMPLATE {template}"));
    sqlx::raw_sql(create)
        .execute(&mut connection)
        .await
        .unwrap();
    Url::parse(&server).unwrap().join(&name).unwrap().into()
}

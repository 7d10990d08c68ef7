use std::{path::Path, process::ExitCode};

use anyhow::Context as _;

use super::Context;
use crate::portal::{
    app::doctor::{self, Health},
    platform::db::Db,
};

pub async fn backup(context: &Context, file: &Path) -> anyhow::Result<()> {
    let db = Db::open(&context.settings.database, false).await?;
    db.back_up(file)
        .await
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(context.output.print(
        &serde_json::json!({ "file": file }),
        [file.display().to_string()],
    )?)
}

pub async fn doctor(context: &Context) -> anyhow::Result<ExitCode> {
    let diagnoses = doctor::examine(&context.settings).await;
    let lines = diagnoses.iter().map(|diagnosis| {
        format!(
            "{:8} {:9} {}",
            diagnosis.health, diagnosis.subject, diagnosis.text
        )
    });
    context.output.print(&diagnoses, lines)?;
    Ok(u8::from(
        diagnoses
            .iter()
            .any(|diagnosis| diagnosis.health == Health::Problem),
    )
    .into())
}

//! The whole list, and the way back for entries that a restore took off it.

use axum::{
    Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use serde::Deserialize;

use super::{
    downloads::Downloads,
    feed::{DatabaseFeed, sync},
    vanished,
};
use crate::{
    exclusions::{Cursor, Entry, HandBack, Snapshot, export::Format},
    portal::{
        entries,
        platform::Error,
        web::{
            Web,
            callers::{ListReader, Worker},
        },
    },
    sidecar::{ApiResult, Body, JSON, Query},
};

/// Hands back entries that a restore from backup took off the list. The desk then offers to put them back.
#[utoipa::path(
    post, path = "/exclusions/vanished",
    operation_id = "entries_hand_back", tag = "worker",
    request_body = HandBack,
    responses((status = 200, body = Object)),
    security(("bearer" = []))
)]
pub async fn hand_back(
    _: Worker,
    State(web): State<Web>,
    Body(entries): Body<HandBack, 32>,
) -> ApiResult<Json<serde_json::Value>> {
    vanished::note(&web, entries).await?;
    Ok(Json(serde_json::json!({"noted": true})))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// Where the asker's copy stands, to learn whether the history has changed under it.
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
    format: Option<Format>,
    bot: Option<String>,
    #[serde(default)]
    partial: bool,
    /// Adds `source` and `purge` to the entries, for handing them back after a restore.
    #[serde(default)]
    provenance: bool,
}

/// The list, or the one export that is JSON too.
#[derive(serde::Serialize, utoipa::ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the answer, which is streamed")]
pub enum WholeList {
    Entries {
        #[serde(flatten)]
        snapshot: Snapshot,
        entries: Vec<Entry>,
    },
    StormCrawler {
        rules: Vec<serde_json::Value>,
    },
}

/// The whole list with its cursor, or an export. Indexers may ask too.
#[utoipa::path(
    get, path = "/exclusions",
    operation_id = "entries_whole", tag = "worker",
    params(ListQuery),
    responses((status = 200, content((WholeList = "application/json"), ("text/plain"), ("text/csv")))),
    security(("bearer" = []))
)]
pub async fn whole(
    _: ListReader,
    State(web): State<Web>,
    Query(query): Query<ListQuery>,
) -> ApiResult<Response> {
    if let Some(format) = query.format {
        // An export is sent with its length, because these formats have no end mark that would reveal a truncated
        // download.
        let export = entries::export(&web, format, query.bot, query.partial).await?;
        return Ok(([(header::CONTENT_TYPE, format.media_type())], export.text).into_response());
    }
    // This replica must not lag behind the one that the asker heard from last.
    sync(&web).await.map_err(|_| Error::Stale)?;
    let download = web.memory::<Downloads>().start(&web.mirror).await?;
    let history_changed = DatabaseFeed(&web.db)
        .has_forgotten(query.cursor)
        .await
        .map_err(|_| Error::Stale)?;
    Ok((JSON, download.into_body(history_changed, query.provenance)).into_response())
}

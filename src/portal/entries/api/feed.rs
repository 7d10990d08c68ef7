//! The whole list, and its changes as they happen.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Json,
    body::Bytes,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use moka::future::Cache;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::downloads::Downloads;
use crate::{
    crawler::Feed,
    exclusions::{Changes, Cursor, Entry, HandBack, Snapshot, export::Format},
    portal::{
        auth::tokens::TokenRole,
        entries::{
            self,
            feed::{DatabaseFeed, sync},
            vanished,
            workers::{self, Leases},
        },
        platform::{Error, Portal, Result, i18n::Message},
        web::{
            Web,
            api::{ApiResult, Body, ListReader, Path, Problem, Query, Worker},
        },
    },
};

const LONGEST_WAIT: Duration = Duration::from_secs(60);
const JSON: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];

pub struct FeedServer {
    leases: Leases,
    /// By the asker's cursor, ours, and the wish for provenance. After a change, all mirrors ask the same, and one query answers.
    answers: Cache<(Cursor, Cursor, bool), Option<Bytes>>,
    downloads: Downloads,
    stop: CancellationToken,
}

impl FeedServer {
    pub fn new(portal: Arc<Portal>, stop: CancellationToken) -> Arc<Self> {
        let answers = Cache::builder()
            .max_capacity(16 << 20)
            .weigher(|_, answer: &Option<Bytes>| answer.as_ref().map_or(0, Bytes::len) as u32 + 200)
            .time_to_live(Duration::from_secs(2));
        Arc::new(Self {
            leases: Leases::start(portal),
            answers: answers.build(),
            downloads: Downloads::default(),
            stop,
        })
    }

    /// `None` if the list cannot be continued from `cursor`.
    async fn answer(
        &self,
        portal: &Portal,
        cursor: Cursor,
        has_provenance: bool,
    ) -> Result<Option<Bytes>> {
        let (head, lease) = (
            portal.mirror.head()?,
            portal.settings.feed.lease.as_secs() as u32,
        );
        let read = async {
            let changes = match head.cursor == cursor {
                true => Some(Changes {
                    changes: Vec::new(),
                    head,
                    more: false,
                    lease,
                }),
                false => DatabaseFeed(&portal.db).changes(cursor, false).await?,
            };
            let changes = if has_provenance {
                changes
            } else {
                changes.map(Changes::without_provenance)
            };
            let json = changes.map(|changes| serde_json::to_vec(&Changes { lease, ..changes }));
            Ok::<_, Error>(json.transpose()?.map(Bytes::from))
        };
        self.answers
            .try_get_with((cursor, head.cursor, has_provenance), read)
            .await
            .map_err(|_| Error::Stale)
    }
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ChangesQuery {
    cursor: String,
    worker: Option<String>,
    #[serde(default)]
    wait: f64,
    /// Adds `source` and `purge` to the entries, for handing them back after a restore.
    #[serde(default)]
    provenance: bool,
}

/// Changes after a cursor, or 410 if it cannot be continued. Indexers may ask too.
#[utoipa::path(
    get, path = "/exclusions/changes",
    operation_id = "entries_changes", tag = "worker",
    params(ChangesQuery),
    responses((status = 200, body = Changes)),
    security(("bearer" = []))
)]
pub async fn changes(
    ListReader(caller): ListReader,
    State(web): State<Web>,
    Extension(server): Extension<Arc<FeedServer>>,
    Query(query): Query<ChangesQuery>,
) -> ApiResult<Response> {
    let gone = || {
        Problem::new(
            StatusCode::GONE,
            "The list cannot be continued from this cursor. Load it whole.",
        )
    };
    let cursor: Cursor = query.cursor.parse().map_err(|_| gone())?;
    server
        .answer(&web, cursor, query.provenance)
        .await?
        .ok_or_else(gone)?;
    if let Some(name) = query.worker.filter(|_| caller.role == TokenRole::Worker) {
        if !(1..=100).contains(&name.len()) || name.contains(char::is_control) {
            return Err(Error::invalid("worker", Message::new("worker-name")).into());
        }
        server
            .leases
            .renew(caller.token, name, cursor.sequence)
            .await?;
    }
    // A lease counts from the question, so two waits in a row must fit into it.
    let wait = Duration::try_from_secs_f64(query.wait).unwrap_or_default();
    let wait = wait.min(LONGEST_WAIT).min(web.settings.feed.lease / 3);
    _ = tokio::time::timeout(
        wait,
        server
            .stop
            .run_until_cancelled(web.mirror.moved_from(cursor)),
    )
    .await;
    Ok((
        JSON,
        server
            .answer(&web, cursor, query.provenance)
            .await?
            .ok_or_else(gone)?,
    )
        .into_response())
}

/// Gives up the lease of a worker that has stopped.
#[utoipa::path(
    delete, path = "/workers/{name}",
    operation_id = "entries_release", tag = "worker",
    params(("name" = String, Path)),
    responses((status = 200, body = Object)),
    security(("bearer" = []))
)]
pub async fn release(
    Worker(caller): Worker,
    State(web): State<Web>,
    Path(name): Path<String>,
) -> ApiResult<Json<serde_json::Value>> {
    workers::release(&web, caller.token, &name).await?;
    Ok(Json(serde_json::json!({"released": true})))
}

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
    Extension(server): Extension<Arc<FeedServer>>,
    Query(query): Query<ListQuery>,
) -> ApiResult<Response> {
    if let Some(format) = query.format {
        // Sent with its length, since these formats have no end mark by which to notice a cut.
        let export = entries::export(&web, format, query.bot, query.partial).await?;
        return Ok(([(header::CONTENT_TYPE, format.media_type())], export.text).into_response());
    }
    // This replica must not lag behind the one that the asker heard from last.
    sync(&web).await.map_err(|_| Error::Stale)?;
    let download = server.downloads.start(&web.mirror).await?;
    let history_changed = DatabaseFeed(&web.db)
        .has_forgotten(query.cursor)
        .await
        .map_err(|_| Error::Stale)?;
    Ok((JSON, download.into_body(history_changed, query.provenance)).into_response())
}

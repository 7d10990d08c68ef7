//! A mirror follows the list's changes, which renews its lease.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Json,
    body::Bytes,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use moka::future::Cache;
use serde::Deserialize;

use crate::{
    crawler::Feed,
    exclusions::{Changes, Cursor},
    i18n::Message,
    portal::{
        auth::tokens::TokenRole,
        entries::feed::DatabaseFeed,
        fleet::workers::{self, Leases},
        platform::{Error, Portal, Result, input},
        web::{
            Web,
            callers::{ListReader, Worker},
        },
    },
    sidecar::{ApiResult, JSON, Path, Problem, Query},
};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct FeedServer {
    leases: Leases,
    /// Keyed by the asker's cursor, our cursor, and whether provenance was requested.
    /// After a change, all mirrors ask the same question, so one query serves them all.
    answers: Cache<(Cursor, Cursor, bool), Option<Bytes>>,
}

impl FeedServer {
    pub fn new(portal: Arc<Portal>) -> Arc<Self> {
        let answers = Cache::builder()
            .max_capacity(16 << 20)
            .weigher(|_, answer: &Option<Bytes>| answer.as_ref().map_or(0, Bytes::len) as u32 + 200)
            .time_to_live(Duration::from_secs(2));
        Arc::new(Self {
            leases: Leases::start(portal),
            answers: answers.build(),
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
    /// The `fleet.profile` of `turns/batch` that the worker has adopted, for the desk.
    profile: Option<String>,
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
            .renew(
                caller.token,
                name,
                cursor.sequence,
                query
                    .profile
                    .map(|digest| input::shortened(&input::one_line(&digest), 32)),
            )
            .await?;
    }
    // A lease starts when the mirror asks, and is renewed only by the next answer.
    // So two waits in a row must fit into one lease.
    let wait = Duration::try_from_secs_f64(query.wait).unwrap_or_default();
    let wait = wait.min(LONGEST_WAIT).min(web.settings.feed.lease / 3);
    _ = tokio::time::timeout(
        wait,
        web.stopping()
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

//! What a page may be used for, for a crawler that has fetched it by itself.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;

use super::{ApiResult, Body, Problem, Sidecar};
use crate::{
    crawler::{Assessment, Decision, GateReason, Patience, Refusal},
    error::Error,
    names::parse_url,
    robots::Reason,
    signals::{Cause, PageSignals, Permissions, Source},
};

#[derive(Deserialize, utoipa::ToSchema)]
pub struct FetchedPage {
    /// Where the page was found, after redirects.
    url: String,
    bot: String,
    /// The answer's header lines, each as its name and value.
    #[serde(default)]
    #[schema(value_type = Vec<Vec<String>>)]
    headers: Vec<(String, String)>,
    html: Option<String>,
}

/// Which of the bot's uses the site's signals leave. A page that is removed, or that robots.txt forbids, has none.
///
/// 503 while the site's robots.txt cannot be read, since it may hold a signal.
#[utoipa::path(
    post, path = "/uses",
    operation_id = "uses", tag = "worker",
    request_body = FetchedPage,
    responses((status = 200, body = Permissions)),
    security(("bearer" = []))
)]
pub async fn uses(
    State(sidecar): State<Sidecar>,
    Body(fetched): Body<FetchedPage, 32>,
) -> ApiResult<Json<Permissions>> {
    let (gate, _) = sidecar.parts()?;
    let url = parse_url(&fetched.url).map_err(|error| Error::invalid("url", error))?;
    let (bot, now) = (gate.bot(Some(&fetched.bot))?, gate.clock.now());
    let files = match gate.assess(&url, &bot, Patience::WITHOUT_BACK_OFF).await {
        Ok(Assessment {
            decision, files, ..
        }) if decision.allowed || decision.reason == GateReason::Reserved => files,
        Ok(Assessment { decision, .. }) | Err(Refusal::No(decision)) => {
            return without_use(decision).map(Json);
        }
        Err(Refusal::Unsure(error)) => return Err(error.into()),
    };
    let read = move || {
        let mut page = PageSignals::of_headers(
            fetched
                .headers
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_bytes())),
        );
        page.read_text(
            fetched.html.as_deref().unwrap_or_default(),
            files.tag_reader(),
        );
        files.permissions(&url, Some(&page), now)
    };
    Ok(Json(
        tokio::task::spawn_blocking(read)
            .await
            .map_err(anyhow::Error::from)?,
    ))
}

fn without_use(decision: Decision) -> ApiResult<Permissions> {
    let source = match decision.reason {
        GateReason::Excluded => Source::List,
        GateReason::Robots(Reason::DisallowRule) => Source::RobotsTxt,
        _ => {
            return Err(Problem::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("The site's signals cannot be read now: {decision}"),
            ));
        }
    };
    let mut permissions = Permissions::all(decision.uses.denied);
    permissions.deny(Cause::new(
        source,
        &decision.to_string(),
        decision.uses.denied,
    ));
    permissions.follow = false;
    Ok(permissions)
}

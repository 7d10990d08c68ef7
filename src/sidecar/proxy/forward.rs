//! Sends one request of a crawler, and hands back the answer as it arrives.

use std::time::Duration;

use axum::{
    http::{Method, header, request::Parts},
    response::Response,
};
use tokio::time::Instant;

use super::{
    body::{self, BodyError},
    headers, refusals,
};
use crate::{
    crawler::{
        Answer, Failure, ForPage, MAX_PAGE_BYTES, Patience, Refusal, Request, Stop, redirect_target,
    },
    names::parse_url,
    sidecar::Sidecar,
};

/// Below the 30 seconds after which browsers and many crawlers give up.
const PATIENCE: Duration = Duration::from_secs(20);

pub async fn forward(sidecar: &Sidecar, sent: Parts, url: &str, bot: Option<&str>) -> Response {
    let (Ok(response) | Err(response)) = try_forward(sidecar, sent, url, bot).await;
    response
}

async fn try_forward(
    sidecar: &Sidecar,
    sent: Parts,
    url: &str,
    bot: Option<&str>,
) -> Result<Response, Response> {
    if ![Method::GET, Method::HEAD].contains(&sent.method) {
        return Err(refusals::method());
    }
    let url = parse_url(url).map_err(refusals::address)?;
    let (gate, _) = sidecar
        .parts()
        .map_err(|stale| refusals::of_gate_error(stale.into()))?;
    let bot = gate.bot(bot).map_err(refusals::of_gate_error)?;
    let is_part = headers::is_part_of_page(&sent.headers);
    let errand = ForPage::new(
        gate,
        &bot,
        Patience::Until(Instant::now() + PATIENCE),
        is_part,
    );
    let request = Request {
        method: sent.method,
        url,
        headers: headers::for_site(&sent.headers),
        user_agent: &bot.user_agent,
        timeout: bot.timeout,
        // The crawler follows a redirect, and so comes back here with its target.
        follows_redirects: false,
    };
    match request.send(&gate.http, &errand, |_, _| ()).await {
        Ok(answer) => pass_on(answer, &errand, headers::accepts_unusable(&sent.headers)).await,
        Err(Stop::Failed(failure)) => Err(refusals::of_failure(failure)),
        Err(Stop::Refused((_, Refusal::No(decision)))) => Err(refusals::of_decision(decision)),
        Err(Stop::Refused((_, Refusal::Unsure(error)))) => Err(refusals::of_gate_error(error)),
    }
}

async fn pass_on(
    mut answer: Answer,
    errand: &ForPage<'_>,
    accepts_unusable: bool,
) -> Result<Response, Response> {
    let (status, length) = (answer.response.status(), answer.response.content_length());
    // A crawler would follow a redirect to `ftp:` or the like without its proxy.
    let redirects =
        status.is_redirection() && answer.response.headers().contains_key(header::LOCATION);
    if redirects && redirect_target(&answer.url, &answer.response).is_none() {
        return Err(refusals::of_failure(Failure::BadRedirect));
    }
    if length.is_some_and(|length| length > MAX_PAGE_BYTES as u64) {
        return Err(refusals::of_body_error(BodyError::TooLarge));
    }
    // HTML may have a signal anywhere, so none of it leaves before all has been read.
    let signals = answer.signals();
    let is_html = status.is_success() && signals.may_be_html();
    let held = match is_html || length.is_some_and(|length| length <= body::SHORT_BYTES) {
        true => Some(
            body::whole(&mut answer)
                .await
                .map_err(refusals::of_body_error)?,
        ),
        false => None,
    };
    let html = held
        .as_ref()
        .filter(|_| is_html)
        .map(|sent| body::decompressed(&answer, sent));
    let (permissions, is_unusable) = errand.judge(
        &answer,
        signals,
        html.transpose()
            .map_err(refusals::of_body_error)?
            .as_deref(),
    );
    if is_unusable && !accepts_unusable {
        return Err(refusals::reserved(permissions));
    }
    let mut headers = std::mem::take(answer.response.headers_mut());
    headers::clean_for_crawler(&mut headers);
    headers::add_permissions(&mut headers, &permissions);
    let mut response = Response::new(held.map_or_else(|| body::streamed(answer), Into::into));
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    Ok(response)
}

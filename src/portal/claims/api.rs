use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    Applicant, Claim, Method, ProofRecord, RequestInput, address,
    application::{self, Application},
    erasing,
    in_force::InForce,
    looking, other_claims,
    progress::Progress,
    requests::{self, Asking},
    store,
};
use crate::{
    exclusions::Entry,
    i18n::Language,
    portal::{
        platform::{Error, Portal, Result, Secret, limits::Visitor},
        web::{
            Frame, Web,
            callers::{Bearer, Limited},
        },
    },
    sidecar::{ApiResult, Body, Path},
};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewClaim {
    domain: String,
    request: Option<RequestInput>,
    email: Option<String>,
    language: Option<String>,
    #[serde(default)]
    method: Method,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct CreatedClaim {
    #[serde(flatten)]
    claim: ClaimJson,
    secret: String,
    url: Url,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ClaimJson {
    #[serde(flatten)]
    claim: Claim,
    /// `pending`, `verified`, or `expired` if no proof was ever found.
    state: &'static str,
    record: RecordJson,
    file: FileJson,
    /// The entries that apply to the site now.
    in_force: Vec<Entry>,
    /// False while others' entries for parts of the site are left out: without a recent proof, or past 1,000.
    in_force_is_complete: bool,
    /// Other claims' records that stood in DNS at the last proof, and still count.
    other_records: Vec<RecordJson>,
    /// Whether the last mail to the address was refused, or came back.
    email_has_bounced: bool,
    requests: Vec<Progress>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct RecordJson {
    name: String,
    short_name: String,
    r#type: &'static str,
    value: String,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct FileJson {
    url: String,
    content: String,
}

impl From<&ProofRecord> for RecordJson {
    fn from(record: &ProofRecord) -> Self {
        Self {
            name: record.name(),
            short_name: record.short_name(),
            r#type: "TXT",
            value: record.value(),
        }
    }
}

async fn to_json(portal: &Portal, claim: Claim) -> Result<ClaimJson> {
    let (record, requests) = (
        claim.record(portal),
        store::requests(&portal.db, claim.id).await?,
    );
    let now = InForce::of(portal, &claim, &requests).await?;
    let others = other_claims::with_records(portal, &claim).await?;
    Ok(ClaimJson {
        state: match claim.expired_at {
            Some(_) => "expired",
            None if claim.is_waiting() => "pending",
            None => "verified",
        },
        in_force_is_complete: now.gap.is_none(),
        in_force: now
            .entries
            .into_iter()
            .map(|applying| applying.entry)
            .collect(),
        other_records: others
            .iter()
            .map(|other| (&other.record(portal)).into())
            .collect(),
        email_has_bounced: address::has_bounced(portal, &claim).await?,
        record: (&record).into(),
        file: FileJson {
            url: record.file_url(),
            content: record.code().to_owned(),
        },
        requests: Progress::of_all(portal, &requests).await?,
        claim,
    })
}

/// A wrong secret and an unknown id get the same answer.
async fn authorized(portal: &Portal, id: &str, secret: &Secret) -> Result<Claim> {
    let claim = store::by_secret(&portal.db, secret)
        .await?
        .map(|(claim, _)| claim);
    claim
        .filter(|claim| claim.reference == id)
        .ok_or(Error::Unauthorized)
}

/// Starts a claim. An API token lifts the rate limit.
#[utoipa::path(
    post, path = "/claims",
    operation_id = "claims_create", tag = "anyone",
    request_body = NewClaim,
    responses((status = 201, body = CreatedClaim))
)]
pub async fn create(
    State(web): State<Web>,
    Limited(visitor): Limited,
    headers: HeaderMap,
    Body(new): Body<NewClaim>,
) -> ApiResult<(StatusCode, Json<CreatedClaim>)> {
    let applicant = visitor.map_or(Applicant::TokenHolder, Applicant::Visitor);
    let application = Application {
        domain: &new.domain,
        email: new.email.as_deref().unwrap_or_default(),
        method: new.method,
        terms: new.request.as_ref(),
        language: new
            .language
            .as_deref()
            .map_or_else(|| Frame::accepted_language(&headers), Language::preferred),
    };
    let (_, secret) = application::create(&web, applicant, &application).await?;
    let (claim, _) = super::open(&web, &secret).await?;
    let created = CreatedClaim {
        url: web.link(claim.path(&secret)),
        secret: secret.reveal().to_owned(),
        claim: to_json(&web, claim).await?,
    };
    Ok((StatusCode::CREATED, Json(created)))
}

/// The claim, its requests and their progress.
#[utoipa::path(
    get, path = "/claims/{id}",
    operation_id = "claims_show", tag = "claim",
    params(("id" = String, Path)),
    responses((status = 200, body = ClaimJson)),
    security(("bearer" = []))
)]
pub async fn show(
    State(web): State<Web>,
    Bearer(secret): Bearer,
    Path(id): Path<String>,
) -> ApiResult<Json<ClaimJson>> {
    Ok(Json(
        to_json(&web, authorized(&web, &id, &secret).await?).await?,
    ))
}

/// Looks for the proof now.
#[utoipa::path(
    post, path = "/claims/{id}/verify",
    operation_id = "claims_verify", tag = "claim",
    params(("id" = String, Path)),
    responses((status = 200, body = ClaimJson)),
    security(("bearer" = []))
)]
pub async fn look(
    State(web): State<Web>,
    visitor: Visitor,
    Bearer(secret): Bearer,
    Path(id): Path<String>,
) -> ApiResult<Json<ClaimJson>> {
    let claim = looking::look_now(&web, visitor, authorized(&web, &id, &secret).await?).await?;
    Ok(Json(to_json(&web, claim).await?))
}

/// Asks to remove, pause, slow or lift.
#[utoipa::path(
    post, path = "/claims/{id}/requests",
    operation_id = "claims_request", tag = "claim",
    params(("id" = String, Path)),
    request_body = RequestInput,
    responses((status = 201, body = ClaimJson)),
    security(("bearer" = []))
)]
pub async fn request(
    State(web): State<Web>,
    visitor: Visitor,
    Bearer(secret): Bearer,
    Path(id): Path<String>,
    terms: ApiResult<Body<RequestInput>>,
) -> ApiResult<(StatusCode, Json<ClaimJson>)> {
    let claim = authorized(&web, &id, &secret).await?;
    let terms = terms?.0.parse(&web, &claim.widest_reach())?;
    let claim = requests::ask(&web, visitor, &claim, Asking::for_terms(terms)).await?;
    Ok((StatusCode::CREATED, Json(to_json(&web, claim).await?)))
}

/// Withdraws a request that is not carried out yet.
#[utoipa::path(
    delete, path = "/claims/{id}/requests/{request}",
    operation_id = "claims_cancel", tag = "claim",
    params(("id" = String, Path), ("request" = i64, Path)),
    responses((status = 204)),
    security(("bearer" = []))
)]
pub async fn cancel(
    State(web): State<Web>,
    Bearer(secret): Bearer,
    Path((id, request)): Path<(String, i64)>,
) -> ApiResult<StatusCode> {
    requests::cancel(&web, &authorized(&web, &id, &secret).await?, request).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Forgets the owner's email address, and ends the links that were sent to it.
#[utoipa::path(
    delete, path = "/claims/{id}/email",
    operation_id = "claims_erase_email", tag = "claim",
    params(("id" = String, Path)),
    responses((status = 204)),
    security(("bearer" = []))
)]
pub async fn erase_email(
    State(web): State<Web>,
    visitor: Visitor,
    Bearer(secret): Bearer,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    let claim = authorized(&web, &id, &secret).await?;
    address::change(&web, Applicant::Visitor(visitor), (&claim, &secret), None).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Retires the codes in `other_records`. The claim's own record must be in place.
#[utoipa::path(
    delete, path = "/claims/{id}/other-records",
    operation_id = "claims_retire_others", tag = "claim",
    params(("id" = String, Path)),
    responses((status = 204)),
    security(("bearer" = []))
)]
pub async fn retire_others(
    State(web): State<Web>,
    visitor: Visitor,
    Bearer(secret): Bearer,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    other_claims::retire_all(&web, visitor, &authorized(&web, &id, &secret).await?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Erases the claim. Its exclusions stay.
#[utoipa::path(
    delete, path = "/claims/{id}",
    operation_id = "claims_erase", tag = "claim",
    params(("id" = String, Path)),
    responses((status = 204)),
    security(("bearer" = []))
)]
pub async fn erase(
    State(web): State<Web>,
    Bearer(secret): Bearer,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    let claim = authorized(&web, &id, &secret).await?;
    erasing::erase(&web, &claim.actor(), &claim).await?;
    Ok(StatusCode::NO_CONTENT)
}

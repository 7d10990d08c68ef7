use std::net::IpAddr;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::Response,
};
use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::{
    addresses::{Address, AddressBook, Standing},
    rentals::{self, Rental},
    visits::{self, Doubt, Verdict},
};
use crate::{
    i18n::Message,
    names::parse_address,
    portal::{
        platform::{Error, Result, db::Time, input, sha256_hex},
        web::{
            Prepared, Web,
            callers::{Limited, Provisioner},
        },
    },
    profile::Profile,
    sidecar::{ApiResult, Body, Query},
};

/// The bots and their settings.
#[utoipa::path(
    get, path = "/profile",
    operation_id = "bots_profile", tag = "anyone",
    responses((status = 200, body = Profile))
)]
pub async fn profile(State(web): State<Web>) -> Json<Profile> {
    Json(web.profile().clone())
}

/// The shape of Google's list, which firewalls already read.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AddressList {
    creation_time: String,
    synctoken: String,
    prefixes: Vec<Prefix>,
}

#[derive(Serialize)]
struct Prefix {
    #[serde(flatten)]
    range: Range,
    services: Vec<String>,
}

#[derive(Serialize)]
enum Range {
    #[serde(rename = "ipv4Prefix")]
    V4(IpNet),
    #[serde(rename = "ipv6Prefix")]
    V6(IpNet),
}

pub async fn list_as_json(State(web): State<Web>, headers: HeaderMap) -> Result<Response> {
    let (book, now) = (AddressBook::load(&web).await?, web.clock.now());
    let networks = book.published(now);
    let prefix = |network: &IpNet| Prefix {
        range: if network.addr().is_ipv4() {
            Range::V4(*network)
        } else {
            Range::V6(*network)
        },
        services: web
            .profile()
            .bots
            .iter()
            .map(|bot| bot.name.clone())
            .collect(),
    };
    let list = AddressList {
        creation_time: format!("{:.0}", book.changed_at(now).unwrap_or(web.started_at)),
        synctoken: sha256_hex(format!("{networks:?}"))[..16].to_owned(),
        prefixes: networks.iter().map(prefix).collect(),
    };
    Ok(Prepared::new("application/json", serde_json::to_vec(&list)?).respond(&headers))
}

pub async fn list_as_text(State(web): State<Web>, headers: HeaderMap) -> Result<Response> {
    let networks = AddressBook::load(&web).await?.published(web.clock.now());
    let text: String = networks
        .iter()
        .map(|network| format!("{network}\n"))
        .collect();
    Ok(Prepared::new("text/plain; charset=utf-8", text.into()).respond(&headers))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AddressQuestion {
    ip: String,
    at: Option<String>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct AddressAnswer {
    ours: bool,
}

/// Whether an address is ours, now or at a date.
#[utoipa::path(
    get, path = "/addresses/check",
    operation_id = "bots_check", tag = "anyone",
    params(AddressQuestion),
    responses((status = 200, body = AddressAnswer))
)]
pub async fn check(
    State(web): State<Web>,
    Query(question): Query<AddressQuestion>,
) -> ApiResult<Json<AddressAnswer>> {
    let address = parse_address(crate::names::trim_pasted(&question.ip))
        .ok_or_else(|| Error::invalid("ip", Message::new("address-none")))?;
    let at = question
        .at
        .as_deref()
        .map(input::date)
        .transpose()
        .map_err(|message| Error::invalid("at", message))?;
    let standing = AddressBook::load(&web)
        .await?
        .standing(address, at.unwrap_or_else(|| web.clock.now()));
    Ok(Json(AddressAnswer {
        ours: standing == Standing::Ours,
    }))
}

#[derive(Deserialize, utoipa::ToSchema)]
pub struct Log {
    log: String,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct JudgedLine {
    line: usize,
    #[schema(value_type = String)]
    address: IpAddr,
    /// Read as UTC if the line names no zone.
    at: Option<Time>,
    verdict: Verdict,
    /// Whether a proxy named the address.
    forwarded: bool,
    /// Why the verdict is `unknown`, unless the address is merely missing from an incomplete list.
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<Doubt>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct JudgedLog {
    lines: Vec<JudgedLine>,
}

/// Whether each request in a log came from us.
#[utoipa::path(
    post, path = "/addresses/check",
    operation_id = "bots_check_log", tag = "anyone",
    request_body = Log,
    responses((status = 200, body = JudgedLog))
)]
pub async fn check_log(
    State(web): State<Web>,
    Limited(visitor): Limited,
    Body(Log { log }): Body<Log, 16>,
) -> ApiResult<Json<JudgedLog>> {
    let mut lines = Vec::new();
    for row in visits::check(&web, visitor, "log", log).await?.rows {
        lines.extend(row.requests.iter().map(|request| JudgedLine {
            line: request.line,
            address: row.sender.address,
            at: request.at.map(Time),
            verdict: row.verdict(),
            forwarded: row.sender.is_forwarded,
            doubt: row.judgement.err(),
        }));
    }
    lines.sort_by_key(|judged| judged.line);
    Ok(Json(JudgedLog { lines }))
}

/// All addresses, retired ones too.
#[utoipa::path(
    get, path = "/addresses",
    operation_id = "bots_history", tag = "provisioner",
    responses((status = 200, body = Vec<Address>)),
    security(("bearer" = []))
)]
pub async fn history(_: Provisioner, State(web): State<Web>) -> ApiResult<Json<Vec<Address>>> {
    Ok(Json(AddressBook::load(&web).await?.addresses))
}

/// Adds a rented address.
#[utoipa::path(
    post, path = "/addresses",
    operation_id = "bots_add", tag = "provisioner",
    request_body = Rental,
    responses((status = 201, body = Address)),
    security(("bearer" = []))
)]
pub async fn add(
    Provisioner(caller): Provisioner,
    State(web): State<Web>,
    Body(rental): Body<Rental>,
) -> ApiResult<(StatusCode, Json<Address>)> {
    Ok((
        StatusCode::CREATED,
        Json(rentals::add(&web, &caller.actor(), &rental).await?),
    ))
}

/// Ends the use of a rented address.
#[utoipa::path(
    post, path = "/addresses/retire",
    operation_id = "bots_retire", tag = "provisioner",
    request_body = Rental,
    responses((status = 200, body = Vec<Address>)),
    security(("bearer" = []))
)]
pub async fn retire(
    Provisioner(caller): Provisioner,
    State(web): State<Web>,
    Body(rental): Body<Rental>,
) -> ApiResult<Json<Vec<Address>>> {
    Ok(Json(rentals::retire(&web, &caller.actor(), &rental).await?))
}

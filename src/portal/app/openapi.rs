//! The API's description, put together from the handlers and their types.

use axum::Json;
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use crate::{
    exclusions::export::Format,
    portal::{
        bots, checker, claims,
        entries::api::{checks, feed, purges},
        web::api::Problem,
    },
};

#[derive(OpenApi)]
#[openapi(
    servers((url = "/bot/api/v1")),
    components(schemas(Problem, Format)),
    tags(
        (name = "anyone", description = "Needs no token."),
        (name = "claim", description = "Needs the claim's secret."),
        (name = "worker", description = "Needs a worker's token. Any status but 200 means: do not fetch."),
        (name = "indexer", description = "Needs an indexer's token."),
        (name = "provisioner", description = "Needs a provisioner's token."),
    ),
    paths(
        bots::api::profile,
        bots::api::check,
        bots::api::check_log,
        bots::api::history,
        bots::api::add,
        bots::api::retire,
        checker::api::check,
        checker::api::write,
        claims::api::create,
        claims::api::show,
        claims::api::verify,
        claims::api::request,
        claims::api::cancel,
        claims::api::erase_email,
        claims::api::erase,
        claims::api::retire_others,
        checks::gate,
        checks::check_one,
        checks::check_many,
        feed::whole,
        feed::changes,
        feed::hand_back,
        feed::release,
        purges::due,
        purges::confirm,
    )
)]
struct Api;

pub async fn document() -> Json<openapi::OpenApi> {
    let mut api = Api::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components
        .get_or_insert_default()
        .add_security_scheme("bearer", bearer);
    let problem = ResponseBuilder::new().description("A problem document (RFC 9457).");
    let problem = problem
        .content(
            "application/problem+json",
            Content::new(Some(Ref::from_schema_name("Problem"))),
        )
        .build();
    let operations = api
        .paths
        .paths
        .values_mut()
        .flat_map(|path| [&mut path.get, &mut path.post, &mut path.delete]);
    for operation in operations.flatten() {
        operation
            .responses
            .responses
            .insert("default".into(), problem.clone().into());
    }
    Json(api)
}

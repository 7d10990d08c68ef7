//! The API's description, put together from the handlers and their types.

use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder, Server,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use crate::{crawler::API_PATH, exclusions::export::Format, sidecar::Problem};

#[derive(OpenApi)]
#[openapi(
    components(schemas(Problem, Format)),
    tags(
        (name = "anyone", description = "Needs no token."),
        (name = "claim", description = "Needs the claim's secret."),
        (name = "worker", description = "Needs a worker's token. Any status but 200 means: do not fetch."),
        (name = "indexer", description = "Needs an indexer's token."),
        (name = "provisioner", description = "Needs a provisioner's token."),
    ),
)]
struct Api;

/// Adds what all routes share to the description that their handlers give.
pub fn document(routes: openapi::OpenApi) -> openapi::OpenApi {
    let mut api = Api::openapi().merge_from(routes);
    api.servers = Some(vec![Server::new(API_PATH)]);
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
    api
}

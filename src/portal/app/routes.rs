//! Joins the areas' routes, and puts each group behind its middleware.

use axum::{
    Json,
    extract::{OriginalUri, State},
    http::StatusCode,
    middleware::{from_fn, from_fn_with_state},
    response::{IntoResponse, Redirect},
    routing::{any, get},
};
use tower_http::{
    catch_panic::CatchPanicLayer, compression::CompressionLayer, csrf::CsrfLayer,
    timeout::RequestBodyTimeoutLayer,
};
use utoipa_axum::router::OpenApiRouter;

use super::{AREAS, openapi};
use crate::{
    crawler::API_PATH,
    i18n::Language,
    portal::{
        auth::sessions,
        links,
        platform::{
            Error, Result,
            link::{DESK, PublicLink, ROOT, language_root},
        },
        web::{Frame, Router, Routes, Web, headers, large_bodies::admit, render_errors},
    },
    sidecar::{BODY_TIME, Problem, no_such_route, wrong_method},
};

/// The pages that people type without a language.
const TYPED_PAGES: [PublicLink; 4] = [
    links::CHECK,
    links::ADDRESS_CHECK,
    links::REMOVE,
    links::CONTACT,
];

pub fn router(web: Web) -> anyhow::Result<axum::Router> {
    let routes = AREAS.iter().try_fold(Routes::default(), |routes, area| {
        (area.routes)(&web, routes)
    })?;
    let origin = web.settings.server.origin().origin().ascii_serialization();
    let public = routes
        .public
        .layer(from_fn_with_state(web.clone(), admit::<Error>));
    let pages = Language::all()
        .fold(routes.fixed, |pages, language| {
            pages.nest(&language_root(language), public.clone())
        })
        .route("/", get(async || Redirect::temporary(ROOT)))
        .nest(DESK, desk(&web, routes.desk))
        .fallback(near_miss)
        .layer(CsrfLayer::new().add_trusted_origin(origin)?)
        .layer(RequestBodyTimeoutLayer::new(BODY_TIME))
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(web.clone(), render_errors))
        .layer(from_fn(headers::secure))
        .layer(CompressionLayer::new());
    let for_visitors = routes
        .api
        .route_layer(from_fn_with_state(web.clone(), admit::<Problem>));
    Ok(pages
        .merge(routes.prepared)
        .nest(API_PATH, api(for_visitors.merge(routes.fleet_api)))
        .route("/robots.txt", get(own_robots_txt()))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .with_state(web))
}

fn desk(web: &Web, pages: Router) -> Router {
    pages
        .fallback(near_miss)
        .layer(from_fn_with_state(web.clone(), admit::<Error>))
        .layer(from_fn_with_state(web.clone(), render_errors))
        .layer(sessions::layer(web))
        .layer(from_fn(headers::remember_language))
}

fn api(routes: OpenApiRouter<Web>) -> Router {
    let (router, described) = routes.split_for_parts();
    let document = std::sync::Arc::new(openapi::document(described));
    router
        .route(
            "/openapi.json",
            get(async move || Json(&*document).into_response()),
        )
        .method_not_allowed_fallback(wrong_method)
        .route("/{*unknown}", any(no_such_route))
}

/// Keeps crawlers from results and private pages.
fn own_robots_txt() -> String {
    let in_any_language = |link: PublicLink, end| format!("{ROOT}/*{}{end}", link.pattern());
    let closed = [
        DESK.to_owned(),
        API_PATH.trim_end_matches("v1").to_owned(),
        in_any_language(links::CHECK, "?"),
        in_any_language(links::ADDRESS_CHECK, "?"),
        in_any_language(links::CLAIM.of(""), ""),
    ];
    format!("User-agent: *\nDisallow: {}\n", closed.join("\nDisallow: "))
}

/// Leads `/bot/`, `/bot/DE` and `/bot/remove`, as people type them, to their pages.
async fn near_miss(page: Frame, OriginalUri(uri): OriginalUri) -> Result<Redirect> {
    let path = uri.path().trim_end_matches(['/', '.', ';', ')']);
    let query = uri
        .query()
        .map(|query| format!("?{query}"))
        .unwrap_or_default();
    let meant = match path.strip_prefix(ROOT) {
        Some(rest) if let Some(link) = TYPED_PAGES.iter().find(|link| link.pattern() == rest) => {
            page.link(link)
        }
        Some(rest) if let Some(page) = with_language_in_lower_case(rest) => format!("{ROOT}{page}"),
        Some(_) if path != uri.path() => path.to_owned(),
        _ => return Err(Error::NotFound),
    };
    Ok(Redirect::temporary(&(meant + &query)))
}

/// Turns `/DE/check` into `/de/check`.
fn with_language_in_lower_case(path: &str) -> Option<String> {
    let typed = path.split('/').nth(1)?;
    let language = Language::find(typed).filter(|language| language.code() != typed)?;
    Some(path.replacen(typed, language.code(), 1))
}

async fn readiness(State(web): State<Web>) -> (StatusCode, &'static str) {
    match web.mirror.head() {
        Ok(_) => (StatusCode::OK, "ok\n"),
        Err(_) => (
            StatusCode::SERVICE_UNAVAILABLE,
            "the database does not answer\n",
        ),
    }
}

//! Every route in one place.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{DefaultBodyLimit, OriginalUri, State},
    http::StatusCode,
    middleware::{from_fn, from_fn_with_state},
    response::Redirect,
    routing::{any, delete, get, post},
};
use tokio_util::sync::CancellationToken;
use tower_http::{
    catch_panic::CatchPanicLayer, compression::CompressionLayer, csrf::CsrfLayer,
    timeout::RequestBodyTimeoutLayer,
};

use crate::portal::{
    admin::{account, audit_page, home, privacy, sign_in, team},
    auth::sessions,
    bots::{
        self,
        pages::{address, bot, legal},
    },
    checker,
    claims::{
        self,
        pages::{claim, request},
    },
    entries::{
        self,
        api::{
            checks,
            feed::{self, FeedServer},
            purges,
        },
        pages::{entry, import, workers},
    },
    inbox::{
        self,
        pages::{contact, conversation, downloads, exclude, saved},
    },
    platform::{Error, Portal, Result, i18n::Language},
    web::{
        Assets, Frame, Router, Routes, Web,
        api::{BODY_TIME, ListReader, Problem, Worker, no_such_route, wrong_method},
        forms, headers,
        large_bodies::admit,
        render_errors,
    },
};

/// The portal's own robots.txt keeps crawlers from results and private pages.
const OWN_ROBOTS_TXT: &str = "User-agent: *\nDisallow: /bot/admin\nDisallow: /bot/api/\n\
    Disallow: /bot/*/check?\nDisallow: /bot/*/address?\nDisallow: /bot/*/claim/\n";

pub fn router(portal: Arc<Portal>, stop: CancellationToken) -> anyhow::Result<Routes> {
    let (web, feed_server) = (Web::new(portal.clone()), FeedServer::new(portal, stop));
    let origin = web.settings.server.origin().origin().ascii_serialization();
    let public = Language::all().fold(Router::new(), |router, language| {
        router.nest(&format!("/bot/{language}"), public_pages(&web))
    });
    let pages = public
        .route("/", get(async || Redirect::temporary("/bot")))
        .route("/bot/ips.json", get(bots::api::list_as_json))
        .route("/bot/ips.txt", get(bots::api::list_as_text))
        .route("/bot/static/{name}", get(Assets::serve))
        .nest("/bot/admin", desk(&web))
        .fallback(near_miss)
        .layer(CsrfLayer::new().add_trusted_origin(origin)?)
        .layer(RequestBodyTimeoutLayer::new(BODY_TIME))
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(web.clone(), render_errors))
        .layer(from_fn(headers::secure))
        .layer(CompressionLayer::new());
    let router = pages
        .merge(bot::routes(&web)?)
        .nest("/bot/api/v1", api(&web, feed_server))
        .route("/robots.txt", get(OWN_ROBOTS_TXT))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness));
    Ok(checks::routes::<Web, Worker, ListReader>(router, web))
}

fn public_pages(web: &Web) -> Router {
    Router::new()
        .route(
            "/check",
            forms::route::<checker::form::CheckForm>().layer(DefaultBodyLimit::max(32 << 20)),
        )
        .route(
            "/address",
            forms::route::<address::AddressForm>().layer(DefaultBodyLimit::max(16 << 20)),
        )
        .route("/remove", forms::route::<request::RequestForm>())
        .route("/claim/{secret}", forms::route::<claim::ClaimForm>())
        .route(
            "/claim/{secret}/request",
            forms::route::<request::RequestForm>(),
        )
        .route("/erased", get(claim::erased))
        .route("/contact", forms::route::<contact::ContactForm>())
        .route("/contact/sent", get(contact::sent))
        .route("/imprint", get(legal::imprint))
        .route("/privacy", get(legal::privacy))
        .layer(from_fn_with_state(web.clone(), admit::<Error>))
}

fn desk(web: &Web) -> Router {
    Router::new()
        .route("/", forms::route::<home::RetryForm>())
        .route("/inbox", forms::route::<inbox::pages::list::BulkForm>())
        .route(
            "/inbox/{id}",
            forms::route::<conversation::ConversationForm>(),
        )
        .route(
            "/inbox/{id}/exclude",
            forms::route::<exclude::ExcludeForm>(),
        )
        .route("/mail/{id}", get(downloads::original))
        .route("/mail/{id}/{index}", get(downloads::attachment))
        .route("/replies", forms::route::<saved::SavedReplyForm>())
        .route(
            "/entries",
            forms::route::<entries::pages::list::EntryForm>(),
        )
        .route("/entries/export", get(entries::pages::list::export))
        .route("/entries/{id}", forms::route::<entry::LiftForm>())
        .route(
            "/imports",
            forms::route::<import::UploadForm>()
                .layer(DefaultBodyLimit::max(import::MAX_FORM_BYTES)),
        )
        .route(
            "/imports/uploads/{id}",
            forms::route::<import::ImportForm>(),
        )
        .route(
            "/claims",
            forms::route::<claims::pages::desk::DecisionForm>(),
        )
        .route("/workers", forms::route::<workers::WorkersForm>())
        .route(
            "/addresses",
            forms::route::<bots::pages::desk::RentalForm>(),
        )
        .route("/staff", forms::route::<team::StaffForm>())
        .route("/tokens", forms::route::<team::TokenForm>())
        .route("/personal-data", forms::route::<privacy::PrivacyForm>())
        .route("/audit", get(audit_page::list))
        .route("/account", forms::route::<account::AccountForm>())
        .route("/sign-in", forms::route::<sign_in::SignInForm>())
        .route("/sign-out", post(sign_in::sign_out))
        .route(
            "/password/{secret}",
            forms::route::<sign_in::PasswordForm>(),
        )
        .fallback(near_miss)
        .layer(from_fn_with_state(web.clone(), admit::<Error>))
        .layer(from_fn_with_state(web.clone(), render_errors))
        .layer(sessions::layer(web))
        .layer(from_fn(headers::remember_language))
}

fn api(web: &Web, feed_server: Arc<FeedServer>) -> Router {
    Router::new()
        .route("/openapi.json", get(super::openapi::document))
        .route("/profile", get(bots::api::profile))
        .route(
            "/addresses/check",
            get(bots::api::check).post(bots::api::check_log),
        )
        .route("/addresses", get(bots::api::history).post(bots::api::add))
        .route("/addresses/retire", post(bots::api::retire))
        .route("/robots/check", post(checker::api::check))
        .route("/robots/write", post(checker::api::write))
        .route("/claims", post(claims::api::create))
        .route(
            "/claims/{id}",
            get(claims::api::show).delete(claims::api::erase),
        )
        .route("/claims/{id}/email", delete(claims::api::erase_email))
        .route("/claims/{id}/verify", post(claims::api::verify))
        .route("/claims/{id}/requests", post(claims::api::request))
        .route(
            "/claims/{id}/requests/{request}",
            delete(claims::api::cancel),
        )
        .route(
            "/claims/{id}/other-records",
            delete(claims::api::retire_others),
        )
        // For the routes above, most of which need no token.
        .route_layer(from_fn_with_state(web.clone(), admit::<Problem>))
        .route(
            "/exclusions",
            get(feed::whole).layer(Extension(feed_server.clone())),
        )
        .route(
            "/exclusions/changes",
            get(feed::changes).layer(Extension(feed_server)),
        )
        .route("/exclusions/vanished", post(feed::hand_back))
        .route("/workers/{name}", delete(feed::release))
        .route("/purges", get(purges::due))
        .route("/purges/{id}", post(purges::confirm))
        .method_not_allowed_fallback(wrong_method)
        .route("/{*unknown}", any(no_such_route))
}

/// Leads `/bot/`, `/bot/DE` and `/bot/remove`, as people type them, to their pages.
async fn near_miss(page: Frame, OriginalUri(uri): OriginalUri) -> Result<Redirect> {
    let path = uri.path().trim_end_matches(['/', '.', ';', ')']);
    let query = uri
        .query()
        .map(|query| format!("?{query}"))
        .unwrap_or_default();
    let meant = match path.strip_prefix("/bot") {
        Some(name @ ("/check" | "/address" | "/remove" | "/contact")) => page.link(name),
        Some(rest) if let Some(page) = with_language_in_lower_case(rest) => format!("/bot{page}"),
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

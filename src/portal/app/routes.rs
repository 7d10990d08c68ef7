//! Every route in one place.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, Uri},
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
        pages::{claim, removal, request},
    },
    entries::{
        self,
        api::{
            checks,
            feed::{self, FeedServer},
            purges,
        },
        pages::{import, workers},
    },
    inbox::{
        self,
        pages::{contact, conversation, downloads, exclude, saved},
    },
    platform::{Error, Portal, Result, i18n::Language},
    web::{
        Assets, Frame, Router, Routes, Web,
        api::{BODY_TIME, Worker, no_such_route, wrong_method},
        headers, render_errors,
    },
};

/// The portal's own robots.txt keeps crawlers from results and private pages.
const OWN_ROBOTS_TXT: &str = "User-agent: *\nDisallow: /bot/admin\nDisallow: /bot/api/\n\
    Disallow: /bot/*/check?\nDisallow: /bot/*/address?\nDisallow: /bot/*/claim/\n";

pub fn router(portal: Arc<Portal>, stop: CancellationToken) -> anyhow::Result<Routes> {
    let (web, feed_server) = (Web::new(portal.clone()), FeedServer::new(portal, stop));
    let origin = web.settings.server.origin().origin().ascii_serialization();
    let public = Language::all().fold(Router::new(), |router, language| {
        router.nest(&format!("/bot/{language}"), public_pages())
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
        .nest("/bot/api/v1", api(feed_server))
        .route("/robots.txt", get(OWN_ROBOTS_TXT))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness));
    Ok(checks::routes::<Web, Worker>(router, web))
}

fn public_pages() -> Router {
    Router::new()
        .route("/check", checker::pages::route())
        .route(
            "/address",
            get(address::check)
                .post(address::check)
                .layer(DefaultBodyLimit::max(16 << 20)),
        )
        .route("/remove", get(removal::form).post(removal::create))
        .route("/claim/{secret}", get(claim::show).post(claim::act))
        .route(
            "/claim/{secret}/request",
            get(request::form).post(request::send),
        )
        .route("/contact", get(contact::form).post(contact::send))
        .route("/contact/sent", get(contact::sent))
        .route("/imprint", get(legal::imprint))
        .route("/privacy", get(legal::privacy))
}

fn desk(web: &Web) -> Router {
    Router::new()
        .route("/", get(home::show).post(home::retry_mail))
        .route(
            "/inbox",
            get(inbox::pages::list::list).post(inbox::pages::list::bulk),
        )
        .route(
            "/inbox/{id}",
            get(conversation::show).post(conversation::act),
        )
        .route(
            "/inbox/{id}/exclude",
            get(exclude::exclude).post(exclude::exclude),
        )
        .route("/mail/{id}", get(downloads::original))
        .route("/mail/{id}/{index}", get(downloads::attachment))
        .route("/replies", get(saved::list).post(saved::save))
        .route(
            "/entries",
            get(entries::pages::list::list).post(entries::pages::list::add),
        )
        .route("/entries/export", get(entries::pages::list::export))
        .route(
            "/entries/{id}",
            get(entries::pages::list::show).post(entries::pages::list::lift),
        )
        .route(
            "/imports",
            get(import::list)
                .post(import::upload)
                .layer(DefaultBodyLimit::max(import::MAX_FORM_BYTES)),
        )
        .route("/imports/{id}/undo", post(import::undo))
        .route(
            "/imports/uploads/{id}",
            get(import::preview).post(import::preview),
        )
        .route(
            "/claims",
            get(claims::pages::desk::list).post(claims::pages::desk::decide),
        )
        .route("/workers", get(workers::list).post(workers::confirm_purge))
        .route(
            "/addresses",
            get(bots::pages::desk::list).post(bots::pages::desk::change),
        )
        .route("/staff", get(team::staff).post(team::change_staff))
        .route("/tokens", get(team::tokens).post(team::change_tokens))
        .route("/personal-data", get(privacy::form).post(privacy::act))
        .route("/audit", get(audit_page::list))
        .route("/account", get(account::show).post(account::change))
        .route("/sign-in", get(sign_in::form).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route(
            "/password/{secret}",
            get(sign_in::password_form).post(sign_in::set_password),
        )
        .layer(sessions::layer(web))
        .layer(from_fn(headers::remember_language))
}

fn api(feed_server: Arc<FeedServer>) -> Router {
    Router::new()
        .route("/openapi.json", get(super::openapi::document))
        .route("/profile", get(bots::api::profile))
        .route("/addresses/check", get(bots::api::check))
        .route("/addresses", get(bots::api::history).post(bots::api::add))
        .route("/addresses/retire", post(bots::api::retire))
        .route("/robots/check", post(checker::api::check))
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
        .route("/exclusions", get(feed::whole))
        .route(
            "/exclusions/changes",
            get(feed::changes).layer(Extension(feed_server)),
        )
        .route("/workers/{name}", delete(feed::release))
        .route("/purges", get(purges::due))
        .route("/purges/{id}", post(purges::confirm))
        .method_not_allowed_fallback(wrong_method)
        .route("/{*unknown}", any(no_such_route))
}

/// Leads `/bot/` and `/bot/remove`, as people type them, to their pages.
async fn near_miss(page: Frame, uri: Uri) -> Result<Redirect> {
    let path = uri.path().trim_end_matches(['/', '.', ';', ')']);
    let query = uri
        .query()
        .map(|query| format!("?{query}"))
        .unwrap_or_default();
    let meant = match path.strip_prefix("/bot") {
        Some(name @ ("/check" | "/address" | "/remove" | "/contact")) => page.link(name),
        Some(_) if path != uri.path() => path.to_owned(),
        _ => return Err(Error::NotFound),
    };
    Ok(Redirect::temporary(&(meant + &query)))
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

//! Tries every route with every role. The routes are read from the router's source, so a new one cannot be missed.

use crate::harness::{App, Page};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// The paths in one function of the router, with `1` for each parameter.
fn paths(source: &str, function: &str) -> Vec<String> {
    let body = source
        .split_once(function)
        .unwrap()
        .1
        .split_once("\n}\n")
        .unwrap()
        .0;
    let routes = body
        .split(".route(")
        .skip(1)
        .map(|route| route.split('"').nth(1).unwrap());
    routes
        .filter(|route| !route.contains('*'))
        .map(filled)
        .collect()
}

fn filled(route: &str) -> String {
    route
        .split('/')
        .map(|part| if part.starts_with('{') { "1" } else { part })
        .collect::<Vec<_>>()
        .join("/")
}

const ROUTER: &str = include_str!("../../src/portal/app/routes.rs");

#[tokio::test]
async fn no_desk_page_is_open_to_a_stranger_and_no_admin_page_to_an_agent() {
    let app = App::start().await;
    app.receive("From: a@example.org\nSubject: Secret\n\nHello")
        .await;
    let (stranger, agent, token) = (
        app.visitor(),
        app.colleague("agent@example.net", "agent").await,
        app.token("worker").await,
    );
    let for_agents = [
        "", "inbox", "mail", "replies", "entries", "claims", "workers", "account",
    ];
    let paths = paths(ROUTER, "fn desk(");
    assert!(paths.len() > 20);
    for path in paths {
        let section = path.split('/').nth(1).unwrap();
        if ["sign-in", "sign-out", "password"].contains(&section) {
            continue;
        }
        for method in METHODS {
            let path = format!("/bot/admin{}", path.trim_end_matches('/'));
            let page = Page::from(
                stranger
                    .request(method, &path)
                    .bearer_auth(&token)
                    .form(&[("a", "b")]),
            )
            .await;
            assert!(
                page.status == 405 || page.url.path() == "/bot/admin/sign-in",
                "{method} {path}: {}",
                page.status
            );
            let status = Page::from(agent.request(method, &path).form(&[("a", "b")]))
                .await
                .status;
            assert!(
                status == 405 || (status == 403) != for_agents.contains(&section),
                "agent, {method} {path}: {status}"
            );
            assert!(status < 500, "{method} {path}");
        }
    }
}

#[tokio::test]
async fn each_api_route_admits_only_its_roles() {
    let app = App::start().await;
    let (staff, claim, other_claim) = (
        app.staff().await,
        app.claim("example.org").await,
        app.claim("example.com").await,
    );
    let mut callers = vec![
        ("nobody", String::new()),
        ("another claim", other_claim.secret),
    ];
    for role in ["worker", "indexer", "hoster", "provisioner"] {
        callers.push((role, app.token(role).await));
    }
    let literals = include_str!("../../src/portal/entries/api/checks.rs").split('"');
    let checks: Vec<_> = literals
        .filter(|text| text.starts_with("/bot/"))
        .map(filled)
        .collect();
    assert_eq!(checks.len(), 2);
    let (_, document) = app.api("GET openapi.json", None, None).await;
    let described: Vec<_> = document["paths"]
        .as_object()
        .unwrap()
        .keys()
        .map(|path| filled(path))
        .collect();
    for path in paths(ROUTER, "fn api(").into_iter().chain(checks) {
        assert!(
            path == "/openapi.json"
                || described
                    .iter()
                    .any(|known| path.trim_start_matches("/bot/api/v1") == known),
            "{path} is not described"
        );
        let route = path
            .trim_start_matches("/bot/api/v1")
            .trim_start_matches('/')
            .replace("claims/1", &format!("claims/{}", claim.id));
        let admitted: &[&str] = match route.as_str() {
            "profile" | "addresses/check" | "robots/check" | "robots/write" | "claims"
            | "openapi.json" => continue,
            "gate" | "workers/1" | "exclusions/vanished" => &["worker"],
            "exclusions" | "exclusions/changes" | "exclusions/check" => &["worker", "indexer"],
            "purges" | "purges/1" => &["indexer"],
            "addresses" | "addresses/retire" => &["provisioner"],
            _ => &[],
        };
        for method in METHODS {
            for (role, token) in &callers {
                // Even a signed-in admin's cookie opens nothing here.
                let (status, _) = staff
                    .api(
                        &format!("{method} {route}"),
                        Some(token.as_str()).filter(|token| !token.is_empty()),
                        Some(serde_json::json!({"kind": "remove"})),
                    )
                    .await;
                let is_refused =
                    matches!(status, 401 | 403) || status == 404 && route.starts_with("claims/");
                assert!(
                    status == 405 || is_refused != admitted.contains(role),
                    "{role}, {method} {route}: {status}"
                );
            }
        }
    }
}

//! Tries every route with every role. They are read from the links and the API's description, so a new one cannot be missed.

use crate::harness::{App, Page};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// With `1` for each parameter.
fn desk_paths() -> Vec<String> {
    let areas = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/portal")).unwrap();
    let links = areas
        .filter_map(|area| std::fs::read_to_string(area.unwrap().path().join("links.rs")).ok());
    let source: String = links.collect();
    let declared = source.split("DeskLink::new(").skip(1);
    declared
        .map(|link| filled(link.split('"').nth(1).unwrap()))
        .collect()
}

fn filled(route: &str) -> String {
    route
        .split('/')
        .map(|part| if part.starts_with('{') { "1" } else { part })
        .collect::<Vec<_>>()
        .join("/")
}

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
    let paths = desk_paths();
    assert!(paths.len() > 20);
    for path in paths {
        let section = path.split('/').nth(1).unwrap_or_default();
        if ["sign-in", "sign-out", "password"].contains(&section) {
            continue;
        }
        for method in METHODS {
            let path = format!("/bot/admin{path}");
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
    let (_, document) = app.api("GET openapi.json", None, None).await;
    let described: Vec<_> = document["paths"]
        .as_object()
        .unwrap()
        .keys()
        .map(|path| filled(path))
        .collect();
    assert!(described.len() > 20);
    for path in described {
        let route = path
            .trim_start_matches('/')
            .replace("claims/1", &format!("claims/{}", claim.id));
        let admitted: &[&str] = match route.as_str() {
            "profile" | "addresses/check" | "robots/check" | "robots/write" | "claims" => continue,
            "gate"
            | "uses"
            | "turns"
            | "turns/batch"
            | "fetches"
            | "workers/1"
            | "exclusions/vanished" => &["worker"],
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

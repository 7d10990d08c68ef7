use serde_json::json;

use crate::harness::{App, Chromium, Typed, operator_profile};

const AUDIT: &str = "; const overflow = document.documentElement.scrollWidth > 320 ? ['wider than the screen'] : [];
    return axe.run().then((found) => found.violations.map((violation) => violation.id + violation.nodes[0].html).concat(overflow));";

#[tokio::test]
#[ignore = "needs chromedriver, and axe-core from .ci"]
async fn axe_finds_nothing_on_any_public_page_at_320_pixels() {
    let axe = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/.ci/node_modules/axe-core/axe.min.js"
    ))
    .unwrap();
    let legal = "imprint.text = { en = 'Us', de = 'Wir' }\nprivacy.text = { en = 'Little', de = 'Wenig' }\naddresses = ['192.0.2.1']";
    let app = App::start_with(&operator_profile(legal)).await;
    let site = app.site("example.org").await;
    site.robots("User-agent: *\nDisallow: /cart\nDissalow: /x");
    let (pending, proved) = (
        app.claim("example.com").await.secret,
        app.remove_as_owner("example.net").await.secret,
    );
    let fixed = [
        "",
        "/check",
        "/address",
        "/address?ip=192.0.2.1",
        "/remove",
        "/contact",
        "/contact/sent",
        "/imprint",
        "/privacy",
        "/nothing",
    ];
    let mut results = vec![
        format!("/check?url={}", site.url("/cart")),
        format!("/claim/{pending}"),
        format!("/claim/{proved}"),
        format!("/claim/{proved}/request"),
    ];
    let (owner, paths): (_, [Typed; 3]) = (
        app.visitor(),
        [
            &[("kind", "remove")],
            &[("scope", "prefix")],
            &[("targets", "/shop")],
        ],
    );
    let mut kept = vec![
        owner.remove(&[("domain", "example.org/a")]).await,
        owner
            .detail("example.org", &[&[("kind", "pause")], &[]])
            .await,
        owner
            .submit(
                &format!("/bot/en/claim/{pending}"),
                "Cancel this request",
                &[],
            )
            .await,
    ];
    for answered in 0..=paths.len() {
        kept.push(owner.detail("example.org", &paths[..answered]).await);
    }
    let after_language = |url: &url::Url| url.as_str().split_once("/bot/en").unwrap().1.to_owned();
    results.extend(kept.iter().map(|page| after_language(&page.url)));
    results.push(format!("/claim/{}", app.proved("example.net").await.secret));
    let browser = Chromium::start("en", true).await;
    let narrow = json!({"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": false});
    browser
        .dev_tools("Emulation.setDeviceMetricsOverride", narrow)
        .await;
    for language in ["en", "de"] {
        for path in fixed.into_iter().chain(results.iter().map(String::as_str)) {
            browser
                .open(format!("{}bot/{language}{path}", app.origin()))
                .await;
            for scheme in ["light", "dark"] {
                let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}, {"name": "prefers-reduced-motion", "value": "reduce"}]});
                browser.dev_tools("Emulation.setEmulatedMedia", media).await;
                let found = browser
                    .client
                    .execute(&(axe.clone() + AUDIT), vec![])
                    .await
                    .unwrap();
                assert_eq!(found, json!([]), "{language}{path}, {scheme}");
            }
        }
    }
    browser.close().await;
}

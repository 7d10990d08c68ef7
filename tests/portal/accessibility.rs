use fantoccini::wd::WebDriverCompatibleCommand;
use serde_json::{Value, json};
use url::Url;

use crate::harness::{App, Chromium, operator_profile};

/// A command of the DevTools protocol, which alone can set the colour scheme and so small a width.
#[derive(Debug)]
struct DevTools(&'static str, Value);

impl WebDriverCompatibleCommand for DevTools {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &Url) -> (reqwest::Method, Option<String>) {
        (
            reqwest::Method::POST,
            Some(json!({"cmd": self.0, "params": self.1}).to_string()),
        )
    }
}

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
    let results = [
        format!("/check?url={}", site.url("/cart")),
        format!("/claim/{pending}"),
        format!("/claim/{proved}"),
        format!("/claim/{proved}/request"),
    ];
    let browser = Chromium::start("en", true).await;
    let narrow = json!({"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": false});
    browser
        .client
        .issue_cmd(DevTools("Emulation.setDeviceMetricsOverride", narrow))
        .await
        .unwrap();
    for language in ["en", "de"] {
        for path in fixed.into_iter().chain(results.iter().map(String::as_str)) {
            browser
                .open(format!("{}bot/{language}{path}", app.origin()))
                .await;
            for scheme in ["light", "dark"] {
                let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}, {"name": "prefers-reduced-motion", "value": "reduce"}]});
                browser
                    .client
                    .issue_cmd(DevTools("Emulation.setEmulatedMedia", media))
                    .await
                    .unwrap();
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

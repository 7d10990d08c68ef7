//! A visitor without JavaScript, and a program that calls the API.

use std::sync::Arc;

use reqwest::{
    Client, RequestBuilder,
    cookie::{CookieStore, Jar},
    header::HeaderMap,
};
use scraper::{ElementRef, Html, Selector};
use serde_json::Value;
use url::Url;

use super::eventually;

pub struct Visitor {
    client: Client,
    origin: Url,
    jar: Arc<Jar>,
}

impl Visitor {
    #[expect(
        clippy::disallowed_methods,
        reason = "this client calls the portal under test"
    )]
    pub fn new(origin: Url, headers: &[(&'static str, &str)]) -> Self {
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        let jar = Arc::<Jar>::default();
        let client = Client::builder()
            .no_proxy()
            .cookie_provider(jar.clone())
            .tls_certs_only([]);
        let client = client.default_headers(headers.collect()).build().unwrap();
        Self {
            client,
            origin,
            jar,
        }
    }

    /// The cookies that the desk gets.
    pub fn cookies(&self) -> String {
        let cookies = self.jar.cookies(&self.origin.join("/bot/admin").unwrap());
        cookies.map_or(String::new(), |cookies| {
            cookies.to_str().unwrap().to_owned()
        })
    }

    pub fn with_cookies(self, cookies: &str) -> Self {
        for cookie in cookies.split_terminator("; ") {
            self.jar.add_cookie_str(cookie, &self.origin);
        }
        self
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.client
            .request(method.parse().unwrap(), self.origin.join(path).unwrap())
    }

    pub async fn get(&self, path: &str) -> Page {
        Page::from(self.request("GET", path)).await
    }

    pub async fn post(&self, path: &str, fields: &[(&str, &str)]) -> Page {
        Page::from(self.request("POST", path).form(fields)).await
    }

    /// Fills in the form that has this button and presses it. Only fields that exist can be filled.
    pub async fn press(&self, page: &Page, button: &str, typed: &[(&str, &str)]) -> Page {
        let (action, mut fields, names) = page.form_of(button);
        for (name, _) in typed {
            assert!(
                names.iter().any(|known| known == name),
                "the form has no field {name}"
            );
        }
        fields.retain(|(name, _)| typed.iter().all(|(replaced, _)| replaced != name));
        fields.extend(
            typed
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string())),
        );
        Page::from(self.request("POST", action.as_str()).form(&fields)).await
    }

    /// Fills in the page's main form, and presses the switch that a browser without JavaScript shows.
    pub async fn switch_language(&self, page: &Page, to: &str, typed: &[(&str, &str)]) -> Page {
        let without_script = Page {
            body: page.body.replace("noscript>", "span>"),
            ..page.clone()
        };
        let name = without_script.text(&format!(".languages button[value={to}]"));
        self.press(&without_script, &name, typed).await
    }

    /// Opens a page and presses a button on it.
    pub async fn submit(&self, path: &str, button: &str, typed: &[(&str, &str)]) -> Page {
        self.press(&self.get(path).await, button, typed).await
    }

    /// Reloads a page until this part of it has the text.
    pub async fn wait_for(&self, path: &str, css: &str, text: &str) {
        eventually(text, async || self.get(path).await.text(css).contains(text)).await;
    }

    pub async fn is_signed_in(&self) -> bool {
        self.get("/bot/admin").await.url.path() == "/bot/admin"
    }

    pub async fn api(&self, route: &str, token: Option<&str>, body: Option<Value>) -> (u16, Value) {
        let (method, route) = route.split_once(' ').unwrap();
        let mut request = self.request(method, &format!("/bot/api/v1/{route}"));
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(body) = body {
            request = request.json(&body);
        }
        let page = Page::from(request).await;
        if page.status >= 400 {
            assert_eq!(
                page.header("content-type"),
                "application/problem+json",
                "{}",
                page.body
            );
        }
        (
            page.status,
            serde_json::from_str(&page.body).unwrap_or_default(),
        )
    }
}

#[derive(Debug, Clone)]
pub struct Page {
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

fn selector(css: &str) -> Selector {
    Selector::parse(css).unwrap()
}

fn words(element: ElementRef<'_>) -> String {
    element
        .text()
        .collect::<String>()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn value_of(field: ElementRef<'_>) -> String {
    match field.value().name() {
        "textarea" => field.text().collect(),
        "select" => {
            let option = |css| field.select(&selector(css)).next();
            value_of(option("option[selected]").or(option("option")).unwrap())
        }
        _ => field.attr("value").unwrap_or_default().to_owned(),
    }
}

impl Page {
    pub async fn from(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        Self {
            url: response.url().clone(),
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            body: response.text().await.unwrap(),
        }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    fn each<T>(&self, css: &str, read: impl Fn(ElementRef<'_>) -> T) -> Vec<T> {
        let spaced = self
            .body
            .replace("</th>", " </th>")
            .replace("</td>", " </td>");
        Html::parse_document(&spaced)
            .select(&selector(css))
            .map(read)
            .collect()
    }

    pub fn texts(&self, css: &str) -> Vec<String> {
        self.each(css, words)
    }

    pub fn text(&self, css: &str) -> String {
        self.texts(css).join(" ")
    }

    pub fn attribute(&self, css: &str, name: &str) -> String {
        self.each(css, |element| {
            element.attr(name).unwrap_or_default().to_owned()
        })
        .concat()
    }

    pub fn value(&self, css: &str) -> String {
        self.each(css, value_of).concat()
    }

    #[track_caller]
    pub fn assert_says(&self, expected: &str) -> &Self {
        let text = self.text("main");
        assert!(
            text.contains(expected),
            "no “{expected}” in {}: {text}",
            self.url
        );
        self
    }

    /// The form's address, the values that a browser would send, and all its fields' names.
    fn form_of(&self, label: &str) -> (Url, Vec<(String, String)>, Vec<String>) {
        let html = Html::parse_document(&self.body);
        let button = html
            .select(&selector("button"))
            .find(|button| words(*button) == label);
        let button =
            button.unwrap_or_else(|| panic!("no button “{label}” in {}", self.text("main")));
        let form = match button.attr("form") {
            Some(id) => html.select(&selector(&format!("#{id}"))).next(),
            None => button
                .ancestors()
                .filter_map(ElementRef::wrap)
                .find(|node| node.value().name() == "form"),
        };
        let form = form.unwrap();
        let named = selector(":is(input, textarea, select)[name]");
        let is_sent = |field: &ElementRef<'_>| {
            !matches!(field.attr("type"), Some("radio" | "checkbox"))
                || field.attr("checked").is_some()
        };
        let sent = form.select(&named).filter(is_sent).chain([button]);
        let values =
            sent.filter_map(|field| Some((field.attr("name")?.to_owned(), value_of(field))));
        let names = form
            .select(&named)
            .filter_map(|field| field.attr("name"))
            .map(str::to_owned);
        let action = button
            .attr("formaction")
            .or(form.attr("action"))
            .unwrap_or_default();
        (
            self.url.join(action).unwrap(),
            values.collect(),
            names.collect(),
        )
    }
}

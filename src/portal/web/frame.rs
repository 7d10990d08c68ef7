//! What every page knows: its language, its operator and its own address.

use std::{borrow::Borrow, convert::Infallible, fmt};

use axum::{
    extract::{FromRequestParts, OriginalUri},
    http::{HeaderMap, Uri, header, request::Parts},
};
use url::form_urlencoded;

use super::Web;
use crate::{
    i18n::{IntoArgument, Language, Message},
    portal::{
        auth::staff::Staff,
        links,
        platform::{
            Secret,
            db::Time,
            link::{DESK, PublicLink, ROOT, language_root},
        },
    },
    profile::{Localized, Notice, Operator},
};

const LANGUAGE_COOKIE: &str = "botportal_language";
const TICKET_PARAMETER: &str = "form";

#[derive(Clone)]
pub struct Frame {
    pub web: Web,
    pub language: Language,
    /// Set on the staff desk, once signed in.
    pub staff: Option<Staff>,
    uri: Uri,
    /// Names the kept form that this page shows.
    ticket: Option<Secret>,
}

impl FromRequestParts<Web> for Frame {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Infallible> {
        let uri = parts
            .extensions
            .get()
            .map_or(&parts.uri, |OriginalUri(uri)| uri);
        Ok(Self::new(web, uri, &parts.headers))
    }
}

impl Frame {
    /// The language comes from the address, else from the desk's cookie, else from the browser.
    pub fn new(web: &Web, uri: &Uri, headers: &HeaderMap) -> Self {
        let in_cookie = || Language::find(super::cookie(headers, LANGUAGE_COOKIE)?);
        let language = language_in_path(uri)
            .or_else(|| Self::language_in_query(uri))
            .or_else(in_cookie);
        Self {
            language: language.unwrap_or_else(|| Self::accepted_language(headers)),
            web: web.clone(),
            staff: None,
            ticket: parameter(uri, TICKET_PARAMETER)
                .map(|ticket| Secret::presented(&ticket))
                .filter(Secret::is_whole),
            uri: uri.clone(),
        }
    }

    pub fn accepted_language(headers: &HeaderMap) -> Language {
        let accepted = headers
            .get(header::ACCEPT_LANGUAGE)
            .and_then(|value| value.to_str().ok());
        Language::preferred(accepted.unwrap_or_default())
    }

    /// The desk's addresses name no language, so its switch adds `?language=`.
    fn language_in_query(uri: &Uri) -> Option<Language> {
        Language::find(&parameter(uri, "language")?)
    }

    /// The cookie that makes the desk remember a switch of language.
    pub(super) fn language_cookie(uri: &Uri) -> Option<String> {
        let language = Self::language_in_query(uri)?;
        Some(format!(
            "{LANGUAGE_COOKIE}={language}; Path={DESK}; Max-Age=31536000; SameSite=Lax"
        ))
    }

    pub fn t(&self, key: &str) -> Text {
        self.say(&Message::new(key.to_owned()))
    }

    /// The text for one value of an enum.
    pub fn variant<V: Copy + Into<&'static str>>(&self, family: &str, variant: &V) -> Text {
        self.say(&Message::variant(family, *variant))
    }

    pub fn say(&self, message: &Message) -> Text {
        Text {
            language: self.language,
            message: message.clone(),
        }
    }

    pub fn pick<'a>(&self, text: &'a Localized) -> &'a str {
        self.language.pick(text)
    }

    pub fn time(&self, time: &Time) -> String {
        self.language.time(time.0)
    }

    pub fn date(&self, time: &Time) -> String {
        self.language.date(time.0)
    }

    pub fn duration(&self, duration: &std::time::Duration) -> String {
        self.language.duration(*duration)
    }

    pub fn operator(&self) -> &Operator {
        &self.web.profile().operator
    }

    /// Chooses between texts for operators with and without a search index.
    pub fn index(&self) -> &'static str {
        self.web.index()
    }

    pub fn asset(&self, name: &str) -> &str {
        self.web.assets().url(name)
    }

    /// The address of a public page in this language.
    pub fn link(&self, page: impl Borrow<PublicLink>) -> String {
        page.borrow().in_language(self.language)
    }

    pub fn link_with(&self, page: impl Borrow<PublicLink>, name: &str, value: &str) -> String {
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair(name, value)
            .finish();
        format!("{}?{query}", self.link(page))
    }

    pub fn path(&self) -> &str {
        self.uri.path()
    }

    /// This page's address, without a form's ticket.
    pub fn path_and_query(&self) -> String {
        self.with_parameters(self.path(), &[])
    }

    /// The path without its language.
    pub(super) fn place(&self) -> &str {
        let language = language_in_path(&self.uri).map(language_root);
        &self.path()[language.map_or(0, |prefix| prefix.len())..]
    }

    pub(super) fn ticket(&self) -> Option<&Secret> {
        self.ticket.as_ref()
    }

    /// A random key for one rendering of a form.
    /// A double click sends the same key twice, while a second use has a new key.
    pub fn form_key(&self) -> String {
        Secret::generate().reveal().to_owned()
    }

    pub fn action(&self, action: impl serde::Serialize) -> String {
        super::forms::action_value(&action)
    }

    /// A host, URL or email address in Unicode.
    pub fn readable(&self, address: impl ToString) -> String {
        crate::names::readable(&address.to_string())
    }

    pub fn is_within(&self, section: impl ToString) -> bool {
        self.path().starts_with(&section.to_string())
    }

    pub fn is_bot_page(&self) -> bool {
        self.path() == ROOT || self.path() == self.link(links::BOT_PAGE)
    }

    pub fn is_desk(&self) -> bool {
        self.is_within(DESK)
    }

    pub fn is_admin(&self) -> bool {
        self.staff.as_ref().is_some_and(Staff::is_admin)
    }

    pub fn is_admin_page(&self) -> bool {
        links::ADMIN_PAGES
            .iter()
            .any(|(path, _)| self.is_within(path))
    }

    pub fn is_signed_in_as(&self, member: &Staff) -> bool {
        self.staff
            .as_ref()
            .is_some_and(|staff| staff.id == member.id)
    }

    /// A path with its query, under the public origin.
    pub fn absolute(&self, path: &str) -> String {
        self.web
            .settings
            .server
            .origin()
            .origin()
            .ascii_serialization()
            + path
    }

    /// The links to the imprint and the privacy notice, as far as the profile has them.
    pub fn legal_links(&self) -> Vec<(Text, String)> {
        let notices = [
            ("imprint", links::IMPRINT, &self.operator().imprint),
            ("privacy", links::PRIVACY, &self.operator().privacy),
        ];
        let link = |(name, own_page, notice): (&str, PublicLink, &Option<Notice>)| {
            let url = notice.as_ref()?.url.as_ref().map(ToString::to_string);
            Some((self.t(name), url.unwrap_or_else(|| self.link(own_page))))
        };
        notices.into_iter().filter_map(link).collect()
    }

    /// This page's address with one parameter set.
    pub fn with_parameter(&self, name: &str, value: &str) -> String {
        self.with_parameters(self.path(), &[(name, value)])
    }

    /// A path with this page's query, less its ticket and with these parameters set.
    fn with_parameters(&self, path: &str, set: &[(&str, &str)]) -> String {
        let is_replaced = |name: &str| set.iter().any(|(replaced, _)| *replaced == name);
        let kept = form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes())
            .filter(|(name, _)| name != TICKET_PARAMETER && !is_replaced(name));
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(kept)
            .extend_pairs(set)
            .finish();
        // Two slashes at the start would name another site.
        let path = path.trim_start_matches('/');
        format!("/{path}{}{query}", if query.is_empty() { "" } else { "?" })
    }

    /// This page in a language, showing the form that the ticket names.
    pub(super) fn address_in(&self, language: Language, ticket: Option<&Secret>) -> String {
        let mut set = Vec::from_iter(ticket.map(|ticket| (TICKET_PARAMETER, ticket.reveal())));
        if language_in_path(&self.uri).is_some() {
            self.with_parameters(&(language_root(language) + self.place()), &set)
        } else if self.is_desk() {
            set.extend((language != self.language).then_some(("language", language.code())));
            self.with_parameters(self.path(), &set)
        } else {
            language_root(language)
        }
    }

    /// This page, with its input, in each language.
    pub fn versions(&self) -> Vec<Version> {
        let version = |language| Version {
            language,
            path: self.address_in(language, self.ticket()),
        };
        Language::all().map(version).collect()
    }
}

fn parameter(uri: &Uri, wanted: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(uri.query()?.as_bytes());
    Some(pairs.find(|(name, _)| name == wanted)?.1.into_owned())
}

fn language_in_path(uri: &Uri) -> Option<Language> {
    Language::find(
        uri.path()
            .strip_prefix(ROOT)?
            .strip_prefix('/')?
            .split('/')
            .next()?,
    )
}

pub struct Version {
    pub language: Language,
    pub path: String,
}

/// A message in a page's language. Templates escape it like any other text.
pub struct Text {
    language: Language,
    message: Message,
}

impl Text {
    pub fn with(mut self, name: &'static str, value: impl IntoArgument) -> Self {
        self.message = self.message.with(name, value);
        self
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.language.attribute(&self.message, name)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.language.say(&self.message))
    }
}

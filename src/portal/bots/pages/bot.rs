use std::sync::Arc;

use askama::Template;
use axum::{
    extract::State,
    http::{HeaderMap, header},
    response::Response,
    routing::get,
};
use pulldown_cmark::HeadingLevel;

use crate::{
    i18n::Language,
    portal::{
        bots::{
            markdown,
            signing::{Keys, directory},
            snippets::{EXAMPLE_PATH, group_blocking},
        },
        links,
        platform::link::ROOT,
        web::{Frame, Prepared, Router, Web},
    },
    profile::{Bot, Conduct, Section},
    signals::{Family, SIGNALS, Uses},
};

#[derive(Template)]
#[template(path = "bots/page.html")]
struct BotPage<'a> {
    page: &'a Frame,
    bots: Vec<(&'a Bot, Conduct)>,
    names: String,
    is_signing: bool,
}

impl BotPage<'_> {
    fn snippet(&self, path: &str) -> String {
        group_blocking(self.page.web.profile(), path)
    }

    /// The bot whose user agent this one sends, if it has none of its own.
    fn agent_owner(&self, conduct: &Conduct) -> Option<&str> {
        let mut chain = conduct
            .chain
            .iter()
            .filter_map(|name| self.page.web.profile().bot(name));
        chain
            .find(|bot| bot.user_agent.is_some())
            .map(|bot| bot.name.as_str())
    }

    /// The signals that deny any of the bots' uses. Each row has one family's examples that deny the same.
    fn signals(&self) -> Vec<(Family, Vec<String>, Uses)> {
        let (used, mut rows) = (
            self.bots
                .iter()
                .fold(Uses::NONE, |all, (_, bot)| all | bot.uses),
            Vec::<(Family, Vec<_>, Uses)>::new(),
        );
        for signal in SIGNALS
            .into_iter()
            .filter(|signal| !(signal.denies & used).is_empty())
        {
            match rows
                .iter_mut()
                .find(|row| (row.0, row.2) == (signal.family, signal.denies & used))
            {
                Some((_, examples, _)) => examples.push(signal.example()),
                None => rows.push((signal.family, vec![signal.example()], signal.denies & used)),
            }
        }
        rows
    }

    fn names_of(&self, uses: &Uses) -> String {
        self.page.language.list(&Vec::from_iter(
            uses.iter()
                .map(|one| self.page.variant("use", &one).to_string()),
        ))
    }

    /// The bots that have any of these uses.
    fn bots_with(&self, uses: &Uses) -> String {
        let bots = self
            .bots
            .iter()
            .filter(|(_, bot)| !(bot.uses & *uses).is_empty());
        self.page
            .language
            .list(&Vec::from_iter(bots.map(|(bot, _)| &bot.name)))
    }

    fn html_of(&self, section: &Section) -> String {
        markdown::to_html(self.page.pick(&section.text), HeadingLevel::H3)
    }

    fn addresses(&self) -> Vec<String> {
        let spelled =
            |network: &ipnet::IpNet| match network.prefix_len() == network.max_prefix_len() {
                true => network.addr().to_string(),
                false => network.to_string(),
            };
        self.page.operator().addresses.iter().map(spelled).collect()
    }
}

/// The page depends only on the profile and on whether there is a key, so each version is rendered once.
pub fn routes(web: &Web) -> anyhow::Result<Router> {
    let (mut router, mut pages) = (Router::new(), Vec::new());
    for language in Language::all() {
        let path = links::BOT_PAGE.in_language(language);
        let frame = Frame::new(web, &path.parse()?, &HeaderMap::new());
        let page = Arc::new(Versions {
            plain: prepare(&frame, false)?,
            signing: prepare(&frame, true)?,
        });
        pages.push((language, page.clone()));
        router = router.route(
            &path,
            get(async move |State(web), headers| page.respond(&web, &headers)),
        );
    }
    let pages = Arc::<[_]>::from(pages);
    let negotiated = async move |State(web), headers: HeaderMap| {
        let wanted = Frame::accepted_language(&headers);
        let (_, page) = pages
            .iter()
            .find(|(language, _)| *language == wanted)
            .unwrap_or(&pages[0]);
        page.respond(&web, &headers)
    };
    Ok(router.route(ROOT, get(negotiated)))
}

struct Versions {
    plain: Prepared,
    signing: Prepared,
}

impl Versions {
    fn respond(&self, web: &Web, headers: &HeaderMap) -> Response {
        match Keys::current(web).is_empty() {
            true => self.plain.respond(headers),
            false => self.signing.respond(headers),
        }
    }
}

fn prepare(page: &Frame, is_signing: bool) -> askama::Result<Prepared> {
    let profile = page.web.profile();
    let names: Vec<_> = profile.bots.iter().map(|bot| &bot.name).collect();
    let bots = profile.bots.iter().zip(profile.conducts()).collect();
    let html = BotPage {
        names: page.language.list(&names),
        bots,
        page,
        is_signing,
    }
    .render()?;
    Ok(Prepared::new("text/html; charset=utf-8", html.into())
        .with(header::VARY, "Accept-Encoding, Accept-Language"))
}

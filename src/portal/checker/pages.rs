use askama::Template;
use axum::response::Response;
use similar::ChangeTag;
use url::form_urlencoded;

use super::{
    Report,
    form::{Action, CheckForm, addresses_in, text_hash},
    listing::{DiffLine, diff},
    question::MAX_URLS,
    second_reading::SecondReading,
    view::ReportView,
    writing::{self, Order},
};
use crate::{
    i18n::Message,
    names::path_and_query,
    portal::{
        links,
        platform::{Error, Result, computing::Asker, limits::Visitor},
        web::{Form, FormState, Frame, Next, download},
    },
    robots::{EditError, Severity, Suggestion},
};

/// Proxies refuse longer addresses.
const MAX_SHARED_LINK_BYTES: usize = 2000;

struct Proposal {
    suggestion: Suggestion,
    diff: Vec<DiffLine>,
}

#[derive(Template)]
#[template(path = "checker/page.html")]
struct CheckPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    input: &'a CheckForm,
    result: Option<ReportView<'a>>,
    proposal: Option<Proposal>,
    shared_link: Option<String>,
}

impl CheckPage<'_> {
    fn hash(&self, text: &str) -> String {
        text_hash(text)
    }

    /// What a finding's heading says and links to.
    fn place_of_line(&self, file: &usize, line: &Option<u32>) -> Option<(String, String)> {
        line.map(|line| {
            (
                self.page.t("finding-line").with("line", line).to_string(),
                format!("#file-{file}-line-{line}"),
            )
        })
    }

    fn place_of_page(&self, url: &url::Url) -> Option<(String, String)> {
        Some((self.page.readable(url), url.to_string()))
    }
}

impl Proposal {
    fn has_padding(&self) -> bool {
        let is_padded =
            |line: &DiffLine| line.change == ChangeTag::Insert && line.text.contains("**");
        self.diff.iter().any(is_padded)
    }
}

impl CheckForm {
    /// A question about a live file is a link that can be passed on, unless it is too long for one.
    fn shared_link(&self, page: &Frame) -> Option<String> {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("url", self.url.trim());
        query.extend_pairs((self.asked == Some(Action::Suggest)).then_some(("asked", "suggest")));
        query.extend_pairs(self.no_ai.then_some(("no_ai", "true")));
        query.extend_pairs((!self.paths.is_empty()).then_some(("paths", &self.paths)));
        if !page
            .web
            .profile()
            .bots
            .iter()
            .all(|bot| self.is_chosen(&bot.name))
        {
            query.append_pair("offers_bots", "true");
            query.extend_pairs(self.bots.iter().map(|bot| ("bot", bot)));
        }
        let link = format!("{}?{}", page.link(links::CHECK), query.finish());
        let is_link = self.is_live && !self.url.trim().is_empty();
        Some(link).filter(|link| is_link && link.len() <= MAX_SHARED_LINK_BYTES)
    }
}

impl Form for CheckForm {
    type Context = (Frame, Visitor);
    type Action = Action;

    /// `robots_txt` is left out, so that nobody can craft a link that shows their own text as a site's file.
    const LINKED: &[&str] = &["url", "asked", "bot", "offers_bots", "paths", "no_ai"];

    fn is_repeatable(_: &Action) -> bool {
        true
    }

    async fn show(mut self, (page, visitor): Self::Context, form: FormState) -> Result<Response> {
        if !form.is_filled {
            let checks = (!self.url.is_empty()).then_some(Action::Check);
            self.asked = self
                .asked
                .filter(|asked| *asked == Action::Suggest)
                .or(checks);
            self.is_live = true;
        }
        self.choose_text();
        answer(page, visitor, self, form).await
    }

    async fn act(&mut self, (page, _): &Self::Context, action: Action) -> Result<Next> {
        if action == Action::Download {
            let file = download("robots.txt", self.robots_txt.clone().into());
            return Ok(Next::Download(file));
        }
        self.ask(action);
        Ok(self.shared_link(page).map_or(Next::Stay, Next::to))
    }
}

async fn answer(
    page: Frame,
    visitor: Visitor,
    input: CheckForm,
    mut form: FormState,
) -> Result<Response> {
    let (mut proposal, mut report, link) = (None, None, input.shared_link(&page));
    if input.asked.is_some() {
        let pasted = (!input.is_live).then(|| input.robots_txt.clone().into_bytes());
        match super::check(
            &page.web,
            Some(visitor),
            &addresses_in(&input.url),
            None,
            pasted,
        )
        .await
        {
            Ok(done) => report = Some(done),
            Err(error) => form = FormState::refused(error)?,
        }
    }
    if let Some(before) = report
        .as_ref()
        .filter(|_| input.asked == Some(Action::Suggest))
    {
        match propose(&page, visitor, &input, before).await {
            Ok((written, after)) => (proposal, report) = (Some(written), Some(after)),
            Err(error) => form = FormState::refused(error)?,
        }
    }
    let web = page.web.clone();
    let is_heavy = report.is_some();
    let render = move || {
        form.render(&CheckPage {
            result: report.as_ref().map(|report| ReportView::new(&page, report)),
            shared_link: link.map(|link| page.absolute(&link)),
            page: &page,
            form: &form,
            input: &input,
            proposal,
        })
    };
    if is_heavy {
        web.computing.run(Asker::Visitor(visitor), render).await?
    } else {
        render()
    }
}

/// Returns the proposed change and a report on the changed file.
/// The report also tests an example path for each new rule.
async fn propose(
    page: &Frame,
    visitor: Visitor,
    input: &CheckForm,
    before: &Report,
) -> Result<(Proposal, Report)> {
    let (portal, asker, reading) = (&page.web, Asker::Visitor(visitor), &before.readings[0]);
    if !before.has_one_file() {
        return Err(Error::invalid("url", Message::new("suggest-several-sites")));
    } else if reading.is_unknown() {
        return Err(Error::invalid(
            "robots_txt",
            Message::new("suggest-unknown-file"),
        ));
    } else if reading.is_cut() {
        return Err(writing::refusal(EditError::TooLarge));
    }
    let (text, site) = (reading.text(), before.addresses[0].site());
    let bots = portal.profile().bots.iter().map(|bot| bot.name.clone());
    let order = Order {
        robots_txt: &text,
        bots: &Vec::from_iter(bots.filter(|name| input.is_chosen(name))),
        paths: &input.paths,
        site: site.as_ref(),
        no_ai: input.no_ai,
    };
    let suggestion = order.write(portal, asker).await?;
    let first = &before.addresses[0];
    let is_new = |path: &&String| {
        before
            .addresses
            .iter()
            .all(|address| path_and_query(&address.url) != *path)
    };
    let mut urls: Vec<_> = before
        .addresses
        .iter()
        .map(|address| address.shown.clone())
        .collect();
    urls.extend(
        suggestion
            .examples
            .iter()
            .filter(is_new)
            .map(|path| first.beside(path)),
    );
    urls.truncate(MAX_URLS);
    let written = Some(suggestion.text.clone().into_bytes());
    let after = super::check(portal, Some(visitor), &urls, None, written).await?;
    let compare = move || Proposal {
        diff: diff(&text, &suggestion.text),
        suggestion,
    };
    Ok((portal.computing.run(asker, compare).await?, after))
}

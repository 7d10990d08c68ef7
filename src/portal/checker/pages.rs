use askama::Template;
use axum::response::Response;
use similar::ChangeTag;

use super::{
    Report,
    form::{Action, CheckForm, addresses_in, rule_path, text_hash},
    listing::{DiffLine, diff},
    question::MAX_PASTED_BYTES,
    second_reading::SecondReading,
    view::{ReportView, Tone},
};
use crate::{
    names::trim_pasted,
    portal::{
        platform::{Error, Result, computing::Asker, i18n::Message, limits::Visitor},
        web::{Form, FormState, Frame, Next, download},
    },
    robots::{Severity, Suggestion, suggest_block},
};

/// Proxies refuse longer addresses.
const MAX_SHARED_LINK_BYTES: usize = 2000;
const MAX_PATHS: usize = 100;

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

    /// Keeps the ids of several files' fields apart.
    fn suffix(&self, file: &usize) -> String {
        if *file == 0 {
            String::new()
        } else {
            format!("-{file}")
        }
    }
}

impl CheckForm {
    /// A live check is a link that can be passed on, unless it is too long for one.
    fn shared_link(&self, page: &Frame) -> Option<String> {
        let link = page.link_with("/check", "url", self.url.trim());
        let is_link = self.is_live() && !self.url.trim().is_empty();
        Some(link).filter(|link| is_link && link.len() <= MAX_SHARED_LINK_BYTES)
    }
}

impl Form for CheckForm {
    type Context = (Frame, Visitor);
    type Action = Action;

    /// A link must not show a text of its author's as the site's file.
    const LINKED: &[&str] = &["url"];

    fn is_repeatable(_: &Action) -> bool {
        true
    }

    async fn show(mut self, (page, visitor): Self::Context, form: FormState) -> Result<Response> {
        if !form.is_filled && !self.url.is_empty() {
            self.asked = Some(Action::Check);
        }
        self.resume_live();
        answer(page, visitor, self, form).await
    }

    async fn act(&mut self, (page, _): &Self::Context, action: Action) -> Result<Next> {
        if action == Action::Download {
            let file = download("robots.txt", self.robots_txt.clone().into());
            return Ok(Next::Download(file));
        }
        self.asked = Some(action);
        self.live_hash.clear();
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
    if input.asked == Some(Action::Suggest) {
        match propose(&page, visitor, &input).await {
            Ok(found) => proposal = Some(found),
            Err(error) => form = FormState::refused(error)?,
        }
    }
    if input.asked.is_some() {
        match run(&page, visitor, &input, proposal.as_ref()).await {
            Ok(done) => report = Some(done),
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

async fn run(
    page: &Frame,
    visitor: Visitor,
    input: &CheckForm,
    proposal: Option<&Proposal>,
) -> Result<Report> {
    let text = proposal.map_or(&input.robots_txt, |proposal| &proposal.suggestion.text);
    let pasted = (!input.is_live()).then(|| text.clone().into_bytes());
    super::check(
        &page.web,
        Some(visitor),
        &addresses_in(&input.url),
        None,
        pasted,
    )
    .await
}

async fn propose(page: &Frame, visitor: Visitor, input: &CheckForm) -> Result<Proposal> {
    let profile = page.web.profile();
    let chains: Vec<_> = profile
        .conducts()
        .into_iter()
        .map(|bot| bot.chain)
        .collect();
    let names = chains.iter().map(|chain| chain[0].clone());
    let chosen: Vec<_> = names.filter(|name| input.is_chosen(name)).collect();
    if chosen.is_empty() {
        return Err(Error::invalid("bot", Message::new("suggest-no-bot")));
    }
    let typed = input
        .paths
        .lines()
        .map(trim_pasted)
        .filter(|line| !line.is_empty());
    let mut paths: Vec<_> = typed.map(rule_path).collect();
    if paths.len() > MAX_PATHS || input.paths.len() > MAX_PASTED_BYTES / 32 {
        return Err(Error::invalid(
            "paths",
            Message::new("suggest-too-many-paths").with("limit", MAX_PATHS),
        ));
    }
    if paths.is_empty() {
        paths.push("/".into());
    }
    let text = input.robots_txt.clone();
    let propose = move || {
        let suggestion = suggest_block(&text, &chains, &chosen, &paths)
            .map_err(|error| Error::invalid("paths", Message::variant("suggest-error", error)))?;
        Ok(Proposal {
            diff: diff(&text, &suggestion.text),
            suggestion,
        })
    };
    page.web
        .computing
        .run(Asker::Visitor(visitor), propose)
        .await?
}

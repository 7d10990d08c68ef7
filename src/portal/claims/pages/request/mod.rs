//! The form for a request. A plain full removal is one page; anything else asks one question per page,
//! and ends in a page to check the answers.

mod answers;
mod check;
mod situation;
mod steps;

use askama::Template;
use axum::{extract::Path, response::Response};
use serde::{Deserialize, Serialize};

pub use self::answers::RequestForm;
use self::{
    answers::{Extent, Pages, Waiting, Www},
    check::CheckPage,
    situation::Situation,
    steps::Step,
};
use super::{private_path, remembered::Remembered};
use crate::portal::{
    claims::{
        Applicant, Claim, Method,
        application::{self, Application},
        requests::{self, Asking},
        terms::Kind,
    },
    links,
    platform::{Error, Result, Secret, input, limits::Visitor},
    web::{Form, FormState, Frame, Next, Text},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Continue,
    /// Continues to the questions that a plain removal does not need.
    Detail,
    Back,
    Change(Step),
}

type Context = (Frame, Visitor, Remembered, Option<Path<Secret>>);

#[derive(Template)]
#[template(path = "claims/remove.html")]
struct StartPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a RequestForm,
    remembered: Vec<(Claim, Secret)>,
}

#[derive(Template)]
#[template(path = "claims/question.html")]
struct QuestionPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a RequestForm,
    situation: &'a Situation,
    /// Whether no other question follows.
    is_last: bool,
}

impl QuestionPage<'_> {
    fn question(&self) -> Text {
        let text = match (self.fields.step, self.fields.scope) {
            (Step::Targets, Some(Pages::Host)) => self.page.t("question-hosts"),
            (Step::Targets, Some(Pages::Url)) => self.page.t("question-addresses"),
            (step, _) => self.page.variant("question", &step),
        };
        text.with("domain", self.site())
    }

    fn site(&self) -> String {
        let reach = self.situation.reach.as_ref();
        reach
            .map(|reach| reach.host.to_unicode())
            .unwrap_or_default()
    }

    fn scopes(&self) -> Vec<(Pages, Text)> {
        let choice = |pages| (pages, self.page.variant("choice", &pages));
        let claim = self
            .situation
            .claim
            .as_ref()
            .filter(|_| self.situation.is_private);
        match claim.and_then(|(claim, _)| Some((situation::file_host(claim)?, &claim.domain))) {
            None => [Pages::Domain, Pages::Host, Pages::Prefix, Pages::Url]
                .map(choice)
                .into(),
            Some((host, domain)) => vec![
                (Pages::Proved, choice(Pages::Proved).1.with("host", host)),
                choice(Pages::Prefix),
                choice(Pages::Url),
                (
                    Pages::Domain,
                    self.page.t("choice-beyond-file").with("domain", domain),
                ),
            ],
        }
    }

    fn typed_page(&self) -> String {
        input::shortened(
            &self.page.readable(input::one_line(&self.fields.domain)),
            100,
        )
    }

    fn typed_host(&self) -> String {
        let host = application::claimable(&self.fields.domain);
        host.map(|host| host.to_unicode()).unwrap_or_default()
    }

    fn whole_domain(&self) -> String {
        let whole = self.fields.without_www();
        whole.map_or_else(|| self.typed_host(), |whole| whole.to_unicode())
    }
}

impl Form for RequestForm {
    type Context = Context;
    type Action = Action;

    const LINKED: &[&str] = &["domain"];

    fn is_repeatable(action: &Action) -> bool {
        !matches!(action, Action::Continue)
    }

    async fn show(mut self, context: Context, form: FormState) -> Result<Response> {
        let (page, situation, form) = (&context.0, &self.situation(&context).await?, &form);
        let steps = self.steps(&page.web, situation);
        // When a page is reopened, an earlier answer may have become invalid, such as a date that has passed.
        // The first such step is then shown.
        let is_open =
            |step: &Step| *step >= self.step || self.validate(&page.web, situation, *step).is_err();
        self.step = steps.iter().copied().find(is_open).unwrap_or_default();
        let fields = &self;
        match (self.step, &situation.terms) {
            (Step::Check, Some(terms)) => {
                form.render(&CheckPage::load(page, form, fields, situation, terms).await?)
            }
            (Step::Start | Step::Check, _) => {
                let remembered = context.2.claims(&page.web).await?;
                form.render(&StartPage {
                    page,
                    form,
                    fields,
                    remembered,
                })
            }
            (step, _) => {
                let is_last = steps.last() == Some(&step) && step != Step::Extent;
                form.render(&QuestionPage {
                    page,
                    form,
                    fields,
                    situation,
                    is_last,
                })
            }
        }
    }

    async fn act(&mut self, context: &Context, action: Action) -> Result<Next> {
        self.is_detailed |= matches!(action, Action::Detail);
        let (portal, situation) = (&context.0.web, self.situation(context).await?);
        let (steps, current) = (self.steps(portal, &situation), self.step);
        self.step = match action {
            Action::Back => (steps.into_iter().rfind(|step| *step < current)).unwrap_or_default(),
            Action::Change(step) => {
                self.kind = Some(self.kind());
                self.is_detailed |= (Step::Kind..=Step::Bots).contains(&step);
                step
            }
            Action::Continue | Action::Detail => {
                for step in steps.iter().filter(|step| **step <= current) {
                    (self.validate(portal, &situation, *step))
                        .inspect_err(|_| self.step = *step)?;
                }
                let Some(next) = steps.into_iter().find(|step| *step > current) else {
                    let sent = self.send(context, &situation).await;
                    return sent
                        .inspect_err(|error| self.step = Step::of_error(error).unwrap_or(current));
                };
                next
            }
        };
        // The confirmation that a removal may end counts only on the page where it was ticked, so it is not carried on.
        self.replace = false;
        Ok(Next::Stay)
    }
}

impl RequestForm {
    async fn situation(&mut self, (page, _, remembered, secret): &Context) -> Result<Situation> {
        self.is_detailed |= self.asks_for_less();
        if secret.is_some() {
            // A form opened from a private page asks for no domain and no address, and offers every kind of request.
            (self.domain, self.email, self.is_detailed) = (String::new(), String::new(), true);
        }
        Situation::of(&page.web, self, remembered, secret.as_deref()).await
    }

    async fn send(
        &self,
        (page, visitor, remembered, _): &Context,
        situation: &Situation,
    ) -> Result<Next> {
        let (portal, reach) = (&page.web, situation.reach.as_ref().ok_or(Error::NotFound)?);
        let (input, replaces_waiting) = (self.input(reach), self.waiting == Some(Waiting::Replace));
        let replaces_waiting = replaces_waiting && !situation.waiting.is_empty();
        let (id, next) = match &situation.claim {
            Some((claim, secret)) => {
                let (_, email) =
                    application::applicant_details(claim.domain.as_str(), &self.email)?;
                let asking = Asking {
                    email: email.as_deref(),
                    replaces_waiting,
                    ..Asking::for_terms(input.parse(portal, reach)?)
                };
                requests::ask(portal, *visitor, claim, asking).await?;
                (claim.id, Next::to(private_path(page, secret)))
            }
            None => {
                let application = Application {
                    domain: reach.host.as_str(),
                    email: &self.email,
                    method: Method::Dns,
                    terms: Some(&input),
                    language: page.language,
                };
                let applicant = Applicant::Visitor(*visitor);
                let (claim, secret) = application::create(portal, applicant, &application).await?;
                let cookie = remembered.with(portal, &secret);
                (
                    claim.id,
                    Next::with_cookie(private_path(page, &secret), cookie),
                )
            }
        };
        for (other, request) in &situation.waiting {
            if replaces_waiting && other.id != id {
                requests::cancel(portal, other, request.id).await?;
            }
        }
        Ok(next)
    }
}

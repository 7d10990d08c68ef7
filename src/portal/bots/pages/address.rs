//! "Was that really you?" What is pasted here is never stored in readable form.

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use crate::{
    i18n::Message,
    portal::{
        bots::{
            addresses::Standing,
            visits::{self, Answer, Row, Verdict},
        },
        links,
        platform::{Error, Result, limits::Visitor},
        web::{Form, FormState, Frame, Next, Text},
    },
};

/// Such as `1–3, 7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match (run[0], run[run.len() - 1]) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}–{last}"),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| b - a <= 1).map(range)).join(", ")
}

impl Row {
    fn is_accused(&self) -> bool {
        self.verdict() == Verdict::NotOurs
            && self.judgement == Ok(Standing::NotOurs)
            && self.uses_our_name
    }

    fn label(&self) -> Message {
        match self.judgement {
            _ if self.verdict() == Verdict::Ours => Message::variant("standing", Standing::Ours),
            _ if self.is_accused() => Message::new("standing-impostor"),
            Ok(standing) => Message::variant("standing", standing),
            Err(_) => Message::new("standing-doubt"),
        }
    }

    fn tone(&self) -> &'static str {
        match self.verdict() {
            Verdict::Ours => "allowed",
            Verdict::Unknown => "warning",
            Verdict::NotOurs => "blocked",
        }
    }

    fn lines(&self) -> String {
        ranges(&Vec::from_iter(
            self.requests.iter().map(|request| request.line),
        ))
    }
}

#[derive(Template)]
#[template(path = "bots/address.html")]
struct AddressPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    typed: &'a str,
    answer: Option<Answer>,
}

impl AddressPage<'_> {
    fn summary(&self, answer: &Answer) -> (Text, &'static str) {
        let total: usize = answer.rows.iter().map(|row| row.requests.len()).sum();
        let ours = self.count(answer, Verdict::Ours);
        match &answer.rows[..] {
            [only] if total == 1 => (self.page.say(&only.label()), only.tone()),
            _ if self.count(answer, Verdict::Unknown) == total => (
                self.page.t("address-summary-unknown").with("total", total),
                "warning",
            ),
            _ => (
                self.page
                    .t("address-summary")
                    .with("ours", ours)
                    .with("total", total),
                if ours == total { "allowed" } else { "mixed" },
            ),
        }
    }

    fn count(&self, answer: &Answer, verdict: Verdict) -> usize {
        let rows = answer.rows.iter().filter(|row| row.verdict() == verdict);
        rows.map(|row| row.requests.len()).sum()
    }

    /// How many are in doubt, unless the summary says that all are.
    fn doubtful(&self, answer: &Answer) -> Option<usize> {
        let has_sure = answer
            .rows
            .iter()
            .any(|row| row.verdict() != Verdict::Unknown);
        Some(self.count(answer, Verdict::Unknown)).filter(|count| *count > 0 && has_sure)
    }

    fn has_accusation(&self, answer: &Answer) -> bool {
        answer
            .rows
            .iter()
            .any(|row| row.is_accused() && !row.sender.is_forwarded)
    }

    fn when(&self, row: &Row) -> Text {
        let times = || row.requests.iter().filter_map(|request| request.at);
        let spelled = |at| self.page.language.time(at);
        match times().min().zip(times().max()) {
            Some((first, last)) if first == last => {
                self.page.t("address-at").with("time", spelled(first))
            }
            Some((first, last)) => self
                .page
                .t("address-span")
                .with("first", spelled(first))
                .with("last", spelled(last)),
            None => self.page.t("address-no-date"),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AddressForm {
    ip: String,
}

fn no_address() -> Error {
    Error::invalid("ip", Message::new("address-none"))
}

impl Form for AddressForm {
    type Context = (Frame, Visitor);
    type Action = ();

    const LINKED: &[&str] = &["ip"];

    fn is_repeatable((): &()) -> bool {
        true
    }

    async fn show(self, (page, visitor): Self::Context, mut form: FormState) -> Result<Response> {
        let mut found = None;
        if !self.ip.is_empty() {
            match visits::check(&page.web, Some(visitor), "ip", self.ip.clone()).await {
                Ok(answer) if answer.rows.is_empty() => form = FormState::refused(no_address())?,
                Ok(answer) => found = Some(answer),
                Err(error) => form = FormState::refused(error)?,
            }
        }
        form.render(&AddressPage {
            page: &page,
            form: &form,
            typed: &self.ip,
            answer: found,
        })
    }

    async fn act(&mut self, _: &Self::Context, (): ()) -> Result<Next> {
        match self.ip.is_empty() {
            true => Err(no_address()),
            false => Ok(Next::Stay),
        }
    }
}

//! "Was that really you?" What is pasted here is never stored in readable form.

use std::{collections::HashMap, net::IpAddr};

use askama::Template;
use axum::response::Response;
use futures_util::future::join_all;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::portal::{
    bots::{
        addresses::{AddressBook, Standing},
        log_lines,
        reverse_dns::{self, Outcome},
    },
    platform::{
        Error, Portal, Result,
        computing::Asker,
        i18n::Message,
        limits::{Activity, Visitor},
    },
    web::{Form, FormState, Frame, Next, Text},
};

const MAX_LINES: usize = 10_000;
const MAX_LOOKUPS: usize = 20;
const MAX_ROWS: usize = 500;

/// The visits from one address that share a verdict.
struct Row {
    address: IpAddr,
    standing: Standing,
    lines: Vec<usize>,
    times: Option<(Timestamp, Timestamp)>,
    /// A line carries the name of one of our bots.
    uses_our_name: bool,
    dns: Option<(Outcome, String)>,
}

impl Row {
    /// DNS speaks for today, so it cannot overrule the list's dates.
    fn is_ours(&self) -> bool {
        let is_confirmed = matches!(self.dns, Some((Outcome::Confirmed, _)));
        self.standing == Standing::Ours || is_confirmed && self.standing != Standing::OtherTime
    }

    fn verdict(&self) -> Message {
        match self.standing {
            _ if self.is_ours() => Message::variant("standing", Standing::Ours),
            Standing::NotOurs if self.uses_our_name => Message::new("standing-impostor"),
            standing => Message::variant("standing", standing),
        }
    }

    fn tone(&self) -> &'static str {
        match self.standing {
            _ if self.is_ours() => "allowed",
            Standing::Unknown => "warning",
            _ => "blocked",
        }
    }

    fn line_list(&self) -> String {
        let shown: Vec<_> = self.lines.iter().take(8).map(ToString::to_string).collect();
        shown.join(", ")
            + if self.lines.len() > shown.len() {
                ", …"
            } else {
                ""
            }
    }
}

struct Answer {
    rows: Vec<Row>,
    unreadable: Vec<usize>,
    has_undated: bool,
}

fn judge(portal: &Portal, book: &AddressBook, text: &str) -> Result<Answer> {
    let (mut answer, now) = (
        Answer {
            rows: Vec::new(),
            unreadable: Vec::new(),
            has_undated: false,
        },
        portal.clock.now(),
    );
    let names: Vec<_> = portal
        .profile()
        .bots
        .iter()
        .map(|bot| bot.name.to_lowercase())
        .collect();
    let (mut positions, mut count) = (HashMap::new(), 0);
    for (number, line) in (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let (visits, lower_case) = (
            log_lines::visits(crate::names::trim_pasted(line)),
            line.to_lowercase(),
        );
        count += visits.len().max(1);
        if count > MAX_LINES {
            return Err(Error::invalid(
                "ip",
                Message::new("address-too-many").with("limit", MAX_LINES),
            ));
        }
        answer
            .unreadable
            .extend(visits.is_empty().then_some(number));
        let uses_our_name = names.iter().any(|name| lower_case.contains(name));
        for log_lines::Visit { address, at } in visits {
            let standing = book.standing(address, at.unwrap_or(now));
            let position = *positions
                .entry((address, standing as u8))
                .or_insert_with(|| {
                    answer.rows.push(Row {
                        address,
                        standing,
                        lines: Vec::new(),
                        times: None,
                        uses_our_name: false,
                        dns: None,
                    });
                    answer.rows.len() - 1
                });
            let row = &mut answer.rows[position];
            row.lines.push(number);
            row.uses_our_name |= uses_our_name;
            row.times = at
                .map(|at| {
                    row.times
                        .map_or((at, at), |(first, last)| (first.min(at), last.max(at)))
                })
                .or(row.times);
            answer.has_undated |= at.is_none();
        }
    }
    if answer.rows.is_empty() {
        return Err(Error::invalid("ip", Message::new("address-none")));
    }
    // In a whole log, the lines that are ours or claim to be matter most.
    answer
        .rows
        .sort_by_key(|row| !(row.uses_our_name || row.is_ours()));
    Ok(answer)
}

async fn answer(page: &Frame, visitor: Visitor, text: &str) -> Result<Answer> {
    let (portal, web, text) = (&page.web, page.web.clone(), text.to_owned());
    let book = AddressBook::load(portal).await?;
    let mut answer = portal
        .computing
        .run(Asker::Visitor(visitor), move || judge(&web, &book, &text))
        .await??;
    if let Some(suffix) = &portal.profile().operator.reverse_dns {
        portal.limits.spend(Activity::FetchForVisitor, visitor)?;
        let look_up = async |row: &mut Row| {
            row.dns = Some(reverse_dns::look_up(portal.http.dns(), row.address, suffix).await)
        };
        join_all(answer.rows.iter_mut().take(MAX_LOOKUPS).map(look_up)).await;
    }
    Ok(answer)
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
        let lines =
            |rows: &mut dyn Iterator<Item = &Row>| rows.map(|row| row.lines.len()).sum::<usize>();
        let (total, ours) = (
            lines(&mut answer.rows.iter()),
            lines(&mut answer.rows.iter().filter(|row| row.is_ours())),
        );
        match &answer.rows[..] {
            [only] if total == 1 => (self.page.say(&only.verdict()), only.tone()),
            _ => (
                self.page
                    .t("address-summary")
                    .with("ours", ours)
                    .with("total", total),
                if ours == total { "allowed" } else { "mixed" },
            ),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AddressForm {
    ip: String,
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
            match answer(&page, visitor, &self.ip).await {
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
            true => Err(Error::invalid("ip", Message::new("address-none"))),
            false => Ok(Next::Stay),
        }
    }
}

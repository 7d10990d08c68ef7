use askama::Template;
use axum::{extract::Query, response::Response};

use crate::{
    exclusions::Entry,
    portal::{
        platform::{
            Result,
            audit::{self, Action, Line},
        },
        web::{Admin, Desk, Frame, Paged, Paging, render},
    },
};

#[derive(Template)]
#[template(path = "admin/audit.html")]
struct AuditPage {
    page: Frame,
    lines: Paged<Line>,
}

impl AuditPage {
    fn who(&self, line: &Line) -> String {
        let (kind, id) = line.actor.split_once(':').unwrap_or((&line.actor, ""));
        match ["claim", "token", "command"]
            .iter()
            .find(|known| **known == kind)
        {
            Some(kind) => self.page.variant("actor", kind).with("id", id).to_string(),
            None => self.page.readable(id),
        }
    }

    fn entry_of(&self, line: &Line) -> Option<Entry> {
        let is_about_entry = matches!(line.action, Action::EntryAdded | Action::EntryLifted);
        line.subject.parse().ok().filter(|_| is_about_entry)
    }

    /// Some actions note a keyword in place of a reason that someone typed.
    fn detail(&self, line: &Line) -> String {
        let keywords: &[&'static str] = match line.action {
            Action::ClaimProved => &["dns", "file"],
            Action::StaffChanged => &["agent", "admin", "disabled", "enabled"],
            Action::SecondFactorChanged => &["on", "off"],
            _ => &[],
        };
        match keywords.iter().find(|keyword| **keyword == line.reason) {
            Some(keyword) => self.page.variant("audit", keyword).to_string(),
            None => line.reason.clone(),
        }
    }
}

pub async fn list(
    Admin(Desk { page, .. }): Admin,
    Query(paging): Query<Paging>,
) -> Result<Response> {
    let lines = audit::lines(&page.web, paging.before(), Paging::FETCH).await?;
    let lines = Paging::page(lines, |line| line.id);
    render(&AuditPage { page, lines })
}

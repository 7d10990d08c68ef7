use askama::Template;
use axum::{extract::Query, response::Response};

use crate::{
    exclusions::Entry,
    portal::{
        links,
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

/// The actors that are shown in words. Staff are shown by their address.
#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum NamedActor {
    Claim,
    Token,
    Command,
    Portal,
}

#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Keyword {
    Dns,
    File,
    Agent,
    Admin,
    Disabled,
    Enabled,
    On,
    Off,
}

impl AuditPage {
    fn who(&self, line: &Line) -> String {
        let (kind, id) = line.actor.split_once(':').unwrap_or((&line.actor, ""));
        match kind.parse::<NamedActor>() {
            Ok(kind) => self.page.variant("actor", &kind).with("id", id).to_string(),
            Err(_) => self.page.readable(id),
        }
    }

    fn entry_of(&self, line: &Line) -> Option<Entry> {
        let is_about_entry = matches!(line.action, Action::EntryAdded | Action::EntryLifted);
        line.subject.parse().ok().filter(|_| is_about_entry)
    }

    /// Some actions note a keyword in place of a reason that someone typed.
    fn detail(&self, line: &Line) -> String {
        let has_keyword = matches!(
            line.action,
            Action::ClaimProved | Action::StaffChanged | Action::SecondFactorChanged
        );
        match line.reason.parse::<Keyword>() {
            Ok(keyword) if has_keyword => self.page.variant("audit", &keyword).to_string(),
            _ => line.reason.clone(),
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

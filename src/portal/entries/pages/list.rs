//! The list, with the forms that add to it and export it.

use askama::Template;
use axum::{extract::Query, response::Response};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{
    exclusions::{Effect, Entry, Scope, export::Format},
    i18n::Message,
    names::Host,
    portal::{
        entries::{self, Addition, StoredEntry, history, store},
        links,
        platform::{Error, Result, input},
        web::{Desk, Form, FormState, Frame, Next, Paged, Paging, Search, download},
    },
};

const MOST_FOUND: i64 = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryForm {
    target: String,
    scope: Option<Scope>,
    kind: Kind,
    until: String,
    delay: String,
    #[serde(rename = "bot")]
    bots: Vec<String>,
    reason: String,
    now: bool,
    force: bool,
}

#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Remove,
    Pause,
    Slow,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ExportChoice {
    format: Option<Format>,
    partial: bool,
}

#[derive(Template)]
#[template(path = "entries/list.html")]
struct ListPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: EntryForm,
    export: ExportChoice,
    search: &'a str,
    size: i64,
    entries: Paged<StoredEntry>,
    is_cut: bool,
}

impl<'a> ListPage<'a> {
    /// A search shows the domain's history too: the entries on it, below it and above it, lifted or not.
    async fn load(
        page: &'a Frame,
        form: &'a FormState,
        search: &'a str,
        paging: Paging,
    ) -> Result<Self> {
        let (portal, before) = (&page.web, paging.before());
        let paged = |rows| Paging::page(rows, |stored: &StoredEntry| stored.id);
        let unpaged = |rows| Paged { rows, next: None };
        let entries = match (search, Host::parse(search)) {
            ("", _) => paged(entries::standing(portal, before, Paging::FETCH).await?),
            ("*", _) => paged(entries::with_star(portal, before, Paging::FETCH).await?),
            (_, Ok(host)) => unpaged(store::around(&portal.db, &host, "true", MOST_FOUND).await?),
            (_, Err(_)) => unpaged(Vec::new()),
        };
        Ok(Self {
            is_cut: entries.rows.len() as i64 == MOST_FOUND,
            size: history::head(&portal.db).await?.tally.size,
            fields: EntryForm::default(),
            export: ExportChoice::default(),
            page,
            form,
            search,
            entries,
        })
    }
}

impl EntryForm {
    fn additions(&self) -> Result<Vec<Addition<'_>>> {
        let targets = entries::read_targets("target", &self.target, self.scope)?;
        let effect = match self.kind {
            Kind::Remove => Effect::Removed,
            Kind::Pause => Effect::Paused {
                until: input::date(&self.until).map_err(|why| Error::invalid("until", why))?,
            },
            Kind::Slow => Effect::Slowed {
                delay: input::number(&self.delay).unwrap_or_default(),
            },
        };
        if self.bots.is_empty() {
            return Err(Error::invalid("bot", Message::new("wish-no-bot")));
        }
        let addition = |target| Addition {
            reason: &self.reason,
            is_suffix_meant: self.force,
            purges_now: self.now,
            ..Addition::of(Entry {
                target,
                bots: self.bots.clone(),
                effect,
            })
        };
        Ok(targets.into_iter().map(addition).collect())
    }
}

impl Form for EntryForm {
    type Context = (Desk, Query<Search>, Query<Paging>);
    type Action = ();

    async fn show(
        self,
        (desk, search, paging): Self::Context,
        form: FormState,
    ) -> Result<Response> {
        form.render(&ListPage {
            fields: self,
            ..ListPage::load(&desk.page, &form, search.text(), *paging).await?
        })
    }

    async fn act(&mut self, (desk, ..): &Self::Context, (): ()) -> Result<Next> {
        let (page, additions) = (&desk.page, self.additions()?);
        let added = entries::add_all(&page.web, &desk.staff.actor(), additions).await?;
        entries::feed::catch_up(&page.web).await;
        Ok(Next::to(match &added[..] {
            [(only, _)] => page.with_parameter("search", &only.target.host.to_unicode()),
            _ => page.path().to_owned(),
        }))
    }
}

pub async fn export(
    Desk { page, .. }: Desk,
    Query(paging): Query<Paging>,
    Query(choice): Query<ExportChoice>,
) -> Result<Response> {
    let format = choice.format.unwrap_or(Format::Csv);
    match entries::export(&page.web, format, None, choice.partial).await {
        Ok(export) => Ok(download(
            &format!("exclusions-{format}.{}", format.extension()),
            export.text.into(),
        )),
        Err(error) => {
            let form = FormState::refused(error)?;
            form.render(&ListPage {
                export: choice,
                ..ListPage::load(&page, &form, "", paging).await?
            })
        }
    }
}

use askama::Template;
use axum::{
    extract::{Path, Query},
    response::{IntoResponse, Redirect, Response},
};
use strum::VariantArray;

use crate::{
    exclusions::{Effect, Entry, Scope, export::Format},
    names::Host,
    portal::{
        entries::{self, Addition, StoredEntry, history, purges::Evidence, store},
        platform::{Error, Result, i18n::Message, input},
        web::{Desk, Fields, FormState, Frame, Paged, Paging, download},
    },
};

const MOST_FOUND: i64 = 200;

#[derive(Template)]
#[template(path = "entries/list.html")]
struct ListPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a Fields,
    size: i64,
    entries: Paged<StoredEntry>,
    is_cut: bool,
}

/// A search shows the domain's history too: the entries on it, below it and above it, lifted or not.
async fn list_page(
    page: &Frame,
    form: &FormState,
    fields: &Fields,
    paging: Paging,
) -> Result<Response> {
    let (portal, search) = (&page.web, fields.get("search"));
    let entries = match Host::parse(search) {
        Ok(host) => Paged {
            rows: store::around(&portal.db, &host, "true", MOST_FOUND).await?,
            next: None,
        },
        Err(_) if !search.trim().is_empty() => Paged {
            rows: Vec::new(),
            next: None,
        },
        Err(_) => Paging::page(
            entries::standing(portal, paging.before(), Paging::FETCH).await?,
            |stored| stored.id,
        ),
    };
    let size = history::head(&portal.db).await?.tally.size;
    form.render(&ListPage {
        is_cut: entries.rows.len() as i64 == MOST_FOUND,
        page,
        form,
        fields,
        size,
        entries,
    })
}

pub async fn list(
    Desk { page, .. }: Desk,
    Query(paging): Query<Paging>,
    fields: Fields,
) -> Result<Response> {
    list_page(&page, &FormState::default(), &fields, paging).await
}

fn additions(fields: &Fields) -> Result<Vec<Addition<'_>>> {
    let scope = fields.get("scope").parse().ok();
    let targets = entries::read_targets("target", fields.get("target"), scope)?;
    let effect = match fields.get("kind") {
        "pause" => Effect::Paused {
            until: input::date(fields.get("until"))
                .map_err(|message| Error::invalid("until", message))?,
        },
        "slow" => Effect::Slowed {
            delay: fields.get("delay").trim().parse().unwrap_or_default(),
        },
        _ => Effect::Removed,
    };
    let bots = fields.all("bot");
    if bots.is_empty() {
        return Err(Error::invalid("bot", Message::new("wish-no-bot")));
    }
    let addition = |target| Addition {
        reason: fields.get("reason"),
        is_suffix_meant: fields.has("force"),
        purges_now: fields.has("now"),
        ..Addition::of(Entry {
            target,
            bots: bots.clone(),
            effect,
        })
    };
    Ok(targets.into_iter().map(addition).collect())
}

pub async fn add(
    Desk { page, staff }: Desk,
    Query(paging): Query<Paging>,
    fields: Fields,
) -> Result<Response> {
    match async { entries::add_all(&page.web, &staff.actor(), additions(&fields)?).await }.await {
        Ok(added) => {
            let (entry, _) = &added[0];
            entries::feed::catch_up(&page.web).await;
            Ok(
                Redirect::to(&page.with_parameter("search", entry.target.host.as_str()))
                    .into_response(),
            )
        }
        Err(error) => list_page(&page, &FormState::refused(error)?, &fields, paging).await,
    }
}

pub async fn export(
    Desk { page, .. }: Desk,
    Query(paging): Query<Paging>,
    fields: Fields,
) -> Result<Response> {
    let format: Format = fields.get("format").parse().unwrap_or(Format::Csv);
    match entries::export(&page.web, format, None, fields.has("partial")).await {
        Ok(export) => Ok(download(
            &format!("exclusions-{format}.{}", format.extension()),
            export.text.into(),
        )),
        Err(error) => list_page(&page, &FormState::refused(error)?, &fields, paging).await,
    }
}

#[derive(Template)]
#[template(path = "entries/entry.html")]
struct EntryPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    stored: StoredEntry,
    evidence: Evidence,
    reason: &'a str,
}

async fn entry_page(page: &Frame, form: &FormState, id: i64, reason: &str) -> Result<Response> {
    let stored = store::by_id(&page.web.db, id)
        .await?
        .ok_or(Error::NotFound)?;
    form.render(&EntryPage {
        evidence: Evidence::of(&page.web, &stored).await?,
        page,
        form,
        stored,
        reason,
    })
}

pub async fn show(Desk { page, .. }: Desk, Path(id): Path<i64>) -> Result<Response> {
    entry_page(&page, &FormState::default(), id, "").await
}

pub async fn lift(
    Desk { page, staff }: Desk,
    Path(id): Path<i64>,
    fields: Fields,
) -> Result<Response> {
    match entries::lift_one(&page.web, &staff, id, fields.get("reason")).await {
        Ok(()) => Ok(Redirect::to(page.path()).into_response()),
        Err(error) => {
            entry_page(&page, &FormState::refused(error)?, id, fields.get("reason")).await
        }
    }
}

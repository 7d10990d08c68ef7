//! Importing from the desk: upload, preview, confirm. The upload waits in the database, where every replica finds it.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    extract::{Multipart, Path},
    http::Method,
    response::{IntoResponse, Redirect, Response},
};

use crate::{
    exclusions::{
        Scope,
        import::{List, Options, Skipped},
    },
    portal::{
        entries::{
            self,
            imports::{self, Import, Plan, store},
        },
        platform::{Error, Result, i18n::Message, input},
        web::{Admin, Desk, Fields, FormState, Frame},
    },
};

/// A file of 64 MiB, and the form around it.
pub const MAX_FORM_BYTES: usize = (64 << 20) + 4096;
const PATH: &str = "/bot/admin/imports";

#[derive(Template)]
#[template(path = "entries/imports.html")]
struct ImportsPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    imports: Vec<Import>,
}

async fn imports_page(page: &Frame, form: &FormState) -> Result<Response> {
    form.render(&ImportsPage {
        page,
        form,
        imports: imports::list(&page.web).await?,
    })
}

pub async fn list(Admin(Desk { page, .. }): Admin) -> Result<Response> {
    imports_page(&page, &FormState::default()).await
}

pub async fn upload(Admin(Desk { page, .. }): Admin, mut form: Multipart) -> Result<Response> {
    let file = async {
        let field = form.next_field().await.ok()??;
        Some((
            input::shortened(&input::one_line(field.file_name()?), 200),
            field.bytes().await.ok()?,
        ))
    };
    let Some((name, content)) = file.await.filter(|(name, _)| !name.is_empty()) else {
        return imports_page(
            &page,
            &FormState::refused(Error::invalid("file", Message::new("import-no-file")))?,
        )
        .await;
    };
    let id = store::keep_upload(&page.web.db, &name, &content, page.web.clock.now()).await?;
    Ok(Redirect::to(&format!("{PATH}/uploads/{id}")).into_response())
}

pub async fn undo(Admin(Desk { page, staff }): Admin, Path(id): Path<i64>) -> Result<Response> {
    match imports::undo(&page.web, &staff.actor(), id).await {
        Ok(()) => {
            entries::feed::catch_up(&page.web).await;
            Ok(Redirect::to(PATH).into_response())
        }
        Err(error) => imports_page(&page, &FormState::refused(error)?).await,
    }
}

#[derive(Template)]
#[template(path = "entries/import_preview.html")]
struct PreviewPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a Fields,
    name: &'a str,
    preview: Option<(&'a Plan, BTreeMap<Scope, usize>, &'a [Skipped])>,
}

pub async fn preview(
    Admin(Desk { page, staff }): Admin,
    Path(id): Path<i64>,
    method: Method,
    fields: Fields,
) -> Result<Response> {
    let (name, content) = store::upload(&page.web.db, id)
        .await?
        .ok_or(Error::NotFound)?;
    let options = Options {
        scope: fields.get("scope").parse().ok(),
        column: Some(fields.get("column").trim().to_owned()).filter(|column| !column.is_empty()),
        ..Options::default()
    };
    let (web, is_purged) = (page.web.clone(), fields.has("purge"));
    let attempt = async {
        let List { entries, skipped } = page
            .web
            .compute(move || imports::read(&web, &content, options))
            .await??;
        let plan = imports::plan(&page.web, entries, is_purged).await?;
        if method != Method::POST {
            let (form, preview) = (
                FormState::default(),
                Some((
                    &plan,
                    imports::count_by_scope(plan.new_entries()),
                    &skipped[..],
                )),
            );
            return form.render(&PreviewPage {
                page: &page,
                form: &form,
                fields: &fields,
                name: &name,
                preview,
            });
        }
        // In a task of its own, so that a closed tab or an impatient proxy does not stop it half-way.
        let (web, name) = (page.web.clone(), name.clone());
        let import = tokio::spawn(async move {
            imports::apply(&web, &staff.actor(), &name, &plan, is_purged, |_| ()).await?;
            entries::feed::catch_up(&web).await;
            store::delete_upload(&web.db, id).await
        });
        import.await.map_err(anyhow::Error::from)??;
        Ok(Redirect::to(PATH).into_response())
    };
    attempt.await.or_else(|error| {
        let form = FormState::refused(error)?;
        form.render(&PreviewPage {
            page: &page,
            form: &form,
            fields: &fields,
            name: &name,
            preview: None,
        })
    })
}

//! Importing from the desk: upload, preview, confirm. The upload waits in the database, where every replica finds it.

use askama::Template;
use axum::{
    extract::Path,
    response::{IntoResponse, Redirect, Response},
};
use serde::{Deserialize, Serialize};

use crate::{
    exclusions::{
        Listed, Scope,
        import::{List, Options, Skipped},
    },
    i18n::Message,
    portal::{
        entries::{
            self,
            imports::{self, Import, Plan, store},
            vanished,
        },
        links,
        platform::{Error, Result, computing::Asker, input},
        web::{Admin, Form, FormState, Frame, Next, Web, forms::Upload},
    },
};

/// A file of 64 MiB, and the form around it.
pub const MAX_FORM_BYTES: usize = (64 << 20) + 4096;
const VANISHED_SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "entries/imports.html")]
struct ImportsPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    imports: Vec<Import>,
    vanished: Vec<Listed>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct UploadForm {
    #[serde(skip)]
    file: Option<Upload>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UploadAction {
    #[default]
    Upload,
    Undo(i64),
    /// These two carry the number of vanished entries that the page showed.
    PutBack(usize),
    Discard(usize),
}

impl Form for UploadForm {
    type Context = Admin;
    type Action = UploadAction;

    const TAKES_FILE: bool = true;

    fn attach(&mut self, file: Upload) {
        self.file = Some(file);
    }

    async fn show(self, Admin(desk): Admin, form: FormState) -> Result<Response> {
        form.render(&ImportsPage {
            imports: imports::list(&desk.page.web).await?,
            vanished: vanished::missing(&desk.page.web).await?,
            page: &desk.page,
            form: &form,
        })
    }

    async fn act(&mut self, Admin(desk): &Admin, action: UploadAction) -> Result<Next> {
        let (portal, actor) = (&desk.page.web, &desk.staff.actor());
        match action {
            UploadAction::Upload => {
                let no_file = || Error::invalid("file", Message::new("import-no-file"));
                let Upload { name, content } = self.file.as_ref().ok_or_else(no_file)?;
                let name = input::shortened(&input::one_line(name), 200);
                let id = store::keep_upload(&portal.db, &name, content, portal.clock.now()).await?;
                return Ok(Next::to(links::UPLOAD.of(id)));
            }
            UploadAction::Undo(id) => imports::undo(portal, actor, id).await?,
            UploadAction::PutBack(seen) => vanished::put_back(portal, actor, seen).await?,
            UploadAction::Discard(seen) => vanished::discard(portal, actor, seen).await?,
        }
        entries::feed::catch_up(portal).await;
        Ok(Next::to(links::IMPORTS))
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportForm {
    scope: Option<Scope>,
    column: String,
    purge: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImportAction {
    #[default]
    Preview,
    Import,
}

#[derive(Template)]
#[template(path = "entries/import_preview.html")]
struct PreviewPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    fields: &'a ImportForm,
    name: &'a str,
    preview: Option<(Plan, Vec<Skipped>)>,
}

impl ImportForm {
    async fn plan(&self, web: &Web, content: Vec<u8>) -> Result<(Plan, Vec<Skipped>)> {
        let options = Options {
            scope: self.scope,
            column: Some(input::one_line(&self.column)).filter(|column| !column.is_empty()),
            ..Options::default()
        };
        let reader = web.clone();
        let read = web.computing.run(Asker::Trusted, move || {
            imports::read(&reader, &content, options)
        });
        let List { entries, skipped } = read.await??;
        Ok((Plan::of(web, entries, self.purge).await?, skipped))
    }
}

impl Form for ImportForm {
    type Context = (Admin, Path<i64>);
    type Action = ImportAction;

    fn is_repeatable(action: &ImportAction) -> bool {
        matches!(action, ImportAction::Preview)
    }

    async fn show(
        self,
        (Admin(desk), Path(id)): Self::Context,
        mut form: FormState,
    ) -> Result<Response> {
        let web = &desk.page.web;
        // The file is gone once it is imported, and the browser's Back leads here.
        let Some((name, content)) = store::upload(&web.db, id).await? else {
            return Ok(Redirect::to(&links::IMPORTS.to_string()).into_response());
        };
        let mut preview = None;
        match self.plan(web, content).await {
            Ok(planned) => preview = Some(planned),
            Err(error) => form = FormState::refused(error)?,
        }
        form.render(&PreviewPage {
            page: &desk.page,
            form: &form,
            fields: &self,
            name: &name,
            preview,
        })
    }

    async fn act(
        &mut self,
        (Admin(desk), Path(id)): &Self::Context,
        action: ImportAction,
    ) -> Result<Next> {
        if let ImportAction::Preview = action {
            return Ok(Next::Stay);
        }
        let web = &desk.page.web;
        let (name, content) = store::upload(&web.db, *id).await?.ok_or(Error::NotFound)?;
        let (plan, _) = self.plan(web, content).await?;
        imports::apply(web, &desk.staff.actor(), &name, &plan, |_| ()).await?;
        entries::feed::catch_up(web).await;
        store::delete_upload(&web.db, *id).await?;
        Ok(Next::to(links::IMPORTS))
    }
}

use askama::Template;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use crate::{
    i18n::Language,
    portal::{
        inbox::saved_replies::{self, SavedReply},
        links,
        platform::Result,
        web::{Desk, Form, FormState, Frame, Next},
    },
};

#[derive(Template)]
#[template(path = "inbox/saved.html")]
struct SavedPage<'a> {
    page: &'a Frame,
    form: &'a FormState,
    replies: Vec<SavedReply>,
    /// The one in the form; its id is 0 if it is new.
    edited: SavedReply,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedReplyForm {
    /// 0 for a new one.
    id: i64,
    reply_language: Option<Language>,
    title: String,
    text: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[default]
    Save,
    Delete,
}

impl Form for SavedReplyForm {
    type Context = Desk;
    type Action = Action;

    const LINKED: &[&str] = &["id"];

    async fn show(self, Desk { page, .. }: Desk, form: FormState) -> Result<Response> {
        let replies = saved_replies::list(&page.web).await?;
        let stored = replies.iter().find(|reply| reply.id == self.id);
        let typed = SavedReply {
            id: stored.map_or(0, |stored| stored.id),
            language: self.reply_language.unwrap_or(page.language),
            title: self.title,
            text: self.text,
        };
        form.render(&SavedPage {
            edited: stored.filter(|_| !form.is_filled).cloned().unwrap_or(typed),
            page: &page,
            form: &form,
            replies,
        })
    }

    async fn act(&mut self, Desk { page, .. }: &Desk, action: Action) -> Result<Next> {
        match action {
            Action::Delete => saved_replies::delete(&page.web, self.id).await?,
            Action::Save => {
                let id = Some(self.id).filter(|id| *id != 0);
                let language = self.reply_language.unwrap_or(page.language);
                saved_replies::save(&page.web, id, language, &self.title, &self.text).await?
            }
        }
        Ok(Next::to(page.path()))
    }
}

//! Answers to the usual questions. They start as the translations give them, and staff edit them.

use super::MAX_TEXT_CHARACTERS;
use crate::{
    i18n::{Language, Message},
    names::Host,
    portal::{
        links,
        platform::{FieldErrors, Portal, Result, db::sql, input, link::PublicLink},
    },
};

const DEFAULTS: [&str; 5] = [
    "saved-block",
    "saved-remove",
    "saved-too-fast",
    "saved-which-site",
    "saved-address",
];

#[derive(Clone, sqlx::FromRow)]
pub struct SavedReply {
    pub id: i64,
    pub language: Language,
    pub title: String,
    pub text: String,
}

/// Once per language: a reply that staff deleted does not come back.
pub async fn seed(portal: &Portal) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    for language in Language::all() {
        if sql("INSERT INTO seeded_languages VALUES ($1) ON CONFLICT DO NOTHING")
            .bind(language)
            .run(&mut tx)
            .await?
            == 0
        {
            continue;
        }
        for message in DEFAULTS.map(Message::new) {
            let insert =
                sql("INSERT INTO saved_replies (language, title, text) VALUES ($1, $2, $3)");
            insert
                .bind(language)
                .bind(language.attribute(&message, "title"))
                .bind(language.say(&message))
                .run(&mut tx)
                .await?;
        }
    }
    Ok(tx.commit().await?)
}

pub async fn list(portal: &Portal) -> Result<Vec<SavedReply>> {
    Ok(sql("SELECT * FROM saved_replies ORDER BY language, id")
        .all(&portal.db)
        .await?)
}

pub(super) async fn save(
    portal: &Portal,
    id: Option<i64>,
    language: Language,
    title: &str,
    text: &str,
) -> Result<()> {
    let mut errors = FieldErrors::default();
    let title = errors.check("title", input::text(&input::one_line(title), 100));
    let (Some(title), Some(text)) = (
        title,
        errors.check("text", input::text(text, MAX_TEXT_CHARACTERS)),
    ) else {
        return Err(errors.into());
    };
    let with_fields = |text_of_query| sql(text_of_query).bind(language).bind(&title).bind(&text);
    let query = match id {
        Some(id) => with_fields(
            "UPDATE saved_replies SET language = $1, title = $2, text = $3 WHERE id = $4",
        )
        .bind(id),
        None => {
            with_fields("INSERT INTO saved_replies (language, title, text) VALUES ($1, $2, $3)")
        }
    };
    portal.db.write(query).await?;
    Ok(())
}

pub(super) async fn delete(portal: &Portal, id: i64) -> Result<()> {
    portal
        .db
        .write(sql("DELETE FROM saved_replies WHERE id = $1").bind(id))
        .await?;
    Ok(())
}

/// Fills in `[operator]` and the links, which lead to the pages in `language` with the domain entered.
pub(super) fn fill(
    portal: &Portal,
    text: &str,
    language: Language,
    domain: Option<&Host>,
) -> String {
    let link = |page: PublicLink, field: Option<&str>| {
        let mut url = portal.link(page.in_language(language));
        if let Some((field, domain)) = field.zip(domain) {
            url.query_pairs_mut().append_pair(field, domain.as_str());
        }
        String::from(url)
    };
    text.replace("[operator]", &portal.profile().operator.name)
        .replace("[bot-page]", &link(links::BOT_PAGE, None))
        .replace("[address-page]", &link(links::ADDRESS_CHECK, None))
        .replace("[check-page]", &link(links::CHECK, Some("url")))
        .replace("[remove-page]", &link(links::REMOVE, Some("domain")))
}

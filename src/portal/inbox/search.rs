//! Search by whole words, from a plain table that works alike on both databases.

use std::collections::BTreeSet;

use super::Conversation;
use crate::{
    names::Host,
    portal::platform::{
        Result,
        db::{Db, Tx, sql},
    },
};

const MAX_WORDS_PER_MESSAGE: usize = 3000;
const MAX_TERMS: usize = 8;

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| (1..=64).contains(&word.len()))
        .map(str::to_lowercase)
}

/// Makes a conversation findable by one of its messages.
pub async fn index(
    db: &Db,
    tx: &mut Tx,
    conversation: &Conversation,
    author: &str,
    subject: Option<&str>,
    text: &str,
) -> Result<()> {
    let domain = conversation.domain.as_ref().map_or("", Host::as_str);
    let texts = [
        &conversation.subject,
        &conversation.sender,
        author,
        subject.unwrap_or_default(),
        domain,
        text,
    ];
    let mut distinct = BTreeSet::new();
    for word in texts.into_iter().flat_map(words) {
        if distinct.insert([word]) && distinct.len() == MAX_WORDS_PER_MESSAGE {
            break;
        }
    }
    let insert = sql(format!(
        "INSERT INTO search_words (word, conversation_id) SELECT value ->> 0, $2 FROM {} WHERE true ON CONFLICT DO NOTHING",
        db.json_items()
    ));
    insert
        .bind(serde_json::to_string(&distinct)?)
        .bind(conversation.id)
        .run(tx)
        .await?;
    Ok(())
}

/// The newest conversations that hold every word.
pub async fn find(db: &Db, query: &str, before: i64, count: i64) -> Result<Vec<Conversation>> {
    let mut terms = Vec::new();
    for word in words(query).take(MAX_TERMS) {
        let uses = sql(
            "SELECT count(*) FROM (SELECT 1 FROM search_words WHERE word = $1 LIMIT 2000) AS uses",
        );
        let uses = uses.bind(&word).number(db).await?;
        terms.push((uses, word));
    }
    // The rarest word leads, so that few candidates need the others looked up.
    terms.sort();
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let others = (1..terms.len()).map(|index| {
        format!(" AND EXISTS (SELECT 1 FROM search_words WHERE word = ${} AND conversation_id = lead.conversation_id)", index + 3)
    });
    let found = sql(format!(
        "SELECT * FROM conversations WHERE id IN (
           SELECT conversation_id FROM search_words AS lead WHERE word = $3 AND conversation_id < $1{}
           ORDER BY conversation_id DESC LIMIT $2)
         ORDER BY id DESC",
        others.collect::<String>()
    ));
    Ok(terms
        .into_iter()
        .fold(found.bind(before).bind(count), |found, (_, word)| {
            found.bind(word)
        })
        .all(db)
        .await?)
}

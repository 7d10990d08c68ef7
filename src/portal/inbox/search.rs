//! Search by words and their parts, from a plain table that works alike on both databases.

use std::collections::BTreeSet;

use super::{Conversation, store};
use crate::{
    names::Host,
    portal::platform::{
        Result,
        db::{Db, Query, Tx, sql},
    },
};

const MAX_WORDS_PER_MESSAGE: usize = 3000;
const MAX_TERMS: usize = 8;

/// A shorter word, or a number, matches only whole.
const SHORTEST_PART: usize = 3;

/// Splits a text into search words. A name in punycode is decoded first.
fn words(text: &str) -> impl Iterator<Item = String> {
    let labels = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    labels.flat_map(|label| {
        let decoded = label
            .strip_prefix("xn--")
            .and_then(idna::punycode::decode_to_string);
        plain_words(decoded.as_deref().unwrap_or(label))
    })
}

fn plain_words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| (1..=64).contains(&word.len()))
        .map(str::to_lowercase)
        .collect()
}

/// Makes a conversation findable by one of its messages.
pub async fn index(
    db: &Db,
    tx: &mut Tx,
    conversation: &Conversation,
    of_message: [&str; 3],
) -> Result<()> {
    let domain = conversation.domain.as_ref().map_or("", Host::as_str);
    let texts = [&conversation.subject, &conversation.sender, domain]
        .into_iter()
        .chain(of_message);
    let mut distinct = BTreeSet::new();
    for word in texts.flat_map(words) {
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Whole,
    Start,
    /// Reads every word, so it is the last resort.
    Anywhere,
}

impl Match {
    /// SQL on `word`. A term holds only letters and digits, so it needs no escaping in a pattern.
    fn condition(self, parameter: usize) -> String {
        match self {
            Self::Whole => format!("word = ${parameter}"),
            Self::Start => format!(
                "word >= ${parameter} AND word < ${parameter} || '{}'",
                char::MAX
            ),
            Self::Anywhere => format!("word LIKE '%' || ${parameter} || '%'"),
        }
    }
}

/// The newest conversations that hold every word. `#7` finds that one.
pub async fn find(db: &Db, query: &str, before: i64, count: i64) -> Result<Vec<Conversation>> {
    if let Some(Ok(id)) = query
        .trim_matches([' ', '[', ']'])
        .strip_prefix('#')
        .map(str::parse)
    {
        return Ok(Vec::from_iter(store::by_id(db, id).await?));
    }
    let typed: Vec<_> = words(query).take(MAX_TERMS).collect();
    // Databases of format 1 indexed names in punycode without decoding them, so that spelling is searched too.
    let encoded = plain_words(&idna::domain_to_ascii(query).unwrap_or_default());
    let mut found = holding(db, &typed, before, count).await?;
    if encoded.iter().any(|word| word == "xn") {
        found.extend(holding(db, &encoded[..encoded.len().min(MAX_TERMS)], before, count).await?);
        found.sort_by_key(|conversation| -conversation.id);
        found.dedup_by_key(|conversation| conversation.id);
        found.truncate(count as usize);
    }
    Ok(found)
}

async fn holding(db: &Db, words: &[String], before: i64, count: i64) -> Result<Vec<Conversation>> {
    let mut terms = Vec::new();
    for word in words {
        let is_part = word.chars().count() >= SHORTEST_PART && word.contains(char::is_alphabetic);
        let how = if is_part { Match::Start } else { Match::Whole };
        let uses = sql(format!(
            "SELECT count(*) FROM (SELECT 1 FROM search_words WHERE {} LIMIT 2000) AS uses",
            how.condition(1)
        ));
        terms.push(match uses.bind(word).number(db).await? {
            0 if is_part => (i64::MAX, Match::Anywhere, word),
            uses => (uses, how, word),
        });
    }
    // The rarest word leads, so that few candidates need the others looked up.
    terms.sort();
    let mut conditions = (3..)
        .zip(&terms)
        .map(|(parameter, (_, how, _))| how.condition(parameter));
    let Some(lead) = conditions.next() else {
        return Ok(Vec::new());
    };
    let others: String = conditions.map(|other| format!(" AND EXISTS (SELECT 1 FROM search_words WHERE {other} AND conversation_id = lead.conversation_id)")).collect();
    let found = sql(format!(
        "SELECT * FROM conversations WHERE id IN (
           SELECT DISTINCT conversation_id FROM search_words AS lead WHERE {lead} AND conversation_id + 0 < $1{others}
           ORDER BY conversation_id DESC LIMIT $2)
         ORDER BY id DESC"
    ));
    let words = terms.iter().map(|(_, _, word)| *word);
    Ok(words
        .fold(found.bind(before).bind(count), Query::bind)
        .all(db)
        .await?)
}

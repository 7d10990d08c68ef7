//! The history of the profile, which owners can follow as a feed.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    extract::{Query, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};

use crate::{
    i18n::{Language, Message},
    portal::{
        links,
        platform::{
            Portal, Result,
            db::{Json, Time, sql},
            sha256_hex,
        },
        web::{Frame, Web},
    },
    profile::Profile,
    sidecar::ApiResult,
};

const MOST_SHOWN: i64 = 50;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Topic {
    Uses,
    UserAgent,
    Groups,
    Pause,
    RequestsAtOnce,
    ServerPause,
    Timeout,
    RobotsCache,
    Addresses,
    Description,
}

/// For the operator and each bot, what the page says on each topic. Long texts are there as hashes.
type Facts = BTreeMap<String, BTreeMap<Topic, String>>;

fn facts(profile: &Profile) -> Facts {
    let operator = &profile.operator;
    let digest = |texts: serde_json::Value| sha256_hex(texts.to_string());
    let about = serde_json::json!([
        operator.about,
        operator.contact,
        operator.sections,
        operator.caveats
    ]);
    let addresses = Vec::from_iter(operator.addresses.iter().map(ToString::to_string)).join(", ");
    let mut facts = Facts::from([(
        String::new(),
        [
            (Topic::Addresses, addresses),
            (Topic::Description, digest(about)),
        ]
        .into(),
    )]);
    for bot in &profile.bots {
        let time = |time: Option<std::time::Duration>| {
            time.map(|time| format!("{} s", time.as_secs_f64()))
        };
        let texts = serde_json::json!([
            bot.purpose,
            bot.when,
            bot.pace,
            bot.data,
            bot.reads,
            bot.never,
            bot.keeps_index,
            bot.renders_javascript
        ]);
        let conduct = profile.conduct(bot);
        let stated = [
            (Topic::Uses, bot.uses.map(|uses| uses.to_string())),
            (Topic::UserAgent, Some(conduct.user_agent)),
            (Topic::Groups, Some(conduct.chain.join(", "))),
            (Topic::Pause, time(bot.pause)),
            (
                Topic::RequestsAtOnce,
                bot.requests_at_once.map(|count| count.to_string()),
            ),
            (Topic::ServerPause, time(bot.server_pause)),
            (Topic::Timeout, time(bot.timeout)),
            (Topic::RobotsCache, time(bot.robots_cache)),
            (Topic::Description, Some(digest(texts))),
        ];
        facts.insert(
            bot.name.clone(),
            stated
                .into_iter()
                .filter_map(|(topic, value)| Some((topic, value?)))
                .collect(),
        );
    }
    facts
}

/// The newest first.
async fn versions(portal: &Portal, count: i64) -> Result<Vec<(i64, Time, Json<Facts>)>> {
    let rows =
        sql("SELECT number, since, facts FROM profile_versions ORDER BY number DESC LIMIT $1");
    Ok(rows.bind(count).all(&portal.db).await?)
}

pub(super) async fn note_profile(portal: &Portal) -> Result<()> {
    let (now, latest) = (facts(portal.profile()), versions(portal, 1).await?.pop());
    if latest
        .as_ref()
        .is_none_or(|(.., Json(before))| *before != now)
    {
        // Replicas that start together choose the same number.
        let insert = sql(
            "INSERT INTO profile_versions (number, since, facts) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        let insert = insert
            .bind(latest.map_or(1, |(number, ..)| number + 1))
            .bind(portal.clock.now());
        let mut tx = portal.db.begin().await?;
        insert
            .bind(serde_json::to_string(&now)?)
            .run(&mut tx)
            .await?;
        tx.commit().await?;
    }
    Ok(())
}

fn sentences(language: Language, operator: &str, before: &Facts, after: &Facts) -> Vec<String> {
    let gone = before.keys().filter(|bot| !after.contains_key(*bot));
    let mut changes =
        Vec::from_iter(gone.map(|bot| Message::new("changes-bot-gone").with("bot", bot.as_str())));
    for (bot, new) in after {
        let Some(old) = before.get(bot) else {
            changes.push(Message::new("changes-bot-new").with("bot", bot.as_str()));
            continue;
        };
        let topics = std::collections::BTreeSet::from_iter(old.keys().chain(new.keys()));
        for topic in topics
            .into_iter()
            .filter(|topic| old.get(topic) != new.get(topic))
        {
            let value = |of: &BTreeMap<_, String>| {
                of.get(topic)
                    .filter(|value| !value.is_empty())
                    .cloned()
                    .unwrap_or_else(|| language.say(&Message::new("changes-unset")))
            };
            let change = Message::variant("topic", *topic)
                .with("who", if bot.is_empty() { operator } else { bot });
            changes.push(change.with("old", value(old)).with("new", value(new)));
        }
    }
    changes.iter().map(|change| language.say(change)).collect()
}

#[derive(Template)]
#[template(path = "bots/changes.xml")]
struct Feed<'a> {
    language: Language,
    operator: &'a str,
    title: String,
    address: url::Url,
    bot_page: url::Url,
    /// Each with its time and sentences.
    entries: Vec<(jiff::Timestamp, Vec<String>)>,
}

#[derive(Deserialize)]
pub struct Choice {
    language: Option<String>,
}

pub async fn feed(
    State(web): State<Web>,
    Query(choice): Query<Choice>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let language = choice
        .language
        .as_deref()
        .and_then(Language::find)
        .unwrap_or_else(|| Frame::accepted_language(&headers));
    let (versions, operator) = (
        versions(&web, MOST_SHOWN + 1).await?,
        web.profile().operator.name.as_str(),
    );
    let entries = versions.iter().enumerate().take(MOST_SHOWN as usize).map(
        |(index, (_, since, Json(after)))| {
            let sentences = match versions.get(index + 1) {
                Some((.., Json(before))) => sentences(language, operator, before, after),
                None => vec![language.say(&Message::new("changes-first"))],
            };
            (since.0, sentences)
        },
    );
    let feed = Feed {
        title: language.say(&Message::new("changes-title").with("operator", operator)),
        address: web.link(links::CHANGES.to_string()),
        bot_page: web.link(links::BOT_PAGE.in_language(language)),
        entries: entries.collect(),
        language,
        operator,
    };
    let headers = [
        (header::CONTENT_TYPE, "application/atom+xml; charset=utf-8"),
        (header::VARY, "Accept-Language"),
    ];
    Ok((headers, feed.render().map_err(anyhow::Error::from)?).into_response())
}

//! Checks a set-up, and says what to fix.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, ensure};
use hickory_resolver::{
    proto::{
        op::{Message, Query, ResponseCode},
        rr::{Name, RecordType},
    },
    system_conf::read_system_conf,
};
use serde::Serialize;
use tokio::net::UdpSocket;

use crate::portal::{
    bots::signing::Keys,
    entries::binding,
    inbox::incoming::mailbox,
    platform::{db::Db, settings::Settings, smtp::Smtp, with_causes},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Health {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
pub struct Diagnosis {
    pub subject: &'static str,
    pub health: Health,
    pub text: String,
}

type Outcome = anyhow::Result<(Health, String)>;

fn fine(text: &str) -> Outcome {
    Ok((Health::Ok, text.into()))
}

fn warning(text: &str) -> Outcome {
    Ok((Health::Warning, text.into()))
}

pub async fn examine(settings: &Settings) -> Vec<Diagnosis> {
    let operator = &settings.profile.operator;
    let legal = |is_set, key: &str| match is_set {
        true => fine("every page links it"),
        false => warning(&format!(
            "missing; set operator.{key}.url or operator.{key}.text"
        )),
    };
    let (database, resolver, smtp, imap) = tokio::join!(
        database(settings),
        resolvers(settings),
        smtp(settings),
        imap(settings)
    );
    let outcomes = [
        ("settings", public_url(settings)),
        ("imprint", legal(operator.imprint.is_some(), "imprint")),
        ("privacy", legal(operator.privacy.is_some(), "privacy")),
        ("database", database),
        ("signatures", signatures(settings).await),
        ("resolver", resolver),
        ("smtp", smtp),
        ("imap", imap),
    ];
    let diagnosis = |(subject, outcome): (_, Outcome)| {
        let (health, text) = outcome.unwrap_or_else(|error| (Health::Problem, with_causes(&error)));
        Diagnosis {
            subject,
            health,
            text,
        }
    };
    outcomes.map(diagnosis).into()
}

fn public_url(settings: &Settings) -> Outcome {
    match settings.server.is_https() {
        true => fine("valid"),
        false => warning(
            "valid, but private links and passwords travel in the clear; set server.public_url to an https address",
        ),
    }
}

async fn database(settings: &Settings) -> Outcome {
    let db = Db::open(&settings.database, false).await?;
    db.begin().await.context("cannot write to the database")?;
    let unknown = binding::unknown_bots(&db, &settings.profile).await?;
    db.close().await;
    if !unknown.is_empty() {
        return warning(&format!(
            "entries for {} bind every bot, since the profile has no such bot; add the name to a bot's former_names, or to operator.retired_bots",
            unknown.join(", ")
        ));
    }
    fine("opens, with the current schema")
}

async fn signatures(settings: &Settings) -> Outcome {
    let Ok(db) = Db::open(&settings.database, false).await else {
        return warning("cannot tell without the database");
    };
    let keys = Keys::load(&db).await;
    db.close().await;
    match (keys?.is_empty(), settings.server.is_https()) {
        (true, _) => fine("requests are not signed; `botportal key create` changes that"),
        (false, true) => fine("requests are signed"),
        (false, false) => warning(
            "sites read signing keys only over https; set server.public_url to an https address",
        ),
    }
}

async fn resolvers(settings: &Settings) -> Outcome {
    let mut servers = settings.network.resolvers.clone();
    if servers.is_empty() {
        let (system, _) =
            read_system_conf().context("the system names no resolver; set network.resolvers")?;
        servers.extend(
            system
                .name_servers()
                .iter()
                .map(|server| SocketAddr::new(server.ip, 53)),
        );
    }
    let mut lax = Vec::new();
    for server in servers {
        let answer = tokio::time::timeout(Duration::from_secs(4), validates(server)).await;
        if !answer
            .unwrap_or_else(|late| Err(late.into()))
            .with_context(|| format!("{server} does not resolve; check network.resolvers"))?
        {
            lax.push(server.to_string());
        }
    }
    match lax.is_empty() {
        true => fine("answers, and validates DNSSEC"),
        false => warning(&format!(
            "{} does not validate DNSSEC, so a forged answer could pass as a proof; use Unbound or the like",
            lax.join(", ")
        )),
    }
}

/// The root zone is signed, and a validating resolver says so to a query with the AD bit (RFC 6840, section 5.7).
async fn validates(server: SocketAddr) -> anyhow::Result<bool> {
    let mut question = Message::query();
    question.add_query(Query::query(Name::root(), RecordType::SOA));
    (
        question.metadata.recursion_desired,
        question.metadata.authentic_data,
    ) = (true, true);
    let socket = UdpSocket::bind(if server.is_ipv4() {
        "0.0.0.0:0"
    } else {
        "[::]:0"
    })
    .await?;
    socket.connect(server).await?;
    socket.send(&question.to_vec()?).await?;
    let mut buffer = [0; 1500];
    let length = socket.recv(&mut buffer).await?;
    let answer = Message::from_vec(&buffer[..length])?.metadata;
    ensure!(
        answer.response_code == ResponseCode::NoError,
        "it answers “{}”",
        answer.response_code
    );
    Ok(answer.authentic_data)
}

async fn smtp(settings: &Settings) -> Outcome {
    let Some(smtp) = Smtp::new(settings)? else {
        return warning("mail.smtp_url is not set, so mail waits in the outbox");
    };
    smtp.test()
        .await
        .context("cannot use the mail server; check mail.smtp_url")?;
    fine("accepts the connection")
}

async fn imap(settings: &Settings) -> Outcome {
    let Some(url) = &settings.mail.imap_url else {
        return warning(
            "mail.imap_url is not set, so mail arrives only through `botportal mail ingest`",
        );
    };
    let (mut session, _) = mailbox::open(url, &settings.mail)
        .await
        .context("cannot use the mailbox in mail.imap_url")?;
    _ = tokio::time::timeout(Duration::from_secs(2), session.logout()).await;
    fine("accepts the sign-in, and has the folder")
}

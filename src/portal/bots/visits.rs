//! "Was that really you?" Judges each request in a log, and accuses nobody where the log leaves room for doubt.

use std::{collections::HashMap, net::IpAddr, sync::LazyLock};

use futures_util::future::join_all;
use ipnet::IpNet;
use jiff::Timestamp;
use serde::Serialize;

use super::{
    addresses::{AddressBook, Standing},
    logs::{self, Sender, Senders, Visit, When},
    reverse_dns::{self, Outcome},
};
use crate::{
    i18n::Message,
    portal::platform::{
        Error, Portal, Result,
        computing::Asker,
        limits::{Activity, Visitor},
    },
    profile::Bot,
};

const MAX_LINES: usize = 10_000;
const MAX_LOOKUPS: usize = 20;

/// Cloudflare's networks, from cloudflare.com/ips. Many sites log Cloudflare's address instead of the client's.
static CDN_NETWORKS: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let published = "173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 141.101.64.0/18 108.162.192.0/18 \
        190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 198.41.128.0/17 162.158.0.0/15 104.16.0.0/13 104.24.0.0/14 \
        172.64.0.0/13 131.0.72.0/22 2400:cb00::/32 2606:4700::/32 2803:f800::/32 2405:b500::/32 2405:8100::/32 \
        2a06:98c0::/29 2c0f:f248::/32";
    published
        .split(' ')
        .filter_map(|network| network.parse().ok())
        .collect()
});

/// Why a line does not show whose request it was.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    strum::IntoStaticStr,
    strum::VariantArray,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Doubt {
    PrivateAddress,
    CdnAddress,
    ShortenedAddress,
    UnreadableDate,
    /// The address was ours at only some of the times that the date may mean.
    VagueDate,
    /// One of our addresses stands in the line, at a place that may or may not name the sender.
    UnclearLine,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ours,
    NotOurs,
    Unknown,
}

pub struct Request {
    pub line: usize,
    pub at: Option<Timestamp>,
}

/// The requests from one address that are judged alike.
pub struct Row {
    pub sender: Sender,
    pub judgement: Result<Standing, Doubt>,
    pub requests: Vec<Request>,
    /// A line carries the name of one of our bots.
    pub uses_our_name: bool,
    pub dns: Option<(Outcome, String)>,
}

impl Row {
    pub fn verdict(&self) -> Verdict {
        let is_confirmed = matches!(self.dns, Some((Outcome::Confirmed, _)));
        match self.judgement {
            Ok(Standing::Ours) => Verdict::Ours,
            // Reverse DNS shows only today's state, so it counts only for an address that the list has no dates for.
            Ok(Standing::NotOurs | Standing::Unknown) if is_confirmed => Verdict::Ours,
            Ok(Standing::NotOurs | Standing::OtherTime) => Verdict::NotOurs,
            Ok(Standing::Unknown) | Err(_) => Verdict::Unknown,
        }
    }
}

#[derive(Default)]
pub struct Answer {
    /// Rows that are ours, or that carry the name of one of our bots, come first.
    pub rows: Vec<Row>,
    /// The lines with no client's address.
    pub unreadable: Vec<usize>,
    pub has_undated: bool,
    pub has_vague_times: bool,
}

/// Judges each request in `log`. Errors are reported on the input called `field`.
/// `visitor` is `None` for a caller with an API token, to whom the limits for visitors do not apply.
pub async fn check(
    portal: &Portal,
    visitor: Option<Visitor>,
    field: &'static str,
    log: String,
) -> Result<Answer> {
    let (book, now) = (AddressBook::load(portal).await?, portal.clock.now());
    let names: Vec<_> = portal
        .profile()
        .bots
        .iter()
        .flat_map(Bot::names)
        .map(|name| name.to_lowercase())
        .collect();
    let judged = portal.computing.run(Asker::of(visitor), move || {
        judge_all(&book, &names, &log, now)
    });
    let mut answer = judged
        .await?
        .map_err(|message| Error::invalid(field, message))?;
    if let Some(suffix) = &portal.profile().operator.reverse_dns {
        if let Some(visitor) = visitor {
            portal.limits.spend(Activity::FetchForVisitor, visitor)?;
        }
        let look_up = async |row: &mut Row| {
            row.dns =
                Some(reverse_dns::look_up(portal.http.dns(), row.sender.address, suffix).await)
        };
        let judged = answer.rows.iter_mut().filter(|row| row.judgement.is_ok());
        join_all(judged.take(MAX_LOOKUPS).map(look_up)).await;
    }
    Ok(answer)
}

fn judge_all(
    book: &AddressBook,
    names: &[String],
    log: &str,
    now: Timestamp,
) -> Result<Answer, Message> {
    let (mut answer, mut positions, mut count) = (Answer::default(), HashMap::new(), 0);
    for line in logs::read(log, now) {
        count += line.visits.len().max(1);
        if count > MAX_LINES {
            return Err(Message::new("address-too-many").with("limit", MAX_LINES));
        }
        answer
            .unreadable
            .extend(line.visits.is_empty().then_some(line.number));
        let lower_case = line.text.to_lowercase();
        let uses_our_name = names.iter().any(|name| lower_case.contains(name));
        for visit in line.visits {
            let (sender, judgement) = judge(book, &visit, now);
            let position = *positions
                .entry((sender, judgement, uses_our_name))
                .or_insert_with(|| {
                    answer.rows.push(Row {
                        sender,
                        judgement,
                        requests: Vec::new(),
                        uses_our_name,
                        dns: None,
                    });
                    answer.rows.len() - 1
                });
            answer.has_undated |= visit.when == When::Unstated;
            let at = match visit.when {
                When::At {
                    likeliest,
                    possible,
                } => {
                    answer.has_vague_times |= possible[0].start() != possible[0].end();
                    Some(likeliest)
                }
                When::Unstated | When::Unreadable => None,
            };
            answer.rows[position].requests.push(Request {
                line: line.number,
                at,
            });
        }
    }
    answer
        .rows
        .sort_by_key(|row| !(row.uses_our_name || row.verdict() == Verdict::Ours));
    Ok(answer)
}

fn judge(
    book: &AddressBook,
    Visit { senders, when }: &Visit,
    now: Timestamp,
) -> (Sender, Result<Standing, Doubt>) {
    let Senders { all, named, stray } = senders;
    let judged: Vec<_> = all
        .iter()
        .map(|sender| (*sender, judge_address(book, sender.address, when, now)))
        .collect();
    let ours = judged
        .iter()
        .find(|(_, judgement)| *judgement == Ok(Standing::Ours));
    // If any address in the line is or ever was ours, that address decides.
    // Otherwise the first sender outside a private network decides.
    let may_be_ours = || {
        judged
            .iter()
            .find(|(sender, _)| book.has_ever_had(sender.address))
    };
    let outside = || {
        judged[..*named]
            .iter()
            .find(|(_, judgement)| *judgement != Err(Doubt::PrivateAddress))
    };
    if let Some(decided) = ours.or_else(may_be_ours) {
        return *decided;
    }
    let (sender, judgement) = *outside().unwrap_or(&judged[0]);
    let is_proxy = matches!(judgement, Err(Doubt::PrivateAddress | Doubt::CdnAddress));
    let strays_of_ours = stray
        .iter()
        .filter(|stray| book.has_ever_had(stray.address));
    match strays_of_ours.max_by_key(|stray| stray.is_forwarded) {
        // If the sender is a proxy, a further address in the line is most likely the proxy's client.
        Some(stray) if is_proxy && stray.is_forwarded => {
            (*stray, judge_address(book, stray.address, when, now))
        }
        Some(_) => (sender, Err(Doubt::UnclearLine)),
        None => (sender, judgement),
    }
}

fn judge_address(
    book: &AddressBook,
    address: IpAddr,
    when: &When,
    now: Timestamp,
) -> Result<Standing, Doubt> {
    let standing = match when {
        When::Unstated => Ok(book.standing(address, now)),
        When::At { possible, .. } => book
            .standing_throughout(address, possible)
            .ok_or(Doubt::VagueDate),
        When::Unreadable => {
            let always = book.standing_throughout(address, &[Timestamp::UNIX_EPOCH..=now]);
            always
                .filter(|standing| *standing == Standing::Ours)
                .ok_or(Doubt::UnreadableDate)
        }
    };
    match doubt_about(address) {
        Some(doubt) if doubt == Doubt::ShortenedAddress || standing != Ok(Standing::Ours) => {
            Err(doubt)
        }
        _ => standing,
    }
}

fn doubt_about(address: IpAddr) -> Option<Doubt> {
    let is_shortened = match address {
        IpAddr::V4(address) => address.octets()[3] == 0,
        IpAddr::V6(address) => address.to_bits() as u64 == 0,
    };
    if logs::is_private(address) {
        Some(Doubt::PrivateAddress)
    } else if is_shortened {
        Some(Doubt::ShortenedAddress)
    } else {
        CDN_NETWORKS
            .iter()
            .any(|network| network.contains(&address))
            .then_some(Doubt::CdnAddress)
    }
}

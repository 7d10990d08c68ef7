use std::time::{Duration, Instant};

use jiff::Timestamp;
use url::Url;

use super::{Question, inspecting::PageState, question::Address};
use crate::{
    crawler::{Failure, FileFetch, Hop, ListView, Outcome},
    exclusions::Status,
    i18n::Message,
    names::path_and_query,
    portal::platform::{Error, Result},
    profile::Conduct,
    robots::{Finding, FindingCode, Reason, Robots, RobotsFile, findings},
    signals::{FileSignals, PageSignals, Permissions, Sources, TdmFile, file_findings},
};

/// Only files and URLs built for the purpose come near this.
const MATCHING_TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Report {
    pub addresses: Vec<Address>,
    pub bots: Vec<Conduct>,
    pub readings: Vec<Reading>,
    /// For each address, for each bot.
    pub results: Vec<CheckResult>,
    /// Those about a page or a tdmrep.json, each with its address.
    pub page_findings: Vec<(Url, Finding)>,
}

/// One file, and what the bots that got it make of it.
#[derive(Debug)]
pub struct Reading {
    /// None for a pasted text.
    pub served: Option<Served>,
    pub outcome: Outcome,
    /// The rules for each of the report's bots, in their order. `None` for a bot that was served another answer.
    pub robots: Vec<Option<Robots>>,
    /// In the same order.
    signals: Vec<FileSignals>,
    pub tdm_file: Option<TdmFile>,
    pub findings: Vec<Finding>,
}

#[derive(Debug)]
pub struct Served {
    pub url: Url,
    pub hops: Vec<Hop>,
    pub elapsed: Duration,
}

impl Served {
    pub fn redirects(&self) -> usize {
        self.hops
            .iter()
            .filter(|hop| (300..400).contains(&hop.status))
            .count()
    }
}

#[derive(Debug)]
pub struct CheckResult {
    pub address: usize,
    pub bot: usize,
    pub reading: usize,
    pub reason: Reason,
    pub line: Option<u32>,
    /// None where the exclusion list was not asked.
    pub listed: Option<Status>,
    pub permissions: Permissions,
    /// Whether no use is left before the fetch.
    pub is_reserved: bool,
    pub page: PageState,
}

impl CheckResult {
    pub fn may_fetch(&self) -> bool {
        self.reason.allows() && !self.is_excluded() && !self.is_reserved
    }

    pub fn is_excluded(&self) -> bool {
        self.listed.is_some_and(|listed| listed.excluded)
    }
}

impl Reading {
    fn new(
        served: Option<Served>,
        outcome: Outcome,
        bots: &[Conduct],
        user_agent: Option<&str>,
    ) -> Self {
        let got_it = |bot: &&Conduct| user_agent.is_none_or(|agent| agent == bot.user_agent);
        let names: Vec<_> = bots.iter().flat_map(|bot| &bot.chain).collect();
        let status = served
            .as_ref()
            .and_then(|served| served.hops.last())
            .map(|hop| hop.status);
        Self {
            robots: bots
                .iter()
                .map(|bot| {
                    Some(bot)
                        .filter(got_it)
                        .map(|bot| outcome.robots(&bot.chain))
                })
                .collect(),
            signals: bots
                .iter()
                .map(|bot| FileSignals::of(outcome.body().unwrap_or_default(), &bot.chain))
                .collect(),
            tdm_file: None,
            findings: match &outcome {
                Outcome::File(body) => {
                    let mut found = file_findings(
                        body,
                        &Vec::from_iter(bots.iter().map(|bot| bot.chain.as_slice())),
                    );
                    let lines = Vec::from_iter(found.iter().map(|finding| finding.line));
                    let is_explained = |finding: &Finding| {
                        finding.code == FindingCode::UnknownLine && lines.contains(&finding.line)
                    };
                    found.extend(
                        findings(&RobotsFile::new(body), &names)
                            .into_iter()
                            .filter(|finding| !is_explained(finding)),
                    );
                    found.sort_by_key(|finding| finding.line);
                    found
                }
                _ if matches!(status, Some(401 | 403)) => {
                    vec![Finding::new(FindingCode::BotRefused, None)]
                }
                _ => Vec::new(),
            },
            served,
            outcome,
        }
    }

    pub fn file(&self) -> Option<RobotsFile<'_>> {
        self.outcome.body().map(RobotsFile::new)
    }

    pub fn failure(&self) -> Option<Failure> {
        self.outcome.failure()
    }

    /// The site may have a file that we did not get to see.
    pub fn is_unknown(&self) -> bool {
        self.failure().is_some() || self.outcome.body().is_none() && !self.findings.is_empty()
    }

    /// A cut file must not be offered back as the owner's whole file.
    pub fn is_cut(&self) -> bool {
        self.file()
            .is_some_and(|file| file.is_cut && !file.is_web_page())
    }

    /// What an edit starts from. A site that serves a web page has no file yet.
    pub fn text(&self) -> String {
        match (self.outcome.body(), &self.served) {
            (Some(typed), None) => String::from_utf8_lossy(typed).into_owned(),
            _ => self
                .file()
                .filter(|file| !file.is_web_page())
                .map(|file| file.to_text())
                .unwrap_or_default(),
        }
    }

    fn permissions(
        &self,
        url: &Url,
        (index, bot): (usize, &Conduct),
        page: Option<&PageSignals>,
        now: Timestamp,
    ) -> Permissions {
        let sources = Sources {
            path_and_query: path_and_query(url),
            robots_txt: &self.signals[index],
            tdm_file: self.tdm_file.as_ref(),
            page,
        };
        sources.permissions(&bot.chain, bot.uses, now)
    }

    fn rules_for(&self, url: &Url, bot: usize) -> Option<&Robots> {
        let governs = self
            .served
            .as_ref()
            .is_none_or(|served| served.url.origin() == url.origin());
        self.robots[bot].as_ref().filter(|_| governs)
    }
}

impl Report {
    /// `fetched` has each fetch with the user agent that made it.
    pub fn new(
        question: Question,
        fetched: Vec<(String, FileFetch)>,
        now: Timestamp,
    ) -> Result<Self> {
        let Question {
            addresses,
            bots,
            pasted,
        } = question;
        let live = fetched.into_iter().map(|(user_agent, fetch)| {
            let FileFetch {
                url,
                hops,
                outcome,
                elapsed,
                ..
            } = fetch;
            Reading::new(
                Some(Served { url, hops, elapsed }),
                outcome,
                &bots,
                Some(&user_agent),
            )
        });
        let pasted = pasted.map(|text| Reading::new(None, Outcome::File(text), &bots, None));
        let readings: Vec<_> = live.chain(pasted).collect();

        let (mut results, mut matching_time) = (Vec::new(), Duration::ZERO);
        for (address, Address { url, .. }) in addresses.iter().enumerate() {
            for (bot, conduct) in bots.iter().enumerate() {
                let mut candidates = readings.iter().enumerate();
                let found = candidates
                    .find_map(|(index, reading)| Some((index, reading.rules_for(url, bot)?)));
                let (reading, robots) = found.expect("every site was fetched for every user agent");
                let started = Instant::now();
                let verdict = robots.verdict(path_and_query(url));
                let permissions = readings[reading].permissions(url, (bot, conduct), None, now);
                matching_time += started.elapsed();
                results.push(CheckResult {
                    address,
                    bot,
                    reading,
                    reason: verdict.reason,
                    line: verdict.line,
                    listed: None,
                    is_reserved: verdict.allowed()
                        && permissions.forbids_fetching(path_and_query(url)),
                    permissions,
                    page: PageState::NotFetched,
                });
            }
            if matching_time > MATCHING_TIME_LIMIT {
                return Err(Error::invalid("url", Message::new("check-too-slow")));
            }
        }
        Ok(Self {
            addresses,
            bots,
            readings,
            results,
            page_findings: Vec::new(),
        })
    }

    pub(super) fn permissions(
        &self,
        result: &CheckResult,
        page: Option<&PageSignals>,
        now: Timestamp,
    ) -> Permissions {
        let (url, bot) = (
            &self.addresses[result.address].url,
            (result.bot, &self.bots[result.bot]),
        );
        self.readings[result.reading].permissions(url, bot, page, now)
    }

    /// Whether all addresses are judged by the file at one place, however many user agents asked for it.
    pub fn has_one_file(&self) -> bool {
        let place = |reading: &Reading| reading.served.as_ref().map(|served| served.url.clone());
        self.readings
            .iter()
            .all(|reading| place(reading) == place(&self.readings[0]))
    }

    /// The list concerns our own bots alone.
    pub(super) fn add_exclusions(&mut self, is_ours: impl Fn(&str) -> bool, list: &ListView<'_>) {
        for result in &mut self.results {
            let (url, bot) = (
                &self.addresses[result.address].url,
                self.bots[result.bot].name(),
            );
            result.listed = Some(if is_ours(bot) {
                list.status(url, Some(bot))
            } else {
                Status::default()
            });
        }
    }

    pub fn group_of(&self, result: &CheckResult) -> Option<&str> {
        self.readings[result.reading].robots[result.bot]
            .as_ref()?
            .group()
    }
}

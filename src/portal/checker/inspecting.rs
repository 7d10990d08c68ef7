//! Reads the signals that robots.txt does not hold: tdmrep.json, and the pages themselves.
//!
//! Nothing is fetched that no bot of ours would fetch.

use futures_util::future::join_all;
use jiff::Timestamp;
use url::Url;

use super::{Report, fetching::Permit, report::CheckResult};
use crate::{
    crawler::{
        Failure, FileFetch, ForVisitor, Http, MAX_PAGE_BYTES, Outcome, Request, Stop,
        redirect_target,
    },
    names::path_and_query,
    portal::platform::Result,
    profile::Conduct,
    robots::{Finding, FindingCode, Reason},
    signals::{PageSignals, Source, TDM, TDM_PATH, TagReader, TdmFile, Use, page_findings},
};

/// Of a check's addresses, so many are fetched.
pub const MAX_PAGES: usize = 5;

/// What became of a page itself.
#[derive(Debug, Clone, Default)]
pub enum PageState {
    #[default]
    NotFetched,
    Read,
    Status(u16),
    Redirect(Url),
    Failed(Failure),
}

impl Report {
    /// `is_ours` says which bots' user agents we may send. What the visitor's limits refuse stays unread.
    pub async fn inspect(
        &mut self,
        http: &Http,
        is_ours: impl Fn(&str) -> bool,
        permit: Permit<'_>,
        now: Timestamp,
    ) -> Result<()> {
        let is_live = self.readings.iter().all(|reading| reading.served.is_some());
        let visits = |report: &Self, result: &CheckResult| {
            is_live && result.may_fetch() && is_ours(report.bots[result.bot].name())
        };

        let needs_tdm = |result: &&CheckResult| {
            visits(self, result) && !(self.bots[result.bot].uses & TDM.denies).is_empty()
        };
        let fetches = one_each(self.results.iter().filter(needs_tdm), |result| {
            result.reading
        })
        .map(async |result| {
            let (url, bot) = (&self.addresses[result.address].url, &self.bots[result.bot]);
            (
                result.reading,
                FileFetch::of(http, url, TDM_PATH, bot, &ForVisitor(permit)).await,
            )
        });
        for (reading, fetch) in join_all(fetches).await {
            let Ok(FileFetch {
                url,
                outcome: Outcome::File(body),
                ..
            }) = fetch
            else {
                continue;
            };
            let file = TdmFile::read(&body);
            // Many sites answer every unknown path with a web page.
            if file.as_ref().is_none_or(TdmFile::is_empty)
                && !body.trim_ascii_start().starts_with(b"<")
            {
                self.page_findings
                    .push((url, Finding::new(FindingCode::TdmFileUnreadable, None)));
            }
            self.readings[reading].tdm_file = file;
        }
        for index in 0..self.results.len() {
            self.judge(index, None, now);
        }

        let is_fetched = |result: &&CheckResult| visits(self, result) && result.address < MAX_PAGES;
        let fetches = one_each(self.results.iter().filter(is_fetched), |result| {
            (result.address, result.reading)
        })
        .map(async |result| {
            let page = read_page(
                http,
                &self.addresses[result.address].url,
                &self.bots[result.bot],
                permit,
            )
            .await;
            ((result.address, result.reading), page)
        });
        for (place, page) in join_all(fetches).await {
            let (state, page) = page?;
            for index in 0..self.results.len() {
                if (self.results[index].address, self.results[index].reading) == place {
                    self.add_page(index, &state, page.as_ref(), now);
                }
            }
        }
        Ok(())
    }

    fn add_page(
        &mut self,
        index: usize,
        state: &PageState,
        page: Option<&PageSignals>,
        now: Timestamp,
    ) {
        let result = &self.results[index];
        let (url, chain) = (
            self.addresses[result.address].url.clone(),
            &self.bots[result.bot].chain,
        );
        let mut findings = page
            .map(|page| page_findings(page, chain))
            .unwrap_or_default();
        if result.may_fetch() {
            self.results[index].page = state.clone();
            self.judge(index, page, now);
        } else if result.reason == Reason::DisallowRule {
            let hidden = self.permissions(result, page, now).reasons.into_iter();
            let mut hidden = hidden.filter(|cause| {
                matches!(cause.source, Source::Header | Source::MetaTag)
                    && cause.denies.contains(Use::Search)
            });
            findings.extend(hidden.next().map(|cause| Finding {
                text: Some(cause.text),
                ..Finding::new(FindingCode::NoindexHidden, None)
            }));
        }
        for finding in findings.into_iter().map(|finding| (url.clone(), finding)) {
            if !self.page_findings.contains(&finding) {
                self.page_findings.push(finding);
            }
        }
    }

    fn judge(&mut self, index: usize, page: Option<&PageSignals>, now: Timestamp) {
        let result = &self.results[index];
        if page.is_some() || self.readings[result.reading].tdm_file.is_some() {
            let permissions = self.permissions(result, page, now);
            let path = path_and_query(&self.addresses[result.address].url);
            self.results[index].is_reserved |= page.is_none() && permissions.forbids_fetching(path);
            self.results[index].permissions = permissions;
        }
    }
}

/// The first result for each key.
fn one_each<'a, Key: PartialEq>(
    results: impl Iterator<Item = &'a CheckResult>,
    key: impl Fn(&CheckResult) -> Key,
) -> std::vec::IntoIter<&'a CheckResult> {
    let mut firsts = Vec::<&CheckResult>::new();
    for result in results {
        if firsts.iter().all(|first| key(first) != key(result)) {
            firsts.push(result);
        }
    }
    firsts.into_iter()
}

/// A redirect is not followed, since its target may be one that the bot must not fetch.
async fn read_page(
    http: &Http,
    url: &Url,
    bot: &Conduct,
    permit: Permit<'_>,
) -> Result<(PageState, Option<PageSignals>)> {
    let request = Request {
        follows_redirects: false,
        ..Request::get(url.clone(), &bot.user_agent, bot.timeout)
    };
    let mut answer = match request.send(http, &ForVisitor(permit), |_, _| ()).await {
        Ok(answer) => answer,
        Err(Stop::Failed(failure)) => return Ok((PageState::Failed(failure), None)),
        Err(Stop::Refused(_)) => return Ok((PageState::NotFetched, None)),
    };
    let (status, mut page) = (answer.response.status(), answer.signals());
    if !status.is_success() {
        let target = redirect_target(url, &answer.response).filter(|_| status.is_redirection());
        return Ok(match target {
            Some(target) => (PageState::Redirect(target), None),
            None => (PageState::Status(status.as_u16()), Some(page)),
        });
    }
    if page.may_be_html() {
        let html = match answer.read(MAX_PAGE_BYTES).await {
            Ok(html) => html,
            Err(failure) => return Ok((PageState::Failed(failure), None)),
        };
        let read = move || {
            page.read_body(&html, &TagReader::ALL_TAGS);
            page
        };
        page = tokio::task::spawn_blocking(read)
            .await
            .map_err(anyhow::Error::from)?;
    }
    Ok((PageState::Read, Some(page)))
}

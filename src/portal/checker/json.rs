//! A report as the API and `robots check --json` print it.

use serde::Serialize;
use url::Url;

use super::{Report, inspecting::PageState};
use crate::{
    crawler::{Failure, Hop},
    robots::{Finding, Reason},
    signals::Permissions,
};

#[derive(Serialize, utoipa::ToSchema)]
pub struct ReportJson<'a> {
    pub results: Vec<ResultJson<'a>>,
    pub findings: Vec<FindingJson<'a>>,
    pub fetches: Vec<FetchJson<'a>>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ResultJson<'a> {
    pub url: &'a str,
    pub bot: &'a str,
    pub allowed: bool,
    pub reason: Reason,
    pub line: Option<u32>,
    pub group: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<bool>,
    /// Unset unless robots.txt allows the URL.
    #[serde(flatten)]
    pub permissions: Option<&'a Permissions>,
    /// Whether the page's own headers and tags are included.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub page_read: bool,
}

#[derive(PartialEq, Serialize, utoipa::ToSchema)]
pub struct FindingJson<'a> {
    #[serde(flatten)]
    pub finding: &'a Finding,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<&'a Url>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct FetchJson<'a> {
    url: &'a Url,
    status: Option<u16>,
    hops: &'a [Hop],
    failure: Option<Failure>,
}

impl Report {
    pub fn to_json(&self) -> ReportJson<'_> {
        let results = self.results.iter().map(|result| ResultJson {
            url: &self.addresses[result.address].shown,
            bot: self.bots[result.bot].name(),
            allowed: result.reason.allows(),
            reason: result.reason,
            line: result.line,
            group: self.group_of(result),
            failure: self.readings[result.reading].failure(),
            excluded: result.listed.map(|listed| listed.excluded),
            permissions: result.reason.allows().then_some(&result.permissions),
            page_read: matches!(result.page, PageState::Read),
        });
        let mut findings = Vec::new();
        for reading in &self.readings {
            let file = reading.served.as_ref().map(|served| &served.url);
            for finding in reading
                .findings
                .iter()
                .map(|finding| FindingJson { finding, file })
            {
                if !findings.contains(&finding) {
                    findings.push(finding);
                }
            }
        }
        findings.extend(self.page_findings.iter().map(|(url, finding)| FindingJson {
            finding,
            file: Some(url),
        }));
        let fetches = self.readings.iter().filter_map(|reading| {
            let served = reading.served.as_ref()?;
            Some(FetchJson {
                url: &served.url,
                status: served.hops.last().map(|hop| hop.status),
                hops: &served.hops,
                failure: reading.failure(),
            })
        });
        ReportJson {
            results: results.collect(),
            findings,
            fetches: fetches.collect(),
        }
    }
}

//! The proof for owners with no DNS access: a file on the host, whose name does not give its content away.

use std::time::Duration;

use reqwest::StatusCode;
use url::Url;

use super::{Finding, Observation, ProofRecord};
use crate::{
    crawler::{Failure, read_body},
    portal::platform::{Portal, Result},
};

const MAX_BYTES: usize = 4096;
const TIME_LIMIT: Duration = Duration::from_secs(12);

/// Fails only if the site has had its share of requests.
pub async fn look(portal: &Portal, record: &ProofRecord) -> Result<Observation> {
    let mut observation = Observation {
        finding: Finding::SiteUnreachable,
        server: None,
        zone: None,
    };
    for scheme in ["https", "http"] {
        let Ok(mut url) = Url::parse(&format!(
            "{scheme}://{}{}",
            record.file_host,
            record.file_path()
        )) else {
            break;
        };
        _ = url.set_port(portal.settings.network.proof_file_port);
        portal.limits.spend_on_site(&url)?;
        match tokio::time::timeout(TIME_LIMIT, fetch(portal, &url, record)).await {
            Ok(Ok(finding)) => {
                return Ok(Observation {
                    finding,
                    server: Some(url.into()),
                    zone: None,
                });
            }
            Ok(Err(Failure::NoSuchHost)) => observation.finding = Finding::NoSuchDomain,
            _ => {}
        }
    }
    Ok(observation)
}

/// No redirect is followed: it could lead to a place where anyone can publish.
async fn fetch(portal: &Portal, url: &Url, record: &ProofRecord) -> Result<Finding, Failure> {
    let profile = portal.profile();
    let mut response = portal
        .http
        .get(url, &profile.conduct(&profile.bots[0]).user_agent)
        .await?;
    Ok(match response.status() {
        StatusCode::OK => {
            let body = read_body(&mut response, MAX_BYTES).await?;
            let (text, ..) = encoding_rs::UTF_8.decode(&body);
            // A page that merely shows the code, as a guest book might, is no proof.
            let lines = || text.lines().filter(|line| !line.trim().is_empty());
            let is_proof = lines().all(|line| record.is_bare_code(line))
                && lines().any(|line| record.is_in(line));
            if is_proof {
                Finding::Found
            } else {
                Finding::FileDiffers
            }
        }
        StatusCode::NOT_FOUND | StatusCode::GONE => Finding::FileMissing,
        status if status.is_redirection() => Finding::FileRedirects,
        _ => Finding::FileRefused,
    })
}

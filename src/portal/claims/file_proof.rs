//! The proof for owners with no DNS access: a file on the host, whose name does not give its content away.

use std::time::Duration;

use reqwest::StatusCode;
use url::Url;

use super::{Observation, ProofFinding, ProofRecord};
use crate::{
    crawler::{Answer, Failure, ForVisitor, Request, Stop},
    portal::platform::{Error, Portal, Result},
};

const MAX_BYTES: usize = 4096;
const TIME_LIMIT: Duration = Duration::from_secs(12);

/// Looks for the proof file. Fails only if the rate limit for requests to the site is used up.
pub async fn look(portal: &Portal, record: &ProofRecord) -> Result<Observation> {
    let mut observation = Observation {
        finding: ProofFinding::SiteUnreachable,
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
        match fetch(portal, url.clone(), record).await {
            Ok(finding) => {
                return Ok(Observation {
                    finding,
                    server: Some(url.into()),
                    zone: None,
                });
            }
            Err(Stop::Refused(limit)) => return Err(limit),
            Err(Stop::Failed(Failure::NoSuchHost)) => {
                observation.finding = ProofFinding::NoSuchDomain
            }
            Err(Stop::Failed(_)) => {}
        }
    }
    Ok(observation)
}

async fn fetch(
    portal: &Portal,
    url: Url,
    record: &ProofRecord,
) -> Result<ProofFinding, Stop<Error>> {
    let profile = portal.profile();
    let user_agent = profile.conduct(&profile.bots[0]).user_agent;
    let request = Request {
        // A redirect could lead to a place where anyone can publish.
        follows_redirects: false,
        ..Request::get(url, &user_agent, TIME_LIMIT)
    };
    let errand = ForVisitor(|url: &Url| portal.limits.spend_on_site(url));
    let answer = request.send(&portal.http, &errand, |_, _| ()).await?;
    Ok(judge(answer, record).await?)
}

async fn judge(mut answer: Answer, record: &ProofRecord) -> Result<ProofFinding, Failure> {
    Ok(match answer.response.status() {
        StatusCode::OK => {
            let body = answer.read(MAX_BYTES).await?;
            let (text, ..) = encoding_rs::UTF_8.decode(&body);
            // A page that merely shows the code, as a guest book might, is no proof.
            let lines = || text.lines().filter(|line| !line.trim().is_empty());
            let is_proof = lines().all(|line| record.is_bare_code(line))
                && lines().any(|line| record.is_in(line));
            if is_proof {
                ProofFinding::Found
            } else {
                ProofFinding::FileDiffers
            }
        }
        StatusCode::NOT_FOUND | StatusCode::GONE => ProofFinding::FileMissing,
        status if status.is_redirection() => ProofFinding::FileRedirects,
        _ => ProofFinding::FileRefused,
    })
}

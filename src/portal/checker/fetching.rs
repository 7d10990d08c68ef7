//! Gets the files that a question needs, always fresh, so that an owner sees a fix at once.

use futures_util::{StreamExt, TryStreamExt, stream};
use url::Url;

use super::Question;
use crate::{
    crawler::{Failure, FileFetch, ForVisitor, Http, ROBOTS_PATH},
    portal::platform::Result,
    profile::Conduct,
};

const FETCHES_AT_ONCE: usize = 8;

/// Called before each request, a redirect's too; an error ends the check.
pub type Permit<'a> = &'a (dyn Fn(&Url) -> Result<()> + Sync);

/// One fetch per site and user agent, since sites answer user agents differently.
pub async fn fetch_all(
    http: &Http,
    question: &mut Question,
    permit: Permit<'_>,
) -> Result<Vec<(String, FileFetch)>> {
    if question.pasted.is_some() {
        return Ok(Vec::new());
    }
    let mut askers = question.bots.clone();
    let mut agents = std::collections::HashSet::new();
    askers.retain(|bot| agents.insert(bot.user_agent.clone()));
    let mut fetched = Vec::new();
    for (position, asker) in askers.iter().enumerate() {
        let fetches = question.sites().into_iter().map(|site| {
            let mut addresses = question
                .addresses
                .iter()
                .filter(|address| address.url.origin() == site.origin());
            let may_try_http = position == 0 && addresses.all(|address| address.is_scheme_guessed);
            fetch_either(http, site, asker, may_try_http, permit)
        });
        let fetches = stream::iter(fetches.collect::<Vec<_>>()).buffered(FETCHES_AT_ONCE);
        for (site, fetch) in fetches.try_collect::<Vec<_>>().await? {
            if fetch.url != site {
                switch_to_http(question, &site);
            }
            fetched.push((asker.user_agent.clone(), fetch));
        }
    }
    Ok(fetched)
}

/// Like a browser, tries plain HTTP when a name typed without a scheme has no HTTPS at all.
async fn fetch_either(
    http: &Http,
    site: Url,
    asker: &Conduct,
    may_try_http: bool,
    permit: Permit<'_>,
) -> Result<(Url, FileFetch)> {
    let errand = ForVisitor(permit);
    let secure = FileFetch::of(http, &site, ROBOTS_PATH, asker, &errand).await?;
    let has_no_https = secure.hops.is_empty()
        && matches!(
            secure.outcome.failure(),
            Some(Failure::Connection | Failure::Tls)
        );
    if may_try_http && has_no_https {
        let plain = FileFetch::of(http, &with_http(&site), ROBOTS_PATH, asker, &errand).await?;
        if !plain.hops.is_empty() || plain.outcome.failure() != Some(Failure::Connection) {
            return Ok((site, plain));
        }
    }
    Ok((site, secure))
}

fn switch_to_http(question: &mut Question, site: &Url) {
    for address in &mut question.addresses {
        if address.url.origin() == site.origin() {
            address.url = with_http(&address.url);
            address.shown = address.url.to_string();
        }
    }
}

fn with_http(url: &Url) -> Url {
    let mut url = url.clone();
    url.set_scheme("http")
        .expect("https can always become http");
    url
}

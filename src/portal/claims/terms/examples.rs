//! Addresses just inside and just outside a request, which show where its edge runs.

use super::RequestTerms;
use crate::{
    exclusions::{Scope, Target},
    names::{Host, readable},
};

const MOST_TARGETS: usize = 4;
const MOST_EXAMPLES: usize = 6;

#[derive(Default)]
pub struct Examples {
    pub covered: Vec<String>,
    pub left: Vec<String>,
}

impl RequestTerms {
    pub fn examples(&self) -> Examples {
        let mut examples = Examples::default();
        for address in self.targets.iter().take(MOST_TARGETS).flat_map(around) {
            let Ok(page) = Target::parse(&address, Some(Scope::Url)) else {
                continue;
            };
            let list = match self.targets.iter().any(|target| target.contains(&page)) {
                true => &mut examples.covered,
                false => &mut examples.left,
            };
            let shown = readable(&format!("https://{page}"));
            if list.len() < MOST_EXAMPLES && !list.contains(&shown) {
                list.push(shown);
            }
        }
        examples
    }
}

/// Addresses on both sides of a target's edge.
fn around(target: &Target) -> Vec<String> {
    let (host, path) = (&target.host, target.path());
    let above = host.parent().filter(|above| !above.is_public_suffix());
    let beside = match host.as_str().starts_with("www.") {
        true => above.clone(),
        false => host.child("www"),
    };
    let on = |host: Option<Host>| host.map(|host| format!("{host}{path}"));
    let folder = path
        .split('?')
        .next()
        .unwrap_or_default()
        .trim_end_matches('/');
    let near = match target.scope {
        Scope::Domain | Scope::Host => [
            Some(format!("{host}/about")),
            on(host.child("blog")),
            on(above),
        ],
        Scope::Prefix => ["/page", "-archive", "?page=2"].map(|end| Some(format!("{target}{end}"))),
        Scope::Url => [
            Some(format!("{host}{folder}/page")),
            Some(format!("{host}{folder}?page=2")),
            Some(format!("{host}{folder}/")),
        ],
    };
    let ends = [on(beside), Some(format!("{host}/"))];
    let others = near.into_iter().chain(ends).flatten();
    [target.to_string()].into_iter().chain(others).collect()
}

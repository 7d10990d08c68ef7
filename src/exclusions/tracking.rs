//! Parameters that tell a site where a visitor came from, and do not change the page.

const NAMES: [&str; 14] = [
    "dclid",
    "fbclid",
    "gad_source",
    "gbraid",
    "gclid",
    "igshid",
    "mc_cid",
    "mc_eid",
    "msclkid",
    "srsltid",
    "ttclid",
    "twclid",
    "wbraid",
    "yclid",
];
const PREFIXES: [&str; 4] = ["utm_", "mtm_", "pk_campaign", "_hs"];

/// None if the address has no such parameter.
pub(super) fn without_tracking(address: &str) -> Option<String> {
    let (path, query) = address.split_once('?')?;
    let is_tracking = |pair: &&str| {
        let name = pair.split('=').next().unwrap_or(pair);
        NAMES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    query.split('&').find(is_tracking)?;
    let kept: Vec<_> = query.split('&').filter(|pair| !is_tracking(pair)).collect();
    Some(match kept.is_empty() {
        true => path.to_owned(),
        false => format!("{path}?{}", kept.join("&")),
    })
}

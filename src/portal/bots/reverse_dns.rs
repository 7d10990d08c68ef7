//! Forward-confirmed reverse DNS: the address names a host of ours, and that host names the address.

use std::net::IpAddr;

use crate::{
    crawler::{Dns, DnsError},
    names::Host,
};

const MAX_NAMES: usize = 5;

/// Ordered from the best outcome to the worst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Confirmed,
    /// DNS failed, which says nothing either way.
    Failed,
    ForwardDiffers,
    OtherDomain,
    NoName,
}

/// The outcome, with the name that it concerns.
pub async fn look_up(dns: &Dns, address: IpAddr, suffix: &Host) -> (Outcome, String) {
    let names = match dns.names_of(address).await {
        Ok(names) => names,
        Err(DnsError::NoSuchName) => Vec::new(),
        Err(_) => return (Outcome::Failed, String::new()),
    };
    let (ours, others): (Vec<_>, Vec<_>) = names
        .into_iter()
        .partition(|name| format!(".{name}").ends_with(&format!(".{suffix}")));
    let confirm = async |name: String| match dns.has_address(&name, address).await {
        Ok(true) => (Outcome::Confirmed, name),
        Ok(false) | Err(DnsError::NoSuchName) => (Outcome::ForwardDiffers, name),
        Err(_) => (Outcome::Failed, name),
    };
    let checked =
        futures_util::future::join_all(ours.into_iter().take(MAX_NAMES).map(confirm)).await;
    let others = others.into_iter().map(|name| (Outcome::OtherDomain, name));
    checked
        .into_iter()
        .chain(others)
        .min()
        .unwrap_or((Outcome::NoName, String::new()))
}

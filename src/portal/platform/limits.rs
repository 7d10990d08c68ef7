//! Rate limits, kept in each process's memory.

use std::{
    net::{IpAddr, Ipv6Addr},
    num::NonZero,
    time::Duration,
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use strum::VariantArray;

use super::{Error, Result};

/// Someone on a public page or route, told apart by address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Visitor(IpAddr);

impl std::fmt::Display for Visitor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Visitor {
    /// All addresses in one IPv6 /64 count as one visitor, because a customer gets at least a whole /64.
    pub fn at(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

#[derive(Debug, Clone, Copy, VariantArray)]
pub enum Activity {
    /// A visitor has a robots.txt fetched.
    FetchForVisitor,
    /// A site is asked for its robots.txt or a proof file, on behalf of any visitor.
    FetchFromSite,
    Claim,
    LookForProof,
    Contact,
    SignIn,
    /// A form's outcome is stored.
    KeepForm,
}

impl Activity {
    /// How many uses are allowed in a burst, and how many seconds it takes to earn one more use.
    const fn allowance(self) -> (u32, u64) {
        match self {
            Self::FetchForVisitor => (120, 2),
            Self::FetchFromSite => (60, 1),
            Self::Claim => (60, 60),
            Self::LookForProof => (120, 2),
            Self::Contact => (20, 180),
            Self::SignIn => (20, 30),
            Self::KeepForm => (600, 1),
        }
    }
}

pub struct Limits(Vec<DefaultKeyedRateLimiter<String>>);

impl Default for Limits {
    fn default() -> Self {
        let limiter = |activity: &Activity| {
            let (burst, seconds) = activity.allowance();
            let quota = Quota::with_period(Duration::from_secs(seconds)).zip(NonZero::new(burst));
            let (quota, burst) = quota.expect("no allowance is zero");
            RateLimiter::keyed(quota.allow_burst(burst))
        };
        Self(Activity::VARIANTS.iter().map(limiter).collect())
    }
}

impl Limits {
    pub fn spend(&self, activity: Activity, key: impl ToString) -> Result<()> {
        self.spend_many(activity, key, 1)
    }

    pub fn spend_many(&self, activity: Activity, key: impl ToString, uses: usize) -> Result<()> {
        let limiter = &self.0[activity as usize];
        let uses = NonZero::new(uses.try_into().unwrap_or(u32::MAX)).unwrap_or(NonZero::<u32>::MIN);
        let checked = limiter.check_key_n(&key.to_string(), uses);
        (checked.map_err(anyhow::Error::from)?).map_err(|refusal| Error::TooMany {
            retry_after: refusal.wait_time_from(limiter.clock().now()),
        })
    }

    /// Counts one request to a site against its limit. All hosts of a registered domain share the limit, because a
    /// wildcard DNS record would otherwise give each request a new host with a fresh limit.
    pub fn spend_on_site(&self, url: &url::Url) -> Result<()> {
        let site = format!(
            "{} {:?}",
            crate::names::registered_domain_of(url),
            url.port()
        );
        self.spend(Activity::FetchFromSite, site)
    }

    pub fn forget_idle(&self) {
        for limiter in &self.0 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_is_one_visitor() {
        let visitor = |address: &str| Visitor::at(address.parse().unwrap());
        assert_eq!(visitor("2001:db8:0:1::1"), visitor("2001:db8:0:1:ffff::2"));
        assert_ne!(visitor("2001:db8:0:1::1"), visitor("2001:db8:0:2::1"));
        assert_ne!(visitor("::ffff:192.0.2.1"), visitor("::ffff:192.0.2.2"));
    }
}

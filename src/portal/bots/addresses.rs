//! Which addresses were ours, and when.

use std::{net::IpAddr, ops::RangeInclusive};

use ipnet::IpNet;
use jiff::Timestamp;
use serde::Serialize;

use crate::portal::platform::{
    Portal, Result,
    db::{Time, read_from, sql},
};

#[derive(Debug, Clone, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Address {
    pub id: i64,
    #[sqlx(try_from = "StoredNetwork")]
    #[schema(value_type = String)]
    pub network: IpNet,
    /// For staff alone.
    pub label: String,
    /// Unset for the profile's addresses, whose beginning is not known.
    #[serde(rename = "from")]
    pub used_from: Option<Time>,
    #[serde(rename = "until")]
    pub used_until: Option<Time>,
    #[serde(skip)]
    pub changed_at: Time,
}

struct StoredNetwork(IpNet);

read_from!(String => StoredNetwork, |text: String| text.parse().map(StoredNetwork));

impl From<StoredNetwork> for IpNet {
    fn from(stored: StoredNetwork) -> Self {
        stored.0
    }
}

impl Address {
    pub fn is_fixed(&self) -> bool {
        self.used_from.is_none()
    }

    pub fn is_retired(&self, now: Timestamp) -> bool {
        self.used_until.is_some_and(|until| until.0 <= now)
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    Ours,
    /// Listed, but not for that time.
    OtherTime,
    /// Not on a list that may be incomplete.
    Unknown,
    /// Not on a list that the operator declares complete.
    NotOurs,
}

/// Every address that is, was or will be in use, newest first.
pub struct AddressBook {
    pub addresses: Vec<Address>,
    is_complete: bool,
}

impl AddressBook {
    pub async fn load(portal: &Portal) -> Result<Self> {
        Ok(Self {
            addresses: sql("SELECT * FROM addresses ORDER BY id DESC")
                .all(&portal.db)
                .await?,
            is_complete: portal.profile().operator.addresses_complete,
        })
    }

    fn listings(&self, address: IpAddr) -> impl Iterator<Item = &Address> {
        (self.addresses.iter())
            .filter(move |listed| listed.network.contains(&address.to_canonical()))
    }

    pub fn has_ever_had(&self, address: IpAddr) -> bool {
        self.listings(address).next().is_some()
    }

    /// The address's standing, if it is the same throughout all these spans of time. Otherwise `None`.
    pub fn standing_throughout(
        &self,
        address: IpAddr,
        times: &[RangeInclusive<Timestamp>],
    ) -> Option<Standing> {
        let changes = self
            .listings(address)
            .flat_map(|listed| [listed.used_from, listed.used_until]);
        let inside = changes
            .flatten()
            .map(|change| change.0)
            .filter(|at| times.iter().any(|span| span.contains(at)));
        let moments = times.iter().map(|span| *span.start()).chain(inside);
        let mut standings = moments.map(|at| self.standing(address, at));
        standings
            .next()
            .filter(|first| standings.all(|other| other == *first))
    }

    pub fn standing(&self, address: IpAddr, at: Timestamp) -> Standing {
        let listed = self.listings(address);
        let was_in_use = |listed: &Address| {
            listed.used_from.is_none_or(|from| from.0 <= at) && !listed.is_retired(at)
        };
        let standings = listed.map(|listed| {
            if was_in_use(listed) {
                Standing::Ours
            } else {
                Standing::OtherTime
            }
        });
        standings.min().unwrap_or(if self.is_complete {
            Standing::NotOurs
        } else {
            Standing::Unknown
        })
    }

    /// The networks for the public list.
    /// Networks whose use has not begun are included, because readers fetch the list only about once a day.
    pub fn published(&self, now: Timestamp) -> Vec<IpNet> {
        let mut networks: Vec<_> = self
            .addresses
            .iter()
            .filter(|listed| !listed.is_retired(now))
            .map(|listed| listed.network)
            .collect();
        networks.sort();
        networks.dedup();
        networks
    }

    pub fn changed_at(&self, now: Timestamp) -> Option<Timestamp> {
        let changes = self
            .addresses
            .iter()
            .flat_map(|listed| [Some(listed.changed_at), listed.used_until]);
        changes
            .flatten()
            .map(|time| time.0)
            .filter(|time| *time <= now)
            .max()
    }
}

/// Records the profile's addresses in the database.
/// An address that leaves the profile is then still known to have been ours until that time.
pub async fn adopt_profile(portal: &Portal) -> Result<()> {
    let (fixed, now) = (&portal.profile().operator.addresses, portal.clock.now());
    let mut tx = portal.db.begin().await?;
    let recorded: Vec<Address> =
        sql("SELECT * FROM addresses WHERE used_from IS NULL AND used_until IS NULL")
            .all(&mut tx)
            .await?;
    for dropped in recorded
        .iter()
        .filter(|recorded| !fixed.contains(&recorded.network))
    {
        sql("UPDATE addresses SET used_until = $2, changed_at = $2 WHERE id = $1")
            .bind(dropped.id)
            .bind(now)
            .run(&mut tx)
            .await?;
    }
    for new in fixed.iter().filter(|network| {
        recorded
            .iter()
            .all(|recorded| recorded.network != **network)
    }) {
        sql("INSERT INTO addresses (network, label, changed_at) VALUES ($1, '', $2)")
            .bind(new)
            .bind(now)
            .run(&mut tx)
            .await?;
    }
    Ok(tx.commit().await?)
}

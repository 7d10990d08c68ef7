//! Rented addresses, which come and go while the portal runs.

use ipnet::IpNet;
use jiff::Timestamp;

use super::addresses::{Address, AddressBook};
use crate::{
    i18n::Message,
    names::parse_network,
    portal::platform::{
        Error, FieldErrors, Portal, Result,
        audit::{Action, Actor},
        db::sql,
        input,
    },
};

/// A rented server. Its use begins now unless `from` says otherwise.
#[derive(Default, serde::Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rental {
    pub network: String,
    pub label: Option<String>,
    pub from: Option<String>,
    pub until: Option<String>,
}

impl Rental {
    fn parse(&self) -> Result<(IpNet, String, Option<Timestamp>, Option<Timestamp>)> {
        let mut errors = FieldErrors::default();
        let date = |typed: &Option<String>| {
            input::optional(typed.as_deref().unwrap_or_default(), input::date)
        };
        // If `until` is a date without a time, the address is in use until the end of that day.
        let is_bare_day = self
            .until
            .as_ref()
            .is_some_and(|typed| !typed.contains(':'));
        let rest_of_day = jiff::SignedDuration::from_hours(if is_bare_day { 24 } else { 0 });
        // A slip such as /8 for /28 would vouch for millions of strangers.
        let is_plausible = |network: &IpNet| {
            network.prefix_len() >= if network.addr().is_ipv4() { 16 } else { 32 }
        };
        let fields = (
            errors.check(
                "network",
                parse_network(&self.network)
                    .ok()
                    .filter(is_plausible)
                    .ok_or(Message::new("address-network")),
            ),
            errors.check(
                "label",
                input::line(self.label.as_deref().unwrap_or_default(), 200),
            ),
            errors.check("from", date(&self.from)),
            errors.check(
                "until",
                date(&self.until).map(|until| {
                    until.map(|until| until.saturating_add(rest_of_day).unwrap_or(until))
                }),
            ),
        );
        match fields {
            (Some(network), Some(label), Some(from), Some(until)) => {
                Ok((network, label, from, until))
            }
            _ => Err(errors.into()),
        }
    }
}

/// Adding one that is in use already changes nothing, so a script can be run again.
pub async fn add(portal: &Portal, actor: &Actor, rental: &Rental) -> Result<Address> {
    let ((network, label, from, until), now) = (rental.parse()?, portal.clock.now());
    let mut book = AddressBook::load(portal).await?.addresses.into_iter();
    let is_same = |known: &Address| {
        known.network == network && known.used_until.is_none() && from.is_none() && until.is_none()
    };
    if let Some(known) =
        book.find(|known| is_same(known) && known.used_from.is_none_or(|from| from.0 <= now))
    {
        return Ok(known);
    }
    // The default start is rounded down, because logs count whole seconds and a request in this second must count.
    let from = from.unwrap_or(Timestamp::from_second(now.as_second()).unwrap_or(now));
    if until.is_some_and(|until| until <= from) {
        return Err(Error::invalid("until", Message::new("address-order")));
    }
    let mut tx = portal.db.begin().await?;
    let insert = sql(
        "INSERT INTO addresses (network, label, used_from, used_until, changed_at) VALUES ($1, $2, $3, $4, $5) RETURNING *",
    );
    let added = insert
        .bind(network)
        .bind(&label)
        .bind(from)
        .bind(until)
        .bind(now)
        .one(&mut tx)
        .await?;
    actor
        .did(
            portal,
            &mut tx,
            Action::AddressAdded,
            &network.to_string(),
            &label,
        )
        .await?;
    tx.commit().await?;
    Ok(added)
}

/// Ends a rented address's use at `until`, or now. Its history stays.
pub async fn retire(portal: &Portal, actor: &Actor, rental: &Rental) -> Result<Vec<Address>> {
    let ((network, _, _, until), now) = (rental.parse()?, portal.clock.now());
    let mut tx = portal.db.begin().await?;
    let update = sql("UPDATE addresses SET used_until = CASE WHEN used_from > $2 THEN used_from ELSE $2 END, changed_at = $3
                      WHERE network = $1 AND used_from IS NOT NULL AND (used_until IS NULL OR used_until > $3) RETURNING *");
    let retired: Vec<Address> = update
        .bind(network)
        .bind(until.unwrap_or(now))
        .bind(now)
        .all(&mut tx)
        .await?;
    if retired.is_empty() {
        return Err(Error::invalid(
            "network",
            Message::new("address-not-rented").with("network", network.to_string()),
        ));
    }
    actor
        .did(
            portal,
            &mut tx,
            Action::AddressRetired,
            &network.to_string(),
            "",
        )
        .await?;
    tx.commit().await?;
    Ok(retired)
}

//! The private links of claims, as stored.

use super::{Claim, by_id};
use crate::portal::platform::{
    Result, Secret,
    db::{Db, On, Tx, sql},
};

/// How a private link reached its holder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// It was shown to whoever made the claim.
    First,
    /// The link was mailed to the claim's address. Only such a link can confirm the address.
    Mailed,
    /// The link replaced a mailed link whose holder changed the address. The next change of address ends this link too.
    /// Otherwise a stranger who got the mail could keep control of the claim by erasing the address.
    Exchanged,
}

pub async fn add_link(tx: &mut Tx, claim: i64, link: Link) -> Result<Secret> {
    let secret = Secret::generate();
    sql("INSERT INTO claim_links (secret_hash, claim_id, is_mailed, stems_from_mail) VALUES ($1, $2, $3, $4)")
        .bind(secret.hash())
        .bind(claim)
        .bind(i64::from(link == Link::Mailed))
        .bind(i64::from(link != Link::First))
        .run(tx)
        .await?;
    Ok(secret)
}

/// The id of the link's claim, and its kind.
pub async fn link(on: impl Into<On<'_>>, secret: &Secret) -> Result<Option<(i64, Link)>> {
    let link =
        sql("SELECT claim_id, is_mailed, stems_from_mail FROM claim_links WHERE secret_hash = $1");
    let link = link.bind(secret.hash()).optional::<(i64, i64, i64)>(on);
    Ok(link.await?.map(|row| match row {
        (id, 1, _) => (id, Link::Mailed),
        (id, _, 1) => (id, Link::Exchanged),
        (id, ..) => (id, Link::First),
    }))
}

pub async fn by_secret(db: &Db, secret: &Secret) -> Result<Option<(Claim, Link)>> {
    let Some((id, link)) = link(db, secret).await? else {
        return Ok(None);
    };
    Ok(by_id(db, id).await?.map(|claim| (claim, link)))
}

pub async fn end_mailed_links(tx: &mut Tx, claim: i64) -> Result<()> {
    let end = sql("DELETE FROM claim_links WHERE claim_id = $1 AND stems_from_mail = 1");
    end.bind(claim).run(tx).await?;
    Ok(())
}

/// SQL for a claim's stray links: exchanged links, and mailed links of a claim that no longer has an address.
const STRAY: &str = "FROM claim_links WHERE claim_id = $1 AND stems_from_mail = 1
    AND (is_mailed = 0 OR (SELECT email FROM claims WHERE id = $1) IS NULL)";

pub async fn has_stray_links(db: &Db, claim: i64) -> Result<bool> {
    let count = sql(format!("SELECT count(*) {STRAY}")).bind(claim);
    Ok(count.number(db).await? > 0)
}

pub async fn end_stray_links(db: &Db, claim: i64) -> Result<()> {
    db.write(sql(format!("DELETE {STRAY}")).bind(claim)).await?;
    Ok(())
}

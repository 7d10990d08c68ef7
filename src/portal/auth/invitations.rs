//! One-time links that set a password. There is no default one.

use std::time::Duration;

use url::Url;

use super::{
    password,
    staff::{Staff, StaffRole, account_name, by_email, by_id, store_password},
};
use crate::{
    i18n::Message,
    portal::{
        links,
        platform::{
            Error, FieldErrors, Portal, Result, Secret,
            audit::{Action, Actor},
            db::{Tx, sql},
        },
    },
};

const FIRST_ACCOUNT_LINK: Duration = Duration::from_secs(3600);
const INVITATION_LINK: Duration = Duration::from_secs(24 * 3600);

/// What a one-time link is good for.
pub enum Invitation {
    FirstAccount,
    Password(Staff),
}

/// While there is no account: a link to create the first, which replaces any earlier one.
pub async fn first_account_link(portal: &Portal) -> Result<Option<Url>> {
    let mut tx = portal.db.begin().await?;
    if sql("SELECT count(*) FROM staff").number(&mut tx).await? > 0 {
        return Ok(None);
    }
    let link = replace_link(portal, &mut tx, None, FIRST_ACCOUNT_LINK).await?;
    tx.commit().await?;
    Ok(Some(link))
}

/// Creates an account, and gives a link to set its password.
pub async fn invite(portal: &Portal, actor: &Actor, email: &str, role: StaffRole) -> Result<Url> {
    let email = account_name(email).map_err(|message| Error::invalid("email", message))?;
    let mut tx = portal.db.begin().await?;
    if by_email(&mut tx, &email).await?.is_some() {
        return Err(Error::invalid("email", Message::new("staff-exists")));
    }
    let staff = create(portal, &mut tx, &email, role).await?;
    issue(portal, tx, actor, &staff, Action::StaffInvited).await
}

/// Makes a link that sets a new password and removes the second factor.
/// Staff cannot reset their own account: they change their password by giving the old one.
pub async fn reset(portal: &Portal, actor: &Actor, email: &str) -> Result<Url> {
    let mut tx = portal.db.begin().await?;
    let refuse = |key| Err(Error::invalid("", Message::new(key)));
    match by_email(&mut tx, email).await? {
        None => refuse("staff-unknown"),
        Some(staff) if staff.disabled_at.is_some() => refuse("staff-is-disabled"),
        Some(staff) if staff.actor() == *actor => refuse("staff-not-yourself"),
        Some(staff) => issue(portal, tx, actor, &staff, Action::PasswordReset).await,
    }
}

async fn issue(
    portal: &Portal,
    mut tx: Tx,
    actor: &Actor,
    staff: &Staff,
    action: Action,
) -> Result<Url> {
    let link = replace_link(portal, &mut tx, Some(staff.id), INVITATION_LINK).await?;
    actor.did(portal, &mut tx, action, &staff.email, "").await?;
    tx.commit().await?;
    Ok(link)
}

/// Looks a link up without using it, since mail scanners open links too.
pub async fn invitation(portal: &Portal, secret: &Secret) -> Result<Invitation> {
    let link = sql("SELECT staff_id FROM staff_links WHERE secret_hash = $1 AND expires_at > $2");
    let link = link
        .bind(secret.hash())
        .bind(portal.clock.now())
        .optional(&portal.db);
    match link.await?.ok_or(Error::NotFound)? {
        (None,) => Ok(Invitation::FirstAccount),
        (Some(id),) => Ok(Invitation::Password(
            by_id(&portal.db, id).await?.ok_or(Error::NotFound)?,
        )),
    }
}

/// Uses a link up. `email` counts for the first account alone. A reset also removes a lost second factor.
pub async fn set_password(
    portal: &Portal,
    secret: &Secret,
    email: &str,
    password: &str,
) -> Result<Staff> {
    let mut errors = FieldErrors::default();
    let email = match invitation(portal, secret).await? {
        Invitation::FirstAccount => errors.check("email", account_name(email)),
        Invitation::Password(staff) => Some(staff.email),
    };
    let (Some(email), Some(())) = (
        email,
        errors.check("password", password::check_length(password)),
    ) else {
        return Err(errors.into());
    };
    let hash = password::hash(portal, password.to_owned()).await?;
    let mut tx = portal.db.begin().await?;
    let use_up = sql("DELETE FROM staff_links WHERE secret_hash = $1").bind(secret.hash());
    if use_up.run(&mut tx).await? == 0 {
        return Err(Error::NotFound);
    }
    let staff = create(portal, &mut tx, &email, StaffRole::Admin).await?;
    sql("UPDATE staff SET totp_secret = NULL WHERE id = $1")
        .bind(staff.id)
        .run(&mut tx)
        .await?;
    store_password(portal, tx, &staff, hash).await
}

/// Creates the account, or returns the existing account for this address with its role unchanged.
async fn create(portal: &Portal, tx: &mut Tx, email: &str, role: StaffRole) -> Result<Staff> {
    sql("DELETE FROM staff_links WHERE staff_id IS NULL")
        .run(tx)
        .await?;
    let account = sql(
        "INSERT INTO staff (email, role, created_at) VALUES ($1, $2, $3)
                       ON CONFLICT (email) DO UPDATE SET email = excluded.email RETURNING *",
    );
    Ok(account
        .bind(email)
        .bind(role)
        .bind(portal.clock.now())
        .one(tx)
        .await?)
}

async fn replace_link(
    portal: &Portal,
    tx: &mut Tx,
    staff: Option<i64>,
    lifetime: Duration,
) -> Result<Url> {
    let secret = Secret::generate();
    sql("DELETE FROM staff_links WHERE staff_id IS NULL OR staff_id = $1")
        .bind(staff)
        .run(tx)
        .await?;
    sql("INSERT INTO staff_links (secret_hash, staff_id, expires_at) VALUES ($1, $2, $3)")
        .bind(secret.hash())
        .bind(staff)
        .bind(portal.clock.now() + lifetime)
        .run(tx)
        .await?;
    Ok(portal.link(links::PASSWORD.of(secret.reveal())))
}

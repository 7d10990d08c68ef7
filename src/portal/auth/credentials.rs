//! Checks what a member of staff types to prove who they are.

use super::{
    password, second_factor,
    staff::{Staff, account_name},
};
use crate::{
    i18n::Message,
    portal::platform::{
        Error, Portal, Result, allowance,
        db::sql,
        limits::{Activity, Visitor},
    },
};

/// How many one-time codes an account may try in a day. Only attempts with the right password count.
const DAILY_CODE_ATTEMPTS: i64 = 50;

/// Throttled by visitor and not by account, so that a stranger cannot lock anyone out.
pub async fn sign_in(
    portal: &Portal,
    visitor: Visitor,
    email: &str,
    password: &str,
    code: &str,
) -> Result<Staff> {
    portal.limits.spend(Activity::SignIn, visitor)?;
    let account = sql("SELECT * FROM staff WHERE email = $1 AND disabled_at IS NULL")
        .bind(account_name(email).ok());
    let staff: Option<Staff> = account.optional(&portal.db).await?;
    let stored = staff.as_ref().and_then(|staff| staff.password_hash.clone());
    let is_right = password::verify(portal, password.to_owned(), stored).await?;
    let staff = staff
        .filter(|_| is_right)
        .ok_or_else(|| Error::invalid("password", Message::new("sign-in-wrong")))?;
    if staff.has_second_factor() {
        let mut tx = portal.db.begin().await?;
        let may_try = allowance::spend(
            portal,
            &mut tx,
            &format!("code {} {}", staff.id, staff.session_epoch),
            DAILY_CODE_ATTEMPTS,
        )
        .await?;
        tx.commit().await?;
        if !may_try {
            return Err(Error::invalid(
                "code",
                Message::new("second-factor-exhausted"),
            ));
        }
    }
    if !second_factor::accepts(portal, &staff, code).await? {
        return Err(Error::invalid("code", Message::new("second-factor-wrong")));
    }
    Ok(staff)
}

/// Asks for the password again, before a change that is too sensitive to allow on an open session alone.
pub async fn confirm_password(
    portal: &Portal,
    visitor: Visitor,
    staff: &Staff,
    field: &'static str,
    password: &str,
) -> Result<()> {
    portal.limits.spend(Activity::SignIn, visitor)?;
    let is_right =
        password::verify(portal, password.to_owned(), staff.password_hash.clone()).await?;
    if is_right {
        Ok(())
    } else {
        Err(Error::invalid(field, Message::new("password-wrong")))
    }
}

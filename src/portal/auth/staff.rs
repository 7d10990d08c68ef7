//! Staff accounts.

use super::password;
use crate::{
    i18n::{Language, Message},
    portal::platform::{
        Error, Portal, Result,
        audit::{Action, Actor},
        db::{On, Time, Tx, sql, stored_as_text},
        input, sha256_hex,
    },
};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StaffRole {
    /// Works the inbox, entries and claims.
    #[default]
    Agent,
    /// Also manages staff, tokens, imports, addresses and personal data.
    Admin,
}

stored_as_text!(StaffRole);

#[derive(Clone, sqlx::FromRow)]
pub struct Staff {
    pub id: i64,
    pub email: String,
    pub role: StaffRole,
    pub disabled_at: Option<Time>,
    /// Set if they want a mail for each new message.
    pub notice_language: Option<Language>,
    pub(super) session_epoch: i64,
    pub(super) totp_secret: Option<String>,
    pub(super) password_hash: Option<String>,
}

impl Staff {
    /// A value in a form that shows which member of staff the form was given to.
    /// The value grants no access. Nobody can guess it, because it derives from the salted password hash.
    pub fn form_mark(&self) -> String {
        let mark = sha256_hex(format!("form {:?}", self.password_hash));
        format!("{}-{mark}", self.id)
    }

    pub fn actor(&self) -> Actor {
        Actor::Staff(self.email.clone())
    }

    pub fn is_admin(&self) -> bool {
        self.role == StaffRole::Admin
    }

    pub fn has_password(&self) -> bool {
        self.password_hash.is_some()
    }

    pub fn has_second_factor(&self) -> bool {
        self.totp_secret.is_some()
    }
}

pub async fn by_id(on: impl Into<On<'_>>, id: i64) -> Result<Option<Staff>> {
    Ok(
        sql("SELECT * FROM staff WHERE id = $1 AND disabled_at IS NULL")
            .bind(id)
            .optional(on)
            .await?,
    )
}

/// Finds an account by its address, even if the account is disabled.
pub async fn by_email(on: impl Into<On<'_>>, email: &str) -> Result<Option<Staff>> {
    let account = sql("SELECT * FROM staff WHERE email = $1").bind(account_name(email).ok());
    Ok(account.optional(on).await?)
}

pub async fn list(on: impl Into<On<'_>>) -> Result<Vec<Staff>> {
    Ok(sql("SELECT * FROM staff ORDER BY email").all(on).await?)
}

pub async fn change_password(portal: &Portal, staff: &Staff, password: &str) -> Result<Staff> {
    password::check_length(password).map_err(|message| Error::invalid("password", message))?;
    let hash = password::hash(portal, password.to_owned()).await?;
    store_password(portal, portal.db.begin().await?, staff, hash).await
}

/// Ends the account's sessions and links.
pub(super) async fn store_password(
    portal: &Portal,
    mut tx: Tx,
    staff: &Staff,
    hash: String,
) -> Result<Staff> {
    let update = sql(
        "UPDATE staff SET password_hash = $2, session_epoch = session_epoch + 1 WHERE id = $1 RETURNING *",
    );
    let staff: Staff = update.bind(staff.id).bind(hash).one(&mut tx).await?;
    sql("DELETE FROM staff_links WHERE staff_id = $1")
        .bind(staff.id)
        .run(&mut tx)
        .await?;
    staff
        .actor()
        .did(portal, &mut tx, Action::PasswordSet, &staff.email, "")
        .await?;
    tx.commit().await?;
    Ok(staff)
}

pub async fn set_notices(portal: &Portal, staff: &Staff, language: Option<Language>) -> Result<()> {
    portal
        .db
        .write(
            sql("UPDATE staff SET notice_language = $2 WHERE id = $1")
                .bind(staff.id)
                .bind(language),
        )
        .await?;
    Ok(())
}

#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StaffChange {
    Role(StaffRole),
    Disable,
    Enable,
}

/// Staff cannot change their own account this way, so that the last admin cannot lock themselves out.
pub async fn change(
    portal: &Portal,
    actor: &Actor,
    email: &str,
    change: StaffChange,
) -> Result<()> {
    let email = account_name(email).map_err(|message| Error::invalid("email", message))?;
    if *actor == Actor::Staff(email.clone()) {
        return Err(Error::invalid("", Message::new("staff-not-yourself")));
    }
    let update = |assignments: &str| {
        sql(format!("UPDATE staff SET {assignments} WHERE email = $1")).bind(&email)
    };
    let (query, what) = match change {
        StaffChange::Role(role) => (update("role = $2").bind(role), role.into()),
        StaffChange::Disable => (
            update("disabled_at = $2, session_epoch = session_epoch + 1").bind(portal.clock.now()),
            "disabled",
        ),
        StaffChange::Enable => (update("disabled_at = NULL"), "enabled"),
    };
    let mut tx = portal.db.begin().await?;
    if query.run(&mut tx).await? == 0 {
        return Err(Error::invalid("email", Message::new("staff-unknown")));
    }
    actor
        .did(portal, &mut tx, Action::StaffChanged, &email, what)
        .await?;
    Ok(tx.commit().await?)
}

pub(super) fn account_name(email: &str) -> Result<String, Message> {
    Ok(input::email(email)?.to_string().to_lowercase())
}

pub async fn is_form_mark(portal: &Portal, mark: &str) -> Result<bool> {
    let id = mark.split('-').next().and_then(|id| id.parse().ok());
    let staff = by_id(&portal.db, id.unwrap_or_default()).await?;
    Ok(staff.is_some_and(|staff| staff.password_hash.is_some() && staff.form_mark() == mark))
}

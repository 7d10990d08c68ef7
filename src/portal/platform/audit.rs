//! Who changed what, and why. A line commits with its change.

use super::{
    Portal, Result,
    db::{Time, Tx, sql, stored_as_text},
};

#[derive(Debug, Clone, PartialEq, Eq, strum::Display)]
pub enum Actor {
    /// Known by the claim's reference alone, so that the log holds no personal data of owners.
    #[strum(to_string = "claim:{0}")]
    Owner(String),
    #[strum(to_string = "staff:{0}")]
    Staff(String),
    #[strum(to_string = "token:{0}")]
    Token(i64),
    #[strum(to_string = "command")]
    Command,
    /// The portal by itself.
    #[strum(to_string = "portal")]
    Portal,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    EntryAdded,
    EntryLifted,
    EntriesRebound,
    ImportApplied,
    ImportUndone,
    PurgeConfirmedByHand,
    WorkerReleased,
    ClaimProved,
    ClaimErased,
    CodeRetired,
    RequestApproved,
    RequestRefused,
    TokenCreated,
    TokenRotated,
    TokenRevoked,
    StoreRetired,
    KeyCreated,
    KeyRetired,
    StaffInvited,
    PasswordReset,
    PasswordSet,
    ReplySent,
    StaffChanged,
    SecondFactorChanged,
    AddressAdded,
    AddressRetired,
    PersonErased,
}

stored_as_text!(Action);

#[derive(Debug, sqlx::FromRow)]
pub struct Line {
    pub id: i64,
    pub at: Time,
    pub actor: String,
    pub action: Action,
    pub subject: String,
    pub reason: String,
}

impl Actor {
    pub async fn did(
        &self,
        portal: &Portal,
        tx: &mut Tx,
        action: Action,
        subject: &str,
        reason: &str,
    ) -> Result<()> {
        sql("INSERT INTO audit_log (at, actor, action, subject, reason) VALUES ($1, $2, $3, $4, $5)")
            .bind(portal.clock.now())
            .bind(self.to_string())
            .bind(action)
            .bind(subject)
            .bind(reason)
            .run(tx)
            .await?;
        Ok(())
    }
}

/// The newest lines with an id below `before`.
pub async fn lines(portal: &Portal, before: i64, count: i64) -> Result<Vec<Line>> {
    let query = sql("SELECT * FROM audit_log WHERE id < $1 ORDER BY id DESC LIMIT $2");
    Ok(query.bind(before).bind(count).all(&portal.db).await?)
}

/// All that this actor did, oldest first.
pub async fn lines_by(portal: &Portal, actor: &Actor) -> Result<Vec<Line>> {
    let query = sql("SELECT * FROM audit_log WHERE actor = $1 ORDER BY id");
    Ok(query.bind(actor.to_string()).all(&portal.db).await?)
}

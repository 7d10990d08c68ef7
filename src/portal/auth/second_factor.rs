//! One-time codes from an authenticator app (RFC 6238).

use anyhow::anyhow;
use data_encoding::BASE32_NOPAD;
use totp_rs::{Builder, Totp};

use super::staff::Staff;
use crate::{
    i18n::Message,
    portal::platform::{Error, Portal, Result, audit::Action, db::sql, random_code},
};

fn totp(secret: &str) -> Option<Totp> {
    Builder::new()
        .with_secret(BASE32_NOPAD.decode(secret.as_bytes()).ok()?)
        .with_skew(1)
        .build()
        .ok()
}

/// The time step that a code belongs to, if it is right.
fn step_of(portal: &Portal, secret: &str, code: &str) -> Option<i64> {
    let step = totp(secret)?.check(
        &code.replace(' ', ""),
        portal.clock.now().as_second().try_into().ok()?,
    )?;
    step.try_into().ok()
}

/// A secret that is offered, and not yet in force.
pub struct Enrolment {
    pub secret: String,
    pub qr_svg: String,
}

impl Enrolment {
    pub fn new(portal: &Portal, staff: &Staff, offered: Option<&str>) -> Result<Self> {
        let offered = offered.filter(|secret| secret.len() == 32 && totp(secret).is_some());
        let secret = offered.map_or_else(|| random_code::<20>().to_uppercase(), str::to_owned);
        let escaped =
            |text| percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC);
        let link = format!(
            "otpauth://totp/{}?secret={secret}&issuer={}",
            escaped(&staff.email),
            escaped(&portal.profile().operator.name)
        );
        let qr =
            qrcode::QrCode::new(link).map_err(|error| anyhow!("cannot draw a QR code: {error}"))?;
        let svg = qr
            .render::<qrcode::render::svg::Color<'_>>()
            .module_dimensions(4, 4)
            .build();
        Ok(Self {
            qr_svg: svg[svg.find("<svg").unwrap_or_default()..].to_owned(),
            secret,
        })
    }
}

pub async fn enable(portal: &Portal, staff: &Staff, secret: &str, code: &str) -> Result<()> {
    let step = step_of(portal, secret, code)
        .ok_or_else(|| Error::invalid("code", Message::new("second-factor-wrong")))?;
    set(portal, staff, Some(secret), step).await
}

pub async fn disable(portal: &Portal, staff: &Staff) -> Result<()> {
    set(portal, staff, None, 0).await
}

async fn set(portal: &Portal, staff: &Staff, secret: Option<&str>, step: i64) -> Result<()> {
    let mut tx = portal.db.begin().await?;
    sql("UPDATE staff SET totp_secret = $2, totp_step = $3 WHERE id = $1")
        .bind(staff.id)
        .bind(secret)
        .bind(step)
        .run(&mut tx)
        .await?;
    let state = if secret.is_some() { "on" } else { "off" };
    staff
        .actor()
        .did(
            portal,
            &mut tx,
            Action::SecondFactorChanged,
            &staff.email,
            state,
        )
        .await?;
    Ok(tx.commit().await?)
}

/// Each code works once.
pub(super) async fn accepts(portal: &Portal, staff: &Staff, code: &str) -> Result<bool> {
    let Some(secret) = &staff.totp_secret else {
        return Ok(true);
    };
    let spend = sql("UPDATE staff SET totp_step = $2 WHERE id = $1 AND totp_step < $2");
    Ok(portal
        .db
        .write(spend.bind(staff.id).bind(step_of(portal, secret, code)))
        .await?
        == 1)
}

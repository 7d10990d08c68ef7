//! What the settings must satisfy beyond their types.

use std::time::Duration;

use url::Url;

use super::{Fault, Settings, fault};
use crate::portal::platform::{input, smtp};

/// The languages that a profile must be written in. Others fall back on English.
const PROFILE_LANGUAGES: [&str; 2] = ["en", "de"];

impl Settings {
    pub(super) fn check(&self) -> Result<(), Fault> {
        self.check_server()?;
        self.check_profile()?;
        self.check_mail()?;
        self.check_periods()
    }

    fn check_server(&self) -> Result<(), Fault> {
        let origin = self.server.origin();
        let is_bare = origin.as_str() == format!("{}/", origin.origin().ascii_serialization());
        if !is_bare || !matches!(origin.scheme(), "http" | "https") {
            return fault(
                "server.public_url",
                "must be an origin with no path, such as https://example.net",
            );
        }
        if origin != self.server.listen_url() && self.server.trusted_proxies.is_none() {
            return fault(
                "server.public_url",
                "differs from the listen address, so set server.trusted_proxies: to your proxy's \
                 address, or to [] if there is none. Otherwise all visitors share one rate limit",
            );
        }
        Ok(())
    }

    fn check_mail(&self) -> Result<(), Fault> {
        if self.sender().is_err() {
            return fault(
                "mail.from",
                "must be an address, such as bot@example.net or Bot <bot@example.net>",
            );
        }
        let is_mailbox = |url: &Url| {
            matches!(url.scheme(), "imap" | "imaps")
                && !url.username().is_empty()
                && url.path().len() <= 1
        };
        if self
            .mail
            .imap_url
            .as_ref()
            .is_some_and(|url| !is_mailbox(url))
        {
            return fault(
                "mail.imap_url",
                "must be imaps://USER:PASSWORD@HOST; name a folder in mail.imap_folder",
            );
        }
        if !(Duration::from_millis(100)..=Duration::from_secs(86_400))
            .contains(&self.mail.imap_interval)
        {
            return fault("mail.imap_interval", "must be between 100ms and 24h");
        }
        let Some(url) = &self.mail.smtp_url else {
            return Ok(());
        };
        if !matches!(url.scheme(), "smtp" | "smtps")
            || url.host().is_none()
            || url.query().is_some()
        {
            return fault(
                "mail.smtp_url",
                "must be smtp://HOST or smtps://HOST, with no query",
            );
        }
        if let Some(url::Host::Ipv6(_)) = url.host() {
            return fault(
                "mail.smtp_url",
                "must name the server, or give its IPv4 address",
            );
        }
        if !smtp::is_loopback(url) && self.server.public_url.is_none() {
            return fault(
                "mail.smtp_url",
                "mail leaves this machine, so its links need server.public_url",
            );
        }
        Ok(())
    }

    fn check_periods(&self) -> Result<(), Fault> {
        let month = Duration::from_secs(30 * 86_400);
        if !(Duration::from_secs(1)..=month).contains(&self.feed.lease) {
            return fault("feed.lease", "must be between one second and 720 hours");
        }
        if self.retention.days == 0 {
            return fault("retention.days", "must be at least 1");
        }
        if self.feed.purge_grace > month {
            return fault("feed.purge_grace", "must be 720 hours at most");
        }
        Ok(())
    }

    fn check_profile(&self) -> Result<(), Fault> {
        let (profile, operator) = (&self.profile, &self.profile.operator);
        profile
            .validate()
            .map_err(|error| (error.key, error.problem))?;
        if !input::email(&operator.contact).is_ok_and(|bare| bare.to_string() == operator.contact) {
            return fault(
                "operator.contact",
                "must be an email address, such as bot@example.net",
            );
        }
        let is_colour =
            |hex: &str| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        let accent = operator.accent.as_deref();
        if accent.is_some_and(|accent| !accent.strip_prefix('#').is_some_and(is_colour)) {
            return fault("operator.accent", "must be a colour such as #2457d6");
        }
        for (key, notice) in [
            ("operator.imprint", &operator.imprint),
            ("operator.privacy", &operator.privacy),
        ] {
            if notice
                .as_ref()
                .is_some_and(|notice| notice.url.is_some() == notice.text.is_some())
            {
                return fault(key, "needs either `url` or `text`");
            }
        }
        for (key, text) in profile.texts() {
            let is_missing =
                |code: &&&str| text.get(**code).is_none_or(|text| text.trim().is_empty());
            if let Some(code) = PROFILE_LANGUAGES.iter().find(is_missing) {
                return fault(&key, format!("the translation `{code}` is missing"));
            }
        }
        Ok(())
    }
}

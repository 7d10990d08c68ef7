//! The TXT record that proves a domain (draft-ietf-dnsop-domain-verification-techniques).

use super::ProofFinding;
use crate::{names::Host, profile::Profile};

#[derive(Debug, Clone)]
pub struct ProofRecord {
    pub domain: Host,
    /// The host on which the file is looked for.
    pub file_host: Host,
    zone: String,
    label: String,
    code: String,
}

impl ProofRecord {
    /// The first label of a new claim's record.
    /// The label names the bot, so that whoever reads the zone later can tell what the record is for.
    pub fn label(profile: &Profile) -> String {
        let bot = profile.bots[0].name.to_ascii_lowercase().replace('_', "-");
        format!("_{bot:.40}-challenge")
    }

    pub fn new(label: String, domain: &Host, code: &str) -> Self {
        Self {
            domain: domain.clone(),
            file_host: domain.clone(),
            zone: registered(domain).to_owned(),
            label,
            code: code.to_owned(),
        }
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.label, self.domain)
    }

    /// For a domain whose record lies in a zone below the registered domain.
    pub fn in_zone(mut self, zone: Option<&Host>) -> Self {
        if let Some(zone) = zone {
            self.zone = zone.to_string();
        }
        self
    }

    pub fn registered(&self) -> &str {
        registered(&self.domain)
    }

    /// The zone that the owner edits in their DNS panel.
    pub fn zone(&self) -> &str {
        &self.zone
    }

    /// The record's name without the zone, for DNS panels that append the zone themselves.
    pub fn short_name(&self) -> String {
        self.name_before(&self.zone)
    }

    fn name_before(&self, zone: &str) -> String {
        let name = self.name();
        name[..name.len() - zone.len() - 1].to_owned()
    }

    /// The names at which a record ends up by a common slip, with what to tell the owner.
    pub fn wrong_names(&self) -> Vec<(String, ProofFinding)> {
        let (name, zone, domain) = (self.name(), &self.zone, &self.domain);
        let mut names = vec![
            (format!("{name}.{zone}"), ProofFinding::NameDoubled),
            (
                format!("{}.{zone}", self.name_before(self.registered())),
                ProofFinding::NameDoubled,
            ),
            (domain.to_string(), ProofFinding::OnDomainItself),
            (name[1..].to_owned(), ProofFinding::NoUnderscore),
            (
                format!("{}.www.{domain}", self.label),
                ProofFinding::UnderWww,
            ),
            (format!("www.{domain}"), ProofFinding::UnderWww),
        ];
        names.retain(|(wrong, _)| *wrong != name);
        names
    }

    pub fn value(&self) -> String {
        format!("token={}", self.code)
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn file_path(&self) -> String {
        format!("/.well-known/{}.txt", &self.label[1..])
    }

    pub fn file_url(&self) -> String {
        format!("https://{}{}", self.file_host, self.file_path())
    }

    /// Whether the line is some claim's code and nothing more.
    pub fn is_bare_code(&self, line: &str) -> bool {
        let code = line.trim().trim_start_matches("token=");
        code.len() == self.code.len() && code.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }

    pub fn zone_file_line(&self) -> String {
        format!("{}. IN TXT \"{}\"", self.name(), self.value())
    }

    pub fn is_in(&self, text: &str) -> bool {
        code_in(text).eq_ignore_ascii_case(&self.code)
    }

    /// What a record with this text amounts to, if it has to do with a proof at all.
    pub fn judge(&self, text: &str) -> Option<ProofFinding> {
        let code = code_in(text).to_ascii_lowercase();
        let is_part = code.len() >= SHORTEST_PART && self.code.contains(&code);
        if self.is_in(text) {
            Some(ProofFinding::Found)
        } else if is_part {
            Some(ProofFinding::CodeCut)
        } else if text.to_ascii_lowercase().contains(&self.label[1..]) {
            Some(ProofFinding::NameAsValue)
        } else {
            (text.contains("token=") || code.len() == self.code.len())
                .then_some(ProofFinding::OtherCode)
        }
    }
}

/// A shorter piece of the code could be in any text by chance.
const SHORTEST_PART: usize = 4;

fn registered(domain: &Host) -> &str {
    domain.registered().unwrap_or(domain.as_str())
}

/// The code in a record's text. Quotes are ignored, because DNS panels keep the quotes that people paste.
/// So is text after the token, where the IETF draft allows more key-value pairs.
fn code_in(text: &str) -> &str {
    let text = text.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let code = match text.split_once('=') {
        Some((key, code)) if key.trim().eq_ignore_ascii_case("token") => code.trim_start(),
        _ => text,
    };
    code.split([' ', ',', ';']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::portal::platform::settings::Settings;

    fn record(domain: &str) -> ProofRecord {
        let profile = Settings::load(&[], []).unwrap().profile;
        ProofRecord::new(
            ProofRecord::label(&profile),
            &domain.parse().unwrap(),
            "abc234",
        )
    }

    #[test]
    fn the_short_name_leaves_out_the_registered_domain() {
        assert_eq!(
            record("blog.example.org").short_name(),
            "_examplebot-challenge.blog"
        );
        assert_eq!(
            record("example.co.uk").short_name(),
            "_examplebot-challenge"
        );
    }

    #[test]
    fn the_value_is_recognised_as_panels_store_it() {
        let record = record("example.org");
        for text in [
            "token=abc234",
            "\"token=abc234\" ",
            "Token=ABC234",
            "abc234",
            "token=abc234 expiry=never",
        ] {
            assert!(record.is_in(text), "{text}");
        }
        for text in ["token=abc2345", "token=xabc234", "other=abc234", ""] {
            assert!(!record.is_in(text), "{text}");
        }
    }
}

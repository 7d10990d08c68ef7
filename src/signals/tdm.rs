//! The W3C's TDM Reservation Protocol. TDM is text and data mining.

use serde_json::Value;

use crate::robots::PathRule;

pub const TDM_PATH: &str = "/.well-known/tdmrep.json";

/// The rules of a site's `tdmrep.json`, in their order.
#[derive(Debug, Default)]
pub struct TdmFile(Box<[Rule]>);

#[derive(Debug)]
struct Rule {
    path: PathRule,
    location: Box<str>,
    is_reserved: bool,
}

/// None for any value but 0 and 1.
pub(super) fn is_reserved(value: &str) -> Option<bool> {
    matches!(value.trim(), "0" | "1").then_some(value.trim() == "1")
}

impl TdmFile {
    /// None unless it is a JSON list. An item without a location or a valid value is no rule.
    pub fn read(served: &[u8]) -> Option<Self> {
        let items: Vec<Value> = serde_json::from_str(&encoding_rs::UTF_8.decode(served).0).ok()?;
        let rule = |item: &Value| {
            let location = item["location"].as_str()?;
            let url = url::Url::parse(location).ok().filter(url::Url::has_host);
            let location = url.as_ref().map_or(location, crate::names::path_and_query);
            let slash = if location.starts_with(['/', '*']) {
                ""
            } else {
                "/"
            };
            Some(Rule {
                path: PathRule::new(format!("{slash}{location}").as_bytes()),
                location: super::excerpt(location).into(),
                is_reserved: is_reserved(item["tdm-reservation"].to_string().trim_matches('"'))?,
            })
        };
        Some(Self(items.iter().filter_map(rule).collect()))
    }

    /// The location of the first rule that matches, if that rule reserves. `path` is canonical.
    pub(super) fn reserving(&self, path: &str) -> Option<&str> {
        let rule = self.0.iter().find(|rule| rule.path.matches(path))?;
        rule.is_reserved.then_some(&rule.location)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn memory_bytes(&self) -> usize {
        let held = |rule: &Rule| size_of::<Rule>() + rule.path.length() + rule.location.len();
        self.0.iter().map(held).sum()
    }
}

use url::Url;

use crate::{
    crawler::{FileFetch, ROBOTS_PATH},
    i18n::Message,
    names::{Host, has_scheme, parse_url, trim_pasted},
    portal::platform::{Error, Result, input},
    profile::{Conduct, Profile},
    robots::is_product_token,
    signals::Uses,
};

pub const MAX_URLS: usize = 1000;
pub const MAX_SITES: usize = 5;
pub const MAX_PASTED_BYTES: usize = 2 << 20;

/// Stands in for the site when only paths are tested against a pasted text (RFC 6761 reserves it).
const NO_SITE: &str = "https://site.invalid";

#[derive(Debug, Clone)]
pub struct Address {
    /// The address as the report shows it: as typed if it had a scheme or has no site, and otherwise the full URL.
    pub shown: String,
    pub url: Url,
    pub is_scheme_guessed: bool,
}

impl Address {
    /// None for a bare path.
    pub fn site(&self) -> Option<Host> {
        Host::of(&self.url)
            .ok()
            .filter(|_| self.url.origin().ascii_serialization() != NO_SITE)
    }

    /// Another path on the same site, as it would be typed.
    pub fn beside(&self, path: &str) -> String {
        match self.site() {
            Some(_) => self.url.origin().ascii_serialization() + path,
            None => path.to_owned(),
        }
    }
}

/// What is to be tested.
#[derive(Debug)]
pub struct Question {
    pub addresses: Vec<Address>,
    pub bots: Vec<Conduct>,
    /// A pasted robots.txt, which is tested in place of the site's live file.
    pub pasted: Option<Vec<u8>>,
}

impl Question {
    /// A bare path belongs to the site before it. Without `bot`, all of the profile's are asked about.
    pub fn new(
        profile: &Profile,
        urls: &[impl AsRef<str>],
        bot: Option<&str>,
        pasted: Option<Vec<u8>>,
    ) -> Result<Self> {
        let mut addresses: Vec<Address> = Vec::new();
        for typed in urls {
            let address = address(
                trim_pasted(typed.as_ref()),
                addresses.last(),
                pasted.is_some(),
            );
            addresses.push(address.map_err(|message| Error::invalid("url", message))?);
        }
        if addresses.is_empty() {
            return Err(Error::invalid("url", Message::new("check-no-url")));
        }
        let bots = match bot {
            None => profile.conducts(),
            Some(name) => vec![conduct_of(profile, name)?],
        };
        Ok(Self {
            addresses,
            bots,
            pasted,
        })
    }

    /// The robots.txt address of each site, once.
    pub fn sites(&self) -> Vec<Url> {
        let mut seen = std::collections::HashSet::new();
        let files = self
            .addresses
            .iter()
            .map(|address| FileFetch::url_for(&address.url, ROBOTS_PATH));
        files.filter(|file| seen.insert(file.clone())).collect()
    }
}

fn address(typed: &str, previous: Option<&Address>, is_pasted: bool) -> Result<Address, Message> {
    let is_path = typed.starts_with('/') && !typed.starts_with("//");
    let (whole, is_scheme_guessed) = match previous {
        Some(previous) if is_path => (
            previous.url.origin().ascii_serialization() + typed,
            previous.is_scheme_guessed,
        ),
        None if is_path && is_pasted => (format!("{NO_SITE}{typed}"), false),
        _ => (typed.to_owned(), !has_scheme(typed)),
    };
    let url =
        parse_url(&whole).map_err(|error| input::url_error(error, &input::one_line(typed)))?;
    let is_shown_as_typed = has_scheme(typed) || url.origin().ascii_serialization() == NO_SITE;
    Ok(Address {
        shown: if is_shown_as_typed {
            typed.to_owned()
        } else {
            url.to_string()
        },
        url,
        is_scheme_guessed,
    })
}

/// Another operator's bot is tested with our own user agent: we do not pose as anyone.
fn conduct_of(profile: &Profile, name: &str) -> Result<Conduct> {
    match profile.bot(name) {
        Some(bot) => Ok(profile.conduct(bot)),
        None if is_product_token(name) && name.len() <= 100 => Ok(Conduct {
            chain: vec![name.to_owned()],
            former_names: Vec::new(),
            uses: Uses::ALL,
            ..profile.conduct(&profile.bots[0])
        }),
        None => Err(Error::invalid("bot", Message::new("check-bad-bot"))),
    }
}

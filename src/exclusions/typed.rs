//! The one reader for targets that people type: in a form, a command, an API call or an imported file.

use super::{Scope, Target, TargetError};
use crate::names::{Host, MAX_URL_BYTES, NameError, has_scheme, is_blank, trim_pasted};

/// None of these is a top-level domain, so a name that ends in one is a file's.
const FILE_ENDINGS: [&str; 12] = [
    "asp", "aspx", "cgi", "htm", "html", "jpg", "jsp", "pdf", "php", "png", "txt", "xml",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Mistake {
    NoAddress,
    TooLong,
    Scheme,
    QueryInPrefix,
    /// A wildcard or a line of robots.txt.
    Pattern,
    /// The part after `#` names the page, and no crawler ever sends it.
    Fragment,
    /// A path, where the scope asks for a whole host or domain.
    PathInName,
    /// A path, where no site is known that it could be on.
    PathWithoutSite,
    /// Words that may be one path with spaces, or several targets.
    Unclear,
}

impl From<TargetError> for Mistake {
    fn from(error: TargetError) -> Self {
        match error {
            TargetError::QueryInPrefix => Self::QueryInPrefix,
            TargetError::Name(NameError::TooLong) => Self::TooLong,
            TargetError::Name(NameError::Scheme) => Self::Scheme,
            TargetError::Name(NameError::Empty | NameError::Malformed) => Self::NoAddress,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub target: Target,
    /// Whether only a path was typed, which was taken to be on the reader's site.
    pub is_bare_path: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct TargetReader<'a> {
    /// Unset: a name is a domain, a path a prefix, and a query one URL.
    pub scope: Option<Scope>,
    /// The site that short input refers to: `/shop` is a path on this site, and `shop` may be a subdomain of it.
    pub site: Option<&'a Host>,
}

impl TargetReader<'_> {
    /// Reads targets that stand on lines of their own or side by side. Each comes with the text it was read from.
    pub fn list(self, text: &str) -> impl Iterator<Item = (&str, Result<Reading, Mistake>)> {
        let lines = text.split(['\n', '\r', '\t']).map(trim_pasted);
        lines.flat_map(move |line| match self.split(line) {
            Ok(items) => Vec::from_iter(items.into_iter().map(|item| (item, self.one(item)))),
            Err(mistake) => vec![(line, Err(mistake))],
        })
    }

    /// The items that stand side by side in one line.
    pub fn split(self, line: &str) -> Result<Vec<&str>, Mistake> {
        if line.len() > MAX_URL_BYTES {
            return Err(Mistake::TooLong);
        }
        if is_robots_line(line) {
            return Err(Mistake::Pattern);
        }
        let mut items = Vec::new();
        for part in self.split_at_commas(line) {
            let words: Vec<_> = part.split_whitespace().collect();
            let later_targets = words.iter().skip(1);
            let later_targets = later_targets
                .filter(|word| self.starts_target(word))
                .count();
            match words[..] {
                [] => {}
                _ if later_targets == words.len() - 1 || self.wants_names() => items.extend(words),
                // Such as `/price list.pdf`.
                [first, .., last]
                    if later_targets == 0
                        && first.contains('/')
                        && !last.contains('/')
                        && is_file_name(last) =>
                {
                    items.push(part)
                }
                _ => return Err(Mistake::Unclear),
            }
        }
        Ok(items)
    }

    /// A comma or semicolon belongs to a path, unless a space or another target follows it.
    fn split_at_commas(self, line: &str) -> Vec<&str> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, _) in line.match_indices([',', ';']) {
            let (before, after) = (&line[start..at], &line[at + 1..]);
            let next_word = after.split([',', ';', ' ']).next().unwrap_or_default();
            if after.chars().next().is_none_or(is_blank)
                || !before.contains('/')
                || !before.contains('?') && self.starts_target(next_word)
            {
                parts.push(trim_pasted(before));
                start = at + 1;
            }
        }
        parts.push(trim_pasted(&line[start..]));
        parts
    }

    fn wants_names(self) -> bool {
        matches!(self.scope, Some(Scope::Domain | Scope::Host))
    }

    fn starts_target(self, word: &str) -> bool {
        let word = unwrapped(word);
        word.starts_with('/') || has_scheme(word) || self.starts_with_host(word)
    }

    fn starts_with_host(self, word: &str) -> bool {
        Host::parse(first_segment(word).trim_start_matches("*.")).is_ok_and(|host| {
            let is_on_site = self.site.is_some_and(|site| host.is_within(site));
            let is_name = host.parent().is_some() && host.has_known_suffix();
            is_on_site || is_name || host.is_ip_address() && word.contains(host.as_str())
        })
    }

    /// Reads one target.
    pub fn one(self, typed: &str) -> Result<Reading, Mistake> {
        let typed = unwrapped(typed);
        if is_robots_line(typed) {
            return Err(Mistake::Pattern);
        }
        let has_host = has_scheme(typed) || typed.starts_with("//");
        let is_label = !typed.contains(['.', '/', ':']);
        let (whole, is_bare_path) = match self.site {
            _ if has_host || typed.is_empty() => (None, false),
            None if typed.starts_with('/') || is_file_name(first_segment(typed)) => {
                let is_pattern = typed.trim_end_matches("/*").contains('*');
                return Err(match is_pattern {
                    true => Mistake::Pattern,
                    false => Mistake::PathWithoutSite,
                });
            }
            None => (None, false),
            Some(_) if self.starts_with_host(typed) => (None, false),
            Some(site) if is_label && self.wants_names() => {
                (Some(format!("{typed}.{site}")), false)
            }
            // A single word such as `shop` could be a subdomain or a folder.
            Some(_) if is_label && self.scope.is_none() => return Err(Mistake::NoAddress),
            Some(_) if !is_path(typed) => return Err(Mistake::Unclear),
            Some(site) => {
                let path = typed.strip_prefix('/').unwrap_or(typed);
                (Some(format!("{site}/{path}")), true)
            }
        };
        let mut target = self.with_host(whole.as_deref().unwrap_or(typed))?;
        if is_bare_path && target.scope == Scope::Domain && self.scope.is_none() {
            target.scope = Scope::Host;
        }
        Ok(Reading {
            target,
            is_bare_path,
        })
    }

    fn with_host(self, typed: &str) -> Result<Target, Mistake> {
        let (address, fragment) = typed.split_once('#').unwrap_or((typed, ""));
        let with_subdomains = address.strip_prefix("*.").or(address.strip_prefix('.'));
        let address = with_subdomains.unwrap_or(address);
        let folder = address.strip_suffix("/*");
        let address = folder.unwrap_or(address);
        if address.contains('*') || address.ends_with('$') {
            return Err(Mistake::Pattern);
        }
        let implied = Target::parse(address, None)?;
        let is_name = implied.path.is_none();
        let would_take_whole_host = is_name && self.scope != Some(Scope::Url);
        if fragment.starts_with(['/', '!']) || !fragment.is_empty() && would_take_whole_host {
            return Err(Mistake::Fragment);
        }
        let scope = match self.scope {
            _ if !is_name && self.wants_names() => return Err(Mistake::PathInName),
            None | Some(Scope::Domain) if with_subdomains.is_some() && is_name => Scope::Domain,
            _ if with_subdomains.is_some() => return Err(Mistake::Pattern),
            Some(Scope::Url) if folder.is_some() => return Err(Mistake::Pattern),
            None if folder.is_some() => Scope::Prefix,
            None => implied.scope,
            Some(scope) => scope,
        };
        match scope == implied.scope {
            true => Ok(implied),
            false => Ok(Target::parse(address, Some(scope))?),
        }
    }
}

/// The text without the quotation marks or brackets that a mail or a document put around it.
pub fn unwrapped(typed: &str) -> &str {
    const MARKS: [char; 12] = ['"', '\'', '`', '<', '>', '„', '“', '”', '‘', '’', '«', '»'];
    let typed = trim_pasted(typed);
    let inner = typed
        .strip_prefix(MARKS)
        .and_then(|rest| rest.strip_suffix(MARKS));
    inner.map_or(typed, trim_pasted)
}

/// Whether a text with no host is plainly a path, and no mistyped address such as `example.og/shop`.
pub fn is_path(typed: &str) -> bool {
    let first = first_segment(typed);
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_~%*.@+".contains(letter);
    // With a second dot, as in `example.orgindex.html`, the text may be an address that lacks its slash.
    let is_plain_file = is_file_name(first) && first.matches('.').count() == 1;
    let looks_like_host = first.contains('.') && !first.starts_with(['.', '*']) && !is_plain_file;
    typed.starts_with('/')
        || first.chars().all(is_plain) && !looks_like_host && !typed.contains("//")
}

fn first_segment(typed: &str) -> &str {
    typed.split(['/', '?', '#']).next().unwrap_or_default()
}

/// Whether the text is a file's name, such as `index.html`, and not a host's.
pub fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, ending)| {
        let is_ending = |known: &&str| known.eq_ignore_ascii_case(ending);
        FILE_ENDINGS.iter().any(is_ending)
    })
}

/// Whether the text is a line of a robots.txt, such as `Disallow: /shop`.
pub fn is_robots_line(text: &str) -> bool {
    const KEYS: [&str; 5] = ["disallow", "allow", "noindex", "user-agent", "crawl-delay"];
    let key = text.split_once([':', ' ']).map(|(key, _)| key);
    key.is_some_and(|key| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)))
}

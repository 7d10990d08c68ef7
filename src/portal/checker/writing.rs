//! What an owner asks the rule writer for, and how that is read.

use crate::{
    exclusions::typed::{TargetReader, is_path, is_robots_line, unwrapped},
    i18n::Message,
    names::{Host, has_scheme, parse_url, path_and_query, trim_pasted},
    portal::platform::{Error, Portal, Result, computing::Asker, input},
    robots::{EditError, Suggestion, suggest_block},
    signals::suggest_no_ai,
};

pub const MAX_PATHS: usize = 100;
const MAX_BYTES_OF_PATHS: usize = 64 << 10;

pub struct Order<'a> {
    pub robots_txt: &'a str,
    pub bots: &'a [String],
    /// On lines of their own or side by side. Blank for the whole site.
    pub paths: &'a str,
    /// The site whose file it is, if known.
    pub site: Option<&'a Host>,
    /// Asks for "search yes, AI no" in place of a block. That is for every crawler, so `bots` is ignored.
    pub no_ai: bool,
}

impl Order<'_> {
    pub async fn write(self, portal: &Portal, asker: Asker) -> Result<Suggestion> {
        let name = |name: &String| Ok(portal.gate.bot(Some(name))?.name().to_owned());
        let chosen: Vec<_> = self.bots.iter().map(name).collect::<Result<_>>()?;
        if chosen.is_empty() && !self.no_ai {
            return Err(Error::invalid("bot", Message::new("suggest-no-bot")));
        }
        let paths = rule_paths(self.paths, self.site)
            .map_err(|message| Error::invalid("paths", message))?;
        let chains: Vec<_> = portal
            .profile()
            .conducts()
            .into_iter()
            .map(|bot| bot.chain)
            .collect();
        let (text, no_ai) = (self.robots_txt.to_owned(), self.no_ai);
        let write = move || match no_ai {
            true => suggest_no_ai(&text, &paths),
            false => suggest_block(&text, &chains, &chosen, &paths),
        };
        portal.computing.run(asker, write).await?.map_err(refusal)
    }
}

pub fn refusal(error: EditError) -> Error {
    let field = match error {
        EditError::Path | EditError::Unsafe => "paths",
        EditError::WebPage | EditError::TooLarge | EditError::SignalInTheWay => "robots_txt",
    };
    Error::invalid(field, Message::variant("suggest-error", error))
}

fn rule_paths(typed: &str, site: Option<&Host>) -> Result<Vec<String>, Message> {
    let too_many = || Message::new("suggest-too-many-paths").with("limit", MAX_PATHS);
    if typed.len() > MAX_BYTES_OF_PATHS {
        return Err(too_many());
    }
    if trim_pasted(typed).is_empty() {
        return Ok(vec!["/".into()]);
    }
    let mut paths = Vec::new();
    for line in typed.split(['\n', '\r', '\t']).map(trim_pasted) {
        let refuse = |key, typed| Message::new(key).with("typed", input::shortened(typed, 60));
        let value = match line.split_once(':') {
            Some((key, value))
                if key.trim().eq_ignore_ascii_case("disallow") && !value.is_empty() =>
            {
                value
            }
            _ if is_robots_line(line) => return Err(refuse("suggest-path-other-line", line)),
            _ => line,
        };
        let mut bullets = ["- ", "* ", "• "].iter();
        let value = trim_pasted(
            bullets
                .find_map(|bullet| value.strip_prefix(bullet))
                .unwrap_or(value),
        );
        // These patterns block paths with session ids or lists.
        // If `;` or `,` were read as a separator, the remaining `/*` would block the whole site.
        if ["/*;", "/*,"].contains(&value) {
            paths.push(value.to_owned());
            continue;
        }
        let items = TargetReader { scope: None, site }.split(value);
        for item in items.map_err(|_| refuse("suggest-path-unclear", line))? {
            let path = rule_path(unwrapped(item), site).map_err(|key| refuse(key, item))?;
            if path.trim_end_matches('*') == "/" && item != value {
                return Err(refuse("suggest-path-unclear", line));
            }
            paths.push(path);
        }
    }
    match paths.len() {
        1..=MAX_PATHS => Ok(paths),
        0 => Err(Message::new("suggest-path-unclear").with("typed", input::shortened(typed, 60))),
        _ => Err(too_many()),
    }
}

/// A path with or without its first slash, or a whole address. The error is a message's key.
fn rule_path(typed: &str, site: Option<&Host>) -> Result<String, &'static str> {
    const UNCLEAR: &str = "suggest-path-unclear";
    let names_subdomains = |name: &str| {
        Host::parse(name).is_ok_and(|host| host.has_known_suffix() && host.parent().is_some())
    };
    let typed = typed
        .strip_prefix('.')
        .filter(|rest| rest.starts_with('/'))
        .unwrap_or(typed);
    // `.pdf` may be an ending or a folder, and `/a/,b/` one path or two.
    let is_ambiguous = typed.starts_with('.') && !typed.contains('/') || typed.contains("/,");
    if typed.contains('#') {
        return Err("suggest-error-path");
    } else if typed.is_empty()
        || is_ambiguous
        || typed.strip_prefix("*.").is_some_and(names_subdomains)
    {
        return Err(UNCLEAR);
    } else if is_path(typed.trim_end_matches('$')) && !typed.starts_with("//") {
        return Ok(format!(
            "/{}",
            typed.strip_prefix('/').unwrap_or(typed).replace(' ', "%20")
        ));
    }
    let url = parse_url(typed).map_err(|_| UNCLEAR)?;
    let host = Host::of(&url).map_err(|_| UNCLEAR)?;
    let bare = |host: &Host| host.as_str().trim_start_matches("www.").to_owned();
    // Text without a slash may be a file such as `readme.md`. Read as a host, it would block the whole site.
    let is_address = has_scheme(typed) || host.has_known_suffix() && typed.contains('/');
    let may_be_script = !has_scheme(typed)
        && [".pl", ".py", ".sh"]
            .iter()
            .any(|ending| host.as_str().ends_with(ending));
    match site.map(|site| bare(site) == bare(&host)) {
        Some(false) if is_address => Err("suggest-path-other-site"),
        Some(false) => Err(UNCLEAR),
        None if !is_address || may_be_script => Err(UNCLEAR),
        _ => Ok(path_and_query(&url).to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_read_as_people_type_them_or_refused() {
        let site = "example.org".parse().unwrap();
        for (typed, expected) in [
            ("", Some("/")),
            ("shop/", Some("/shop/")),
            ("/shop/, /kunden/", Some("/shop/ /kunden/")),
            ("/a /b;/c\r\n\n„/d“", Some("/a /b /c /d")),
            ("/52.5,13.4", Some("/52.5,13.4")),
            ("index.php/login", Some("/index.php/login")),
            (".well-known/x", Some("/.well-known/x")),
            ("example.org/", Some("/")),
            ("https://www.example.org/shop/*?a=", Some("/shop/*?a=")),
            ("Disallow: /shop/", Some("/shop/")),
            ("/price list.pdf", Some("/price%20list.pdf")),
            ("*.pdf$", Some("/*.pdf$")),
            ("page.html", Some("/page.html")),
            ("/*;", Some("/*;")),
            ("* /shop/\n- ./blog/", Some("/shop/ /blog/")),
            ("/a, /*;", None),
            ("/shop/,kunden/", None),
            (".pdf", None),
            ("index.pl/login", None),
            ("readme.md", None),
            ("example.og/shop", None),
            ("*.example.org", None),
            ("Allow: /shop/", None),
            ("Disallow:", None),
            ("/shop blog", None),
            ("/#/a", None),
            (",", None),
        ] {
            for site in [None, Some(&site)] {
                let read = rule_paths(typed, site).ok().map(|paths| paths.join(" "));
                assert_eq!(read.as_deref(), expected, "{typed}");
            }
        }
        assert!(rule_paths("blog.example.org/", Some(&site)).is_err());
    }
}

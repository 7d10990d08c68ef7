//! Mutates real-looking input and feeds it to our own parsers. `BOTPORTAL_FUZZ_ROUNDS` makes it run longer.

use botportal::{
    internals::{
        Entry, EntrySet, FileSignals, PageSignals, RobotsFile, Scope, Sources, TagReader, Target,
        TdmFile,
        export::{Format, export},
        file_findings, findings, import, logs, page_findings, suggest_block, suggest_no_ai,
    },
    names::parse_url,
    robots::Robots,
    signals::Uses,
};
use jiff::Timestamp;

const SEEDS: [&str; 11] = [
    "User-agent: *\nContent-Signal: /a search=no, ai-train=yes\nContent-Usage: train-ai=n;a=1",
    "a: noindex, max-snippet: 5, unavailable_after: Friday, 25-Jun-10 15:00:00 PST <noscript><meta name=robots content=none>",
    "User-agent: ExampleBot\nDisallow: /a*b$ # why\nAllow: /%7Ea\r\nCrawl-delay: 1.5\n\nUser-agent: *\nDisallow: /\nSitemap: /s",
    "https://user@Bücher.example.org:8443/a/../%41 b/?q=1#top",
    "*.shop.example.org/cart/",
    "http://[2001:db8::1]/a",
    "List\ndomain;note\n\"a.example\";\"x, y\"\nb.example/path;z\n",
    "0.0.0.0 a.example b.example # ads\n||c.example^\n.d.example\n",
    "scope,host,path,bots,effect,until,delay\nprefix,a.example,/a,ExampleBot,slowed,,5\n",
    "example.org:443 192.0.2.5 - - [02/Jan/2027:09:00:00 +0100] \"GET / HTTP/1.1\" 200 5",
    "{\"ts\":1798876800.5,\"request\":{\"client_ip\":\"2001:db8::5\"}}",
];
const PIECES: [&str; 24] = [
    "%", "%2F", "%2e", "*", "$", "#", "\r", "\n", "\"", ",", ";", "\t", " ", "/", "//", ".", "?",
    "ß", "İ", "\u{FEFF}", "\u{2028}", "xn--", "9e99", "\\",
];

fn mutated(random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = random.choice(SEEDS).unwrap().as_bytes().to_vec();
    for _ in 0..random.usize(1..6) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..4).pow(2));
        let other = random.choice(SEEDS).unwrap().as_bytes();
        let insert = match random.u8(..8) {
            0 => vec![random.u8(..)],
            1 => other[random.usize(..other.len())..].to_vec(),
            2 => Vec::new(),
            _ => random.choice(PIECES).unwrap().into(),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}

fn robots(bytes: &[u8], text: &str) {
    let (file, chain) = (RobotsFile::new(bytes), ["ExampleBot".to_owned()]);
    let lines = findings(&file, &chain)
        .into_iter()
        .filter_map(|finding| finding.line);
    assert!(
        lines
            .chain(Robots::parse(bytes, &chain).verdict(text).line)
            .all(|line| line as usize <= file.lines().count())
    );
    if let Ok(suggestion) = suggest_block(text, &[chain.to_vec()], &chain, &["/shut".into()]) {
        assert!(
            !Robots::parse(suggestion.text.as_bytes(), &chain)
                .verdict("/shut")
                .allowed()
        );
    }
}

/// Every denied use has its cause.
fn signals(bytes: &[u8], text: &str) {
    let chain = ["ExampleBot".to_owned()];
    let mut page = PageSignals::of_headers(
        ["x-robots-tag", "content-usage", "tdm-reservation"].map(|name| (name, bytes)),
    );
    page.read_body(bytes, &TagReader::ALL_TAGS);
    let (robots_txt, tdm_file) = (FileSignals::of(bytes, &chain), TdmFile::read(bytes));
    let sources = Sources {
        path_and_query: text,
        robots_txt: &robots_txt,
        tdm_file: tdm_file.as_ref(),
        page: Some(&page),
    };
    let found = sources.permissions(&chain, Uses::ALL, Timestamp::UNIX_EPOCH);
    assert_eq!(
        found
            .reasons
            .iter()
            .fold(Uses::NONE, |all, cause| all | cause.denies),
        found.uses.denied
    );
    assert!(file_findings(bytes, &[&chain]).len() + page_findings(&page, &chain).len() <= 80);
    _ = suggest_no_ai(text, &["/".into()]);
}

/// What was typed is covered by its own entry, which survives being stored.
fn target(text: &str) {
    for scope in [None, Some(Scope::Url)] {
        let Ok(entry) = Target::parse(text, scope).map(Entry::removal) else {
            continue;
        };
        assert_eq!(entry.line().parse(), Ok(entry.clone()));
        let mut list = EntrySet::default();
        list.add(&entry, Default::default());
        let own = parse_url(&format!(
            "https://{}{}",
            entry.target.host,
            entry.target.path()
        ))
        .unwrap();
        assert!(
            list.status(&own, None, Timestamp::UNIX_EPOCH).excluded,
            "{entry}"
        );
    }
}

/// Whatever was imported survives an export and a second import.
fn list(bytes: &[u8]) {
    let options = import::Options {
        bots: vec!["ExampleBot".into()],
        ..Default::default()
    };
    let Some(mut first) = import::read(bytes, &options)
        .ok()
        .map(|list| list.entries)
        .filter(|entries| !entries.is_empty())
    else {
        return;
    };
    let csv = export(
        first.iter().map(|listed| listed.entry.clone()),
        Format::Csv,
        Timestamp::UNIX_EPOCH,
    );
    let mut second = import::read(csv.text.as_ref(), &options).unwrap().entries;
    first.sort();
    second.sort();
    assert_eq!(first, second);
}

#[test]
fn mutated_input_breaks_no_parser() {
    let rounds =
        std::env::var("BOTPORTAL_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(9309);
    for _ in 0..rounds {
        let bytes = mutated(&mut random);
        let text = String::from_utf8_lossy(&bytes);
        let outcome = std::panic::catch_unwind(|| {
            robots(&bytes, &text);
            signals(&bytes, &text);
            target(&text);
            crate::exclusion_cases::assert_lazy_reading_agrees(&text);
            list(&bytes);
            let lines = logs::read(&text, Timestamp::UNIX_EPOCH);
            assert!(
                lines
                    .flat_map(|line| line.visits)
                    .all(|visit| visit.senders.named <= visit.senders.all.len())
            );
        });
        assert!(outcome.is_ok(), "{}", bytes.escape_ascii());
    }
}

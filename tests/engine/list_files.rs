//! Lists as operators keep them, and as other crawlers want them.

use botportal::internals::{
    Entry, Listed, Scope,
    export::{Format, export},
    import::{self, List, Options, Refusal, SkipReason},
};
use jiff::Timestamp;
use proptest::{collection::vec, prelude::*};

use crate::{data, seeded};

pub fn read(file: impl AsRef<[u8]>) -> Result<List, Refusal> {
    let bots = vec!["ExampleBot".into(), "Example-AI".into()];
    import::read(
        file.as_ref(),
        &Options {
            bots,
            ..Options::default()
        },
    )
}

pub fn targets(list: &List) -> Vec<String> {
    list.entries
        .iter()
        .map(|listed| listed.entry.target.to_string())
        .collect()
}

pub fn skipped(list: &List) -> Vec<(u64, SkipReason)> {
    list.skipped
        .iter()
        .map(|skipped| (skipped.line, skipped.reason))
        .collect()
}

#[test]
fn every_common_way_to_keep_a_list_gives_the_same_entries() {
    let utf16: Vec<u8> = "\u{FEFF}Domain\tNote\r\na.example\tx\r\nb.example\ty"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [&[u8]; 19] = [
        b"a.example\nb.example",
        b"\xEF\xBB\xBF# Mine\r\n\r\n  A.Example.  # why\r\nhttps://b.example/\r\n",
        b"a.example\rb.example\r",
        b"a.example, b.example",
        b"Domains\n*.a.example\n.b.example",
        b"- a.example\n- b.example asked by phone",
        b"0.0.0.0\ta.example b.example",
        b"[Adblock Plus 2.0]\n! Title\n||a.example^\n||b.example^$important",
        b"#domain,#note\n\"a.example\",\"x, y\"\nb.example,\"two\nlines\"",
        b"domain;note\na.example;see other.example\nb.example;1,5",
        b"a.example,first\nb.example,second",
        b"1;01.02.2024;a.example;a@mail.example\n2;3.50;b.example;b@mail.example",
        b"sep=;\nOpt-outs 2027;;\n;;\nNr;Webseite;Quelle\n1;a.example;forum.example\n;;\n2;b.example;forum.example",
        b"Kunde,Ausschluss\nM\xFCller,a.example\nMeier,b.example",
        b"\"URL\"\n\"https://a.example\"\n\"https://b.example\"",
        b"name|host\nA|a.example\nname|host\nB|b.example",
        b"a.example;;\nb.example;;",
        b"a.example\tnote, with comma\nb.example\tnote",
        &utf16,
    ];
    for file in files {
        let shown = String::from_utf8_lossy(file);
        let list = read(file).unwrap_or_else(|refusal| panic!("{shown}: {refusal:?}"));
        assert_eq!(
            (targets(&list), skipped(&list)),
            (vec!["a.example".into(), "b.example".into()], vec![]),
            "{shown}"
        );
        assert!(
            list.entries
                .iter()
                .all(|listed| listed.entry.target.scope == Scope::Domain)
        );
    }
}

#[test]
fn only_adblock_rules_for_a_whole_domain_count() {
    let list = read("example.org##.ad\n||example.net/x.js$script\n@@||example.com^\n||ads.example^\n||b.example^$third-party").unwrap();
    assert_eq!(targets(&list), ["ads.example"]);
    assert_eq!(
        skipped(&list),
        [1, 2, 3, 5].map(|line| (line, SkipReason::AdblockRule))
    );
}

#[test]
fn a_rule_counts_only_if_it_blocks() {
    use SkipReason::*;
    let (domain, host) = (Ok("domain a.example"), Ok("host a.example"));
    for (rule, expected) in [
        ("*://*.a.example/*", domain),
        ("*://a.example/*", host),
        ("*://a.example/shop/*", Ok("prefix a.example/shop")),
        ("*://*.a.example/user/*", Err(Pattern)),
        ("*://a.example/", Err(Pattern)),
        ("@*://*.a.example/*", Err(Pattern)),
        ("address=/a.example/0.0.0.0", domain),
        ("address=/a.example/# # why", domain),
        ("local=/a.example/", domain),
        ("address=/a.example/192.0.2.1", Err(DnsRule)),
        ("server=/a.example/#", Err(DnsRule)),
        ("server=/a.example/127.0.0.1", Err(DnsRule)),
        ("local-zone: \"a.example.\" always_nxdomain", domain),
        ("local-zone: \"a.example\" transparent", Err(DnsRule)),
        ("a.example CNAME .", host),
        ("*.a.example\t300\tIN\tCNAME\t.", domain),
        ("a.example CNAME rpz-passthru.", Err(DnsRule)),
        ("a.example\tCNAME\trpz-passthru.", Err(DnsRule)),
        ("32.1.2.0.192.rpz-ip CNAME .", Err(DnsRule)),
        ("a.example allow", Err(Ambiguous)),
        ("a.example * * noop", Err(Ambiguous)),
        ("a.example (asked by phone)", domain),
        ("a.example - asked by phone", domain),
    ] {
        let list = read(rule).unwrap_or_else(|refusal| panic!("{rule}: {refusal:?}"));
        let blocks = list.entries.iter().map(|listed| Ok(listed.to_string()));
        let found: Vec<_> = blocks
            .chain(list.skipped.iter().map(|line| Err(line.reason)))
            .collect();
        assert_eq!(
            found,
            [expected.map(|target| format!("{target} * removed"))],
            "{rule}"
        );
    }
    let several = read("address=/a.example/b.example/").unwrap();
    assert_eq!(targets(&several), ["a.example", "b.example"]);
}

#[test]
fn a_hosts_files_plumbing_is_left_out_and_its_scope_can_be_chosen() {
    let file = b"::1 localhost\n0.0.0.0 0.0.0.0\n127.0.0.1 localhost.localdomain\n0.0.0.0\ta.example b.example";
    let list = import::read(
        file,
        &Options {
            scope: Some(Scope::Host),
            ..Options::default()
        },
    )
    .unwrap();
    let lines: Vec<_> = list.entries.iter().map(Listed::to_string).collect();
    assert_eq!(
        lines,
        ["host a.example * removed", "host b.example * removed"]
    );
}

#[test]
fn each_skipped_line_is_named_with_its_reason() {
    use SkipReason::*;
    let file = b"co.uk\ngithub.io\nm.example.org\nexample.org\n\nEXAMPLE.org\nno address\na.example/caf\xE9\n\
        a.example/my file\n2024\nmy_blog.example.net/a,b\nexample.net/shop?id=7";
    let list = read(file).unwrap();
    assert_eq!(
        targets(&list),
        [
            "example.net/shop?id=7",
            "example.org",
            "m.example.org",
            "my_blog.example.net/a,b"
        ]
    );
    let expected = [
        (1, PublicSuffix),
        (2, PublicSuffix),
        (6, Repeated),
        (7, NoAddress),
        (8, NotUtf8),
        (9, Ambiguous),
        (10, NoAddress),
    ];
    assert_eq!(skipped(&list), expected);
    assert_eq!(
        skipped(&read("domain;note\n\n\na.example;\"x\ny\"\n\nnone;z\n;empty").unwrap()),
        [(7, NoAddress), (8, NoAddress)]
    );
}

#[test]
fn what_is_no_list_or_is_ambiguous_is_refused_with_the_cause() {
    for (file, refusal) in [
        ("", Refusal::Empty),
        ("# only a comment\n", Refusal::Empty),
        ("<html><a href=\"https://example.org\">", Refusal::WebPage),
        ("PK\x03\x04\0", Refusal::NotText),
        (
            "Domain,URL\na.example,b.example/x",
            Refusal::SeveralColumns(vec!["domain".into(), "url".into()]),
        ),
        ("a.example/x,y\nb.example/x,z", Refusal::UnclearSeparator),
        (
            "domain,note\na.example,\"open\nb.example,lost\n",
            Refusal::OpenQuote(2),
        ),
    ] {
        assert_eq!(read(file).unwrap_err(), refusal, "{file}");
    }
    let chosen = Options {
        column: Some("URL".into()),
        ..Options::default()
    };
    assert_eq!(
        targets(&import::read(b"Domain,URL\na.example,b.example/x", &chosen).unwrap()),
        ["b.example/x"]
    );
}

#[test]
#[ignore = "needs BOTPORTAL_TEST_DATA"]
fn real_lists_are_read_whole() {
    let list =
        |name: &str| read(std::fs::read(data::path(&format!("lists/{name}"))).unwrap()).unwrap();
    let plain = list("plain.txt");
    // That line ends in `.biz.php`, which no host does.
    let no_host = (1116, SkipReason::NoAddress);
    assert_eq!(
        (plain.entries.len(), skipped(&plain)),
        (2619, vec![no_host])
    );
    assert_eq!(list("hosts.txt").entries, plain.entries);
    assert_eq!(list("adblock.txt").entries, plain.entries);
    let table = list("dotgov.csv");
    assert_eq!((table.entries.len(), skipped(&table)), (16_539, vec![]));
}

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

fn sample() -> Vec<Entry> {
    let lines = [
        "domain example.org * removed",
        "domain m.example.org * removed",
        "prefix www.example.org/a * removed",
        "host www.example.net Example-AI paused 2030-01-01T00:00:00Z",
        "prefix shop.example/A.b * removed",
        "url shop.example/c?id=7 * removed",
        "domain slow.example * slowed 30",
        "domain -x.example * removed",
    ];
    lines.map(|line| line.parse().unwrap()).into()
}

#[test]
fn each_format_is_written_in_its_own_shape_and_says_what_it_lacks() {
    let storm = r#"{"rules": [
{"patterns":["DenyPath .*"],"scope":"domain:-x.example"},
{"patterns":["DenyPath .*"],"scope":"domain:example.org"},
{"patterns":["DenyPath ^/A\\.b(/|$)","DenyPathQuery ^/c\\?id=7$"],"scope":"host:shop.example"},
{"patterns":["DenyPath .*"],"scope":"host:www.example.net"}
]}
"#;
    let nutch = "Domain -x.example\n  DenyPath .*\nDomain example.org\n  DenyPath .*\n\
        Host shop.example\n  DenyPath ^/A\\.b(/|$)\n  DenyPathQuery ^/c\\?id=7$\nHost www.example.net\n  DenyPath .*\n";
    let heritrix = "+http://(example,-x,\n+http://(org,example,\n+http://(example,shop,)/a.b\n\
        +http://(example,shop,)/c?id=7\n+http://(net,example,www,)\n";
    for (format, text, left_out) in [
        (Format::Domains, "-x.example\nexample.org\n", 3),
        (
            Format::Squid,
            ".-x.example\n.example.org\nwww.example.net\n",
            2,
        ),
        (Format::Nutch, nutch, 0),
        (Format::StormCrawler, storm, 0),
        (Format::Heritrix, heritrix, 0),
    ] {
        let ended = "domain over.example * paused 2020-01-01T00:00:00Z"
            .parse()
            .unwrap();
        let export = export(sample().into_iter().chain([ended]), format, NOW);
        assert_eq!(
            (export.text.as_str(), export.left_out.len(), export.slowed),
            (text, left_out, 1),
            "{format}"
        );
    }
}

#[test]
fn the_csv_export_imports_as_the_same_entries_and_starts_no_formula() {
    let (text, mut entries) = (
        export(sample().into_iter(), Format::Csv, NOW).text,
        sample(),
    );
    entries.sort();
    assert_eq!(
        read(&text).unwrap().entries,
        Vec::from_iter(entries.into_iter().map(Listed::from))
    );
    assert!(text.contains("\n'-x.example,"));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn whatever_is_read_survives_storage_and_the_feed(
        pieces in vec("a\\.example|https://|0\\.0\\.0\\.0|domain|\\|\\||[ \t\n,;|\"#/^*$%ü?.]", 0..25),
    ) {
        for Listed { entry, .. } in read(pieces.concat()).map(|list| list.entries).unwrap_or_default() {
            prop_assert!(!entry.line().contains('|'));
            prop_assert_eq!(&entry.line().parse::<Entry>()?, &entry);
            prop_assert_eq!(serde_json::from_str::<Entry>(&serde_json::to_string(&entry)?)?, entry);
        }
    }
}

#[test]
fn a_list_past_the_limit_is_refused_before_it_is_read() {
    // Reading would stop at the NUL.
    let file = "a.b\n".repeat(botportal::internals::MAX_ENTRIES + 1) + "\0";
    let refusal = import::read(file.as_bytes(), &Options::default()).unwrap_err();
    assert_eq!(refusal, Refusal::TooMany);
}

#[test]
fn an_export_blocks_a_path_as_it_was_typed() {
    for path in [
        "/it%27s",
        "/s?n=O'Brien",
        "/a%7Eb",
        "/~b",
        "/%c3%a9x",
        "/a|b",
        "/s?q=a\\b",
        "/s?f[a]=1|2",
        "/{a}^$*~'",
    ] {
        let entry = Entry::removal(
            botportal::internals::Target::parse(&format!("a.example{path}"), None).unwrap(),
        );
        let text = |format| export([entry.clone()].into_iter(), format, NOW).text;
        let pattern =
            regex::Regex::new(text(Format::Nutch).split_whitespace().last().unwrap()).unwrap();
        assert!(
            pattern.is_match(path) && !pattern.is_match(&path[..path.len() - 1]),
            "{pattern}"
        );
        let surt = format!("+http://(example,a,){}", path.to_lowercase());
        assert!(
            text(Format::Heritrix)
                .lines()
                .any(|prefix| surt.starts_with(prefix)),
            "{path}"
        );
    }
}

#[test]
fn squid_gets_an_ipv6_address_in_both_spellings() {
    let entry = "domain [2001:db8::5] * removed".parse().unwrap();
    assert_eq!(
        export([entry].into_iter(), Format::Squid, NOW).text,
        "[2001:db8::5]\n2001:db8::5\n"
    );
}

#[test]
fn an_export_that_lost_columns_keeps_the_terms_of_the_others() {
    for (table, entry) in [
        (
            "target,scope\nwww.a.example,host",
            "host www.a.example * removed",
        ),
        (
            "target;effect;delay\na.example;slowed;30,0",
            "domain a.example * slowed 30",
        ),
    ] {
        assert_eq!(read(table).unwrap().entries[0].to_string(), entry);
    }
    let list = read("target,scope\n*.a.example,\nco.uk,domain\n").unwrap();
    assert_eq!(
        (list.entries.len(), list.skipped[0].reason),
        (1, SkipReason::PublicSuffix)
    );
}

#[test]
fn overlong_lines_and_addresses_are_named() {
    let commas = format!("a.example\n{}", ",".repeat(300_000));
    assert_eq!(read(commas).unwrap_err(), Refusal::LongLine(2));
    let list = read(format!("a.example\nb.example/{}", "x".repeat(8192))).unwrap();
    assert_eq!(
        (list.entries.len(), list.skipped[0].reason),
        (1, SkipReason::TooLong)
    );
}

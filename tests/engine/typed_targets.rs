//! Targets as people type them.

use botportal::internals::{
    Host, Scope,
    import::{self, Options, SkipReason},
    typed::{Mistake, TargetReader},
};

fn read(site: Option<&str>, scope: Option<Scope>, typed: &str) -> Result<String, Mistake> {
    let site = site.map(|site| Host::parse(site).unwrap());
    let site = site.as_ref();
    let targets = TargetReader { scope, site }
        .list(typed)
        .map(|(_, reading)| {
            reading.map(|reading| format!("{} {}", reading.target.scope, reading.target))
        });
    Ok(targets.collect::<Result<Vec<_>, _>>()?.join(" | "))
}

#[test]
fn an_owners_paths_are_read_or_refused() {
    let both = Ok("prefix example.org/a | prefix example.org/b");
    for (typed, expected) in [
        ("/shop/*", Ok("prefix example.org/shop")),
        ("shop/*", Ok("prefix example.org/shop")),
        ("/*", Ok("host example.org")),
        ("/a, /b", both),
        ("/a,/b,", both),
        ("/a; b", both),
        ("a,b", both),
        ("/a /b", both),
        ("„/a“, <https://example.org/b>", both),
        ("/a,\u{200B} \"/b\"", both),
        ("/a\t/b", both),
        ("\u{200B}/a\u{FEFF}\r\n\n\u{202A}/b\u{202C} ", both),
        ("example.org/a,https://example.org/b", both),
        ("/map/52.5,13.4", Ok("prefix example.org/map/52.5,13.4")),
        ("/price list.pdf", Ok("prefix example.org/price%20list.pdf")),
        ("index.html", Ok("prefix example.org/index.html")),
        ("index.php/login", Ok("prefix example.org/index.php/login")),
        (".well-known/x", Ok("prefix example.org/.well-known/x")),
        ("/page#top", Ok("prefix example.org/page")),
        ("/a%2Ab", Ok("prefix example.org/a*b")),
        ("/*.pdf", Err(Mistake::Pattern)),
        ("*.pdf", Err(Mistake::Pattern)),
        ("/shop*", Err(Mistake::Pattern)),
        ("/*/print/*", Err(Mistake::Pattern)),
        ("/page$", Err(Mistake::Pattern)),
        ("Disallow: /x", Err(Mistake::Pattern)),
        ("disallow:/x", Err(Mistake::Pattern)),
        ("https://example.org/#/page", Err(Mistake::Fragment)),
        ("https://example.org/#about", Err(Mistake::Fragment)),
        ("/app#!/page", Err(Mistake::Fragment)),
        ("/a and /b", Err(Mistake::Unclear)),
        ("/shop cart", Err(Mistake::Unclear)),
        ("/shop example.og/blog", Err(Mistake::Unclear)),
        ("/shop blog.example.og", Err(Mistake::Unclear)),
        ("example.og/shop", Err(Mistake::Unclear)),
        ("https//example.org/shop", Err(Mistake::Unclear)),
        ("\\shop", Err(Mistake::Unclear)),
        ("Disallow /x", Err(Mistake::Pattern)),
        ("Noindex: /x", Err(Mistake::Pattern)),
        ("shop cart", Err(Mistake::Unclear)),
        ("/a?b=1", Err(Mistake::QueryInPrefix)),
    ] {
        let got = read(Some("example.org"), Some(Scope::Prefix), typed);
        assert_eq!(got, expected.map(String::from), "{typed}");
    }
}

#[test]
fn a_host_is_never_read_from_a_path() {
    for (typed, expected) in [
        ("shop", Ok("host shop.example.org")),
        ("https://shop.example.org/", Ok("host shop.example.org")),
        ("a b", Ok("host a.example.org | host b.example.org")),
        ("/private", Err(Mistake::PathInName)),
        ("index.html", Err(Mistake::PathInName)),
        ("shop.example.org/cart", Err(Mistake::PathInName)),
        ("*.example.org", Err(Mistake::Pattern)),
    ] {
        let got = read(Some("example.org"), Some(Scope::Host), typed);
        assert_eq!(got, expected.map(String::from), "{typed}");
    }
}

#[test]
fn staff_name_the_site_with_each_target() {
    for (typed, expected) in [
        ("example.org/*", Ok("host example.org")),
        ("*.example.org", Ok("domain example.org")),
        ("*.example.org/*", Ok("domain example.org")),
        (
            "a.example,b.example",
            Ok("domain a.example | domain b.example"),
        ),
        (
            "a.example/x?y=1,b.example",
            Ok("url a.example/x?y=1,b.example"),
        ),
        ("*.example.org/shop", Err(Mistake::Pattern)),
        ("example.org/a, /b", Err(Mistake::PathWithoutSite)),
        ("index.html", Err(Mistake::PathWithoutSite)),
        ("index.en.html", Err(Mistake::PathWithoutSite)),
        ("example.org please", Err(Mistake::Unclear)),
    ] {
        assert_eq!(
            read(None, None, typed),
            expected.map(String::from),
            "{typed}"
        );
    }
}

#[test]
fn an_import_reads_them_alike_and_names_what_it_skips() {
    let rows = "a.example/*.pdf\na.example/shop/*\nhttps://b.example/#/page\nc.example";
    let table = format!("url,note\n{}", rows.replace('\n', ",x\n"));
    for file in [rows, &table] {
        let list = import::read(file.as_bytes(), &Options::default()).unwrap();
        let lines: Vec<_> = list
            .entries
            .iter()
            .map(|listed| listed.to_string())
            .collect();
        let reasons: Vec<_> = list.skipped.iter().map(|skip| skip.reason).collect();
        assert_eq!(
            lines,
            [
                "prefix a.example/shop * removed",
                "domain c.example * removed"
            ]
        );
        assert_eq!(reasons, [SkipReason::Pattern, SkipReason::Fragment]);
    }
}

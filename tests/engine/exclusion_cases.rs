use std::time::Duration;

use botportal::{
    exclusions::Status,
    internals::{Effect, Entry, EntrySet, Scope, Tally, Target, TargetError},
    names::{LazyUrl, UrlParts, parse_url},
};
use jiff::Timestamp;
use proptest::{collection::vec, prelude::*};

use crate::seeded;

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

fn removal(target: &str, scope: Option<Scope>) -> Entry {
    Entry::removal(Target::parse(target, scope).unwrap())
}

fn status(set: &EntrySet, url: &str, bot: Option<&str>) -> Status {
    let (whole, lazy) = (parse_url(url).unwrap(), LazyUrl::parse(url).unwrap());
    set.prefetch([&lazy].into_iter());
    assert_eq!(set.status(&lazy, bot, NOW), set.status(&whole, bot, NOW));
    set.status(&whole, bot, NOW)
}

#[track_caller]
fn assert_covers(entry: &Entry, covered: &[&str], not_covered: &[&str]) {
    let mut set = EntrySet::default();
    set.add(entry, Default::default());
    for url in covered.iter().chain(not_covered) {
        assert_eq!(
            status(&set, url, None).excluded,
            covered.contains(url),
            "{url}"
        );
    }
}

#[test]
fn a_domain_covers_itself_and_names_below_it() {
    assert_covers(
        &removal("Art.example.", None),
        &[
            "art.example",
            "http://a.b.ART.example.:8080/x",
            "my_blog.art.example",
        ],
        &[
            "smart.example",
            "example.net/art.example",
            "art.example.net",
            "example",
        ],
    );
    let www = removal("www.example.org", None);
    assert_covers(
        &www,
        &["www.example.org"],
        &["example.org", "www2.example.org"],
    );
    assert_covers(
        &removal("müller.example", None),
        &["xn--mller-kva.example"],
        &[],
    );
}

#[test]
fn names_of_every_length_stay_covered_while_the_list_grows() {
    let names: Vec<_> = (0..600)
        .map(|number| format!("{}{number}.x", "n".repeat(number % 12)))
        .collect();
    let mut set = EntrySet::default();
    names
        .iter()
        .for_each(|name| set.add(&removal(name, None), Default::default()));
    for name in &names {
        for (front, is_covered) in [
            ("", true),
            ("a.", true),
            ("a.b.long-label.", true),
            ("a", false),
        ] {
            assert_eq!(
                status(&set, &format!("{front}{name}"), None).excluded,
                is_covered,
                "{front}{name}"
            );
        }
    }
}

#[test]
fn a_host_covers_no_subdomain() {
    let host = removal("a.example", Some(Scope::Host));
    assert_covers(&host, &["a.example/x"], &["www.a.example"]);
}

#[test]
fn a_prefix_ends_at_a_segments_edge() {
    for prefix in ["a.example/cart", "a.example/cart/", "a.example/%63art"] {
        assert_covers(
            &removal(prefix, None),
            &[
                "a.example/cart",
                "a.example/cart/x",
                "a.example/cart?a=1",
                "a.example/x/../c%61rt",
            ],
            &[
                "a.example/cartoons",
                "a.example/a/cart",
                "a.example/?/cart",
                "b.a.example/cart",
            ],
        );
    }
}

#[test]
fn an_entry_with_a_query_is_one_url_and_never_widened() {
    assert_covers(
        &removal("a.example/shop?id=7", None),
        &["http://a.example/shop?id=7#top"],
        &["a.example/shop", "a.example/shop?id=77"],
    );
    let widened = Target::parse("a.example/shop?id=7", Some(Scope::Prefix));
    assert_eq!(widened, Err(TargetError::QueryInPrefix));
}

#[test]
fn effects_add_up_per_bot() {
    let tomorrow = NOW + Duration::from_secs(86_400);
    let mut set = EntrySet::default();
    for (bots, effect) in [
        (vec!["Example-AI".to_owned()], Effect::Removed),
        (
            vec!["ExampleBot".to_owned()],
            Effect::Paused { until: tomorrow },
        ),
        (vec![], Effect::Paused { until: NOW }),
        (vec![], Effect::Slowed { delay: 30 }),
        (vec![], Effect::Slowed { delay: 5 }),
    ] {
        set.add(
            &Entry {
                bots,
                effect,
                ..removal("a.example", None)
            },
            Default::default(),
        );
    }
    let summary = |bot| {
        let status = status(&set, "a.example", bot);
        (status.excluded, status.until, status.delay)
    };
    assert_eq!(summary(Some("example-ai")), (true, None, Some(30)));
    assert_eq!(
        summary(Some("ExampleBot")),
        (true, Some(tomorrow), Some(30))
    );
    assert_eq!(summary(Some("Third")), (false, None, Some(30)));
    assert_eq!(summary(None), (true, None, Some(30)));
}

fn naive_covers(target: &Target, host: &str, path: &str) -> bool {
    let below = path.strip_prefix(target.path());
    match target.scope {
        Scope::Domain => format!(".{host}").ends_with(&format!(".{}", target.host)),
        _ if host != target.host.as_str() => false,
        Scope::Host => true,
        Scope::Prefix => below.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?'])),
        Scope::Url => below == Some(""),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn adding_and_lifting_agrees_with_a_plain_list(
        steps in vec(("([ab]\\.){0,4}(example|de|co\\.uk)(/[ab]){0,2}", 0..4usize, any::<bool>()), 0..40),
        urls in vec(("([ab]{1,2}\\.){0,5}(example|de|co\\.uk)", "(/[ab]{1,2}){1,3}(\\?a)?"), 20),
    ) {
        let (mut set, mut tally, mut plain) = (EntrySet::default(), Tally::default(), Vec::new());
        for (target, scope, lifts) in steps {
            if lifts && !plain.is_empty() {
                let entry = plain.swap_remove(target.len() % plain.len());
                prop_assert!(set.lift(&entry, &Default::default()));
                tally.subtract(Tally::of(&entry));
            } else {
                let scope = [Scope::Domain, Scope::Host, Scope::Prefix, Scope::Url][scope];
                let entry = removal(&target, Some(scope));
                set.add(&entry, Default::default());
                tally.add(Tally::of(&entry));
                plain.push(entry);
            }
        }
        for (host, path) in urls {
            let expected = plain.iter().any(|entry| naive_covers(&entry.target, &host, &path));
            prop_assert_eq!(status(&set, &format!("{host}{path}"), None).excluded, expected);
        }
        let mut kept: Vec<_> = set.iter().collect();
        kept.sort();
        plain.sort();
        prop_assert_eq!(&kept, &plain);
        let mut recounted = Tally::default();
        plain.iter().for_each(|entry| recounted.add(Tally::of(entry)));
        prop_assert_eq!(tally, recounted);
    }
}

#[test]
fn a_mistyped_ip_address_is_no_domain() {
    for typed in ["192.0.2..", "a.0x..", "a.0x1f.."] {
        assert!(Target::parse(typed, None).is_err(), "{typed}");
    }
}

#[track_caller]
pub fn assert_lazy_reading_agrees(typed: &str) {
    fn parts(url: impl UrlParts) -> (String, String) {
        (url.host_name().into(), url.path_and_query().into())
    }
    assert_eq!(
        LazyUrl::parse(typed).map(parts),
        parse_url(typed).map(parts),
        "{typed:?}"
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_url_reads_the_same_with_its_path_put_off(
        typed in " ?(https?://|HTTP:/|ftp://)?(a\\.example|ü|80|\\[::1]|%2f|[/\\\\@:?#\t .]|/){0,9}",
    ) {
        assert_lazy_reading_agrees(&typed);
    }
}

#[test]
fn a_path_that_is_put_off_still_counts_towards_the_limit() {
    assert_lazy_reading_agrees(&format!("https://a.example/{}", "x".repeat(8192)));
}

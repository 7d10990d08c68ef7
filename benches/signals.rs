//! Reading a page's meta tags, beside a full pass of lol_html. `BOTPORTAL_BENCH_PAGES` names folders of real pages, as `PATH` does.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "support/timing.rs"]
mod timing;

use std::{fs, hint::black_box, path::Path, time::Duration};

use botportal::internals::TagReader;
use lol_html::{HtmlRewriter, Settings, element};
use timing::{duration, quantile, race, row};

const PAGES_PER_SIZE: usize = 200;
const TAG: &str = "<meta name=\"robots\" content=\"index, follow\">";

fn pages_in(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(files) => files
            .flat_map(|file| pages_in(&file.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .filter(|ending| *ending == "html")
                .and_then(|_| fs::read_to_string(path).ok()),
        ),
    }
}

fn full_pass(html: &str) -> usize {
    let mut count = 0;
    let counter = element!("meta[name=robots]", |_| {
        count += 1;
        Ok(())
    });
    let mut parser = HtmlRewriter::new(
        Settings::new()
            .append_element_content_handler(counter)
            .with_strict(false),
        |_: &[u8]| (),
    );
    parser
        .write(html.as_bytes())
        .and_then(|()| parser.end())
        .unwrap();
    count
}

fn main() {
    let folders = std::env::var_os("BOTPORTAL_BENCH_PAGES").expect("set BOTPORTAL_BENCH_PAGES");
    let (mut pages, reader) = (
        Vec::from_iter(std::env::split_paths(&folders).flat_map(|folder| pages_in(&folder))),
        TagReader::for_bots(&["ExampleBot".into()]),
    );
    fastrand::Rng::with_seed(1).shuffle(&mut pages);
    let (selector, ours) = (
        scraper::Selector::parse("meta[name=robots]").unwrap(),
        |html: &str| reader.read(html.as_bytes(), None),
    );
    println!("| Median page | botportal | Peer | Lead |\n|---|--:|---|--:|");
    for sizes in [10..100, 100..2000] {
        for (kind, before) in [
            ("as it is", "\0"),
            ("with a tag at the end of its head", "</head>"),
            ("with a tag at its end", "</body>"),
        ] {
            let chosen = pages
                .iter()
                .filter(|page| sizes.contains(&(page.len() / 1000)))
                .take(PAGES_PER_SIZE);
            let times = Vec::from_iter(chosen.map(|page| {
                let html = page.replacen(before, &format!("{TAG}{before}"), 1);
                let expected = scraper::Html::parse_document(&html)
                    .select(&selector)
                    .count();
                assert_eq!(
                    ours(&html)
                        .iter()
                        .filter(|tag| tag.name == "robots")
                        .count(),
                    expected
                );
                race(
                    Duration::from_micros(200),
                    [&mut || _ = black_box(ours(&html)), &mut || {
                        _ = black_box(full_pass(&html))
                    }],
                )
            }));
            let median = |of: fn(&[f64; 2]) -> f64| quantile(times.iter().map(of), 0.5);
            let (work, peer) = (
                format!("{} to {} KB, {kind}", sizes.start, sizes.end),
                duration(median(|time| time[1])),
            );
            row(
                &work,
                duration(median(|time| time[0])),
                format!("lol_html: {peer}"),
                median(|time| time[1] / time[0]),
            );
        }
    }
}

use std::{collections::BTreeSet, path::Path, process::Command};

use botportal::internals::Host;

use crate::data;

#[test]
#[ignore = "needs BOTPORTAL_TEST_DATA"]
fn registered_domains_are_those_of_the_lists_own_tests() {
    let cases = std::fs::read_to_string(data::path("public-suffix/tests.txt")).unwrap();
    let cases = cases
        .lines()
        .filter(|line| !line.starts_with("//") && !line.starts_with("null"));
    let cases: Vec<_> = cases.filter_map(|line| line.split_once(' ')).collect();
    assert!(cases.len() > 70);
    for (name, expected) in cases {
        let registered = Host::parse(name)
            .ok()
            .and_then(|host| host.registered().map(str::to_owned));
        let expected = (expected != "null").then(|| Host::parse(expected).unwrap().to_string());
        assert_eq!(registered, expected, "{name}");
    }
}

/// The `psl` crate can look a name up, but not list the suffixes below it.
#[test]
#[ignore = "needs cargo"]
fn the_names_above_suffixes_are_those_of_the_psl_crate() {
    let arguments = [
        "metadata",
        "--format-version=1",
        "--locked",
        "--filter-platform=host-tuple",
    ];
    let metadata = Command::new(env!("CARGO"))
        .args(arguments)
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let psl = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "psl")
        .unwrap();
    let rules = Path::new(psl["manifest_path"].as_str().unwrap()).with_file_name("data/rules.txt");
    let rules = std::fs::read_to_string(rules).unwrap();
    let rules = rules.lines().filter_map(|rule| {
        Host::parse(&rule.replace('*', "any"))
            .ok()
            .filter(|_| !rule.starts_with("//"))
    });
    let above = rules.flat_map(|rule| std::iter::successors(rule.parent(), Host::parent));
    let names: BTreeSet<_> = above
        .filter(|name| !name.is_public_suffix())
        .map(|name| format!("{name}\n"))
        .collect();
    let credit = "# Derived from the Public Suffix List (https://publicsuffix.org), under the Mozilla Public License 2.0.\n";
    let (file, expected) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/src/names/above_suffixes.txt"),
        credit.to_owned() + &String::from_iter(names),
    );
    if std::fs::read_to_string(file).unwrap() != expected {
        std::fs::write(file, expected).unwrap();
        panic!("{file} was out of date and has been rewritten; commit it");
    }
}

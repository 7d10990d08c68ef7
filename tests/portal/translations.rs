use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use botportal::{
    crawler::Failure,
    portal::platform::audit::Action,
    robots::{FindingCode, Reason},
};
use strum::VariantArray;

fn text_below(folder: &str) -> String {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let read = |path: &Path| {
        fs::read_to_string(path).unwrap_or_else(|_| text_below(path.to_str().unwrap()))
    };
    entries.map(|entry| read(&entry.unwrap().path())).collect()
}

fn word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter))
        .next()
        .unwrap()
}

/// Each key with its attributes and variables.
fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let (mut messages, mut key) = (BTreeMap::<_, BTreeSet<_>>::new(), String::new());
    for line in text_below(&format!("locales/{language}"))
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        if !word(line).is_empty() {
            key = word(line).to_owned();
        }
        let attribute = line.trim_start().strip_prefix('.').into_iter();
        let parts = attribute
            .chain(line.split('$').skip(1))
            .map(|part| word(part).to_owned());
        messages.entry(key.clone()).or_default().extend(parts);
    }
    messages
}

#[test]
fn every_language_has_the_same_messages_with_the_same_parts() {
    let english = messages("en");
    for language in botportal::portal::platform::i18n::Language::all() {
        let other = messages(language.code());
        for key in english.keys().chain(other.keys()) {
            assert_eq!(english.get(key), other.get(key), "{language}: {key}");
        }
    }
}

#[test]
fn the_code_and_the_translations_name_the_same_keys() {
    let (code, english) = (text_below("src") + &text_below("templates"), messages("en"));
    for call in ["Message::new(\"", ".t(\""] {
        for key in code.split(call).skip(1).map(word) {
            assert!(english.contains_key(key), "no translation for {key}");
        }
    }
    // These take their keys as arguments, after so many other texts.
    for (call, others) in [
        ("ui::columns(", 0),
        ("ui::shown_once(", 0),
        ("ui::select(", 1),
        ("done(&page, ", 0),
    ] {
        assert!(code.contains(call), "{call}");
        for rest in code.split(call).skip(1) {
            let arguments = rest.split(')').next().unwrap();
            for key in arguments.split('"').skip(1).step_by(2).skip(others) {
                assert!(english.contains_key(key), "no translation for {key}");
            }
        }
    }
    for key in english.keys() {
        let in_family = key
            .rsplit_once('-')
            .is_some_and(|(family, _)| code.contains(&format!("variant(\"{family}\"")));
        assert!(
            in_family || code.contains(&format!("\"{key}\"")),
            "{key} is never used"
        );
    }
}

#[test]
fn every_variant_has_its_message() {
    fn keys<V: VariantArray + Copy + Into<&'static str>>(family: &str) -> Vec<String> {
        V::VARIANTS
            .iter()
            .map(|variant| format!("{family}-{}", (*variant).into()))
            .collect()
    }
    let english = messages("en");
    let families = [
        keys::<Failure>("failure"),
        keys::<Reason>("reason"),
        keys::<Action>("action"),
        keys::<FindingCode>("finding"),
    ];
    for key in families.concat() {
        assert!(english.contains_key(&key), "no translation for {key}");
    }
    assert!(
        keys::<FindingCode>("finding")
            .iter()
            .all(|key| english[key].contains("fix"))
    );
}

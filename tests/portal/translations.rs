use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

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
    for language in botportal::internals::Language::all() {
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

/// Each family of messages, with the file and name of an enum that it is used for, and the variants that are never shown.
const FAMILIES: &str = "
action portal/platform/audit.rs Action
check-url-error names/mod.rs NameError
choice portal/claims/pages/request/answers.rs Pages
choice portal/claims/terms/mod.rs Kind
conversation portal/inbox/store.rs ConversationState
conversation portal/inbox/store.rs View in all
covers exclusions/target.rs Scope
doubt portal/bots/visits.rs Doubt
failure crawler/failure.rs Failure
family signals/table.rs Family
finding robots/findings.rs FindingCode
signal-place signals/permissions.rs Source list
topic portal/bots/changes.rs Topic
use signals/uses.rs Use
import-refusal exclusions/import/mod.rs Refusal
import-skip exclusions/import/mod.rs SkipReason
mail portal/platform/outbox/mod.rs MailState
name-error names/mod.rs NameError
proof portal/claims/finding.rs ProofFinding
question portal/claims/pages/request/steps.rs Step start check
reason robots/verdict.rs Reason
request portal/claims/store/requests.rs RequestState
reverse portal/bots/reverse_dns.rs Outcome
role portal/auth/staff.rs StaffRole
role portal/auth/tokens.rs TokenRole
scope exclusions/target.rs Scope
severity robots/findings.rs Severity
source exclusions/provenance.rs Source
standing portal/bots/addresses.rs Standing
still-applies portal/claims/outcome.rs Obstacle
suggest-error robots/edit/mod.rs EditError
target exclusions/typed.rs Mistake
terms portal/claims/terms/mod.rs Kind
wish-outside exclusions/target.rs Scope prefix url
actor portal/admin/audit_page.rs NamedActor
audit portal/admin/audit_page.rs Keyword
";

/// In snake case. They are read from the source, since most of these enums are private to their area.
fn variants(file: &str, name: &str) -> Vec<String> {
    let source =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(file)).unwrap();
    let (_, rest) = source.split_once(&format!("enum {name} {{\n")).expect(name);
    let lines = rest.lines().take_while(|line| *line != "}");
    let names = lines
        .map(|line| word(line.trim_start()))
        .filter(|name| name.starts_with(char::is_uppercase));
    let capital = regex::Regex::new(r"\B[A-Z]").unwrap();
    names
        .map(|name| capital.replace_all(name, "_$0").to_lowercase())
        .collect()
}

#[test]
fn every_variant_has_its_message() {
    let (english, mut covered) = (messages("en"), BTreeSet::new());
    for row in FAMILIES.trim().lines() {
        let [family, file, name, never_shown @ ..] = &Vec::from_iter(row.split(' '))[..] else {
            panic!("{row}");
        };
        let variants = variants(file, name);
        assert!(variants.len() > never_shown.len(), "{row}");
        for variant in variants
            .iter()
            .filter(|variant| !never_shown.contains(&variant.as_str()))
        {
            let key = format!("{family}-{variant}");
            let parts = english
                .get(&key)
                .unwrap_or_else(|| panic!("no translation for {key}"));
            assert!(
                *family != "finding" || parts.contains("fix"),
                "{key} has no fix"
            );
        }
        covered.insert(*family);
    }
    let code = text_below("src") + &text_below("templates");
    assert_eq!(
        covered,
        code.split("variant(\"").skip(1).map(word).collect()
    );
}

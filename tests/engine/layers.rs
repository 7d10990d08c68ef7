use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// From the bottom up.
const LAYERS: &str = "names duration.rs robots signals profile exclusions pacing crawler i18n.rs error.rs sidecar portal/platform \
    portal/auth portal/web portal/bots portal/entries portal/fleet portal/checker portal/claims portal/inbox \
    portal/admin portal/app cli";

/// The same for the parts of `claims`.
const CLAIMS: &str = "finding.rs method.rs applicant.rs record.rs terms outcome.rs store erasing.rs rounds.rs \
    dns_proof.rs file_proof.rs in_force.rs progress.rs mail.rs address.rs other_claims.rs carrying_out.rs looking.rs \
    waiting.rs requests.rs application.rs api.rs pages area.rs";

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(files) => files
            .flat_map(|file| sources(&file.unwrap().path()))
            .collect(),
        Err(_) => vec![fs::read_to_string(path).unwrap()],
    }
}

/// The words of each `use`, and of each path that starts at the crate's root.
fn imported_names(source: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_use = |(at, _): &(usize, &str)| {
        ["", "pub ", "pub(super) ", "pub(crate) "]
            .contains(&source[..*at].rsplit('\n').next().unwrap().trim_start())
    };
    let uses = source
        .match_indices("use ")
        .filter(is_use)
        .filter_map(|(at, _)| source[at..].split(';').next())
        .filter(|import| {
            ["crate::", "super::"]
                .iter()
                .any(|root| import.contains(root))
        });
    let paths = source.split("crate::").skip(1).filter_map(|rest| {
        rest.split(|letter| !is_in_name(letter) && letter != ':')
            .next()
    });
    uses.chain(paths)
        .flat_map(|path| path.split(move |letter| !is_in_name(letter)))
        .collect()
}

fn assert_imports_point_down(folder: &Path, layers: &str) {
    let layers: Vec<_> = layers.split(' ').collect();
    for (height, layer) in layers.iter().enumerate() {
        for source in sources(&folder.join(layer)) {
            let code = source.split("#[cfg(test)]").next().unwrap();
            for higher in &layers[height + 1..] {
                let name = higher.trim_start_matches("portal/").trim_end_matches(".rs");
                let is_its_own = code.contains(&format!("mod {name};"));
                assert!(
                    is_its_own || !imported_names(code).contains(&name),
                    "{layer} imports {higher}:\n{code:.300}"
                );
            }
        }
    }
}

#[test]
fn imports_point_down() {
    assert_imports_point_down(&source_folder(), LAYERS);
}

#[test]
fn claims_have_no_circle_of_imports() {
    assert_imports_point_down(&source_folder().join("portal/claims"), CLAIMS);
}

#[test]
fn each_table_belongs_to_one_area() {
    let schema = sources(&source_folder().join("../migrations/sqlite")).concat();
    let named = regex::Regex::new(r"(?:FROM|JOIN|INTO|UPDATE)\s+(\w+)").unwrap();
    let mut users = BTreeMap::<_, BTreeSet<_>>::new();
    for area in LAYERS.split(' ') {
        for found in named.captures_iter(&sources(&source_folder().join(area)).concat()) {
            if schema.contains(&format!("CREATE TABLE {} ", &found[1])) {
                users.entry(found[1].to_owned()).or_default().insert(area);
            }
        }
    }
    assert_eq!(users["purges"], ["portal/fleet"].into());
    users.retain(|_, areas| areas.len() > 1);
    assert!(users.is_empty(), "{users:?}");
}

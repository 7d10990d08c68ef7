use std::{fs, path::Path};

/// From the bottom up.
const LAYERS: &str = "names duration.rs robots profile exclusions crawler portal/platform portal/auth portal/web \
    portal/bots portal/entries portal/checker portal/claims portal/inbox portal/admin portal/app cli";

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
        .filter_map(|(at, _)| source[at..].split(';').next());
    let paths = source.split("crate::").skip(1).filter_map(|rest| {
        rest.split(|letter| !is_in_name(letter) && letter != ':')
            .next()
    });
    uses.chain(paths)
        .flat_map(|path| path.split(move |letter| !is_in_name(letter)))
        .collect()
}

#[test]
fn imports_point_down() {
    let layers: Vec<_> = LAYERS.split(' ').collect();
    for (height, layer) in layers.iter().enumerate() {
        for source in sources(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("src")
                .join(layer),
        ) {
            let code = source.split("#[cfg(test)]").next().unwrap();
            for higher in &layers[height + 1..] {
                let name = higher.trim_start_matches("portal/").trim_end_matches(".rs");
                assert!(
                    !imported_names(code).contains(&name),
                    "{layer} imports {higher}:\n{code:.300}"
                );
            }
        }
    }
}

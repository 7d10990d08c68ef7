//! Merges files and variables, and remembers which of them named a key.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use config::{Config, File, FileFormat};
use serde::de::DeserializeOwned;

use super::Fault;

const EXAMPLE_PROFILE: &str = include_str!("../../../../profiles/example.toml");
const LIST_KEYS: [&str; 4] = [
    "server.trusted_proxies",
    "network.resolvers",
    "network.allow",
    "operator.addresses",
];

struct Source {
    name: String,
    folder: PathBuf,
    values: Config,
}

/// In rising order of precedence.
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn read(
        files: &[PathBuf],
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> anyhow::Result<Self> {
        let mut sources = Vec::new();
        for file in files {
            let name = file.display().to_string();
            let text =
                std::fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?;
            let folder = file.parent().unwrap_or(Path::new(""));
            sources.push(Source::toml(name, folder, &text)?);
        }
        if !sources
            .iter()
            .any(|source| source.has("operator") || source.has("bots"))
        {
            let example =
                Source::toml("the example profile".into(), Path::new(""), EXAMPLE_PROFILE);
            sources.insert(0, example?);
        }
        for (name, value) in variables {
            if name.starts_with("BOTPORTAL_") && name.contains("__") {
                sources.push(Source::variable(name, value)?);
            }
        }
        Ok(Self(sources))
    }

    pub fn merged<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let layers = self.0.iter().map(|source| source.values.clone());
        let merged = layers
            .fold(Config::builder(), |all, layer| all.add_source(layer))
            .build();
        let merged = merged.map_err(|error| (String::new(), error.to_string()))?;
        let mut unknown = None;
        let mut note = |path: serde_ignored::Path<'_>| _ = unknown.get_or_insert(key_of(&path));
        let read =
            serde_path_to_error::deserialize(serde_ignored::Deserializer::new(merged, &mut note));
        // An unknown key is reported first, because a misspelt key often also causes an error about a missing key.
        if let Some(key) = unknown {
            return Err((key, "unknown key".into()));
        }
        read.map_err(|error| (error.path().to_string(), problem_of(error.into_inner())))
    }

    /// The folder that a relative path under this key resolves against.
    pub fn folder_of(&self, key: &str) -> &Path {
        self.source_of(key)
            .map_or(Path::new(""), |source| &source.folder)
    }

    pub fn blame(&self, key: &str, problem: &str) -> anyhow::Error {
        let name = self
            .source_of(key)
            .map_or("the settings", |source| &source.name);
        anyhow!("{name}: {key}: {problem}")
    }

    fn source_of(&self, key: &str) -> Option<&Source> {
        self.0.iter().rev().find(|source| source.has(key))
    }
}

impl Source {
    fn toml(name: String, folder: &Path, text: &str) -> anyhow::Result<Self> {
        let values = Config::builder()
            .add_source(File::from_str(text, FileFormat::Toml))
            .build();
        // The error quotes the faulty line, which may hold a password.
        let without_urls = |error: String| {
            error
                .lines()
                .filter(|line| !line.contains("://"))
                .collect::<Vec<_>>()
                .join("\n")
        };
        Ok(Self {
            values: values
                .map_err(|error| anyhow!("{name}: {}", without_urls(error.to_string())))?,
            folder: folder.to_owned(),
            name,
        })
    }

    /// A list is separated by commas, or written as in TOML.
    fn variable(name: String, value: String) -> anyhow::Result<Self> {
        let key = name["BOTPORTAL_".len()..]
            .to_ascii_lowercase()
            .replace("__", ".");
        let values = if LIST_KEYS.contains(&key.as_str()) {
            if value.starts_with("[\"") || value == "[]" {
                return Self::toml(name, Path::new(""), &format!("{key} = {value}"));
            }
            let items: Vec<_> = value
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .collect();
            Config::builder().set_override(&key, items)
        } else {
            Config::builder().set_override(&key, value)
        };
        let values = values.and_then(|values| values.build());
        Ok(Self {
            values: values.map_err(|error| anyhow!("{name}: {error}"))?,
            folder: PathBuf::new(),
            name,
        })
    }

    fn has(&self, key: &str) -> bool {
        self.values.get::<config::Value>(key).is_ok()
    }
}

fn key_of(path: &serde_ignored::Path<'_>) -> String {
    use serde_ignored::Path::*;
    match path {
        Root => String::new(),
        Seq { parent, index } => format!("{}[{index}]", key_of(parent)),
        Map { parent: Root, key } => key.clone(),
        Map { parent, key } => format!("{}.{key}", key_of(parent)),
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => key_of(parent),
    }
}

/// The error without the key, which the caller names.
fn problem_of(error: config::ConfigError) -> String {
    match error {
        config::ConfigError::At { error, .. } => problem_of(*error),
        config::ConfigError::Type {
            unexpected,
            expected,
            ..
        } => {
            format!("expected {expected}, found {unexpected}")
        }
        other => other.to_string(),
    }
}

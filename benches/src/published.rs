//! The published crates that `benches/crates.toml` lists, and scratch copies of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::{Table, Value};
use walkdir::WalkDir;

use crate::cargo;

/// One listed crate.
#[derive(Deserialize)]
pub struct Published {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// Its exact version.
    pub version: String,
    /// Its integration tests that a build with the default features leaves empty or out.
    #[serde(default)]
    unbuilt: Vec<String>,
    /// Whether its lints are no more than warnings, as they are for a dependency.
    #[serde(default)]
    caps_lints: bool,
}

/// The listed crates with these names, or all of them if there is no name.
pub fn crates(names: &[String]) -> Result<Vec<Published>> {
    let mut all: BTreeMap<String, Published> = toml::from_str(include_str!("../crates.toml"))?;
    for name in names {
        ensure!(all.contains_key(name), "benches/crates.toml does not list {name}");
    }
    all.retain(|name, _| names.is_empty() || names.contains(name));
    Ok(all.into_iter().map(|(name, listed)| Published { name, ..listed }).collect())
}

/// The files of a crate, made into a workspace of its own that has only the library and its tests.
pub struct Files {
    /// The content of each file but the manifest, by its path in the package.
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// The manifest.
    pub manifest: Table,
}

/// Which tests a copy has, beside its doctests.
#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    /// Those in the library.
    Unit,
    /// The integration tests too.
    All,
}

impl Published {
    /// Gets the crate with Cargo. Only those dev-dependencies stay that its library or its `tests` name, which spares
    /// their builds.
    pub fn fetch(&self, scratch: &Path, tests: Tests) -> Result<Files> {
        let root = cargo::fetch(&self.name, &self.version, scratch)?;
        let mut contents = BTreeMap::new();
        for entry in WalkDir::new(&root) {
            let path = entry?.into_path();
            if path.is_file() {
                contents.insert(path.strip_prefix(&root)?.to_owned(), fs::read(&path)?);
            }
        }
        contents.remove(Path::new("Cargo.lock"));
        if self.caps_lints {
            let config = r#"build = { rustflags = ["--cap-lints=warn"], rustdocflags = ["--cap-lints=warn"] }"#;
            contents.insert(".cargo/config.toml".into(), config.into());
        }
        let manifest = contents.remove(Path::new("Cargo.toml")).context("the crate has no manifest")?;
        let mut manifest: Table = toml::from_slice(&manifest)?;
        let is_kept = |name: &str| tests == Tests::All && !self.unbuilt.iter().any(|own| own == name);
        if let Some(Value::Array(all)) = manifest.get_mut("test") {
            all.retain(|test| test.get("name").and_then(Value::as_str).is_some_and(is_kept));
        }
        let is_built = |file: &Path| {
            file.starts_with("src")
                || file.starts_with("tests") && file.file_stem().is_some_and(|own| is_kept(&own.to_string_lossy()))
        };
        let code = contents.iter().filter(|(file, _)| is_built(file));
        let code: String = code.map(|(_, content)| String::from_utf8_lossy(content)).collect();
        Ok(Files { manifest: trimmed(manifest, &code), contents })
    }

    /// The folder for a copy.
    pub fn folder(&self, scratch: &Path) -> PathBuf {
        scratch.join(format!("{}-{}", self.name, self.version))
    }
}

impl Files {
    /// Writes them into `folder`, in place of all that it holds.
    pub fn write(&self, folder: &Path) -> Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        self.contents.iter().try_for_each(|(file, content)| cargo::write(&folder.join(file), content))?;
        cargo::write(&folder.join("Cargo.toml"), self.manifest.to_string())?;
        // Starting from logicov's own lock file gives every crate the same build of it.
        fs::copy(cargo::logicov_root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(())
    }
}

fn trimmed(mut manifest: Table, code: &str) -> Table {
    for key in ["dev_dependencies", "bin", "bench", "example"] {
        manifest.remove(key);
    }
    let targets = manifest.get_mut("target").and_then(Value::as_table_mut).into_iter().flatten();
    for target in targets.filter_map(|(_, target)| target.as_table_mut()) {
        target.remove("dev-dependencies");
    }
    let is_named = |name: &str| [format!("{name}::"), format!("crate {name};")].iter().any(|own| code.contains(own));
    if let Some(Value::Table(own)) = manifest.get_mut("dev-dependencies") {
        own.retain(|name, _| is_named(&name.replace('-', "_")));
    }
    // The search counts its work, so optimising it changes only how long it takes.
    manifest.extend(toml::toml! {
        [workspace]
        [profile.dev]
        debug = false
        package.logicov.opt-level = 1
        package.logicov-core.opt-level = 1
        package.logicov-analysis.opt-level = 1
    });
    manifest
}

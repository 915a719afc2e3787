//! A package of one generated file.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::cargo;

/// A package whose library is generated.
pub struct Scratch {
    /// The folder of its manifest.
    pub package: PathBuf,
    /// Its target folder.
    pub target: PathBuf,
}

impl Scratch {
    /// Writes the package `name`, with these dev-dependencies: `logicov`, `proptest` or `rstest`.
    pub fn new(name: &str, dependencies: &[&str], source: &str) -> Result<Self> {
        let root = cargo::logicov_root().display().to_string();
        let mut known = toml::toml! {
            logicov = { path = root }
            proptest = "=1.12.0"
            rstest = "=0.29.1"
        };
        known.retain(|name, _| dependencies.contains(&name));
        let mut manifest = toml::toml! {
            [workspace]
            [package]
            name = name
            edition = "2024"
        };
        manifest.insert("dev-dependencies".to_owned(), known.into());
        let folder = cargo::scratch("scratch")?;
        let scratch = Self { package: folder.join(name), target: folder.join("target") };
        cargo::write(&scratch.package.join("Cargo.toml"), manifest.to_string())?;
        cargo::write(&scratch.package.join("src/lib.rs"), source)?;
        // Starting from logicov's own lock file gives every package the same build of it.
        fs::copy(cargo::logicov_root().join("Cargo.lock"), scratch.package.join("Cargo.lock"))?;
        Ok(scratch)
    }

    /// Makes logicov come from the last commit of this repository, which Cargo builds as it does a published crate.
    pub fn use_git(&self) -> Result<()> {
        let path = self.package.join("Cargo.toml");
        let mut manifest: toml::Value = toml::from_str(&fs::read_to_string(&path)?)?;
        let url = format!("file://{}", cargo::logicov_root().display());
        manifest["dev-dependencies"]["logicov"] = toml::toml!(git = url).into();
        cargo::write(&path, toml::to_string(&manifest)?)
    }

    /// Builds the tests, and returns their program.
    pub fn build(&self) -> Result<PathBuf> {
        cargo::build_tests(&self.package, &self.target)?.program()
    }
}

//! Making logicov a dev-dependency of a package.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_metadata::{DependencyKind, Package};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::edits::line_ending;
use super::worktree::read;
use crate::advice::FEATURES;

/// Where logicov comes from, for a package that does not depend on it yet.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Source {
    /// Depend on the logicov in this folder [default: the workspace's, or the one that this command was built from]
    #[arg(long, value_name = "DIR")]
    logicov_path: Option<PathBuf>,
    /// Depend on the logicov in this git repository
    #[arg(long, value_name = "URL")]
    logicov_git: Option<String>,
}

/// A manifest with the dependency.
pub struct Dependency {
    pub manifest: PathBuf,
    pub text: String,
    /// The package and its new entry, for the user to read.
    pub line: String,
}

impl Source {
    /// The manifest of `package` with logicov, unless its tests have that already. `root` is the workspace's folder.
    pub fn added_to(&self, package: &Package, root: &Path) -> Result<Option<Dependency>> {
        let is_usable = |own: &&cargo_metadata::Dependency| {
            own.name == "logicov" && own.kind != DependencyKind::Build && !own.optional && own.target.is_none()
        };
        match package.dependencies.iter().find(is_usable).map(|own| &own.rename) {
            Some(Some(name)) => bail!(
                "`{}` knows logicov as `{name}`, but `add` writes `logicov`\n\n\
                help: remove the rename from Cargo.toml, or paste what `cargo logicov scan` shows, with `{name}::` for `logicov::` and `crate = {name}`",
                package.name
            ),
            Some(None) => return Ok(None),
            None => {}
        }
        let manifest = package.manifest_path.canonicalize()?;
        let mut entry = self.entry(&manifest.with_file_name(""), root)?;
        let features = Self::features_for(package);
        if !features.is_empty() {
            entry.insert("features", Value::from_iter(features));
            entry.fmt();
        }
        let line = format!("{}: logicov = {entry}", package.name);
        let text =
            with_entry(&read(&manifest)?, entry).with_context(|| format!("cannot edit {}", manifest.display()))?;
        Ok(Some(Dependency { manifest, text, line }))
    }

    /// The folder of logicov's source.
    fn folder(&self) -> PathBuf {
        self.logicov_path.clone().unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(""))
    }

    /// The features of logicov that give values for the types of a crate that `package` depends on.
    fn features_for(package: &Package) -> Vec<&'static str> {
        let is_used = |name: &&str| {
            package.dependencies.iter().any(|own| own.name == *name && own.kind == DependencyKind::Normal)
        };
        FEATURES.into_iter().chain(["arbitrary"]).filter(is_used).collect()
    }

    /// The value of the dependency for the package in `home`.
    fn entry(&self, home: &Path, root: &Path) -> Result<InlineTable> {
        let workspace: DocumentMut = read(&root.join("Cargo.toml"))?.trim_start_matches('\u{feff}').parse()?;
        let shared = workspace.get("workspace").and_then(|own| own.get("dependencies")?.get("logicov"));
        let (key, value): (_, Value) = match (&self.logicov_git, &self.logicov_path) {
            (Some(url), _) => ("git", url.into()),
            (None, None) if shared.is_some() => ("workspace", true.into()),
            (None, _) => {
                let folder = self.folder();
                let is_logicov = |folder: &PathBuf| folder.join("logicov-macros").is_dir();
                let Some(whole) = folder.canonicalize().ok().filter(is_logicov) else {
                    bail!(
                        "there is no logicov in {}\n\nhelp: name a clone with `--logicov-path`, or a repository with `--logicov-git`",
                        folder.display()
                    );
                };
                let path = if folder.is_relative() { relative(&whole, home) } else { whole };
                ("path", path.to_str().context("the path of logicov is not UTF-8")?.into())
            }
        };
        Ok(InlineTable::from_iter([(key, value)]))
    }
}

/// The way to `path` from the folder `base`.
fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

/// `manifest` with `entry` for logicov. Each line that was there keeps its ending, which toml_edit would change.
fn with_entry(manifest: &str, entry: InlineTable) -> Result<String> {
    let body = manifest.trim_start_matches('\u{feff}');
    let mut document: DocumentMut = body.parse()?;
    let key = if document.contains_key("dev_dependencies") { "dev_dependencies" } else { "dev-dependencies" };
    let table = document.entry(key).or_insert(Item::Table(Table::new()));
    table.as_table_like_mut().context("its dev-dependencies are no table")?.insert("logicov", toml_edit::value(entry));

    let (mut text, mut old) =
        (manifest[..manifest.len() - body.len()].to_owned(), body.split_inclusive('\n').peekable());
    for line in document.to_string().lines() {
        match old.next_if(|own| own.trim_end_matches(['\r', '\n']) == line) {
            Some(kept) if kept.ends_with('\n') => text += kept,
            _ => text.extend([line, line_ending(body, 0)]),
        }
    }
    Ok(text)
}

#[test]
fn a_manifest_keeps_its_comments_line_endings_and_mark() {
    let added = |manifest| with_entry(manifest, InlineTable::from_iter([("git", "u")])).unwrap();
    assert_eq!(
        added("\u{feff}[package] # p\r\nname='a'\n"),
        "\u{feff}[package] # p\r\nname='a'\n\r\n[dev-dependencies]\r\nlogicov = { git = \"u\" }\r\n"
    );
    assert_eq!(
        added("[dev-dependencies]\nz  = '1' # z\n\n[features]\n"),
        "[dev-dependencies]\nz  = '1' # z\nlogicov = { git = \"u\" }\n\n[features]\n"
    );
}

//! A published crate, and a scratch copy of it with attributes added.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use logicov_benches::cargo::{self, Build};
use proc_macro2::LineColumn;
use toml::{Table, Value};

use crate::source::Index;

/// Text to add to a file. It has no line break, so that every line keeps its number.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Insertion {
    file: PathBuf,
    at: LineColumn,
    text: String,
}

impl Insertion {
    pub fn new(file: &Path, at: LineColumn, text: &str) -> Self {
        Self { file: file.to_owned(), at, text: text.replace('\n', " ") + " " }
    }
}

pub struct Package {
    pub index: Index,
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// There is only one: Cargo would take one copy's build for another's, since they share a target folder.
    copy: PathBuf,
    target: PathBuf,
}

impl Package {
    pub fn fetch(name: &str, version: &str, scratch: &Path) -> Result<Self> {
        let mut files = BTreeMap::new();
        read_tree(&cargo::fetch(name, version, scratch)?, Path::new(""), &mut files)?;
        files.remove(Path::new("Cargo.lock"));
        let manifest = files.get_mut(Path::new("Cargo.toml")).context("the crate has no manifest")?;
        let original: Table = toml::from_slice(manifest)?;
        let root = PathBuf::from(original.get("lib").and_then(|lib| lib.get("path")?.as_str()).unwrap_or("src/lib.rs"));
        let edition = original.get("package").and_then(|package| package.get("edition")?.as_str());
        let needs_extern_crate = edition.is_none_or(|edition| edition == "2015");
        *manifest = scratch_manifest(original).to_string().into_bytes();
        if needs_extern_crate {
            files.entry(root.clone()).or_default().extend(b"\n#[cfg(test)]\nextern crate logicov;\n");
        }

        let mut index = Index::default();
        for (file, content) in &files {
            if let Some(module) = module_of(file, &root)
                && let Ok(parsed) = syn::parse_file(&String::from_utf8_lossy(content))
            {
                index.add(file, &module, &parsed.items);
            }
        }
        Ok(Self { index, files, copy: scratch.join(format!("{name}-{version}")), target: scratch.join("target") })
    }

    /// Builds the tests of the copy, with these insertions and without the crate's own tests.
    pub fn build<'a>(&self, insertions: impl Iterator<Item = &'a Insertion>) -> Result<Build> {
        let disabled = self.index.tests.iter().map(|test| Insertion::new(&test.file, test.start, "#[cfg(any())]"));
        let insertions: BTreeSet<Insertion> = insertions.cloned().chain(disabled).collect();
        let folder = &self.copy;
        for (file, content) in &self.files {
            let own: Vec<_> = insertions.iter().filter(|insertion| insertion.file == *file).collect();
            match own[..] {
                [] => cargo::write(&folder.join(file), content)?,
                _ => cargo::write(&folder.join(file), insert(&String::from_utf8_lossy(content), &own))?,
            }
        }
        // Starting from logicov's own lock file gives every crate the same build of it.
        if !folder.join("Cargo.lock").exists() {
            fs::copy(cargo::logicov_root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        }
        cargo::build_tests(folder, &self.target)
    }
}

fn read_tree(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let path = folder.join(entry?.file_name());
        if root.join(&path).is_dir() {
            read_tree(root, &path, files)?;
        } else {
            files.insert(path.clone(), fs::read(root.join(path))?);
        }
    }
    Ok(())
}

/// The module that a file of the library holds, by the usual layout.
fn module_of(file: &Path, root: &Path) -> Option<Vec<String>> {
    let inside = file.strip_prefix(root.parent()?).ok().filter(|_| file.extension().is_some_and(|end| end == "rs"))?;
    let mut module: Vec<String> = inside.with_extension("").iter().map(|name| name.display().to_string()).collect();
    module.pop_if(|last| last == "mod" || file == root);
    Some(module)
}

/// `manifest` with logicov as its only dev-dependency, as a workspace of its own.
fn scratch_manifest(mut manifest: Table) -> Table {
    for key in ["dev_dependencies", "bin", "test", "bench", "example"] {
        manifest.remove(key);
    }
    let targets = manifest.get_mut("target").and_then(Value::as_table_mut).into_iter().flatten();
    for target in targets.filter_map(|(_, target)| target.as_table_mut()) {
        target.remove("dev-dependencies");
    }
    if let Some(lib) = manifest.get_mut("lib").and_then(Value::as_table_mut) {
        lib.remove("harness");
    }
    let root = cargo::logicov_root().display().to_string();
    manifest.extend(toml::toml! {
        [workspace]
        [dev-dependencies]
        logicov = { path = root }
        [profile.dev]
        debug = false
    });
    manifest
}

/// `insertions` are in the order of the text.
fn insert(text: &str, insertions: &[&Insertion]) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    for Insertion { at, text, .. } in insertions.iter().rev() {
        let line = &mut lines[at.line - 1];
        line.insert_str(line.char_indices().nth(at.column).map_or(line.len(), |(offset, _)| offset), text);
    }
    lines.concat()
}

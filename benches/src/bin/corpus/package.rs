//! A published crate, and a scratch copy of it with attributes added.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use logicov_benches::cargo::{self, Build};
use proc_macro2::LineColumn;
use toml::{Table, Value};
use walkdir::WalkDir;

use crate::items::Items;
use crate::types::Types;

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

/// Which tests a copy is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    Generated,
    Own,
}

pub struct Package {
    pub items: Items,
    pub types: Types,
    /// The file of the library's top module.
    root: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// There is only one: Cargo would take one copy's build for another's, since they share a target folder.
    pub copy: PathBuf,
    pub target: PathBuf,
}

impl Package {
    pub fn fetch(name: &str, version: &str, scratch: &Path, tests: Tests) -> Result<Self> {
        let mut files = read_tree(&cargo::fetch(name, version, scratch)?)?;
        files.remove(Path::new("Cargo.lock"));
        let library = files.iter().filter(|(file, _)| file.starts_with("src"));
        let library: String = library.map(|(_, content)| String::from_utf8_lossy(content)).collect();
        let manifest = files.get_mut(Path::new("Cargo.toml")).context("the crate has no manifest")?;
        let original: Table = toml::from_slice(manifest)?;
        let root = PathBuf::from(original.get("lib").and_then(|lib| lib.get("path")?.as_str()).unwrap_or("src/lib.rs"));
        let edition = original.get("package").and_then(|package| package.get("edition")?.as_str());
        let needs_extern_crate = edition.is_none_or(|edition| edition == "2015");
        *manifest = scratch_manifest(original, tests, &library).to_string().into_bytes();
        if needs_extern_crate {
            files.entry(root.clone()).or_default().extend(b"\n#[cfg(test)]\nextern crate logicov;\n");
        }

        let (copy, target) = (scratch.join(format!("{name}-{version}")), scratch.join("target"));
        let package = Self { items: Items::default(), types: Types::default(), root, files, copy, target };
        let with_module = |(file, parsed)| (file, module_of(file, &package.root).unwrap_or_default(), parsed);
        let sources: Vec<_> = package.sources().map(with_module).collect();
        let mut items = Items::default();
        sources.iter().for_each(|(file, module, parsed)| items.add(file, module, &parsed.items));
        let types = Types::new(sources.iter().map(|(file, module, parsed)| (*file, &module[..], parsed)));
        Ok(Self { items, types, ..package })
    }

    /// The files of the library.
    pub fn sources(&self) -> impl Iterator<Item = (&Path, syn::File)> {
        let own = self.files.iter().filter(|(file, _)| module_of(file, &self.root).is_some());
        own.filter_map(|(file, content)| Some((&**file, syn::parse_file(&String::from_utf8_lossy(content)).ok()?)))
    }

    /// Builds the tests of the copy, with these insertions and without the crate's own tests.
    pub fn build<'a>(&self, insertions: impl Iterator<Item = &'a Insertion>) -> Result<Build> {
        let disabled = self.items.tests.iter().map(|test| Insertion::new(&test.file, test.start, "#[cfg(any())]"));
        self.write(&insertions.cloned().chain(disabled).collect())?;
        cargo::build_tests(&self.copy, &self.target)
    }

    /// Writes the copy, with these insertions.
    pub fn write(&self, insertions: &BTreeSet<Insertion>) -> Result<()> {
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
        Ok(())
    }
}

/// The content of each file under `root`, by its path from there.
fn read_tree(root: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(root) {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(path.strip_prefix(root)?.to_owned(), fs::read(&path)?);
        }
    }
    Ok(files)
}

/// The module that a file of the library holds, by the usual layout.
fn module_of(file: &Path, root: &Path) -> Option<Vec<String>> {
    let inside = file.strip_prefix(root.parent()?).ok().filter(|_| file.extension().is_some_and(|end| end == "rs"))?;
    let mut module: Vec<String> = inside.with_extension("").iter().map(|name| name.display().to_string()).collect();
    module.pop_if(|last| last == "mod" || file == root);
    Some(module)
}

/// `manifest` as a workspace of its own that depends on logicov. For the crate's own tests, it keeps
/// the dev-dependencies that the source of its `library` names.
fn scratch_manifest(mut manifest: Table, tests: Tests, library: &str) -> Table {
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
    let is_named = |name: &str| [format!("{name}::"), format!("crate {name};")].iter().any(|own| library.contains(own));
    if let Some(Value::Table(own)) = manifest.get_mut("dev-dependencies") {
        own.retain(|name, _| tests == Tests::Own && is_named(&name.replace('-', "_")));
    }
    let [root, in_place] = ["", "benches/in-place"].map(|path| cargo::logicov_root().join(path).display().to_string());
    let (kind, added) = match tests {
        Tests::Generated => ("dev-dependencies", toml::toml! { logicov = { path = root } }),
        Tests::Own => {
            ("dependencies", toml::toml! { logicov = { path = root } logicov-in-place = { path = in_place } })
        }
    };
    if let Value::Table(own) = manifest.entry(kind).or_insert(Table::new().into()) {
        own.extend(added);
    }
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.insert("autotests".to_owned(), (tests == Tests::Own).into());
    }
    manifest.extend(toml::toml! {
        [workspace]
        [profile.dev]
        debug = false
    });
    manifest
}

/// `text` with `insertions`, which are in the order of their places.
fn insert(text: &str, insertions: &[&Insertion]) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    for Insertion { at, text, .. } in insertions.iter().rev() {
        let line = &mut lines[at.line - 1];
        line.insert_str(line.char_indices().nth(at.column).map_or(line.len(), |(offset, _)| offset), text);
    }
    lines.concat()
}

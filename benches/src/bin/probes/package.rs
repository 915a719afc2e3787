//! A published crate, and a scratch copy of it with attributes added.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use logicov_benches::cargo;
use logicov_benches::published::{Files, Published};
use proc_macro2::LineColumn;
use toml::{Table, Value};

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
    files: Files,
    /// There is only one: Cargo would take one copy's build for another's, since they share a target folder.
    pub copy: PathBuf,
    pub target: PathBuf,
}

impl Package {
    pub fn fetch(published: &Published, scratch: &Path) -> Result<Self> {
        let mut files = published.fetch(scratch)?;
        let [root, in_place] =
            ["", "benches/in-place"].map(|path| cargo::logicov_root().join(path).display().to_string());
        if let Value::Table(own) = files.manifest.entry("dependencies").or_insert(Table::new().into()) {
            own.extend(toml::toml! { logicov = { path = root } logicov-in-place = { path = in_place } });
        }
        if let Some(Value::Table(package)) = files.manifest.get_mut("package") {
            package.insert("autotests".to_owned(), true.into());
            if package.get("edition").and_then(Value::as_str).is_none_or(|edition| edition == "2015") {
                let added = b"\nextern crate logicov;\nextern crate logicov_in_place;\n";
                files.contents.entry("src/lib.rs".into()).or_default().extend(added);
            }
        }
        let copy = published.folder(scratch);
        files.write(&copy)?;
        Ok(Self { files, copy, target: scratch.join("target") })
    }

    /// The files of the library.
    pub fn sources(&self) -> impl Iterator<Item = (&Path, syn::File)> {
        let own = self.files.contents.iter().filter(|(file, _)| is_source(file));
        own.filter_map(|(file, content)| Some((&**file, syn::parse_file(&String::from_utf8_lossy(content)).ok()?)))
    }

    /// Writes the sources of the copy, with these insertions.
    pub fn write(&self, insertions: &BTreeSet<Insertion>) -> Result<()> {
        for (file, content) in self.files.contents.iter().filter(|(file, _)| is_source(file)) {
            let own: Vec<_> = insertions.iter().filter(|insertion| insertion.file == *file).collect();
            cargo::write(&self.copy.join(file), insert(&String::from_utf8_lossy(content), &own))?;
        }
        Ok(())
    }
}

fn is_source(file: &Path) -> bool {
    file.starts_with("src") && file.extension().is_some_and(|end| end == "rs")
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
